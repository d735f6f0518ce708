import fs from 'node:fs';
import { planCopy } from '../project/copy/plan-copy.js';
import { StartError } from '../sandbox/sandbox.js';
import { sharingProcessors } from './load.js';
import { memoryMb, processors } from './machine.js';
import { openRunner } from './runner.js';
import { usesSharedResource, type Runner, type RunnerOptions } from './trial.js';

/** Each runner holds a host of its own, so more of them cost memory long before they stop helping. */
const MAX_DEFAULT_WORKERS = 8;
/** For suites that sleep. */
const MOST_RUNNERS_A_WORKER = 4;
const MOST_RUNNERS = 16;
/** About what a host and its worker take, and the reviewer too. */
const RUNNER_MB = 500;

type Work = (runner: Runner) => Promise<void>;

/** Runners that work side by side, each in its own copy, so that no trial can spoil another's files. */
export interface Pool {
  /** The only one to run files that claim a port, a service or a path outside the copy. */
  first: Runner;
  /** Runs `work` once on each runner and waits for all, even when one fails. */
  onEach(work: Work): Promise<void>;
  /** The same for work that more hands shorten. While its trials leave the processors idle, new runners join. */
  together(work: Work): Promise<void>;
  /** Hands the items out in order. */
  share<Item>(items: Item[], work: (runner: Runner, item: Item) => Promise<void>): Promise<void>;
  close(): Promise<void>;
}

export function defaultWorkers(): number {
  return Math.max(1, Math.min(processors(), Math.floor(memoryMb() / RUNNER_MB) - 1, MAX_DEFAULT_WORKERS));
}

export async function openPool(options: RunnerOptions, workers?: number): Promise<Pool> {
  const openedAt = Date.now();
  const opened = await openRunner(options);
  const { setup, launches, info } = opened;
  const mustRunAlone =
    usesSharedResource(setup) ||
    (launches.migrates && launches.prepared.length > 0) ||
    info.testFiles.length === 0 ||
    (!info.fileParallelism && workers === undefined);
  const size = mustRunAlone ? 1 : (workers ?? defaultWorkers());
  let mayGrow = !mustRunAlone && workers !== 1 && info.fileParallelism && !setup.runs;
  let onJoined: ((runner: Promise<Runner | null>) => void) | undefined;

  const sharing = sharingProcessors({ processors: size, runners: () => runners.length, onSpare: grow });
  const inPool = (runner: Runner): Runner => ({
    ...runner,
    run: sharing(runner.run),
    restart(overlay, layout) {
      // A host that starts later would not be as this one.
      mayGrow &&= overlay === undefined;
      return runner.restart(overlay, layout);
    },
  });
  const first = inPool(opened);
  const openAnother = (): Promise<Runner | null> =>
    openRunner({ ...options, isolation: first.isolation, like: first, padding: first.padding }).then(
      inPool,
      (error: unknown) => {
        // Global setup that cannot run twice at once leaves the work to fewer runners.
        if (error instanceof StartError) return null;
        throw error;
      },
    );
  const runners = [Promise.resolve<Runner | null>(first), ...Array.from({ length: size - 1 }, openAnother)];
  // A failure is reported by whoever next uses the pool.
  for (const runner of runners) runner.catch(() => {});

  /** A copy that is made after an edit of the user's would judge other code than the rest. */
  async function openLate(): Promise<Runner | null> {
    const runner = await openAnother().catch(() => null);
    if (runner && !isEditedSince(openedAt, options)) return runner;
    mayGrow = false;
    await runner?.close();
    return null;
  }
  function grow(): void {
    const hasRoom =
      runners.length < Math.min(MOST_RUNNERS_A_WORKER * size, MOST_RUNNERS) &&
      process.availableMemory() / 2 ** 20 > 3 * RUNNER_MB;
    if (!mayGrow || !onJoined || !hasRoom || first.isBuilt()) return;
    runners.push(openLate());
    onJoined(runners.at(-1)!);
  }

  const workOn = async (work: Work, takesMore: boolean): Promise<void> => {
    const failures: unknown[] = [];
    const start = (opening: Promise<Runner | null>): Promise<unknown> =>
      opening.then((runner) => (runner ? work(runner) : undefined)).catch((error: unknown) => failures.push(error));
    const working = runners.map(start);
    if (takesMore) onJoined = (runner) => void working.push(start(runner));
    for (const each of working) await each;
    onJoined = undefined;
    if (failures.length > 0) throw options.signal?.aborted ? options.signal.reason : failures[0];
  };

  return {
    first,
    onEach: (work) => workOn(work, false),
    together: (work) => workOn(work, true),
    share(items, work) {
      const queue = [...items];
      return workOn(async (runner) => {
        try {
          for (let item = queue.shift(); item !== undefined; item = queue.shift()) await work(runner, item);
        } finally {
          queue.length = 0;
        }
      }, true);
    },
    close: () => closeAll(runners),
  };
}

/** A folder's time shows that a file has gone. `time` is in whole milliseconds, and a file's may be finer. */
function isEditedSince(time: number, { root, omit = [] }: RunnerOptions): boolean {
  return planCopy(root, omit).entries.some(
    ({ at }) =>
      !at.includes('node_modules') &&
      Math.floor(fs.lstatSync(at, { throwIfNoEntry: false })?.ctimeMs ?? Infinity) > time,
  );
}

async function closeAll(runners: Promise<Runner | null>[]): Promise<void> {
  await Promise.all(runners.map(async (opened) => (await opened.catch(() => null))?.close()));
}
