import { sum } from '../model/collections.js';
import type { Evidence } from '../model/evidence.js';
import type { Family, JudgedMutant } from '../model/mutant.js';
import { isExcused, isJudged } from '../rules/evidence/verdicts.js';

const Z_95 = 1.96;

export function weightOf(mutants: JudgedMutant[]): number {
  return sum(mutants, (mutant) => mutant.weight);
}

/** The mutants whose verdicts count. Those added around a small change are only for information. */
export function scoredMutants(evidence: Evidence): JudgedMutant[] {
  return evidence.mutants.filter((mutant) => isJudged(mutant) && !mutant.widened);
}

/** `quick` picks the most critical functions instead of drawing a sample, so its rates are estimates without a margin. */
export function isSpotCheck({ depth, change }: Evidence): boolean {
  return depth === 'quick' && !change;
}

/** The share of the family's mutants that got a verdict; 1 when it has none. */
export function judgedShare(evidence: Evidence, ...families: Family[]): number {
  const population = sum(families, (family) => evidence.population[family]);
  const judged = evidence.mutants.filter(
    (mutant) => families.includes(mutant.family) && (isJudged(mutant) || isExcused(mutant)),
  ).length;
  return judged >= population ? 1 : judged / population;
}

/**
 * Half the 95% interval of a rate measured on a weighted sample: Agresti and Coull's, which stays wide at 0% and 100%,
 * on Kish's effective sample size, narrowed by the share of the population that the sample covers.
 */
export function marginOf(rate: number, weights: number[], share: number): number {
  const size = sum(weights, (weight) => weight) ** 2 / sum(weights, (weight) => weight ** 2);
  const centre = (rate * size + 2) / (size + 4);
  return Z_95 * Math.sqrt(((centre * (1 - centre)) / (size + 4)) * (1 - share));
}
