import { isCaught, type JudgedMutant, type Mutant } from '../model/mutant.js';
import type { Instrumented } from '../model/probes.js';
import type { SuiteFailure, SuiteRun } from '../model/run.js';
import type { SourceFacts } from '../model/source.js';
import { chooseMutants } from '../mutation/make/choose-mutants.js';
import type { StrykerDiscovery } from '../mutation/stryker/discovery.js';
import { blockingMutants } from '../rubric/decide.js';
import type { Journal } from '../runner/dry-run.js';
import { usesSharedResource } from '../runner/trial.js';
import type { Inputs } from '../sandbox/inputs.js';
import { testFileFingerprints, type Fingerprints } from './cache/fingerprints.js';
import { failingAtBase, markBroken, testsWithNewSetUp } from './change/broken-tests.js';
import type { StateOf } from './cache/input-states.js';
import { compareWithBase, type Comparison } from './change/hunks/find-hunks.js';
import { pinHunks, pinningOf, type Pinning } from './change/hunks/pin.js';
import { confirmFailures, confirmNoRun, suspectsOf, type Asked } from './confirm-failure.js';
import { gatheredByReading, type Gathered, type Gathering } from './gathered.js';
import { judge, stockJudge, type Judgement } from './judge.js';
import { sparingChange, sparingMutants } from './left-out-tests.js';
import type { RunnableProject } from './load-project.js';
import { sourcesReached } from './named-files.js';
import { headOf, type ChangeRequest, type Preview, type Request } from './request.js';
import { isolationNotices, runNotices } from './run-notices.js';
import {
  checkIndependence,
  dryRun,
  instrumentFor,
  measureCoverage,
  type RunOptions,
  type SuiteDryRun,
} from './run-suite.js';
import { selectWork, type Work } from './select-work.js';
import { filesOfShard, flakyTests, mutantsOfShard, shardFingerprint } from './shards.js';
import { noTestsToRun } from './suite-failure.js';
import { describeRun, ruledOutByRun } from './suite-run.js';

/** What the cache knows, and what the files are now. */
export interface Memory {
  journal: Journal;
  fingerprints: Fingerprints;
  inputs: Inputs;
  stateOf: StateOf;
}

/** What a review has before its first run. */
interface Prepared {
  read: Gathered;
  ofChange: ChangeRequest | undefined;
  work: Work;
  /** The unchanged tests whose set-up has changed. */
  unsettled: string[];
  options: RunOptions;
  mutants: Mutant[];
  chosen: Gathered;
  pinning: Pinning | undefined;
  code: Instrumented;
}

/** The steps of a review, in order. */
export async function runPipeline(
  request: Request,
  runnable: RunnableProject,
  stryker: StrykerDiscovery | undefined,
  memory: Memory | undefined,
): Promise<Gathering> {
  if (runnable.pool.first.info.testFiles.length === 0) {
    const { read } = await discover(request, runnable);
    const failure = await noTestsToRun(runnable);
    await confirmNoRun(request, failure);
    return failed(read, failure);
  }
  const { diff } = request;
  // 1 to 3. Discover, choose and instrument.
  const prepared = await prepare(request, runnable, stryker, memory);
  const { read, ofChange, work, unsettled, options, mutants, chosen, pinning, code } = prepared;
  if (request.preview) await runPreview(request.preview, runnable, code, mutants, options);

  // 4. Dry run. Each file is repeated and reordered while its worker is warm.
  const suite = await dryRun(runnable, code, options);
  if (suite.failure) {
    await confirmFailures(request, suspectsOf(suite));
    return failed(chosen, suite.failure);
  }

  // 5. Independence, within files and between them. What still fails is put to the project's own command. Then coverage.
  const independence = await checkIndependence(suite, options);
  await confirmFailures(request, suspectsOf(suite), independence.independence.findings);
  if (diff)
    independence.independence.findings = await markBroken(independence.independence.findings, suite, unsettled, diff);
  const coverage = await measureCoverage(suite, options);

  // 6. Undo the hunks of a change, and judge the mutants.
  const pinned = ofChange && pinning && (await pinHunks(suite, pinning, read.change!, ofChange));
  const run = describeRun(suite, coverage.provided);
  const seen = { ...chosen, sources: withoutRuledOutSites(chosen.sources, suite), run };
  const soFar = { ...seen, ...(await headOf(request)) };
  const judged = await judge(suite, mutants, options, (verdicts) =>
    blockingMutants({ ...soFar, mode: 'review', mutants: verdicts }),
  );
  const change = diff && {
    ...(pinned?.(judged.mutants) ?? read.change!),
    failingAtBase: await failingAtBase(suite, diff),
  };
  const gathering = assemble({ ...seen, change }, suite, independence, coverage, judged);

  // 7. For a change, look for inputs that show its unpinned hunks, and for what the merge base caught and it does not.
  if (!ofChange) return gathering;
  if (pinning && change?.hunks.some(({ status }) => status === 'unpinned')) {
    const { withDifferences } = await import('./change/hunks/differences.js');
    gathering.gathered.change = await withDifferences(suite, pinning, gathering.gathered.change!, ofChange);
  }
  return (await import('./change/lost-kills.js')).withLostKills(gathering, ofChange, runnable, work.sources);
}

