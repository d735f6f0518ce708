import { once } from 'node:events';
import { anySignal } from '../model/cancellation.js';
import type { Evidence } from '../model/evidence.js';
import type { Review } from '../model/review.js';
import { stableHash } from '../model/stable-hash.js';
import { UserError } from '../model/user-error.js';
import { keepStrykerDiscovery, startStrykerDiscovery } from '../mutation/stryker/discovery.js';
import { testSetupOf } from '../project/detect-framework.js';
import { allInputs, UNSEEN, type Input, type Inputs } from '../sandbox/inputs.js';
import { checkedJournal } from './cache/checked-journal.js';
import { setupBundles, takeFingerprints, type Fingerprints } from './cache/fingerprints.js';
import { inputStates } from './cache/input-states.js';
import { openCache } from './cache/open-cache.js';
import { noResults, type Results } from './cache/results-file.js';
import { gatheredByReading, nothingGathered, type Gathered, type Gathering } from './gathered.js';
import { openLiveProject, type LiveProject } from './live-project.js';
import { readProject, type RunnableProject } from './load-project.js';
import { checkOptions, REVIEW_OPTIONS, warnOfUnknownOptions, type ReviewOptions } from './options.js';
import type { Memory } from './pipeline.js';
import { headOf, resolveRequest, type Early, type Request } from './request.js';
import { gatheredWithoutStart, refuseOtherRunners } from './suite-failure.js';
import { withWitnesses } from './witnesses.js';

export interface Reviewer {
  /** Reviews the project as it is now. These options go on top of those that the reviewer was opened with. */
  review(options?: ReviewOptions): Promise<Review>;
  /** Cancels a review that is under way, ends the workers and removes the copies. */
  close(): Promise<void>;
}

/** What `suggest`, `tdd`, `--since` and the Stryker plugin build on. */
export interface FullReviewer extends Reviewer, LiveProject {
  /** Everything that a review is decided from. */
  gather(options: ReviewOptions, early?: Early): Promise<Evidence>;
}

export interface ReviewerSettings {
  /** Whether files may change between its jobs. One that serves a single command need not look. */
  isLongLived?: boolean;
}

type StartStryker = typeof startStrykerDiscovery;

/** Reviews a project's test suite. The result is what `report.json` holds; no report is written. */
export function review(options: ReviewOptions = {}): Promise<Review> {
  return withReviewer((reviewer) => reviewer.review(options));
}

/** Reviews a project again and again, keeping its copies and their test processes in between. */
export function openReviewer(defaults: ReviewOptions = {}): Reviewer {
  checkOptions(defaults, REVIEW_OPTIONS);
  const reviewer = createReviewer({ isLongLived: true });
  let earlier: Promise<unknown> = Promise.resolve();
  // A review reads nothing before its turn, since files may change while it waits.
  const inTurn = async (options: ReviewOptions): Promise<Review> => {
    const signal = anySignal(options.signal ?? undefined, reviewer.closed);
    signal.throwIfAborted();
    await Promise.race([earlier, once(signal, 'abort')]);
    signal.throwIfAborted();
    return reviewer.review(options);
  };
  return {
    async review(options = {}) {
      checkOptions(options, REVIEW_OPTIONS);
      const given = Object.entries(options).filter(([, value]) => value !== undefined);
      const turn = inTurn({ ...defaults, ...Object.fromEntries(given) });
      earlier = Promise.allSettled([earlier, turn]).then(() => {});
      return turn;
    },
    close: reviewer.close,
  };
}

export async function withReviewer<T>(job: (reviewer: FullReviewer) => Promise<T>): Promise<T> {
  const reviewer = createReviewer();
  try {
    return await job(reviewer);
  } finally {
    await reviewer.close();
  }
}

export function createReviewer(settings: ReviewerSettings = {}): FullReviewer {
  const live = openLiveProject(settings);
  const kept = settings.isLongLived ? keepStrykerDiscovery() : undefined;
  const results = noResults();
  const gather: FullReviewer['gather'] = async (options, early) => {
    const request = { ...(await resolveRequest(options)), ...early };
    request.signal?.throwIfAborted();
    const head = await headOf(request);
    if (request.diff?.docsOnly)
      return { ...nothingGathered(request, testSetupOf(request.root, request.config)), ...head };
    if (request.static)
      return { ...(await gatheredByReading(request, await readProject(request, null), 'static')), ...head };
    return withWitnesses(
      { ...(await recallOrRun(request, live, kept?.lend ?? startStrykerDiscovery, results)), ...head },
      request.out,
    );
  };
  return {
    ...live,
    gather,
    close: () => live.close().finally(kept?.close),
    async review(options = {}) {
      warnOfUnknownOptions(options);
      const evidence = await gather(options);
      return (await import('../rubric/decide.js')).decide(evidence);
    },
  };
}

