import { limitsFor, WHOLE_FILE } from '../../runner/baseline.js';
import type { Runner, TrialResult } from '../../runner/runner.js';
import { isDetection, OUTSIDE_TESTS, testMs, type Attempt, type Outcome } from './attempt.js';
import { borrowWorker } from './borrow.js';
import { readTrial } from './read-trial.js';
import { passesControl, toleratedTests, type Court } from './real-edit.js';

/** Leaving tests out has to save at least this much to be worth a second trial, or a weaker control. */
const WORTH_SKIPPING_MS = 25;
/** A test that ran out of time is believed at once when it usually needs less than this share of that time. */
const TIMEOUT_MARGIN = 0.1;

/** Judges in the file's warm worker. Null when the result cannot be trusted and the real edit has to decide. */
export async function judgeWarm(runner: Runner, attempt: Attempt, { code }: Court): Promise<Outcome | null> {
  const { jury, probes } = attempt;
  const { baseline } = jury;
  if (jury.barredBy.length > 0) return null;
  const borrow = await borrowWorker(runner, jury, code);
  const run = (tests: number[] | undefined, mutated: boolean): Promise<TrialResult> =>
    runner.run({
      file: baseline.file,
      overlay: code.texts,
      warm: true,
      borrow,
      tests,
      bailExcept: toleratedTests(attempt),
      probes: {
        size: code.probeCount,
        mutant: mutated ? (probes?.switch ?? -1) : -1,
        watch: probes?.reach,
        usualLoopRounds: baseline.result.loopRounds,
      },
      ...limitsFor(baseline),
    });

  const confirm = async (
    tests: number[] | undefined,
    result: TrialResult,
    outcome: Outcome,
  ): Promise<Outcome | null> => {
    const finished = result.end === 'done' || result.end === 'endless-loop';
    if (!finished || !isValid(result) || baseline.doubted.includes(outcome.test ?? WHOLE_FILE)) return null;
    const control = await run(controlTests(attempt, result, outcome, tests === undefined), false);
    if (!passesControl(control, outcome, attempt)) return null;
    const slowAnyway =
      (control.tests[outcome.test ?? -1]?.ms ?? control.ms) >=
      TIMEOUT_MARGIN * (result.tests[outcome.test ?? -1]?.ms ?? result.ms);
    if (outcome.status === 'timeout' && slowAnyway) return null;
    if (outcome.test !== undefined || result.ran.length === 0) return outcome;
    // A stray error may have been left by an earlier trial.
    return isDetection(readTrial(await run(tests, true), jury)) &&
      passesControl(await run(undefined, false), outcome, attempt)
      ? outcome
      : null;
  };

  const likely = likelyKillers(attempt);
  if (likely) {
    const result = await run(likely, true);
    const outcome = readTrial(result, jury);
    if (outcome.credited && outcome.test !== undefined) return confirm(likely, result, outcome);
  }
  // Only the whole file can show that a mutant survives.
  const result = await run(undefined, true);
  const outcome = readTrial(result, jury);
  if (isDetection(outcome)) return confirm(undefined, result, outcome);
  return isValid(result) ? outcome : null;
}

/** A trial is void when it never reached its mutant, or when code loaded by an earlier trial took part, or may be what was refused. */
function isValid({ watched, staleCode, refused }: TrialResult): boolean {
  return watched > 0 && !staleCode && !refused;
}

/** The tests that the mutant can touch, when trying those first is safe and saves time. */
function likelyKillers({ jury, tests }: Attempt): number[] | null {
  if (!jury.baseline.selectable || tests.includes(OUTSIDE_TESTS)) return null;
  const all = jury.baseline.result.tests;
  const skippedMs = testMs(all.filter(({ index }) => index < tests.at(-1)! && !tests.includes(index)));
  return skippedMs > WORTH_SKIPPING_MS && skippedMs > testMs(all.filter(({ index }) => tests.includes(index))) / 2
    ? tests
    : null;
}

/** The control repeats the tests that ran; where that is slow and they are independent, only the killer. */
function controlTests(
  { jury }: Attempt,
  result: TrialResult,
  { test }: Outcome,
  ranInOwnOrder: boolean,
): number[] | undefined {
  if (test === undefined || result.tests.length !== jury.baseline.result.tests.length) return undefined;
  const others = result.tests.filter(({ index }) => index !== test);
  return ranInOwnOrder && jury.baseline.selectable && testMs(others) > WORTH_SKIPPING_MS ? [test] : result.ran;
}
