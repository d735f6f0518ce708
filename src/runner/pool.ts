import os from 'node:os';
import { StartError } from '../sandbox/sandbox.js';
import { openRunner } from './runner.js';
import type { Runner, RunnerOptions } from './trial.js';

/** Each runner holds a host of its own, so more of them cost memory long before they stop helping. */
const MAX_DEFAULT_WORKERS = 8;

/** Runners that work side by side, each in its own copy, so that no trial can spoil another's files. */
export interface Pool {
  /** The only one to run files that claim a port, a service or a path outside the copy. */
  first: Runner;
  /** Runs `work` once on each runner and waits for all, even when one fails. */
  onEach(work: (runner: Runner) => Promise<void>): Promise<void>;
  /** Hands the items out in order. */
  share<Item>(items: Item[], work: (runner: Runner, item: Item) => Promise<void>): Promise<void>;
  /** Closes every runner but the first. */
  shrink(): Promise<void>;
  close(): Promise<void>;
}

export async function openPool(options: RunnerOptions, workers?: number): Promise<Pool> {
  const first = await openRunner(options);
  const mustRunAlone =
    first.setup.effects.includes('shared-resource') ||
    (first.launches.migrates && first.launches.prepared.length > 0) ||
    first.info.testFiles.length === 0 ||
    (!first.info.fileParallelism && workers === undefined);
  const size = mustRunAlone ? 1 : (workers ?? Math.min(os.availableParallelism(), MAX_DEFAULT_WORKERS));
  const opening = Array.from({ length: size - 1 }, () =>
    openRunner({ ...options, isolation: first.isolation, like: first, padding: first.padding }).catch(
      (error: unknown) => {
        // Global setup that cannot run twice at once leaves the work to fewer runners.
        if (error instanceof StartError) return null;
        throw error;
      },
    ),
  );
  // A failure is reported by whoever next uses the pool.
  for (const runner of opening) runner.catch(() => {});
  const runners = [Promise.resolve(first), ...opening];

  const onEach: Pool['onEach'] = async (work) => {
    const outcomes = await Promise.allSettled(
      runners.map((opened) => opened.then((runner) => (runner ? work(runner) : undefined))),
    );
    const failure = outcomes.find((outcome) => outcome.status === 'rejected');
    if (failure) throw options.signal?.aborted ? options.signal.reason : failure.reason;
  };

  return {
    first,
    onEach,
    share(items, work) {
      const queue = [...items];
      return onEach(async (runner) => {
        try {
          for (let item = queue.shift(); item !== undefined; item = queue.shift()) await work(runner, item);
        } finally {
          queue.length = 0;
        }
      });
    },
    shrink: () => closeAll(runners.splice(1)),
    close: () => closeAll(runners),
  };
}

async function closeAll(runners: Promise<Runner | null>[]): Promise<void> {
  await Promise.all(runners.map(async (opened) => (await opened.catch(() => null))?.close()));
}
