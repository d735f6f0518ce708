// Runs tests on the old code, and on today's with hunks undone, until each hunk is pinned or no test is left to ask.
import { placeOf } from '../../../independence/describe-findings.js';
import type { Change, Hunk } from '../../../model/evidence.js';
import type { Overlay } from '../../../model/project.js';
import type { TestFile } from '../../../mutation/judge/attempt.js';
import { importsOf } from '../../../project/imports/graph.js';
import type { DryRun } from '../../../runner/dry-run.js';
import { usesSharedResource, type Runner } from '../../../runner/trial.js';
import { describeWithRemedy } from '../../../sandbox/acts.js';
import type { ChangeRequest } from '../../request.js';
import type { SuiteDryRun } from '../../run-suite.js';
import { pathsOf, type Diff } from '../diff.js';
import { testOfSnapshot } from '../relevant-tests.js';
import type { Comparison, FoundHunk } from './find-hunks.js';
import { failsByCheck, runOnOldCode, type OldRun } from './old-code.js';
import type { Reach } from './reach.js';

/** Each is a fresh run of a test file. Full depth has no limit. */
const MOST_UNDOS = 100;
/** Of what is left of a budget; the rest is for the mutants. */
const BUDGET_SHARE = 0.5;

export interface Inquiry {
  suite: SuiteDryRun;
  comparison: Comparison;
  reach: Reach;
  isChanged(testFile: TestFile, test: number): boolean;
  /** The file, its snapshot, or test code or data that it loads changed. A test can change with those, and keep its body. */
  isTouched(testFile: TestFile): boolean;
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

export function openInquiry(
  suite: SuiteDryRun,
  comparison: Comparison,
  reach: Reach,
  { changedTests }: Change,
  request: ChangeRequest,
): Inquiry {
  const changed = new Set(changedTests);
  const touched = touchedFiles(suite, request.diff);
  return {
    ...{ suite, comparison, reach, oldRuns: new Map(), told: new Map(), doubts: new Map() },
    ...limitedRuns(suite, request),
    isChanged: ({ dryRun }, test) => changed.has(suite.factsOf(dryRun, test)?.id ?? ''),
    isTouched: ({ dryRun }) => touched.has(dryRun.file.file),
    addedNames: namesAddedBy(comparison),
  };
}

function touchedFiles({ dryRuns, runnable: { project } }: SuiteDryRun, diff: Diff): Set<string> {
  const changed = new Set(diff.files.flatMap(pathsOf).map(testOfSnapshot));
  const changedInputs = ({ result: { modules = [], readFiles = [] } }: DryRun): string[] =>
    [...modules, ...readFiles].filter((file) => changed.has(file) && !project.sources.includes(file));
  const others = dryRuns.filter(({ file }) => !changed.has(file.file));
  // What the sources import, such as package.json for a version, is a part of them.
  const production = new Set(
    others.some((run) => changedInputs(run).length > 0)
      ? project.sources.flatMap((file) => importsOf(project, file))
      : [],
  );
  const byInputs = others.filter((run) => changedInputs(run).some((file) => !production.has(file)));
  return new Set([...changed, ...byInputs.map(({ file }) => file.file)]);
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
  const runsAlone = ({ testFile }: Job): boolean => usesSharedResource(testFile.dryRun.result);
  for (const job of jobs.filter(runsAlone)) await work(pool.first, job);
  await pool.share(
    jobs.filter((job) => !runsAlone(job)),
    work,
  );
}

/** Finds which of the hunks these test files pin. `old` is the whole old code. */
export async function askFiles(files: TestFile[], hunks: FoundHunk[], old: Overlay, inquiry: Inquiry): Promise<void> {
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

function tell(
  hunks: FoundHunk[],
  testFile: TestFile,
  tests: number[],
  { suite, told, isChanged, isTouched }: Inquiry,
): void {
  const test = tests.find((each) => isChanged(testFile, each)) ?? tests[0];
  if (test === undefined) return;
  const toldBy = { ...placeOf(testFile.dryRun, test, suite.factsOf), isChanged: isTouched(testFile) };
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
