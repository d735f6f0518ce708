import { isDetection, type Attempt } from './attempt.js';

/** A mutant's attempts, in the order in which their results count. */
export type Docket = Attempt[];

/** The attempts that can still change the verdict: none after a kill that earns credit. */
export function openAttempts(docket: Docket): Attempt[] {
  const open: Attempt[] = [];
  let detected = false;
  for (const attempt of docket) {
    if (attempt.outcome?.credited) break;
    if (!attempt.outcome && !(detected && attempt.jury.effective.size === 0)) open.push(attempt);
    detected ||= isDetection(attempt.outcome);
  }
  return open;
}

/** The attempt that killed the mutant, or all that it survived. */
export function decisiveAttempts(docket: Docket): Attempt[] {
  const kill = docket.find(({ outcome }) => outcome?.credited) ?? docket.find(({ outcome }) => isDetection(outcome));
  return kill ? [kill] : docket;
}
