// The step of a review that judges its mutants.
import { groupBy } from '../model/collections.js';
import { isCode } from '../project/layout/names.js';
import { flakeCause, placeOf } from '../independence/describe-findings.js';
import type { JudgedMutant, Mutant } from '../model/mutant.js';
import { UserError } from '../model/user-error.js';
import { testFileOf, type TestFile } from '../mutation/judge/attempt.js';
import { judgeMutants, narrowestFirst, type Judging } from '../mutation/judge/judge-mutants.js';
import { trySelfComparisons, type SelfComparison } from '../mutation/judge/self-comparisons.js';
import { withSecondVerdicts } from '../mutation/judge/without-killer.js';
import { judgeTests } from '../rules/tests/index.js';
import { NO_JOURNAL } from '../runner/dry-run.js';
import { defaultWorkers } from '../runner/pool.js';
import { describeAct, needsAllowing } from '../sandbox/acts.js';
import { openSandbox } from '../sandbox/sandbox.js';
import { judgeWithinBudget } from './budget.js';
import type { RunnableProject } from './load-project.js';
import type { Request } from './request.js';
import { barredNotice } from './run-notices.js';
import type { RunOptions, SuiteDryRun } from './run-suite.js';
import { ruledOutByRun } from './suite-run.js';

export interface Judgement {
  /** Those that were judged, and those that are ignored. */
  mutants: JudgedMutant[];
  /** How many the budget had no time for. */
  mutantsLeftOut: number;
  /** The notice about test files that judged no mutants, if there are any. */
  barred?: string;
  notices: string[];
}

/** Takes over Stryker's mutants, for `--stock-runner`, unless it says why it cannot. */
export type StockJudge = (mutants: Mutant[], judging: Judging) => Promise<JudgedMutant[] | { declined: string }>;

/** `blockingAmong` picks out the mutants that would block, were these all that were judged. */
export async function judge(
  suite: SuiteDryRun,
  chosen: Mutant[],
  options: RunOptions,
  blockingAmong?: Judging['blockingAmong'],
): Promise<Judgement> {
  const { seed, budget, stockJudge } = options;
  const ruledOut = ruledOutByRun(suite);
  const mutants = chosen.map((each): Mutant => (ruledOut.has(each.id) ? { ...each, equivalent: true } : each));
  const live = mutants.filter(({ ignoredBecause }) => ignoredBecause === undefined);
  const { testFiles, comparisons } = creditTests(suite, options);
  const earlier: JudgedMutant[] = [];
  const judging: Judging = {
    ...judgingOf(suite, testFiles, live.length, options),
    blockingAmong: blockingAmong && ((wave) => blockingAmong([...earlier, ...wave])),
  };
  const notices = new Set<string>();
  const judgeByEngine = async (wave: Mutant[]): Promise<JudgedMutant[]> => {
    if (!stockJudge || options.isPreview) return judgeMutants(wave, judging);
    // Stryker makes other mutants of a component's file than of the script that we show it.
    const isForStock = ({ engine, file }: Mutant): boolean => engine === 'stryker' && isCode(file);
    const strykers = wave.filter(isForStock);
    const own = await judgeMutants(
      wave.filter((mutant) => !isForStock(mutant)),
      judging,
    );
    const stock = await stockJudge(strykers, judging);
    if (Array.isArray(stock)) return [...own, ...stock];
    notices.add(`Our engine judged in place of Stryker's runner, because ${stock.declined}.`);
    return [...own, ...(await judgeMutants(strykers, judging))];
  };
  const judgeWave = async (wave: Mutant[]): Promise<JudgedMutant[]> => {
    const first = await trySelfComparisons(await judgeByEngine(wave), comparisons, judging);
    const verdicts = options.inShare ? await withSecondVerdicts(first, mayBeFlakyIn(suite), judging) : first;
    earlier.push(...verdicts);
    return verdicts;
  };

  const judged = await (budget ? judgeWithinBudget(live, seed, budget, judgeWave) : judgeWave(live));
  const byId = new Map(judged.map((mutant) => [mutant.id, mutant]));
  return {
    mutants: mutants.flatMap((mutant) =>
      mutant.ignoredBecause === undefined ? (byId.get(mutant.id) ?? []) : { ...mutant, status: 'ignored' as const },
    ),
    mutantsLeftOut: live.length - byId.size,
    barred: barredNotice(testFiles, judging.allow),
    notices: [...notices],
  };
}

/** Whether a file's tests meet anything that can differ from run to run: chance, the clock, files, programs or the network. */
function mayBeFlakyIn({ runnable }: SuiteDryRun): (testFile: TestFile) => boolean {
  return ({ dryRun: { file, result, noisy, operandsVary } }) =>
    noisy ||
    operandsVary === true ||
    result.effects.length + (result.drawers?.length ?? 0) > 0 ||
    flakeCause([runnable.project.texts[file.file] ?? ''], result.effects) !== 'unknown';
}

