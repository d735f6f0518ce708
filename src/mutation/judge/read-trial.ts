import { failedOutsideTests, WHOLE_FILE } from '../../runner/baseline.js';
import type { TestResult, TrialResult } from '../../runner/runner.js';
import type { Jury, Outcome } from './attempt.js';
import { refusedOutcome } from './containment.js';

/** Any red that the unmutated run did not have is a detection. */
export function readTrial(result: TrialResult, jury: Jury): Outcome {
  if (result.refused) return refusedOutcome(result.refused);
  const { baseline, effective } = jury;
  const credits = (test: number | undefined): boolean =>
    test === undefined ? effective.size > 0 : effective.has(test);
  const originalOf = originalIndexes(result.tests, baseline.result.tests);
  const kills = result.ran
    .concat(result.tests.map(({ index }) => index))
    .flatMap((index) =>
      result.tests[index]?.state === 'failed'
        ? [{ index, test: originalOf(index), kind: result.tests[index].error?.kind }]
        : [],
    )
    .filter(({ test }) => test === undefined || !baseline.unreliable.includes(test));

  const kill =
    kills.find(({ index, test }) => credits(test) && index !== result.stoppedIn) ??
    (result.end === 'done' ? kills[0] : undefined);
  const byTest: Outcome | undefined = kill && {
    status: kill.kind === 'timeout' ? 'timeout' : 'killed',
    test: kill.test,
    how: kill.kind === 'assertion' ? 'assertion' : 'crash',
    credited: credits(kill.test),
  };
  if (byTest?.credited) return byTest;
  if (result.end !== 'done') {
    const status = result.end === 'hung' || result.end === 'endless-loop' ? 'timeout' : 'killed';
    // A worker that had to be stopped lists no tests to go by.
    const test =
      result.stoppedIn === undefined || result.tests.length === 0 ? result.stoppedIn : originalOf(result.stoppedIn);
    return { status, test, how: 'crash', credited: credits(test) };
  }
  if (!hasNewError(result, jury)) return byTest ?? { status: 'survived' };
  const kind = result.errors[0]?.kind;
  return {
    status: kind === 'timeout' ? 'timeout' : 'killed',
    how: kind === 'assertion' ? 'assertion' : 'crash',
    credited: credits(undefined),
  };
}

function hasNewError(result: TrialResult, { baseline }: Jury): boolean {
  if (!failedOutsideTests(result)) return false;
  if (!baseline.unreliable.includes(WHOLE_FILE)) return true;
  // The file is red anyway. An error counts when it has kept sound tests from running.
  return (
    result.ran.length < baseline.result.ran.length &&
    result.tests.every(({ state, index }) => state !== 'failed' || baseline.unreliable.includes(index))
  );
}

/** A mutant that runs while tests are declared can add, drop or rename them. */
function originalIndexes(tests: TestResult[], originals: TestResult[]): (index: number) => number | undefined {
  if (tests.length === originals.length) return (index) => index;
  return (index) => originals.find(({ path }) => path.join('\0') === tests[index]?.path.join('\0'))?.index;
}
