import { UserError } from '../model/user-error.js';
import { startStrykerDiscovery, type StrykerDiscovery } from '../mutation/stryker/discovery.js';
import type { Journal } from '../runner/dry-run.js';
import { StartError } from '../sandbox/sandbox.js';
import { testFileFingerprints, type Fingerprints } from './cache/fingerprints.js';
import { gatheredByReading, type Gathered, type Outcome } from './gathered.js';
import { openWorkbench, readProject, type RunnableProject } from './load-project.js';
import type { Request } from './request.js';
import { selectWork } from './select-work.js';
import { filesOfShard, mutantsOfShard, shardFingerprint } from './shard-work.js';
import { noTestsFound, startFailure } from './suite-failure.js';

interface Memory {
  journal: Journal;
  fingerprints: Fingerprints;
}

export async function gatherByRunning(request: Request, memory: Memory | null): Promise<Outcome> {
  const { budget, depth } = request;
  const signal = AbortSignal.any([request.signal, budget?.signal].filter((each) => each !== undefined));
  request.onProgress?.({ step: 'prepare', done: 0, total: 1 });
  // Stryker is slow to load, so it starts first.
  const stryker = depth === 'quick' || request.mutant !== undefined ? undefined : startStrykerDiscovery(signal);
  let runnable: RunnableProject | undefined;
  try {
    runnable = await openWorkbench({ ...request, signal });
    return await runSteps({ ...request, signal }, runnable, stryker, memory);
  } catch (error) {
    request.signal?.throwIfAborted();
    if (signal.aborted)
      throw new UserError(
        'The budget ended before the suite had run once, so there is no decision.',
        'Give it a larger --budget.',
      );
    if (error instanceof StartError) return { gathered: await withoutVitest(request, error), repeatable: false };
    throw error;
  } finally {
    await Promise.all([runnable?.pool.close(), stryker?.close()]);
  }
}

async function runSteps(
  request: Request,
  runnable: RunnableProject,
  stryker: StrykerDiscovery | undefined,
  memory: Memory | null,
): Promise<Outcome> {
  const { root, depth, seed, diff, shard, signal, budget, onProgress } = request;
  const { project, syntax, waivers, pool } = runnable;
  const read = await gatheredByReading(request, runnable, 'review');
  if (pool.first.info.testFiles.length === 0) {
    refuseBrowserMode(runnable);
    return { gathered: { ...read, failure: await noTestsFound(root, runnable) }, repeatable: false };
  }

  const [{ chooseMutants }, { measure }] = await Promise.all([
    import('../mutation/make/choose-mutants.js'),
    import('./measure.js'),
  ]);
  const { sources, files, checked } = selectWork(request, runnable);
  const choice = await chooseMutants({
    syntax,
    sources,
    waivers,
    depth,
    seed,
    change: read.change,
    only: request.mutant,
    stryker,
    signal,
  });
  await stryker?.close();
  const share = shard && filesOfShard(files, project, shard);
  const isRecheck = request.mutant !== undefined;

  const { repeatable, run, failure, independence, mutants, leftOut, notices } = await measure(runnable, {
    mutants: shard ? mutantsOfShard(choice.mutants, shard) : choice.mutants,
    depth,
    seed,
    files,
    checked: isRecheck ? () => false : checked,
    inShare: (file) => share?.has(file) ?? true,
    useProvider: !isRecheck && !diff,
    realEditsOnly: isRecheck,
    judgeStrykers: request.stockRunner ? (await import('./stock-judge.js')).stockJudge(request, runnable) : undefined,
    budget,
    journal: memory?.journal,
    fingerprintOf: memory ? testFileFingerprints(memory.fingerprints, project, pool.first.setup.modules) : undefined,
    onProgress,
  });

  const gathered: Gathered = {
    ...read,
    run,
    failure,
    independence,
    mutants,
    leftOut,
    mode: shard ? 'shard' : 'review',
    shard: shard ? { ...shard, fingerprint: shardFingerprint(project, choice.mutants) } : null,
    population: choice.population,
    notices: [...choice.notices, ...notices],
  };
  const outcome = { gathered, repeatable: repeatable && choice.notices.length === 0 };
  return diff && !isRecheck
    ? (await import('./change/review-change.js')).withLostKills(outcome, { ...request, diff }, runnable, sources)
    : outcome;
}

/** The tests can still be read, and a project that has none should hear that first. */
async function withoutVitest(request: Request, error: StartError): Promise<Gathered> {
  const reading = await readProject(request, null);
  const none = reading.project.tests.length === 0 ? await noTestsFound(request.root, reading) : null;
  const failure = none?.kind === 'no-tests' ? none : startFailure(error, request.root, reading);
  return { ...(await gatheredByReading(request, reading, 'review')), failure };
}

function refuseBrowserMode({ pool }: RunnableProject): void {
  if (pool.first.info.browserProjects.length === 0) return;
  throw new UserError(
    "This project's tests all run in Vitest's browser mode, which test-architect cannot mutate or reorder.",
    'Run `test-architect --static` to have the tests read without running them.',
  );
}
