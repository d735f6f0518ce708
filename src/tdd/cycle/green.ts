import { isUndetected } from '../../rules/evidence/verdicts.js';
import type { JudgedMutant } from '../../model/mutant.js';
import type { TestFileRun, TestRun } from '../../model/run.js';
import { chooseMutants } from '../../mutation/make/choose-mutants.js';
import { byText } from '../../project/paths.js';
import { counted } from '../../report/wording.js';
import { describeChange } from '../../review/change/describe-change.js';
import type { Diff } from '../../review/change/diff.js';
import type { RunnableProject } from '../../review/load-project.js';
import { measure } from '../../review/pipeline.js';
import { judgeTests } from '../../rules/tests/index.js';
import { confirmTrials, countTests, runFiles, type FileTrial } from '../run-tests.js';
import { listed, shorten } from '../words.js';
import { describeFailures, lostTests, replayLastTests, type Accepted, type Phase, type PhaseInput } from './phase.js';
import { snapshotFileOf, takeSnapshot, writtenTests, type RedTest, type Snapshot, type WrittenTest } from './state.js';
import type { Refusal } from './status.js';

const START_OVER = 'Put it back as it was. If it was wrong, undo the implementation and run `tdd red` again.';

const implement = (reason: string): Refusal => ({ reason, nextAction: 'implement-green' });

function runsOf({ name, testId, hasRun }: RedTest, tests: TestRun[]): TestRun[] {
  return tests.filter((test) => (hasRun ? test.name === name : test.testId === testId));
}

function failsInReplay({ name, hasRun }: RedTest, { tests }: FileTrial): boolean {
  // Today's text cannot tell which runs of the old text belong to a test that has no name.
  const named = tests.filter((test) => test.name === name);
  if (named.length > 0 || hasRun) return named.length === 0 || named.some(({ state }) => state !== 'passed');
  return tests.length === 0 || tests.some(({ state }) => state === 'failed');
}

function findWeakening(red: RedTest, before: WrittenTest[], now: WrittenTest[]): string | null {
  const [was, is] = [before, now].map((written) => written.find(({ id }) => id === red.testId));
  if (!was || !is) return null;
  if (was.isEffective && !is.isEffective) return 'it no longer checks a value';
  // A weak check may give way to one of a value.
  const dropped = was.checks.find(
    ({ text, isWeak }) => !is.checks.some((check) => check.text === text || (isWeak && !check.isWeak)),
  );
  return dropped && was.bodyHash !== is.bodyHash ? `${shorten(dropped.text, 100)} was changed or removed` : null;
}

/** The cycle's own test file must pass, with its RED tests no weaker than they were. */
export function findOwnFault({ cycle, parsed }: PhaseInput, ownRuns: TestFileRun[]): Refusal | null {
  const { red, test, snapshots } = cycle;
  const failures = describeFailures(ownRuns);
  if (failures) return implement(`The test does not pass yet: ${failures}`);

  const own = ownRuns.flatMap((run) => run.tests);
  const now = writtenTests(parsed, test);
  for (const each of red?.tests ?? []) {
    const runs = runsOf(each, own);
    if (runs.length === 0) return implement(`The RED test "${each.name}" is no longer in ${test}. ${START_OVER}`);
    const weakening = runs.some(({ state }) => state === 'skipped')
      ? 'it is skipped'
      : findWeakening(each, snapshots.last.written, now);
    if (weakening) return implement(`The RED test "${each.name}" was weakened: ${weakening}. ${START_OVER}`);
  }
  return null;
}

/** A test's inputs, constants, mocks or helpers may have changed while its assertions stayed the same. */
export function findStillRed({ cycle }: PhaseInput, replay: FileTrial | null): Refusal | null {
  const stillRed = replay && cycle.red?.tests.find((each) => failsInReplay(each, replay));
  if (!stillRed) return null;
  return implement(
    `The RED test "${stillRed.name}" was weakened: it passes as it is now, but not as it was at RED. ${START_OVER}`,
  );
}

/** The whole suite must pass, with no test lost, and because production code changed. */
export function findSuiteFault(
  { cycle, parsed, changed }: PhaseInput,
  suite: TestFileRun[],
  now: Snapshot,
): Refusal | null {
  const { impl, test, snapshots } = cycle;
  const failures = describeFailures(suite);
  if (failures) {
    const failedBefore = Object.entries(now.failing).every(([file, names]) =>
      names.every((name) => snapshots.start.failing[file]?.includes(name)),
    );
    if (!failedBefore) return implement(`The test passes, but the rest of the suite does not: ${failures}`);
    const reason = `The rest of the suite fails, as it did at \`tdd start\`: ${failures}. Mend or skip that first.`;
    return { reason, nextAction: 'ask-user' };
  }
  const lost = lostTests(snapshots.last, now, test, suite);
  if (lost.length > 0)
    return implement(`Tests that passed before are now skipped or gone: ${listed(lost)}. Put them back.`);
  if (changed.some((file) => file === impl || parsed.project.sources.includes(file))) return null;
  return implement(
    'The test passes although no production code changed since RED, so it did not fail for want of the behaviour.',
  );
}

