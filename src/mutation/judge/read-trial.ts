import type { Config } from '../../model/project.js';
import { failedOutsideTests, WHOLE_FILE, type DryRun } from '../../runner/dry-run.js';
import type { TestResult, TrialResult } from '../../runner/trial.js';
import { describeAct, describeWithRemedy, needsAllowing, type Act } from '../../sandbox/acts.js';
import type { TestFile, Outcome } from './attempt.js';

/** Any red that the unmutated run did not have is a detection. */
export function readTrial(result: TrialResult, testFile: TestFile): Outcome {
  if (result.refused) return refusedOutcome(result.refused);
  const { dryRun, effective } = testFile;
  const credits = (test: number | undefined): boolean =>
    test === undefined ? effective.size > 0 : effective.has(test);
  const originalOf = originalIndexes(result.tests, dryRun.result.tests);
  const kills = result.ran
    .concat(result.tests.map(({ index }) => index))
    .flatMap((index) =>
      result.tests[index]?.state === 'failed'
        ? [{ index, test: originalOf(index), kind: result.tests[index].error?.kind }]
        : [],
    )
    .filter(({ test }) => test === undefined || !dryRun.unreliable.includes(test));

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
  if (!hasNewError(result, testFile)) return byTest ?? { status: 'survived' };
  const kind = result.errors[0]?.kind;
  return {
    status: kind === 'timeout' ? 'timeout' : 'killed',
    how: kind === 'assertion' ? 'assertion' : 'crash',
    credited: credits(undefined),
  };
}

function hasNewError(result: TrialResult, { dryRun }: TestFile): boolean {
  if (!failedOutsideTests(result)) return false;
  if (!dryRun.unreliable.includes(WHOLE_FILE)) return true;
  // The file is red anyway. An error counts when it has kept sound tests from running.
  return (
    result.ran.length < dryRun.result.ran.length &&
    result.tests.every(({ state, index }) => state !== 'failed' || dryRun.unreliable.includes(index))
  );
}

/** A mutant that runs while tests are declared can add, drop or rename them. */
export function originalIndexes(tests: TestResult[], originals: TestResult[]): (index: number) => number | undefined {
  if (tests.length === originals.length) return (index) => index;
  return (index) => originals.find(({ path }) => path.join('\0') === tests[index]?.path.join('\0'))?.index;
}

/** What a test file's unmutated run does that no mutant may. With any such act, it judges no mutants. */
export function barringActs({ result }: DryRun): Act[] {
  return [...(result.acts ?? []).filter(needsAllowing), ...(result.refused ? [result.refused] : [])];
}

export function refusedOutcome(act: Act): Outcome {
  return {
    status: 'ignored',
    note: `It tried to ${describeAct(act)}, which the unmutated tests do not do, and was stopped.`,
  };
}

export function barredOutcome({ dryRun, barredBy }: TestFile, allow: Config['allow']): Outcome {
  return { status: 'not-measured', note: whyBarred(dryRun.file.file, barredBy, allow) };
}

/** `who` is the subject of the sentence. */
export function whyBarred(who: string, acts: Act[], allow: Config['allow']): string {
  return `${who} judged no mutants, because the unmutated code would ${describeWithRemedy(acts, allow)}`;
}
