import { placeOf } from '../independence/describe-findings.js';
import type { Depth, Evidence } from '../model/evidence.js';
import type { JudgedMutant, Mutant } from '../model/mutant.js';
import type { Instrumented } from '../model/probes.js';
import type { OnProgress } from '../model/progress.js';
import type { TestFileRef } from '../model/project.js';
import type { Coverage, TestFileRun } from '../model/run.js';
import { instrument } from '../mutation/instrument/instrument.js';
import { juryOf, type Jury } from '../mutation/judge/attempt.js';
import { judgeMutants } from '../mutation/judge/judge-mutants.js';
import type { PlaceTest } from '../mutation/judge/verdict.js';
import { judgeTests } from '../rules/tests/index.js';
import { NO_JOURNAL, type Baseline, type Journal } from '../runner/baseline.js';
import { layersOf } from '../runner/isolation.js';
import type { Pool } from '../runner/pool.js';
import type { TrialResult } from '../runner/runner.js';
import { judgeWithinBudget, type Budget } from './budget.js';
import { examineSuite } from './examine-suite.js';
import { barredNotice, isolationNotices, runNotices } from './run-notices.js';
import { runFailure } from './suite-failure.js';
import { closestOperands, describeFileRuns, estimateCoverage, matchTests } from './suite-run.js';
import type { Workbench } from './workbench.js';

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
    juries: Jury[],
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
export async function measure(bench: Workbench, options: MeasureOptions): Promise<Measurement> {
  const { project, syntax, sources, testFiles, pool } = bench;
  const { files = pool.first.info.testFiles, seed, budget, journal = NO_JOURNAL, realEditsOnly = false } = options;
  const live = options.mutants.filter(({ ignoredBecause }) => ignoredBecause === undefined);
  const running = new Set(files.map(({ file }) => file));
  const checkpoints = testFiles.filter(({ file }) => running.has(file)).flatMap((facts) => facts.checkpoints);
  const code = instrument({ syntax, sources, mutants: live, checkpoints });
  const factsOf = matchTests(testFiles);
  const setupProbes = await probeSetup(pool, code);

  const { baselines, independence, filesLeftOut } = await examineSuite(bench, files, code, factsOf, options);
  const fileRuns = describeFileRuns(withSetup(baselines, setupProbes), code, factsOf);
  const failure = runFailure(fileRuns, bench);
  if (failure)
    return { run: null, failure, independence: null, mutants: [], leftOut: null, notices: [], repeatable: false };
  const wantsProvider = options.useProvider === true && pool.first.info.coverage.provider !== null;
  const skipsProvider = wantsProvider && budget?.hasTimeToReorder(1) === false;
  const provided =
    wantsProvider && !skipsProvider ? await providerCoverage(bench, baselines, options.onProgress) : null;

  const juries = juriesOf(baselines, fileRuns, bench);
  const placeTest: PlaceTest = (baseline, index) => placeOf(baseline, index, factsOf);
  let done = 0;
  const onSettled = (count: number): void =>
    options.onProgress?.({ step: 'mutants', done: (done += count), total: live.length });
  const onAudit = (): void => options.onProgress?.({ step: 'confirm', done: 0, total: 1 });
  const court = {
    texts: project.texts,
    code,
    keepsSwitches: project.config.buildCommand !== null,
    allow: project.config.allow,
  };
  const notices = new Set<string>();
  const judgeOwn = (wave: Mutant[]): Promise<JudgedMutant[]> =>
    judgeMutants(wave, {
      ...court,
      pool,
      juries,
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
    const stock = (await options.judgeStrykers?.(strykers, juries, placeTest)) ?? [];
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
  const barred = barredNotice(juries, project.config.allow);
  const coverage = provided ?? estimateCoverage(withSetup(baselines, setupProbes), code, sources);
  return {
    run: {
      vitestVersion: pool.first.info.version,
      containment: layersOf(pool.first.isolation),
      files: fileRuns,
      coverage,
      closest: closestOperands(baselines, code),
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
      ...runNotices(bench, baselines, fileRuns),
    ],
    repeatable:
      !leftOut &&
      !skipsProvider &&
      baselines.every(isRepeatable) &&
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
  { pool, sources }: Workbench,
  baselines: Baseline[],
  onProgress?: OnProgress,
): Promise<Coverage | null> {
  onProgress?.({ step: 'coverage', done: 0, total: 1 });
  const files = baselines.filter(({ result }) => result.end === 'done').map(({ file }) => file);
  return pool.first.coverage(
    files,
    sources.filter(({ ignoredBecause }) => ignoredBecause === undefined).map(({ file }) => file),
  );
}

/** What ran before all test files counts as reached by each of them. */
function withSetup(baselines: Baseline[], setupProbes: Set<number>): Baseline[] {
  return baselines.map((baseline) => ({
    ...baseline,
    result: { ...baseline.result, outside: [...baseline.result.outside, ...setupProbes] },
  }));
}

function juriesOf(baselines: Baseline[], fileRuns: TestFileRun[], { testFiles }: Workbench): Jury[] {
  const judgements = judgeTests(testFiles, fileRuns);
  return baselines.map((baseline, position) => {
    // A test that the source does not show cannot be called hollow.
    const earnsCredit = (fileRuns[position]?.tests ?? []).map(
      ({ testId, state }) => state === 'passed' && (testId === null || judgements.get(testId)?.kind === 'effective'),
    );
    return juryOf(
      baseline,
      new Set([...earnsCredit.keys()].filter((test) => earnsCredit[test] && !baseline.unreliable.includes(test))),
    );
  });
}

function isRepeatable({ unreliable, doubted, result }: Baseline): boolean {
  return unreliable.length + doubted.length === 0 && !result.effects.includes('shared-resource');
}
