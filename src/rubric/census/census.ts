import type { CriterionResult } from '../../model/review.js';
import type { Entry } from '../entries.js';

/** What a finding counts against. Several findings on one item cost no more than one. */
interface Charge {
  item: string;
  weight: number;
}

/** The things that a criterion judges. */
export interface Census {
  measured: CriterionResult['measured'];
  total: number;
  /** The least that the rate divides by. */
  padTo?: number;
  /** Null for a finding that costs nothing here. */
  charge(entry: Entry): Charge | null;
  /** For a sample, the margin of a rate. */
  margin?(rate: number): number;
  /** Why it is estimated or not measured. */
  note?: string;
}

export function notMeasured(note: string): Census {
  return { measured: 'no', total: 0, charge: () => null, note };
}

export function once(item: string | undefined): Charge | null {
  return item === undefined ? null : { item, weight: 1 };
}
