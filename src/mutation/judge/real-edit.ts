import { isCaught, type Mutant } from '../../model/mutant.js';
import type { Instrumented } from '../../model/probes.js';
import type { Config, Overlay } from '../../model/project.js';
import { limitsFor, WHOLE_FILE } from '../../runner/dry-run.js';
import { sleptIn } from '../../runner/load.js';
import { watchLoops } from '../../runner/loops/watch.js';
import { LONGEST_WAIT_MS, type Runner, type Trial, type TrialResult } from '../../runner/trial.js';
import { BuildError } from '../../sandbox/sandbox.js';
import { OUTSIDE_TESTS, type Attempt, type Outcome } from './attempt.js';
import { despiteChance } from './chance.js';
import { controlTests, passesControl } from './control.js';
import { barredOutcome, readTrial, refusedOutcome } from './read-trial.js';

/** A test that ran out of time is believed at once when it usually needs less than this share of that time. */
export const TIMEOUT_MARGIN = 0.1;

type Limits = ReturnType<typeof limitsFor>;

export interface JudgeContext {
  texts: Record<string, string>;
  code: Instrumented;
  /** Turn mutants on by their switches even in a fresh process, where a real edit would mean a whole new build. */
  keepsSwitches: boolean;
  allow: Config['allow'];
}

export function editedText(text: string, { span, replacement }: Mutant): string {
  return text.slice(0, span.start) + replacement + text.slice(span.end);
}

/** The reference judge: the edit is written to the file and the whole test file runs in a new process. */
export async function judgeByRealEdit(runner: Runner, attempt: Attempt, context: JudgeContext): Promise<Outcome> {
  const { probes, testFile, isExact } = attempt;
  const isEditDear = context.keepsSwitches || runner.isolation.compilesOnce.has(testFile.dryRun.file.project);
  const canSwitch = testFile.dryRun.probed && typeof probes?.switch === 'number' && !probes.dropsImports;
  if (!isEditDear || !canSwitch) return judgeInNewProcess(runner, attempt, context, false);
  const exact = isExact ? await judgeInNewProcess(runner, attempt, context, false) : undefined;
  // A build that checks types refuses many edits, and the question is what the tests say.
  if (exact && exact.status !== 'not-measured') return exact;
  return { ...(await judgeInNewProcess(runner, attempt, context, true)), bySwitch: true };
}

async function judgeInNewProcess(
  runner: Runner,
  attempt: Attempt,
  context: JudgeContext,
  bySwitch: boolean,
): Promise<Outcome> {
  const { testFile } = attempt;
  const { dryRun } = testFile;
  if (testFile.barredBy.length > 0) return barredOutcome(testFile, context.allow);
  const run = (
    mutated: boolean,
    limits: Limits,
    { warm = false, endsLoops = false, tests }: Pick<Trial, 'warm' | 'tests'> & { endsLoops?: boolean } = {},
  ): Promise<TrialResult> =>
    runner.run({
      file: dryRun.file,
      warm,
      tests,
      ...codeFor(attempt, context, { bySwitch, mutated, endsLoops }),
      ...limits,
      bailExcept: mutated ? toleratedTests(attempt) : undefined,
    });

  const runMutant = async (): Promise<TrialResult> => {
    const warm = attempt.mayShareWorker && !attempt.isExact && !runner.setup.runs;
    // A file that passes with probes does not mind what watches its loops.
    const endsLoops = dryRun.probed && !attempt.isExact && (bySwitch || !context.keepsSwitches);
    const result = await run(true, limitsFor(dryRun), { warm, endsLoops });
    const isSound = result.fresh || result.end !== 'done' || (result.isAsNew && !result.staleCode);
    return isSound ? result : run(true, limitsFor(dryRun), { endsLoops });
  };

  /** Null when the tests are red without the mutant too. */
  const judgeOnce = async (): Promise<Outcome | null> => {
    let result = attempt.warmHang ?? (await despiteChance(attempt, context.code, runMutant));
    attempt.warmHang = undefined;
    const mayBeChance = isCaught(readTrial(result, testFile)) && isChancy(readTrial(result, testFile), result, attempt);
    if (mayBeChance) result = await run(true, generousLimits(attempt, result));
    const outcome = readTrial(result, testFile);
    if (result.end === 'hung' && outcome.status === 'timeout' && limitOfStalled(attempt, result) > LONGEST_WAIT_MS)
      return {
        status: 'not-measured',
        note: `A test in ${dryRun.file.file} was still running after two minutes, within its own time limit.`,
      };
    if (outcome.status === 'survived' && missedEdit(result, attempt))
      return {
        status: 'not-measured',
        note: `A plugin gives the tests its own code for ${attempt.mutant.file}, without the edit.`,
      };
    // Only where nothing outlives a process is a new one sure to be clean.
    const leavesTraces = dryRun.result.effects.some((effect) => effect !== 'reads' && effect !== 'network');
    const needsControl =
      mayBeChance ||
      (outcome.status === 'timeout' && !result.isProved) ||
      attempt.way === 'warm' ||
      runner.setup.runs ||
      leavesTraces;
    if (!result.refused && !(isCaught(outcome) && needsControl)) return outcome;
    const tests = result.end === 'done' && !result.refused ? controlTests(attempt, result, outcome, true) : undefined;
    if (tests && passesControl(await run(false, limitsFor(dryRun, 2), { tests }), outcome, attempt)) return outcome;
    const control = await run(false, limitsFor(dryRun, 2));
    if (!control.refused) return result.refused || passesControl(control, outcome, attempt) ? outcome : null;
    // The first run did not show this act: another program does it, or it differs each time.
    testFile.barredBy = [control.refused];
    return barredOutcome(testFile, context.allow);
  };

  try {
    const first = await judgeOnce();
    if (first) return first;
    await runner.restart();
    const second = await judgeOnce();
    if (second) return second;
    // The mutant may itself be what spoils the things that global setup made.
    await runner.restart();
    const control = await run(false, limitsFor(dryRun, 2));
    const third = readTrial(await run(true, limitsFor(dryRun, 2)), testFile);
    await runner.restart();
    if (runner.setup.runs && passesControl(control, third, attempt)) return third;
    return {
      status: 'not-measured',
      note: `${dryRun.file.file} also failed without the mutant when it was run again.`,
    };
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    return error.refused
      ? refusedOutcome(error.refused)
      : { status: 'not-measured', note: 'The build command fails with this edit.' };
  }
}