/** Says of each test file which of its tests earn points by a kill, and which must first show that they can. */
export function creditTests(
  { runnable, dryRuns, fileRuns, examinations }: SuiteDryRun,
  { mayJudge }: Pick<RunOptions, 'mayJudge'> = {},
): {
  testFiles: TestFile[];
  comparisons: SelfComparison[];
} {
  const judgements = judgeTests(runnable.testFiles, fileRuns);
  const comparisons: SelfComparison[] = [];
  const testFiles = dryRuns.map((dryRun, position) => {
    const retried = examinations[position]!.observations.flatMap((each) => ('isRetried' in each ? [each.test] : []));
    const sound = (fileRuns[position]?.tests ?? []).flatMap(({ testId, state }, index) => {
      const { kind, discounted } = judgements.get(testId ?? '') ?? {};
      // A test that the source does not show cannot be called hollow.
      const isEffective = testId === null || kind === 'effective';
      return state === 'passed' && isEffective && ![...dryRun.unreliable, ...retried].includes(index)
        ? { testId, index, discounted }
        : [];
    });
    const effective = new Set(sound.filter((test) => !test.discounted).map(({ index }) => index));
    const testFile = testFileOf(dryRun, effective, (index) => mayJudge?.(fileRuns[position]!.tests[index]!) ?? true);
    const comparing = sound.filter((test) => test.discounted === 'self-comparison');
    for (const [testId, cases] of groupBy(comparing, (test) => test.testId!))
      comparisons.push({ testId, testFile, indexes: cases.map(({ index }) => index) });
    return testFile;
  });
  return { testFiles, comparisons };
}

function judgingOf(
  { runnable: { project, pool }, code, setupProbes, factsOf }: SuiteDryRun,
  testFiles: TestFile[],
  total: number,
  { seed, journal = NO_JOURNAL, realEditsOnly = false, onProgress, onVerdict, isPreview, mayJudge }: RunOptions,
): Judging {
  let done = 0;
  return {
    ...{ pool, code, setupProbes, journal, realEditsOnly, onVerdict, isPreview },
    judges: narrowestFirst(testFiles),
    texts: project.texts,
    keepsSwitches: pool.first.isBuilt(),
    allow: project.config.allow,
    placeTest: (dryRun, index) => placeOf(dryRun, index, factsOf),
    auditSeed: seed,
    skipsWholeRuns: mayJudge !== undefined,
    onConfirmed: (confirmed, doubts) => onProgress?.({ step: 'confirm', done: confirmed, total: doubts }),
    onSettled: (count) => onProgress?.({ step: 'mutants', done: (done += count), total }),
  };
}

/** Hands Stryker's mutants to its own runner, in a sandbox of their own whose copy Stryker may rewrite. */
export function stockJudge(
  { root, omit, signal, workers = defaultWorkers() }: Request,
  { project, pool }: RunnableProject,
): StockJudge {
  const { framework, parts, isolation, setup, setupActs } = pool.first;
  const { stockRunner } = framework;
  if (!stockRunner)
    throw new UserError(`--stock-runner cannot run ${framework.conventions.title} tests.`, 'Leave out --stock-runner.');
  stockRunner.refuseUnfit(parts[0]!.install.version);
  return async (mutants, { judges, placeTest }) => {
    if (mutants.length === 0) return [];
    if (pool.first.shownLaunches || pool.first.launches.prepared.length + pool.first.launches.builds.length > 0)
      return { declined: "that runner cannot start the tests as the project's script does" };
    // Only a teardown that has run shows what it does.
    if (setup.runs) await pool.first.restart();
    // Stryker's runner cannot be told to leave out a file's verdicts, nor say which mutant was stopped.
    const [barring] = [...judges.flatMap(({ barredBy }) => barredBy), ...setupActs().filter(needsAllowing)];
    if (barring) return { declined: `the tests would ${describeAct(barring)}` };
    const tests = judges.flatMap(({ dryRun, effective }) =>
      dryRun.result.ran.map((test) => ({ ...placeTest(dryRun, test), effective: effective.has(test) })),
    );
    const { judgeWithStockRunner } = await import('../mutation/stryker/stock-runner.js');
    const sandbox = await openSandbox({ root, omit, signal, config: project.config });
    try {
      sandbox.containment.usesNamespaces = isolation.isOn === true;
      const permit = [...setupActs(), ...judges.flatMap(({ dryRun }) => dryRun.result.acts ?? [])];
      const asked = { stockRunner, sandbox, permit, project, mutants, tests, workers, signal };
      const verdicts = await judgeWithStockRunner(asked);
      if (!(verdicts instanceof Map)) return { declined: `a mutant tried to ${describeAct(verdicts)}` };
      return mutants.map((mutant) => ({ ...mutant, status: 'not-measured', ...verdicts.get(mutant.id) }));
    } finally {
      await sandbox.close();
    }
  };
}