async function recallOrRun(
  request: Request,
  live: LiveProject,
  startStryker: StartStryker,
  results: Results,
): Promise<Gathered> {
  const { root, config, omit, depth, seed, diff, base, projects, shard, stockRunner } = request;
  refuseOtherRunners(root, config);
  // Whoever asks for one mutant wants to see it run.
  const cache = request.cache === false || request.mutant !== undefined ? null : openCache(root, results);
  if (!cache) return (await run(request, live, startStryker)).gathered;

  const startedMs = Date.now();
  const stateOf = inputStates(root, startedMs);
  const fingerprints = takeFingerprints(root, config, omit);
  const asked = JSON.stringify([
    depth,
    seed,
    diff?.ref,
    diff?.base,
    base?.config,
    base?.loosenings,
    projects,
    request.files,
    shard,
    stockRunner,
    // Tests can go red with the date alone.
    new Date().toDateString(),
    // It has more mutants block, and those are confirmed.
    request.strict === true,
  ]);
  const key = stableHash(fingerprints.everything, asked);
  const known = cache.review(key);
  if (known && stateOf(known.inputs) === known.state) return known.gathered;

  const read: Inputs[] = [];
  let recalled = new Set<Input>();
  const remember = ({ project, pool }: RunnableProject): Memory => {
    if (setupBundles(project, pool.first.setup)) read[0]!.shared.add(UNSEEN);
    const journal = checkedJournal(cache.journal(), read[0]!.shared, stateOf);
    recalled = journal.recalled;
    return { journal, fingerprints, inputs: read[0]!, stateOf };
  };
  const onInputs = (inputs: Inputs): void => void read.push(inputs);
  const { gathered, repeatable } = await run({ ...request, onInputs }, live, startStryker, { fingerprints, remember });
  // A change is reviewed whole, though it may have git ignore a source.
  const changed = (diff?.files ?? []).flatMap(({ was }): Input[] => (was === null ? [] : [`file ${was}`]));
  const inputs = [...new Set([...read.flatMap(allInputs), ...recalled, ...changed])];
  // A file may have been edited while the review ran.
  const state = repeatable ? inputStates(root, startedMs)(inputs) : null;
  if (state !== null && takeFingerprints(root, config, omit).everything === fingerprints.everything)
    cache.keepReview(key, { gathered, inputs, state });
  return { ...gathered, notices: [...gathered.notices, ...cache.close()] };
}

/** Heavy modules load only here, since a review from the cache needs none of them. */
async function run(
  asked: Request,
  live: LiveProject,
  startStryker: StartStryker,
  cached?: { fingerprints: Fingerprints; remember(runnable: RunnableProject): Memory },
): Promise<Gathering> {
  const { StartError } = await import('../sandbox/sandbox.js');
  const request = { ...asked, signal: anySignal(asked.signal, asked.budget?.signal, live.closed) };
  request.onProgress?.({ step: 'prepare', done: 0, total: 1 });
  // Stryker is slow to load, so it starts first.
  const needsStryker = request.depth !== 'quick' && request.mutant === undefined;
  const stryker = needsStryker ? startStryker(request.signal) : undefined;
  let { preview } = request;
  const onDraft = async (draft: RunnableProject): Promise<void> => {
    await (await import('./pipeline.js')).previewDraft(request, draft, stryker, cached?.remember(draft));
    preview = undefined;
  };
  try {
    const loading = { ...request, fingerprints: cached?.fingerprints, onDraft: preview && onDraft };
    return await live.withProject(loading, async (runnable) =>
      (await import('./pipeline.js')).runPipeline(
        { ...request, preview },
        runnable,
        stryker,
        cached?.remember(runnable),
      ),
    );
  } catch (error) {
    anySignal(asked.signal, live.closed).throwIfAborted();
    if (request.signal.aborted)
      throw new UserError(
        'The budget ended before the mutants had their turn, so there is no decision.',
        'Give it a larger --budget.',
      );
    if (error instanceof StartError) return { gathered: await gatheredWithoutStart(asked, error), repeatable: false };
    throw error;
  } finally {
    await stryker?.close();
  }
}
