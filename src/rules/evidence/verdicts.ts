import type { Verdict } from '../../model/mutant.js';

/** A plain run of the tests would go red. */
export function isDetected({ status }: Pick<Verdict, 'status'>): boolean {
  return status === 'killed' || status === 'timeout';
}

export function isJudged({ status }: Pick<Verdict, 'status'>): boolean {
  return status !== 'not-measured' && status !== 'ignored';
}

/** Detected in a way that earns points. */
export function isCreditedKill(verdict: Verdict): boolean {
  return isDetected(verdict) && verdict.credited !== false;
}

/** It was judged and earns no points: it survived, was not reached, or failed only ineffective tests. */
export function isUncaught(verdict: Verdict): boolean {
  return isJudged(verdict) && !isCreditedKill(verdict);
}
