import { isIneffective } from '../rules/evidence/observations.js';
import { type Census, notMeasured } from './census/census.js';
import { CENSUS } from './census/index.js';
import { groupBy, sum } from './collections.js';
import { type Criterion, pointsAt } from './criteria.js';
import { type Entry, showsIneffective } from './entries.js';
import type { Part } from './part.js';

/** How one criterion came to its points. */
export interface Tally extends Pick<Census, 'measured' | 'total' | 'padTo' | 'note'> {
  criterion: Criterion;
  count: number;
  rate: number;
  margin?: number;
  points: number;
  /** Each finding that counted, with its share of the lost points. */
  costs: Map<Entry, number>;
}

export function tally(part: Part, criterion: Criterion, entries: Entry[]): Tally {
  const census = censusOf(part, criterion);
  const charges = entries.flatMap((entry) => {
    const charge = countsAgainst(part, criterion, entry) ? census.charge(entry) : null;
    return charge ? [{ ...charge, entry }] : [];
  });
  const items = [...groupBy(charges, (charge) => charge.item).values()];
  const count = sum(items, ([first]) => first.weight);
  const total = Math.max(census.total, count);
  const rate = total === 0 ? 0 : count / Math.max(total, census.padTo ?? 0);
  // What was not measured earns nothing, or measuring less could score more.
  const exact = census.measured === 'no' ? 0 : pointsAt(criterion, rate);
  const lost = criterion.max - exact;
  return {
    criterion,
    measured: total === 0 && census.measured === 'yes' ? 'not-applicable' : census.measured,
    note: census.note,
    padTo: census.padTo,
    count,
    total,
    rate,
    margin: census.margin?.(rate),
    points: Math.round(exact),
    costs: new Map(
      items.flatMap((item) => item.map(({ entry, weight }) => [entry, (lost * weight) / count / item.length] as const)),
    ),
  };
}

function censusOf(part: Part, { id }: Criterion): Census {
  const { failure, only, mode } = part.observed.evidence;
  if (mode === 'nothing') return { measured: 'not-applicable', total: 0, charge: () => null };
  if (failure?.kind === 'no-tests') return notMeasured('there are no tests');
  return only?.mutant === undefined ? CENSUS[id](part) : notMeasured('only one mutant was tried');
}

/** It is the finding that makes its test ineffective. */
export function marksIneffectiveTest({ observed }: Part, entry: Entry): boolean {
  return showsIneffective(entry) && isIneffective(observed.tests.get(entry.testId ?? ''));
}

function countsAgainst(part: Part, { id }: Criterion, entry: Entry): boolean {
  if (id === 'behavior_not_implementation' && marksIneffectiveTest(part, entry)) return true;
  return entry.info.criterion === id && !entry.advisory;
}
