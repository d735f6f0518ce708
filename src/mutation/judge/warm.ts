import { isCaught } from '../../model/mutant.js';
import { limitsFor, sameCounts, sameStates, testMs, WHOLE_FILE, type ProbedCode } from '../../runner/dry-run.js';
import type { Runner, TrialResult } from '../../runner/trial.js';
import { OUTSIDE_TESTS, type Attempt, type TestFile, type Outcome } from './attempt.js';
import { despiteChance } from './chance.js';
import { controlTests, passesControl, WORTH_SKIPPING_MS } from './control.js';
import { readTrial } from './read-trial.js';
import { TIMEOUT_MARGIN, toleratedTests, type JudgeContext } from './real-edit.js';

/** Judges in the file's warm worker. Null when the result cannot be trusted and the real edit has to decide. */
export async function judgeWarm(runner: Runner, attempt: Attempt, { code }: JudgeContext): Promise<Outcome | null> {
  const { testFile, probes } = attempt;
  const { dryRun } = testFile;
  if (testFile.barredBy.length > 0) return null;
  const borrow = await borrowWorker(runner, testFile, code);
  const run = (tests: number[] | undefined, mutated: boolean): Promise<TrialResult> =>
    runner.run({
      file: dryRun.file,
      overlay: code.texts,
      warm: true,
      borrow,
      tests,
      keepers: dryRun.keepers,
      bailExcept: toleratedTests(attempt),
      probes: {
        layout: code.layout,
        mutant: mutated ? (probes?.switch ?? -1) : -1,
        watch: probes?.reach,
        usualLoopRounds: dryRun.result.loopRounds,
        endsLoops: mutated,
      },
      ...limitsFor(dryRun),
    });

  const confirm = async (
    tests: number[] | undefined,
    result: TrialResult,
    outcome: Outcome,
  ): Promise<Outcome | null> => {
    const finished = result.end === 'done' || result.end === 'endless-loop';
    if (result.end === 'hung') attempt.warmHang = result;
    if (!finished || !isValid(result) || dryRun.doubted.includes(outcome.test ?? WHOLE_FILE)) return null;
    // Such a trial is as good as one in a new process. What is left to show is that these few tests pass by themselves.
    const isAsNew = result.isAsNew && !runner.setup.runs && outcome.status === 'killed' && outcome.test !== undefined;
    const passing = passingOrders.get(testFile) ?? [];
    if (isAsNew && (!tests || passing.some((order) => result.ran.every((test, at) => test === order[at]))))
      return outcome;
    const control = await run(controlTests(attempt, result, outcome, tests === undefined), false);
    if (!passesControl(control, outcome, attempt)) return null;
    if (isAsNew) passingOrders.set(testFile, [...passing, control.ran]);
    const slowAnyway =
      (control.tests[outcome.test ?? -1]?.ms ?? control.ms) >=
      TIMEOUT_MARGIN * (result.tests[outcome.test ?? -1]?.ms ?? result.ms);
    if (outcome.status === 'timeout' && slowAnyway && !result.isProved) return null;
    if (mayBePackagesDoing(result, control, testFile)) return { ...outcome, inDoubt: true };
    if (outcome.test !== undefined || result.ran.length === 0) return outcome;
    // A stray error may have been left by an earlier trial.
    return isCaught(readTrial(await run(tests, true), testFile)) &&
      passesControl(await run(undefined, false), outcome, attempt)
      ? outcome
      : null;
  };

  const likely = likelyKillers(attempt);
  if (likely) {
    const result = await despiteChance(attempt, code, () => run(likely, true));
    const outcome = readTrial(result, testFile);
    if (outcome.credited && outcome.test !== undefined) return confirm(likely, result, outcome);
  }
  // Only the whole file can show that a mutant survives.
  const result = await despiteChance(
    attempt,
    code,
    () => run(undefined, true),
    (some) => run(some, true),
  );
  const outcome = readTrial(result, testFile);
  if (isCaught(outcome)) return confirm(undefined, result, outcome);
  if (!isValid(result)) return null;
  // What a package kept from an earlier trial may stand in for what the mutant changed or left out.
  return dryRun.result.keepsState ? { ...outcome, inDoubt: true } : outcome;
}

const passingOrders = new WeakMap<TestFile, number[][]>();
const usualCalls = new WeakMap<TestFile, Set<string>>();

/** A package may refuse or ignore a value only because an earlier trial gave it another. The control run cannot show that. */
function mayBePackagesDoing(
  { tests, errors, handed = [] }: TrialResult,
  control: TrialResult,
  testFile: TestFile,
): boolean {
  const usual = usualCalls.get(testFile) ?? new Set();
  usualCalls.set(testFile, usual);
  for (const call of control.handed ?? []) usual.add(call);
  return (
    handed.some((call) => !usual.has(call)) ||
    [...errors, ...tests.map(({ error }) => error)].some((error) => error?.inPackage)
  );
}

/** A trial is void when it never reached its mutant, or when code loaded by an earlier trial took part, or may be what was refused. */
function isValid({ watched, staleCode, refused }: TrialResult): boolean {
  return watched > 0 && !staleCode && !refused;
}

/** The tests that the mutant can touch, when trying those first is safe and saves time. */
function likelyKillers({ testFile, tests }: Attempt): number[] | null {
  if (!testFile.dryRun.selectable || tests.includes(OUTSIDE_TESTS)) return null;
  const all = testFile.dryRun.result.tests;
  const skippedMs = testMs(all.filter(({ index }) => index < tests.at(-1)! && !tests.includes(index)));
  return skippedMs > WORTH_SKIPPING_MS && skippedMs > testMs(all.filter(({ index }) => tests.includes(index))) / 2
    ? tests
    : null;
}

/** The check costs one run of the file's tests. Past this, a new worker is the cheaper way. */
const MOST_TEST_MS = 600;

const declined = new WeakSet<TestFile>();

/**
 * Whether the file may be judged in a worker that other files have used, which has their packages loaded already.
 * The first time it meets such a worker, an unmutated run has to repeat its own first run, probe for probe.
 */
async function borrowWorker(runner: Runner, testFile: TestFile, code: ProbedCode): Promise<boolean> {
  const { dryRun } = testFile;
  if (declined.has(testFile) || dryRun.noisy || testMs(dryRun.result.tests) > MOST_TEST_MS) return false;
  const trial = {
    file: dryRun.file,
    overlay: code.texts,
    warm: true,
    borrow: true,
    probes: { layout: code.layout, observe: true },
    ...limitsFor(dryRun),
  };
  if (!runner.wouldBorrow(trial)) return true;
  const check = await runner.run(trial);
  if (!check.staleCode && !check.refused && sameStates(check, dryRun.result) && sameCounts(check, dryRun.result))
    return true;
  declined.add(testFile);
  await runner.reset();
  return false;
}
