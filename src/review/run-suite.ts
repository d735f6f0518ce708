// The steps of a review that run the unmutated suite.
import type { ts } from 'ts-morph';
import { filesThatMeet, findInterference } from '../independence/between-files.js';
import { describeInterference, describeObservation, type FactsOf } from '../independence/describe-findings.js';
import { examineFiles, type Examination, type ExaminationPlan } from '../independence/examine-file.js';
import { shareTestsAlone } from '../independence/orders.js';
import type { Pace } from '../independence/pace.js';
import type { Depth } from '../model/evidence.js';
import type { JudgedMutant, Mutant } from '../model/mutant.js';
import type { Instrumented } from '../model/probes.js';
import type { OnProgress } from '../model/progress.js';
import type { TestFileRef } from '../model/project.js';
import type { Coverage, Independence, SuiteFailure, TestFileRun, TestRun } from '../model/run.js';
import { instrument } from '../mutation/instrument/instrument.js';
import { byText } from '../project/paths.js';
import { allProbesHit, NO_JOURNAL, type DryRun, type Journal } from '../runner/dry-run.js';
import type { Pool } from '../runner/pool.js';
import type { TrialResult } from '../runner/trial.js';
import type { Budget } from './budget.js';
import { buildsFromNowOn } from './built-output.js';
import { inReportOrder } from './gathered.js';
import type { StockJudge } from './judge.js';
import type { RunnableProject } from './load-project.js';
import { matchTests } from './match-tests.js';
import { runFailure } from './suite-failure.js';
import { describeFileRuns, withSetup } from './suite-run.js';

export interface RunOptions {
  depth: Depth;
  seed: number;
  /** The test files to run. */
  files: TestFileRef[];
  /** Which of them are checked for independence. */
  checked(file: string): boolean;
  /** For a change: the ids of its tests, which are the ones to reorder. */
  changedTests?: string[];
  /** For a shard: the checked files whose reordering falls to it. */
  inShare?(file: TestFileRef): boolean;
  /** They are a part of the suite, which has tests even if all of theirs are skipped. */
  maySkipAll?: boolean;
  /** Leaves the other tests out of the mutants' trials, where that saves time. */
  mayJudge?(test: TestRun): boolean;
  /** Ask the project's coverage provider, which costs another run. */
  useProvider?: boolean;
  realEditsOnly?: boolean;
  stockJudge?: StockJudge;
  budget?: Budget;
  /** With a journal goes a way to tell what a test file's results depend on. */
  journal?: Journal;
  fingerprintOf?(file: TestFileRef, result: TrialResult, code: Instrumented): string;
  onProgress?: OnProgress;
  onVerdict?(mutant: JudgedMutant): void;
  /** No verdict is confirmed, since a review follows. */
  isPreview?: boolean;
}

/** The unmutated run of every test file, with probes. The three lists are in the order of the files. */
export interface SuiteDryRun {
  runnable: RunnableProject;
  code: Instrumented;
  examinations: Examination[];
  dryRuns: DryRun[];
  fileRuns: TestFileRun[];
  /** Probes that the config, global setup and the processes it started have hit. */
  setupProbes: Set<number>;
  factsOf: FactsOf;
  failure: SuiteFailure | null;
}

export function instrumentFor(
  { syntax, sources, testFiles }: RunnableProject,
  files: TestFileRef[],
  mutants: Mutant[],
  marks?: ts.Node[],
): Instrumented {
  const running = new Set(files.map(({ file }) => file));
  const checkpoints = testFiles
    .filter(({ file, usedBy = [] }) => [file, ...usedBy].some((each) => running.has(each)))
    .flatMap((facts) => facts.checkpoints);
  return instrument({ syntax, sources, mutants, checkpoints, marks });
}

export async function dryRun(runnable: RunnableProject, code: Instrumented, options: RunOptions): Promise<SuiteDryRun> {
  const { project, pool } = runnable;
  const { files, onProgress } = options;
  const setupProbes = await probeSetup(pool, code);
  let done = 0;
  const report = (count: number): void => onProgress?.({ step: 'run', done: (done = count), total: files.length });
  report(0);
  const examinations = await examineFiles(pool, files, code, {
    planOf: examinationPlans(runnable, code, options, () => done / files.length),
    lengthOf: ({ file }) => project.texts[file]?.length ?? 0,
    onExamined: report,
  });
  const dryRuns = examinations.map((examination) => examination.dryRun);
  if (await buildsFromNowOn(runnable, dryRuns, code)) return dryRun(runnable, code, { ...options, journal: undefined });
  const factsOf = matchTests(runnable.testFiles);
  const fileRuns = describeFileRuns(withSetup(dryRuns, setupProbes), code, factsOf, runnable.sources);
  const found = runFailure(fileRuns, runnable);
  const failure = found?.kind === 'no-tests' && options.maySkipAll ? null : found;
  return { runnable, code, examinations, dryRuns, fileRuns, setupProbes, factsOf, failure };
}

/** Sources that global setup may run need their probes from the moment the host starts. */
async function probeSetup(pool: Pool, code: Instrumented): Promise<Set<number>> {
  const { modules, effects } = pool.first.setup;
  const hit = new Set<number>();
  if (!effects.includes('spawns') && !modules.some((file) => code.sources.has(file))) return hit;
  await pool.onEach(async (runner) => {
    for (const probe of await runner.restart(code.texts, code.layout)) hit.add(probe);
  });
  return hit;
}

