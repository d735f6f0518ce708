import { openHarness, type Driver } from './harness.js';
import type { Job, Note } from './job.js';
import { openLog, readLog } from './log.js';
import { search } from './search.js';

export { startGuard } from './guard.js';

// Taken before tests can fake the clock.
const { now } = Date;

const SLICE_MS = 4000;

/**
 * The search runs inside the tests of a generated file, a slice of time in each, because the runner takes a
 * test that does not end for a hung worker. Returns the body of those tests.
 */
export function sliceSearch(jobFile: string, slices: number, driver: Driver): () => Promise<void> {
  const job = readLog<Job>(jobFile)[0]!;
  let slicesLeft = slices;
  let sliceEnd = 0;
  let endSlice = (): void => {};
  let resume: (() => void) | undefined;
  let whole: Promise<void> | undefined;

  const pause = (): Promise<void> | void => {
    if (now() < sliceEnd || slicesLeft === 0) return;
    endSlice();
    return new Promise((resolve) => (resume = resolve));
  };
  const run = async (): Promise<void> =>
    search(
      job,
      await openHarness(job, driver, pause),
      openLog<Note>(job.notesFile),
      () => slicesLeft < 3 || now() > job.deadline,
    );

  const { traps, fakeSecrets } = driver.guard;
  return async () => {
    traps.mode = 'sealed';
    fakeSecrets?.on();
    slicesLeft--;
    sliceEnd = now() + SLICE_MS;
    const slice = new Promise<void>((resolve) => (endSlice = resolve));
    resume?.();
    await Promise.race([slice, (whole ??= run())]);
    // The project's hooks come next.
    fakeSecrets?.off();
  };
}
