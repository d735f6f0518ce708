import type { JudgedMutant } from '../../model/mutant.js';
import type { TestFileRun, TestRun } from '../../model/run.js';
import { chooseMutants } from '../../mutation/make/choose-mutants.js';
import { byText } from '../../project/paths.js';
import { counted } from '../../report/wording.js';
import { describeChange } from '../../review/change/describe-change.js';
import type { Diff } from '../../review/change/diff.js';
import { measure } from '../../review/pipeline.js';
import { judgeTests } from '../../rules/tests/index.js';
import { countTests, runFiles, type FileTrial } from '../run-tests.js';
import { listed, shorten } from '../words.js';
import { describeFailures, lostTests, replayLastTests, type Phase, type PhaseInput } from './phase.js';
import { snapshotFileOf, takeSnapshot, writtenTests, type RedTest, type WrittenTest } from './state.js';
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

async function findChangedTest(input: PhaseInput, own: TestRun[]): Promise<Refusal | null> {
  const { red, test, snapshots } = input.cycle;
  const now = writtenTests(input.runnable, test);
  for (const each of red?.tests ?? []) {
    const runs = runsOf(each, own);
    if (runs.length === 0) return implement(`The RED test "${each.name}" is no longer in ${test}. ${START_OVER}`);
    const weakening = runs.some(({ state }) => state === 'skipped')
      ? 'it is skipped'
      : findWeakening(each, snapshots.last.written, now);
    if (weakening) return implement(`The RED test "${each.name}" was weakened: ${weakening}. ${START_OVER}`);
  }
  // Its inputs, constants, mocks or helpers may have changed while its assertions stayed the same.
  const replay = await replayLastTests(input);
  const stillRed = replay && red?.tests.find((each) => failsInReplay(each, replay));
  return stillRed
    ? implement(
        `The RED test "${stillRed.name}" was weakened: it passes as it is now, but not as it was at RED. ${START_OVER}`,
      )
    : null;
}

export const green: Phase = async (input) => {
  const { cycle, runnable, hashes, changed } = input;
  const { impl, test, snapshots } = cycle;
  const ownRuns = await runFiles(runnable, { only: [test] });
  const ownFailures = describeFailures(ownRuns);
  if (ownFailures) return implement(`The test does not pass yet: ${ownFailures}`);

  const own = ownRuns.flatMap((run) => run.tests);
  const weakened = await findChangedTest(input, own);
  if (weakened) return weakened;

  const others = runnable.project.tests.filter((file) => file !== test);
  const suite = [...ownRuns, ...(await runFiles(runnable, { only: others, onProgress: input.options.onProgress }))];
  const now = takeSnapshot(runnable, cycle, hashes, suite);
  const failures = describeFailures(suite);
  if (failures) {
    const failedBefore = Object.entries(now.failing).every(([file, names]) =>
      names.every((name) => snapshots.start.failing[file]?.includes(name)),
    );
    if (failedBefore)
      return {
        reason: `The rest of the suite fails, as it did at \`tdd start\`: ${failures}. Mend or skip that first.`,
        nextAction: 'ask-user',
      };
    return implement(`The test passes, but the rest of the suite does not: ${failures}`);
  }
  const lost = lostTests(snapshots.last, now, test, suite);
  if (lost.length > 0)
    return implement(`Tests that passed before are now skipped or gone: ${listed(lost)}. Put them back.`);
  if (!changed.some((file) => file === impl || runnable.project.sources.includes(file))) {
    return implement(
      'The test passes although no production code changed since RED, so it did not fail for want of the behaviour.',
    );
  }

  const newCode = await judgeNewCode(input, suite);
  const judgements = judgeTests(
    runnable.testFiles.filter(({ file }) => file === test),
    newCode.runs,
  );
  const hollow = cycle.red?.tests.find(({ testId }) => judgements.get(testId ?? '')?.kind === 'hollow');
  if (hollow) return implement(`The RED test "${hollow.name}" passes, but none of its assertions runs. ${START_OVER}`);

  const outside = changed.filter((file) => ![impl, test, snapshotFileOf(test)].includes(file));
  const warnings = [
    ...(outside.length > 0 ? [`Edited outside the scope of ${impl} and ${test}: ${listed(outside, 10)}.`] : []),
    ...newCode.warnings,
  ];
  const cases = new Set(cycle.red?.tests.flatMap((each) => runsOf(each, own))).size;
  const layer = runnable.testFiles.find(({ file }) => file === test)?.layer ?? 'unit';
  const record = { changed, passed: countTests(suite).passed, cases, layer };
  return { cycle: { ...cycle, phase: 'green', green: record, snapshots: { ...snapshots, last: now } }, warnings };
};

const SEED = 1;

/** Mutates the lines that the cycle added to its implementation, and runs the test files that load it. `runs` have probes. */
export async function judgeNewCode(
  { cycle, runnable, options }: PhaseInput,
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
  const uncaught = mutants.filter(({ status }) => status === 'survived' || status === 'no-coverage');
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
