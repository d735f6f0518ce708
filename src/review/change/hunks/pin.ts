// Gives each hunk its status, by running the tests on the old code and on today's with the hunk undone.
import type { ts } from 'ts-morph';
import { placeOf } from '../../../independence/describe-findings.js';
import type { Change, Hunk } from '../../../model/evidence.js';
import type { JudgedMutant } from '../../../model/mutant.js';
import type { Overlay } from '../../../model/project.js';
import type { TestFile } from '../../../mutation/judge/attempt.js';
import { narrowestFirst } from '../../../mutation/judge/judge-mutants.js';
import { testRef } from '../../../runner/dry-run.js';
import type { Runner } from '../../../runner/trial.js';
import { describeWithRemedy } from '../../../sandbox/acts.js';
import { creditTests } from '../../judge.js';
import type { ParsedProject } from '../../load-project.js';
import type { ChangeRequest } from '../../request.js';
import type { SuiteDryRun } from '../../run-suite.js';
import type { Work } from '../../select-work.js';
import { addedStatements, type FoundStatement } from './added-statements.js';
import type { Comparison, FoundHunk } from './find-hunks.js';
import { baseProduction, failsByCheck, runOnOldCode, type OldRun } from './old-code.js';
import { marksOf, readReach, type Reach } from './reach.js';

/** Each is a fresh run of a test file. Full depth has no limit. */
const MOST_UNDOS = 100;
/** Of what is left of a budget; the rest is for the mutants. */
const BUDGET_SHARE = 0.5;

export interface Pinning {
  comparison: Comparison;
  /** Those of the comparison's hunks that are under review. */
  hunks: FoundHunk[];
  statements: FoundStatement[];
  /** The nodes that need probes for it. */
  marks: ts.Node[];
}

/** Undefined where this review leaves the hunks alone: the first shard takes them all. */
export function pinningOf(
  comparison: Comparison,
  { shard }: ChangeRequest,
  { waivers }: ParsedProject,
  { sources }: Work,
): Pinning | undefined {
  if (shard && shard.index > 1) return undefined;
  const files = new Set(sources.map(({ file }) => file));
  const hunks = comparison.hunks.filter(({ facts }) => files.has(facts.file));
  const statements = addedStatements(comparison, waivers).filter(({ facts }) => files.has(facts.file));
  return { comparison, hunks, statements, marks: marksOf(hunks, statements) };
}

interface Inquiry {
  suite: SuiteDryRun;
  comparison: Comparison;
  reach: Reach;
  isChanged(testFile: TestFile, test: number): boolean;
  addedNames: Set<string>;
  /** Null when there is no time for it. */
  run(runner: Runner, testFile: TestFile, old: Overlay): Promise<OldRun | null>;
  mayUndo(): boolean;
  /** How each file that was asked did on the whole old code. */
  oldRuns: Map<TestFile, OldRun>;
  told: Map<FoundHunk, NonNullable<Hunk['toldBy']>>;
  /** Why a test that might have pinned a hunk could not be asked. */
  doubts: Map<FoundHunk, string>;
}

const OUT_OF_TIME = 'The budget left no time to undo it.';
const TOO_MANY = `A review undoes at most ${MOST_UNDOS} times. --depth full has no limit.`;

