// A control run is a trial without the mutant. It shows that the mutant, and nothing else, caused a failure.
import { failedOutsideTests, testMs, WHOLE_FILE } from '../../runner/dry-run.js';
import type { TrialResult } from '../../runner/trial.js';
import type { Attempt, Outcome } from './attempt.js';

/** Leaving tests out has to save at least this much to be worth a second trial, or a weaker control. */
export const WORTH_SKIPPING_MS = 25;

/** The control repeats the tests that ran; where that is slow and they are independent, only the killer. */
export function controlTests(
  { testFile }: Attempt,
  result: TrialResult,
  { test }: Outcome,
  ranInOwnOrder: boolean,
): number[] | undefined {
  if (test === undefined || result.tests.length !== testFile.dryRun.result.tests.length) return undefined;
  const others = result.tests.filter(({ index }) => index !== test);
  return ranInOwnOrder && testFile.dryRun.selectable && testMs(others) > WORTH_SKIPPING_MS ? [test] : result.ran;
}

/** Whether what detected the mutant is green in an unmutated run. */
export function passesControl(control: TrialResult, outcome: Outcome, { testFile }: Attempt): boolean {
  const { unreliable } = testFile.dryRun;
  if (
    control.refused ||
    control.end !== 'done' ||
    control.tests.some(({ state, index }) => state === 'failed' && !unreliable.includes(index))
  )
    return false;
  if (outcome.test === undefined)
    return !failedOutsideTests(control) || (unreliable.includes(WHOLE_FILE) && control.ran.length > 0);
  return control.tests[outcome.test]?.state === 'passed' || unreliable.includes(outcome.test);
}
