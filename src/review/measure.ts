import { placeOf } from '../independence/describe-findings.js';
import type { Depth, Evidence } from '../model/evidence.js';
import type { JudgedMutant, Mutant } from '../model/mutant.js';
import type { Instrumented } from '../model/probes.js';
import type { OnProgress } from '../model/progress.js';
import type { TestFileRef } from '../model/project.js';
import type { Coverage, TestFileRun } from '../model/run.js';
import { instrument } from '../mutation/instrument/instrument.js';
import { testFileOf, type TestFile } from '../mutation/judge/attempt.js';
import { judgeMutants } from '../mutation/judge/judge-mutants.js';
import type { PlaceTest } from '../mutation/judge/verdict.js';
import { judgeTests } from '../rules/tests/index.js';
import { NO_JOURNAL, type DryRun, type Journal } from '../runner/dry-run.js';
import { layersOf } from '../runner/isolation.js';
import type { Pool } from '../runner/pool.js';
import type { TrialResult } from '../runner/trial.js';
import { judgeWithinBudget, type Budget } from './budget.js';
import { examineSuite } from './examine-suite.js';
import type { RunnableProject } from './load-project.js';
import { barredNotice, isolationNotices, runNotices } from './run-notices.js';
import { runFailure } from './suite-failure.js';
import { closestOperands, describeFileRuns, estimateCoverage, matchTests } from './suite-run.js';

export interface MeasureOptions {
  /** May be empty, for a run with probes alone. */
  mutants: Mutant[];
  depth: Depth;
  seed: number;
  /** The test files to run. All by default. */
  files?: TestFileRef[];
  /** Which of them are checked for independence. All by default. */
  checked?(file: string): boolean;
  /** For a shard: the checked files whose reordering falls to it. */
  inShare?(file: TestFileRef): boolean;
  /** Ask the project's coverage provider, which costs another run. */
  useProvider?: boolean;
  realEditsOnly?: boolean;
  /** Takes over Stryker's mutants, for `--stock-runner`, unless it says why it cannot. */
  judgeStrykers?(
    mutants: Mutant[],
    judges: TestFile[],
    placeTest: PlaceTest,
  ): Promise<JudgedMutant[] | { declined: string }>;
  budget?: Budget;
  /** With a journal goes a way to tell what a test file's results depend on. */
  journal?: Journal;
  fingerprintOf?(file: TestFileRef, result: TrialResult, code: Instrumented): string;
  onProgress?: OnProgress;
}

export interface Measurement extends Pick<
  Evidence,
  'run' | 'failure' | 'independence' | 'mutants' | 'leftOut' | 'notices'
> {
  /** False when a result may owe something to chance or to the world outside, so that it must not be kept. */
  repeatable: boolean;
  /** The notice about test files that judged no mutants, if there are any. */
  barred?: string;
}