/** Resolves to a function of the judged mutants, since they show which tests that compare a call with itself are effective. */
export async function pinHunks(
  suite: SuiteDryRun,
  { comparison, hunks, statements, marks }: Pinning,
  change: Change,
  request: ChangeRequest,
): Promise<(mutants: JudgedMutant[]) => Change> {
  const credit = creditTests(suite);
  const testFiles = narrowestFirst(credit.testFiles);
  for (const { testFile, indexes } of credit.comparisons) for (const index of indexes) testFile.effective.add(index);
  const reach = readReach(marks, suite.code, suite.setupProbes);
  const changed = new Set(change.changedTests);
  const inquiry: Inquiry = {
    ...{ suite, comparison, reach, oldRuns: new Map(), told: new Map(), doubts: new Map() },
    ...limitedRuns(suite, request),
    isChanged: ({ dryRun }, test) => changed.has(suite.factsOf(dryRun, test)?.id ?? ''),
    addedNames: namesAddedBy(comparison),
  };
  const hasChangedTest = (testFile: TestFile): boolean =>
    testFile.dryRun.result.tests.some(({ index }) => inquiry.isChanged(testFile, index));
  const readable = hunks.filter(({ pieces }) => pieces.length > 0);
  const old = baseProduction(suite.runnable, request.diff);

  // Old tests seldom fail on old code, so they are asked only about what the new ones leave open.
  for (const files of [testFiles.filter(hasChangedTest), testFiles.filter((each) => !hasChangedTest(each))]) {
    request.onProgress?.({ step: 'hunks', done: inquiry.told.size, total: readable.length });
    const open = readable.filter((hunk) => !inquiry.told.has(hunk));
    await askFiles(files, open, old, inquiry);
  }
  return (mutants) => {
    const pins = [...inquiry.told].flatMap(([{ facts }, test]) => (facts.settledBy ? [] : test));
    const proven = new Set([...pins, ...mutants.flatMap(({ killedBy }) => killedBy ?? [])].map(({ id }) => id));
    for (const { testFile, indexes } of credit.comparisons)
      if (!indexes.some((index) => proven.has(testRef(testFile.dryRun, index).id)))
        for (const index of indexes) testFile.effective.delete(index);
    return {
      ...change,
      hunks: comparison.hunks.map((hunk) => (readable.includes(hunk) ? settled(hunk, testFiles, inquiry) : hunk.facts)),
      addedStatements: reach.statements(statements, testFiles),
      passingOnOldCode: passingOnOldCode(readable, inquiry),
    };
  };
}

function limitedRuns({ code }: SuiteDryRun, { budget, depth }: ChangeRequest): Pick<Inquiry, 'run' | 'mayUndo'> {
  const keptMs = (budget?.leftMs() ?? 0) * (1 - BUDGET_SHARE);
  let undos = 0;
  return {
    mayUndo: () => depth === 'full' || ++undos <= MOST_UNDOS,
    async run(runner, testFile, old) {
      if (budget && budget.leftMs() < keptMs) return null;
      return runOnOldCode(runner, testFile, code, old).catch((error: unknown) => {
        if (budget?.signal.aborted && error === budget.signal.reason) return null;
        throw error;
      });
    },
  };
}

/** What new tests may call, and the old code lacks. */
function namesAddedBy({ pieces }: Comparison): Set<string> {
  const added = pieces.filter(({ before }) => before.length === 0).flatMap(({ after }) => after);
  const keys = added.flatMap(({ slots }) => [slots.get('name') ?? []].flat().map(({ node }) => node.getText()));
  const assigned = added.flatMap(({ node }) => /^[\w$.]*\.([\w$]+)\s*=[^=]/.exec(node.getText())?.[1] ?? []);
  return new Set([
    ...keys,
    ...assigned,
    ...pieces.flatMap(({ fresh }) => fresh.map((name) => name.replace(/^\./, ''))),
  ]);
}

/** Files that claim a port or a service run one after another. */
async function onRunners<Job extends { testFile: TestFile }>(
  { suite }: Inquiry,
  jobs: Job[],
  work: (runner: Runner, job: Job) => Promise<void>,
): Promise<void> {
  const { pool } = suite.runnable;
  const runsAlone = ({ testFile }: Job): boolean => testFile.dryRun.result.effects.includes('shared-resource');
  for (const job of jobs.filter(runsAlone)) await work(pool.first, job);
  await pool.share(
    jobs.filter((job) => !runsAlone(job)),
    work,
  );
}

