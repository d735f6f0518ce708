import type { Verdict } from '../../model/mutant.js';

/** Plain Vitest would go red. */
export function isDetected({ status }: Verdict): boolean {
  return status === 'killed' || status === 'timeout';
}

export function isJudged({ status }: Verdict): boolean {
  return status !== 'not-measured' && status !== 'ignored';
}

/** Detected in a way that earns points. */
export function isCaught(verdict: Verdict): boolean {
  return isDetected(verdict) && verdict.credited !== false;
}

export function isUncaught(verdict: Verdict): boolean {
  return isJudged(verdict) && !isCaught(verdict);
}