/** `runs` have probes, which show whether an assertion ran. */
function findHollowTest({ cycle, parsed }: PhaseInput, runs: TestFileRun[]): Refusal | null {
  const judgements = judgeTests(
    parsed.testFiles.filter(({ file }) => file === cycle.test),
    runs,
  );
  const hollow = cycle.red?.tests.find(({ testId }) => judgements.get(testId ?? '')?.kind === 'hollow');
  return hollow
    ? implement(`The RED test "${hollow.name}" passes, but none of its assertions runs. ${START_OVER}`)
    : null;
}

function acceptGreen(
  { cycle, parsed, changed }: PhaseInput,
  suite: TestFileRun[],
  last: Snapshot,
  survivors: string[],
): Accepted {
  const { impl, test, snapshots } = cycle;
  const outside = changed.filter((file) => ![impl, test, snapshotFileOf(test)].includes(file));
  const warnings = [
    ...(outside.length > 0 ? [`Edited outside the scope of ${impl} and ${test}: ${listed(outside, 10)}.`] : []),
    ...survivors,
  ];
  const own = suite.filter(({ file }) => file === test).flatMap((run) => run.tests);
  const cases = new Set(cycle.red?.tests.flatMap((each) => runsOf(each, own))).size;
  const layer = parsed.testFiles.find(({ file }) => file === test)?.layer ?? 'unit';
  const record = { changed, passed: countTests(suite).passed, cases, layer };

  return { cycle: { ...cycle, phase: 'green', green: record, snapshots: { ...snapshots, last } }, warnings };
}

export const green: Phase = async (input, runnable) => {
  const { test } = input.cycle;
  const ownRuns = await runFiles(runnable, { only: [test] });
  await confirmTrials(runnable, ownRuns, input.options, true);
  const ownFault = findOwnFault(input, ownRuns) ?? findStillRed(input, await replayLastTests(input, runnable));
  if (ownFault) return ownFault;

  const others = runnable.project.tests.filter((file) => file !== test);
  const suite = [...ownRuns, ...(await runFiles(runnable, { only: others, onProgress: input.options.onProgress }))];
  await confirmTrials(runnable, suite, input.options);
  const now = takeSnapshot(input.parsed, input.cycle, input.hashes, suite);
  const suiteFault = findSuiteFault(input, suite, now);
  if (suiteFault) return suiteFault;

  const newCode = await judgeNewCode(input, runnable, suite);
  return findHollowTest(input, newCode.runs) ?? acceptGreen(input, suite, now, newCode.warnings);
};

const SEED = 1;

/** Mutates the lines that the cycle added to its implementation, and runs the test files that load it. `runs` have probes. */
async function judgeNewCode(
  { cycle, options }: PhaseInput,
  runnable: RunnableProject,
  suite: TestFileRun[],
): Promise<{ warnings: string[]; runs: TestFileRun[] }> {
  const { impl, test, snapshots } = cycle;
  const before = snapshots.start.texts[impl] ?? null;
  const files = [{ now: impl, was: before === null ? null : impl }];
  const diff: Diff = { ref: '', base: '', files, outside: [], docsOnly: false, baseOverlay: new Map([[impl, before]]) };
  const change = await describeChange({ diff, ...runnable });
  const { mutants, notices } = await chooseMutants({
    ...runnable,
    depth: 'standard',
    seed: SEED,
    change,
    signal: options.signal,
  });
  const loaders = new Set([test, ...suite.filter(({ loaded }) => loaded.includes(impl)).map(({ file }) => file)]);
  const inNewLines = mutants.filter(({ widened }) => !widened);
  const measured = await measure(runnable, inNewLines, {
    files: runnable.pool.first.info.testFiles.filter(({ file }) => loaders.has(file)),
    depth: 'quick',
    seed: SEED,
    onProgress: options.onProgress,
  });
  return { warnings: [...describeSurvivors(measured.mutants), ...notices], runs: measured.run?.files ?? [] };
}

const LINES_SHOWN = 5;

/** GREEN's warnings: one for each new line on which a mutant went uncaught. */
export function describeSurvivors(mutants: JudgedMutant[]): string[] {
  const uncaught = mutants.filter(isUndetected);
  const byLine = new Map(uncaught.toReversed().map((mutant) => [`${mutant.file}:${mutant.line}`, mutant]));
  const lines = [...byLine.values()]
    .sort((a, b) => byText(a.file, b.file) || a.line - b.line)
    .map(({ file, line, original, replacement }) => {
      const edit = /[^\s;{}]/.test(replacement) ? `becomes \`${shorten(replacement, 60)}\`` : 'is removed';
      return `${file}:${line} is more than the test asked for: a mutant survives when \`${shorten(original, 60)}\` ${edit}.`;
    });
  const unjudged = mutants.filter(({ status }) => status === 'not-measured');
  const stopped = mutants.filter(({ refused }) => refused);
  return [
    ...lines.slice(0, LINES_SHOWN),
    ...(lines.length > LINES_SHOWN
      ? [`Mutants survive on ${counted(lines.length - LINES_SHOWN, 'more new line')}.`]
      : []),
    ...(unjudged.length > 0
      ? [`${counted(unjudged.length, 'mutant')} of the new code could not be judged: ${unjudged[0]!.note}`]
      : []),
    ...(stopped.length > 0
      ? [`${counted(stopped.length, 'mutant')} of the new code had to be stopped. ${stopped[0]!.note}`]
      : []),
  ];
}