async function askFiles(files: TestFile[], hunks: FoundHunk[], old: Overlay, inquiry: Inquiry): Promise<void> {
  const { suite, reach, oldRuns, doubts } = inquiry;
  const { sources, config } = suite.runnable.project;
  const asked = files.flatMap((testFile) => {
    const mayJudge = (test: number): boolean => testFile.effective.has(test) || inquiry.isChanged(testFile, test);
    const met = hunks.filter(
      (hunk) =>
        reach.testsOf(hunk, testFile).some(mayJudge) || (testFile.effective.size > 0 && reach.isBlind(hunk, testFile)),
    );
    return met.length > 0 ? { testFile, met } : [];
  });

  await onRunners(inquiry, asked, async (runner, { testFile, met }) => {
    const { barredBy, dryRun } = testFile;
    const { file } = dryRun.file;
    // Tests inside a source cannot be parted from it, so they meet the old code with every hunk undone.
    const overlay =
      sources.includes(file) && old.has(file) ? inquiry.comparison.undo(editsAmong(inquiry.comparison.hunks)) : old;
    const run = barredBy.length > 0 ? null : await inquiry.run(runner, testFile, overlay);
    if (run && !run.voidBecause)
      return void oldRuns.set(testFile, sources.includes(file) ? withoutNewCode(run, testFile, met, reach) : run);
    const barred = barredBy.length > 0 ? `${file} would ${describeWithRemedy(barredBy, config.allow)}` : undefined;
    for (const hunk of met) doubts.set(hunk, barred ?? run?.voidBecause ?? OUT_OF_TIME);
  });

  // File after file, so that which test is named does not depend on timing.
  for (const { testFile, met } of asked) {
    const telling = tellingTests(testFile, inquiry);
    const direct = met.filter(
      (hunk) =>
        reach.testsOf(hunk, testFile).some((test) => telling.includes(test)) ||
        (telling.length > 0 && reach.isBlind(hunk, testFile)),
    );
    const open = direct.filter((hunk) => !inquiry.told.has(hunk));
    for (const hunk of open.filter(({ facts }) => facts.settledBy !== undefined))
      tell(
        [hunk],
        testFile,
        reach.testsOf(hunk, testFile).filter((test) => telling.includes(test)),
        inquiry,
      );
    const jobs = open.filter(({ facts }) => facts.settledBy === undefined).map((hunk) => ({ testFile, hunk }));
    await onRunners(inquiry, jobs, async (runner, { hunk }) =>
      tell([hunk], testFile, await failuresWithout([hunk], runner, testFile, inquiry), inquiry),
    );
    await undoJointly(editsAmong(met), testFile, inquiry);
  }
}

function editsAmong(hunks: FoundHunk[]): FoundHunk[] {
  return hunks.filter(({ pieces }) => pieces[0]?.role === 'edit');
}

/** An undo leaves new definitions in place, though the old code would not have passed their tests. */
function withoutNewCode(run: OldRun, testFile: TestFile, hunks: FoundHunk[], reach: Reach): OldRun {
  const ofNewCode = hunks.filter(({ facts }) => facts.settledBy).flatMap((hunk) => reach.testsOf(hunk, testFile));
  return { ...run, passed: new Set([...run.passed].filter((test) => !ofNewCode.includes(test))) };
}

/**
 * The effective tests that do not pass on the whole old code. No other can pin a hunk: it would only show that half of
 * a refactoring does not work without the other half.
 */
function tellingTests(testFile: TestFile, { oldRuns }: Inquiry): number[] {
  const run = oldRuns.get(testFile);
  return run ? [...testFile.effective].filter((test) => !run.passed.has(test)) : [];
}

function tell(hunks: FoundHunk[], testFile: TestFile, tests: number[], { suite, told, isChanged }: Inquiry): void {
  const test = tests.find((each) => isChanged(testFile, each)) ?? tests[0];
  if (test === undefined) return;
  const toldBy = { ...placeOf(testFile.dryRun, test, suite.factsOf), isChanged: isChanged(testFile, test) };
  for (const hunk of hunks) told.set(hunk, toldBy);
}

