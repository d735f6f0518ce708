import { isMissed, type JudgedMutant, type Verdict } from '../../model/mutant.js';

/** A plain run of the tests would go red. */
export function isDetected({ status }: Pick<Verdict, 'status'>): boolean {
  return status === 'killed' || status === 'timeout';
}

type Outcome = Pick<JudgedMutant, 'status' | 'equivalent'>;

/** No test notices it, and it is known to behave as the original does. */
export function isExcused({ status, equivalent }: Outcome): boolean {
  return equivalent === true && isMissed({ status });
}

/** No test notices it, and one should. */
export function isUndetected(outcome: Outcome): boolean {
  return isJudged(outcome) && !isDetected(outcome);
}

/** Its verdict says something about the tests. */
export function isJudged(outcome: Outcome): boolean {
  return outcome.status !== 'not-measured' && outcome.status !== 'ignored' && !isExcused(outcome);
}

/** Detected in a way that earns points. */
export function isCreditedKill(verdict: Verdict): boolean {
  return isDetected(verdict) && verdict.credited !== false;
}

/** It was judged and earns no points: it survived, was not reached, or failed only ineffective tests. */
export function isUncaught(verdict: Verdict): boolean {
  return isJudged(verdict) && !isCreditedKill(verdict);
}