/** The steps of a review as far as its preview. */
export async function previewDraft(
  request: Request,
  draft: RunnableProject,
  stryker: StrykerDiscovery | undefined,
  memory: Memory | undefined,
): Promise<void> {
  const { code, mutants, options } = await prepare(request, draft, stryker, memory);
  await runPreview(request.preview!, draft, code, mutants, options);
}

async function discover(
  request: Request,
  runnable: RunnableProject,
): Promise<{ comparison?: Comparison; read: Gathered }> {
  const comparison = request.diff ? compareWithBase(request.diff, runnable.syntax, runnable.sources) : undefined;
  return { comparison, read: await gatheredByReading(request, runnable, 'review', comparison) };
}

async function prepare(
  request: Request,
  runnable: RunnableProject,
  stryker: StrykerDiscovery | undefined,
  memory: Memory | undefined,
): Promise<Prepared> {
  // 1. Discover what there is to review.
  const { diff, base } = request;
  const ofChange = diff && base && request.mutant === undefined ? { ...request, diff, base } : undefined;
  const { comparison, read } = await discover(request, runnable);
  if (read.only?.inScope) read.only.inScope.push(...(await reachedByNamedTests(request, runnable)));
  const work = selectWork(request, runnable, read.only?.inScope);
  const unsettled = comparison
    ? testsWithNewSetUp(comparison.base, runnable).filter((id) => !read.change!.changedTests.includes(id))
    : [];
  const changedTests = read.change?.changedTests.concat(unsettled);
  const options = { ...runOptions(request, runnable, work, memory), changedTests };

  // 2. Choose the mutants.
  const { mutants, chosen } = await choose(request, runnable, work, read, stryker);

  // 3. Instrument: compile them in as switches, with probes.
  const pinning = ofChange && pinningOf(comparison!, ofChange, runnable, work);
  const code = instrumentFor(runnable, work.files, mutants, pinning?.marks);
  return { read, ofChange, work, unsettled, options, mutants, chosen, pinning, code };
}

/** What a named test reaches shows only in a run. */
async function reachedByNamedTests(request: Request, runnable: RunnableProject): Promise<string[]> {
  const files = runnable.pool.first.info.testFiles.filter(({ file }) => request.files!.includes(file));
  if (files.length === 0) return [];
  const { run } = await measure(runnable, [], { files, depth: 'quick', seed: request.seed, maySkipAll: true });
  return run ? sourcesReached(run, runnable.sources) : [];
}

async function runPreview(
  preview: Preview,
  runnable: RunnableProject,
  code: Instrumented,
  all: Mutant[],
  options: RunOptions,
): Promise<void> {
  const { mutants, testFiles } = preview.choose(runnable, all);
  const files = options.files.filter(({ file }) => testFiles.includes(file));
  if (files.length === 0) return;
  const brief: RunOptions = {
    ...options,
    files,
    depth: 'quick',
    checked: () => false,
    maySkipAll: true,
    isPreview: true,
  };
  const suite = await dryRun(runnable, code, brief);
  const failing = suite.fileRuns.flatMap(({ tests }) => tests).find(({ state }) => state === 'failed');
  const isBroken = suite.failure || suite.fileRuns.some(({ errors }) => errors.length > 0);
  if (failing) preview.onFailing(failing);
  else if (!isBroken) preview.onVerdicts((await judge(suite, mutants, brief)).mutants, all);
}

export interface Measurement {
  run: SuiteRun | null;
  failure: SuiteFailure | null;
  mutants: JudgedMutant[];
  /** The notice about test files that judged no mutants, if there are any. */
  barred?: string;
}