/** The telling tests that fail by a check when these hunks are undone. */
async function failuresWithout(
  hunks: FoundHunk[],
  runner: Runner,
  testFile: TestFile,
  inquiry: Inquiry,
): Promise<number[]> {
  const { comparison, addedNames, oldRuns, doubts } = inquiry;
  const mayUndo = inquiry.mayUndo();
  const run = mayUndo ? await inquiry.run(runner, testFile, comparison.undo(hunks)) : null;
  const telling = tellingTests(testFile, inquiry);
  const failing = telling.filter((test) => {
    const error = run?.failed.get(test);
    return error && failsByCheck(error, addedNames, oldRuns.get(testFile)?.failed.get(test));
  });
  if (hunks.length === 1 && !telling.every((test) => run?.passed.has(test))) {
    const why = run
      ? 'Without it the tests fail to import or to find a name, which proves nothing.'
      : mayUndo
        ? OUT_OF_TIME
        : TOO_MANY;
    doubts.set(hunks[0]!, run?.voidBecause ?? why);
  }
  return failing;
}

/** Where either of two hunks is enough for a test, undoing one shows nothing. The fewest that it cannot do without are pinned. */
async function undoJointly(hunks: FoundHunk[], testFile: TestFile, inquiry: Inquiry): Promise<void> {
  const { suite, told, reach } = inquiry;
  const isExplained = (test: number): boolean =>
    [...told.keys()].some((hunk) => hunk.facts.settledBy === undefined && reach.testsOf(hunk, testFile).includes(test));
  if (tellingTests(testFile, inquiry).every(isExplained)) return;
  const failuresOf = (some: FoundHunk[]): Promise<number[]> =>
    failuresWithout(some, suite.runnable.pool.first, testFile, inquiry);
  let needed = hunks.filter((hunk) => !told.has(hunk) && !inquiry.doubts.has(hunk));
  let failing = needed.length > 1 ? await failuresOf(needed) : [];
  for (const hunk of failing.length > 0 ? needed : []) {
    const rest = needed.filter((other) => other !== hunk);
    const without = rest.length > 0 ? await failuresOf(rest) : [];
    if (without.length > 0) [needed, failing] = [rest, without];
  }
  tell(needed, testFile, failing, inquiry);
}

function settled(hunk: FoundHunk, testFiles: TestFile[], { reach, told, doubts }: Inquiry): Hunk {
  const facts = { ...hunk.facts, note: undefined };
  const toldBy = told.get(hunk);
  if (toldBy) return { ...facts, status: facts.settledBy ? 'unpinned' : 'pinned', toldBy };
  const isRun = testFiles.some((each) => reach.testsOf(hunk, each).some((test) => each.effective.has(test)));
  const isBlind = testFiles.some((each) => each.effective.size > 0 && reach.isBlind(hunk, each));
  if (!isRun && !isBlind) return { ...facts, status: 'not-run' };
  const note =
    doubts.get(hunk) ??
    (reach.isInSetup(hunk) ? 'Global setup runs it, and is not run again with it undone.' : undefined) ??
    (isRun ? undefined : 'No test fails on the old code, and probes cannot show whether one runs it.');
  return { ...facts, status: note ? 'not-measured' : 'unpinned', note };
}

function passingOnOldCode(hunks: FoundHunk[], { suite, reach, oldRuns, isChanged, addedNames }: Inquiry): string[] {
  const runs = [...oldRuns];
  const showsTheChange = runs.some(([testFile, { failed }]) =>
    [...failed].some(
      ([test, error]) =>
        isChanged(testFile, test) && testFile.effective.has(test) && failsByCheck(error, addedNames, error),
    ),
  );
  if (showsTheChange) return [];
  const rows = runs.flatMap(([testFile, { passed }]) => {
    const reaching = new Set(hunks.flatMap((hunk) => reach.testsOf(hunk, testFile)));
    return testFile.dryRun.result.tests
      .filter(({ index, state }) => state === 'passed' && isChanged(testFile, index))
      .map(({ index }) => ({
        id: suite.factsOf(testFile.dryRun, index)!.id,
        passes: passed.has(index),
        reaches: reaching.has(index),
      }));
  });
  // A table passes when all of its rows do.
  const failing = new Set(rows.filter(({ passes }) => !passes).map(({ id }) => id));
  return [...new Set(rows.filter(({ id, reaches }) => reaches && !failing.has(id)).map(({ id }) => id))].sort();
}
