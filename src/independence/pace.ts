import type { Trial, TrialResult } from '../runner/trial.js';

/** How a search for an order dependence keeps to a budget and shows that it is at work. */
export interface Pace {
  /** The time that it may still take. Showing that there is a fault may take more than tracing it. */
  leftMs(purpose: Purpose): number;
  onTracing(done: number, total: number): void;
}

export type Purpose = 'prove' | 'trace';

export const UNHURRIED: Pace = { leftMs: () => Number.POSITIVE_INFINITY, onTracing: () => {} };

class OutOfTime extends Error {}

/** Starts a run only if that much time is left. A hang that was not sat out says nothing. */
export async function inTime(
  leftMs: number,
  neededMs: number,
  trial: Partial<Trial>,
  run: (trial: Partial<Trial>) => Promise<TrialResult>,
): Promise<TrialResult> {
  requireTime(leftMs, neededMs);
  const isHurried = leftMs < (trial.patienceMs ?? 0);
  const result = await run(isHurried ? { ...trial, patienceMs: leftMs } : trial);
  if (isHurried && result.end === 'hung') throw new OutOfTime();
  return result;
}

export function requireTime(leftMs: number, neededMs: number): void {
  if (leftMs < neededMs) throw new OutOfTime();
}

/** Whether the work came to its end, and did not run out of time. */
export async function finishes(work: () => Promise<unknown>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (error instanceof OutOfTime) return false;
    throw error;
  }
}