function examinationPlans(
  { testFiles }: RunnableProject,
  code: Instrumented,
  options: RunOptions,
  shareDone: () => number,
): (file: TestFileRef) => ExaminationPlan {
  const { files, depth, seed, checked, budget, journal = NO_JOURNAL } = options;
  const changed = options.changedTests && new Set(options.changedTests);
  const factsOf = matchTests(testFiles);
  const testCounts = new Map<string, number>();
  for (const { file, usedBy = [], tests } of testFiles) {
    const count = tests.filter(({ id }) => changed?.has(id) ?? true).length;
    for (const each of [file, ...usedBy]) testCounts.set(each, (testCounts.get(each) ?? 0) + count);
  }
  const checkedFiles = files.filter(({ file }) => checked(file));
  const counts = checkedFiles.map(({ file }) => testCounts.get(file) ?? 0);
  const shares = shareTestsAlone(counts, depth);
  const reachesMutant = (result: TrialResult): boolean => {
    const hit = allProbesHit(result);
    return [...code.mutants.values()].some(({ reach }) => hit.has(reach));
  };
  return (file) => ({
    ...{ depth, seed, journal },
    pace: paceOf('order', options),
    testsAlone: shares[checkedFiles.indexOf(file)] ?? 0,
    // A test that the source does not show may be new.
    changedIn:
      changed &&
      ((dryRun) =>
        dryRun.result.ran.filter((test) => changed.has(factsOf(dryRun, test)?.id ?? '') || !factsOf(dryRun, test))),
    needsRepeats: (result) => checked(file.file) || reachesMutant(result),
    needsReordering: () => isDueForReordering(file, options) && (budget?.hasTimeToReorder(shareDone()) ?? true),
    fingerprintOf: (result) => options.fingerprintOf?.(file, result, code) ?? '',
  });
}

function paceOf(step: 'order' | 'independence', { budget, onProgress }: RunOptions): Pace {
  return {
    leftMs: (purpose) => budget?.leftToReorderMs(purpose) ?? Number.POSITIVE_INFINITY,
    onTracing: (done, total) => onProgress?.({ step, done, total }),
  };
}

function isDueForReordering(file: TestFileRef, { checked, inShare }: RunOptions): boolean {
  return checked(file.file) && (inShare?.(file) ?? true);
}

/** `filesLeftOut` were due for reordering when the budget had no time for it. */
export async function checkIndependence(
  { runnable: { project, pool }, examinations, dryRuns, factsOf }: SuiteDryRun,
  options: RunOptions,
): Promise<{ independence: Independence; filesLeftOut: number }> {
  const meeting = filesThatMeet(dryRuns, pool.first.info.isolate);
  const isDueBetween = meeting.some(({ file }) => options.checked(file.file));
  const checksBetween = isDueBetween && (options.budget?.hasTimeToReorder(1) ?? true);
  const isFlaky = (dryRun: DryRun, test: number): boolean =>
    dryRun.doubted.includes(test) ||
    examinations[dryRuns.indexOf(dryRun)]!.observations.some(
      (observation) => observation.test === test && observation.kind !== 'always-fails',
    );
  const { found: interference, isCutShort } = checksBetween
    ? await findInterference(pool, meeting, isFlaky, paceOf('independence', options))
    : { found: [], isCutShort: isDueBetween };

  const between = interference.map((found) => describeInterference(found, project, factsOf));
  const within = examinations
    .flatMap(({ dryRun, observations }) =>
      observations.map((each) => describeObservation(each, dryRun, project, factsOf)),
    )
    .filter((finding) => !between.some(({ test }) => test.id === finding.test.id));
  const reordered = examinations.filter(({ testsRunAlone }) => testsRunAlone !== null);
  const due = options.files.filter((file) => isDueForReordering(file, options));
  return {
    independence: {
      findings: inReportOrder([...within, ...between]),
      filesChecked: [...new Set(reordered.map(({ dryRun }) => dryRun.file.file))].sort(byText),
      testsRunAlone: reordered.reduce((sum, { testsRunAlone }) => sum + (testsRunAlone ?? 0), 0),
    },
    filesLeftOut: Math.max(
      due.length - reordered.filter((each) => !each.isCutShort).length,
      isCutShort ? meeting.length : 0,
    ),
  };
}

/** By the project's own provider. Without its figures, the probes give an estimate. `isSkipped` is for want of time. */
export async function measureCoverage(
  { runnable: { pool, sources }, dryRuns }: SuiteDryRun,
  { useProvider, budget, onProgress }: RunOptions,
): Promise<{ provided: Coverage | null; isSkipped: boolean }> {
  if (!useProvider || !pool.first.canCover) return { provided: null, isSkipped: false };
  if (budget?.hasTimeToReorder(1) === false) return { provided: null, isSkipped: true };
  onProgress?.({ step: 'coverage', done: 0, total: 1 });
  const finishing = dryRuns.filter(({ result }) => result.end === 'done').map(({ file }) => file);
  const measured = sources.filter(({ ignoredBecause }) => ignoredBecause === undefined).map(({ file }) => file);
  return { provided: await pool.first.coverage(finishing, measured), isSkipped: false };
}