/** Runs the suite with probes, checks its independence and judges the mutants. */
export async function measure(runnable: RunnableProject, options: MeasureOptions): Promise<Measurement> {
  const { project, syntax, sources, testFiles, pool } = runnable;
  const { files = pool.first.info.testFiles, seed, budget, journal = NO_JOURNAL, realEditsOnly = false } = options;
  const live = options.mutants.filter(({ ignoredBecause }) => ignoredBecause === undefined);
  const running = new Set(files.map(({ file }) => file));
  const checkpoints = testFiles.filter(({ file }) => running.has(file)).flatMap((facts) => facts.checkpoints);
  const code = instrument({ syntax, sources, mutants: live, checkpoints });
  const factsOf = matchTests(testFiles);
  const setupProbes = await probeSetup(pool, code);

  const { dryRuns, independence, filesLeftOut } = await examineSuite(runnable, files, code, factsOf, options);
  const fileRuns = describeFileRuns(withSetup(dryRuns, setupProbes), code, factsOf);
  const failure = runFailure(fileRuns, runnable);
  if (failure)
    return { run: null, failure, independence: null, mutants: [], leftOut: null, notices: [], repeatable: false };
  const wantsProvider = options.useProvider === true && pool.first.info.coverage.provider !== null;
  const skipsProvider = wantsProvider && budget?.hasTimeToReorder(1) === false;
  const provided =
    wantsProvider && !skipsProvider ? await providerCoverage(runnable, dryRuns, options.onProgress) : null;

  const judges = testFilesOf(dryRuns, fileRuns, runnable);
  const placeTest: PlaceTest = (dryRun, index) => placeOf(dryRun, index, factsOf);
  let done = 0;
  const onSettled = (count: number): void =>
    options.onProgress?.({ step: 'mutants', done: (done += count), total: live.length });
  const onAudit = (): void => options.onProgress?.({ step: 'confirm', done: 0, total: 1 });
  const context = {
    texts: project.texts,
    code,
    keepsSwitches: project.config.buildCommand !== null,
    allow: project.config.allow,
  };
  const notices = new Set<string>();
  const judgeOwn = (wave: Mutant[]): Promise<JudgedMutant[]> =>
    judgeMutants(wave, {
      ...context,
      pool,
      judges,
      seed,
      journal,
      realEditsOnly,
      setupProbes,
      placeTest,
      onSettled,
      onAudit,
    });
  const judge = async (wave: Mutant[]): Promise<JudgedMutant[]> => {
    const strykers = options.judgeStrykers ? wave.filter(({ engine }) => engine === 'stryker') : [];
    const own = await judgeOwn(wave.filter((mutant) => !strykers.includes(mutant)));
    const stock = (await options.judgeStrykers?.(strykers, judges, placeTest)) ?? [];
    if (Array.isArray(stock)) return [...own, ...stock];
    notices.add(`Our engine judged in place of Stryker's runner, because ${stock.declined}.`);
    return [...own, ...(await judgeOwn(strykers))];
  };
  const judged = new Map(
    (await (budget ? judgeWithinBudget(live, seed, budget, judge) : judge(live))).map((mutant) => [mutant.id, mutant]),
  );

  const mutants = options.mutants.flatMap(
    (mutant) =>
      judged.get(mutant.id) ?? (mutant.ignoredBecause === undefined ? [] : { ...mutant, status: 'ignored' as const }),
  );
  const leftOut =
    judged.size < live.length || filesLeftOut > 0
      ? { mutants: live.length - judged.size, independenceFiles: filesLeftOut }
      : null;
  const barred = barredNotice(judges, project.config.allow);
  const coverage = provided ?? estimateCoverage(withSetup(dryRuns, setupProbes), code, sources);
  return {
    run: {
      frameworkVersion: pool.first.info.version,
      containment: layersOf(pool.first.isolation),
      files: fileRuns,
      coverage,
      closest: closestOperands(dryRuns, code),
    },
    failure: null,
    independence,
    mutants,
    leftOut,
    barred,
    notices: [
      ...(barred ? [barred] : []),
      ...isolationNotices(pool),
      ...notices,
      ...runNotices(runnable, dryRuns, fileRuns),
    ],
    repeatable:
      !leftOut &&
      !skipsProvider &&
      dryRuns.every(isRepeatable) &&
      mutants.every(({ status }) => status !== 'not-measured'),
  };
}

/** Sources that global setup may run need their probes from the moment Vitest starts. */
async function probeSetup(pool: Pool, code: Instrumented): Promise<Set<number>> {
  const { modules, effects } = pool.first.setup;
  const hit = new Set<number>();
  if (!effects.includes('spawns') && !modules.some((file) => code.sources.has(file))) return hit;
  await pool.onEach(async (runner) =>
    (await runner.restart(code.texts, code.probeCount)).forEach((probe) => hit.add(probe)),
  );
  return hit;
}

function providerCoverage(
  { pool, sources }: RunnableProject,
  dryRuns: DryRun[],
  onProgress?: OnProgress,
): Promise<Coverage | null> {
  onProgress?.({ step: 'coverage', done: 0, total: 1 });
  const files = dryRuns.filter(({ result }) => result.end === 'done').map(({ file }) => file);
  return pool.first.coverage(
    files,
    sources.filter(({ ignoredBecause }) => ignoredBecause === undefined).map(({ file }) => file),
  );
}

/** What ran before all test files counts as reached by each of them. */
function withSetup(dryRuns: DryRun[], setupProbes: Set<number>): DryRun[] {
  return dryRuns.map((dryRun) => ({
    ...dryRun,
    result: { ...dryRun.result, outside: [...dryRun.result.outside, ...setupProbes] },
  }));
}

function testFilesOf(dryRuns: DryRun[], fileRuns: TestFileRun[], { testFiles }: RunnableProject): TestFile[] {
  const judgements = judgeTests(testFiles, fileRuns);
  return dryRuns.map((dryRun, position) => {
    // A test that the source does not show cannot be called hollow.
    const earnsCredit = (fileRuns[position]?.tests ?? []).map(
      ({ testId, state }) => state === 'passed' && (testId === null || judgements.get(testId)?.kind === 'effective'),
    );
    return testFileOf(
      dryRun,
      new Set([...earnsCredit.keys()].filter((test) => earnsCredit[test] && !dryRun.unreliable.includes(test))),
    );
  });
}

function isRepeatable({ unreliable, doubted, result }: DryRun): boolean {
  return unreliable.length + doubted.length === 0 && !result.effects.includes('shared-resource');
}