/** Steps 3, 4 and 6 alone, for those who bring their own mutants. With none, it is a run with probes. */
export async function measure(
  runnable: RunnableProject,
  mutants: Mutant[],
  asked: Pick<RunOptions, 'depth' | 'seed' | 'onProgress'> &
    Partial<Pick<RunOptions, 'files' | 'maySkipAll' | 'mayJudge' | 'isPreview'>> & {
      survivorsBlock?: boolean;
      confirmIn?: Asked;
    },
): Promise<Measurement> {
  const options = { files: runnable.pool.first.info.testFiles, checked: () => false, ...asked };
  const suite = await dryRun(runnable, instrumentFor(runnable, options.files, mutants), options);
  if (asked.confirmIn) {
    const { independence } = await checkIndependence(suite, options);
    await confirmFailures(asked.confirmIn, suspectsOf(suite), independence.findings);
  }
  if (suite.failure) return { run: null, failure: suite.failure, mutants: [] };
  const { mutants: judged, barred } = await judge(suite, mutants, options, asked.survivorsBlock ? uncaught : undefined);
  return { run: describeRun(suite, null), failure: null, mutants: judged, barred };
}

function uncaught(judged: JudgedMutant[]): Set<string> {
  return new Set(judged.filter((mutant) => !isCaught(mutant)).map(({ id }) => id));
}

function runOptions(request: Request, runnable: RunnableProject, work: Work, memory: Memory | undefined): RunOptions {
  const { depth, seed, shard, budget, onProgress, onVerdict } = request;
  const { project, pool } = runnable;
  const isRecheck = request.mutant !== undefined;
  const isNarrow = request.diff !== null || request.files !== undefined;
  const share = shard && filesOfShard(work.files, project, shard);
  return {
    ...{ depth, seed, budget, onProgress, onVerdict, files: work.files },
    checked: isRecheck ? () => false : work.checked,
    inShare: share && ((file) => share.has(file)),
    maySkipAll: isNarrow && work.files.length < pool.first.info.testFiles.length,
    useProvider: !isRecheck && !isNarrow,
    realEditsOnly: isRecheck,
    stockJudge: request.stockRunner ? stockJudge(request, runnable) : undefined,
    journal: memory?.journal,
    fingerprintOf: memory && testFileFingerprints(memory.fingerprints, project, pool.first.setup, memory),
  };
}

async function choose(
  { depth, seed, shard, mutant: only, signal }: Request,
  { project, syntax, waivers }: RunnableProject,
  { sources }: Work,
  read: Gathered,
  stryker: StrykerDiscovery | undefined,
): Promise<{ mutants: Mutant[]; chosen: Gathered }> {
  const asked = { syntax, sources, waivers, depth, seed, change: read.change, only, stryker, signal };
  const { mutants, population, notices } = await chooseMutants(asked);
  await stryker?.close();
  const chosen = { ...read, population, notices };
  if (!shard) return { mutants, chosen };
  return {
    mutants: mutantsOfShard(mutants, shard),
    chosen: { ...chosen, mode: 'shard', shard: { ...shard, fingerprint: shardFingerprint(project, mutants) } },
  };
}

function withoutRuledOutSites(sources: SourceFacts[], suite: SuiteDryRun): SourceFacts[] {
  const ruledOut = ruledOutByRun(suite);
  return sources.map((source) => ({ ...source, sites: source.sites.filter(({ id }) => !ruledOut.has(id)) }));
}

function failed(gathered: Gathered, failure: SuiteFailure): Gathering {
  return { gathered: { ...gathered, failure }, repeatable: false };
}

function assemble(
  chosen: Gathered & { run: SuiteRun },
  suite: SuiteDryRun,
  { independence, filesLeftOut }: Awaited<ReturnType<typeof checkIndependence>>,
  { isSkipped }: Awaited<ReturnType<typeof measureCoverage>>,
  { mutants, mutantsLeftOut, barred, notices }: Judgement,
): Gathering {
  const leftOut =
    mutantsLeftOut + filesLeftOut > 0 ? { mutants: mutantsLeftOut, independenceFiles: filesLeftOut } : null;
  const isSteady = suite.dryRuns.every(
    ({ unreliable, doubted, result }) => unreliable.length + doubted.length === 0 && !usesSharedResource(result),
  );
  const hunks = chosen.change?.hunks ?? [];
  const { run } = chosen;
  const isWhole = !leftOut && !isSkipped && chosen.notices.length === 0;
  return {
    gathered: {
      ...chosen,
      ...{ independence, leftOut },
      mutants: sparingMutants(mutants, run),
      change: chosen.change && sparingChange(chosen.change, run),
      shard: chosen.shard && { ...chosen.shard, flaky: flakyTests(suite.examinations) },
      notices: [
        ...chosen.notices,
        ...(barred ? [barred] : []),
        ...isolationNotices(suite.runnable.pool),
        ...notices,
        ...runNotices(suite.runnable, suite.dryRuns, suite.fileRuns),
      ],
    },
    repeatable: isWhole && isSteady && [...mutants, ...hunks].every(({ status }) => status !== 'not-measured'),
  };
}