/** A source that lost its probes on the way to the tests may lose an edit too. */
function missedEdit(result: TrialResult, { mutant, testFile }: Attempt): boolean {
  const usual = testFile.dryRun.result;
  const hashIn = ({ compiled }: TrialResult): string | undefined =>
    compiled?.find(({ file }) => file === mutant.file)?.hash;
  return (
    result.stale?.includes(mutant.file) === true ||
    (usual.stale?.includes(mutant.file) === true && hashIn(result) === hashIn(usual))
  );
}

/** Running out of time or memory may be the machine's doing, and a doubted test may have failed by itself. */
function isChancy(outcome: Outcome, result: TrialResult, { testFile: { dryRun } }: Attempt): boolean {
  const ms = result.tests[outcome.test ?? WHOLE_FILE]?.ms ?? Infinity;
  const usualMs = dryRun.result.tests[outcome.test ?? WHOLE_FILE]?.ms ?? Infinity;
  // A quick test that sleeps until its limit, as one whose request gets no answer does, was not short of processor time.
  // Only the whole trial's idle time is known, so the rest of the trial is taken off.
  const sleptMs = sleptIn(result) - (result.ms - ms);
  const waitedInVain = usualMs < TIMEOUT_MARGIN * ms && sleptMs > (1 - TIMEOUT_MARGIN) * ms;
  return (
    (!result.isProved && ((outcome.status === 'timeout' && !waitedInVain) || result.end !== 'done')) ||
    dryRun.doubted.includes(outcome.test ?? WHOLE_FILE)
  );
}

/** Twice the usual, and as long as the framework itself would wait for the test that stalled. */
function generousLimits(attempt: Attempt, result: TrialResult): Limits {
  const limits = limitsFor(attempt.testFile.dryRun, 2);
  const isInTest = result.stoppedIn !== undefined;
  const allowedMs = isInTest ? Math.min(limitOfStalled(attempt, result) || Infinity, LONGEST_WAIT_MS) : 0;
  return { ...limits, patienceMs: Math.max(limits.patienceMs ?? 0, allowedMs + 1000) };
}

/** 0 when it has none. */
function limitOfStalled({ testFile }: Attempt, { stoppedIn = WHOLE_FILE }: TrialResult): number {
  return testFile.dryRun.result.tests[stoppedIn]?.limitMs ?? 0;
}

/** The tests whose failure does not settle the matter. Undefined when a mutant may have shifted their indexes. */
export function toleratedTests({ testFile, tests }: Attempt): number[] | undefined {
  const { dryRun, effective } = testFile;
  if (dryRun.unreliable.length > 0 && (tests.length === 0 || tests.includes(OUTSIDE_TESTS))) return undefined;
  return [...dryRun.result.tests.keys()].filter(
    (test) => dryRun.unreliable.includes(test) || (effective.size > 0 && !effective.has(test)),
  );
}

function codeFor(
  { mutant, probes, testFile }: Attempt,
  { texts, code }: JudgeContext,
  { bySwitch, mutated, endsLoops }: Record<'bySwitch' | 'mutated' | 'endsLoops', boolean>,
): Pick<Trial, 'overlay' | 'probes'> {
  const { layout } = code;
  const usualLoopRounds = testFile.dryRun.result.loopRounds;
  if (bySwitch)
    return {
      overlay: code.texts,
      probes: { layout, mutant: mutated ? probes!.switch! : -1, usualLoopRounds, endsLoops },
    };
  // The other files keep their idle probes, which spares the host from compiling them all again.
  const others: Overlay = testFile.dryRun.probed ? code.texts : new Map();
  const text = texts[mutant.file] ?? '';
  const edited = mutated ? editedText(text, mutant) : text;
  return {
    overlay: new Map(others).set(mutant.file, endsLoops ? watchLoops(mutant.file, edited) : edited),
    probes: { layout, usualLoopRounds, endsLoops },
  };
}
