// Work that outlives the call that asked for it. A client gives up after a minute, and a review may take longer.
import type { JudgedMutant } from '../model/mutant.js';
import type { OnProgress, ProgressEvent } from '../model/progress.js';
import { within } from '../model/within.js';

/** What a job tells of itself while it runs. */
export interface Watchers {
  signal: AbortSignal;
  onProgress: OnProgress;
  onVerdict(mutant: JudgedMutant): void;
}

export interface Unfinished {
  progress?: ProgressEvent;
  verdicts: JudgedMutant[];
}

interface Job extends Unfinished {
  key: string;
  abort: AbortController;
  answer: Promise<string>;
}

export interface Jobs {
  /** Starts the work, or goes on waiting for the job of the same key. Any other job is cancelled. */
  run(key: string, waitMs: number, work: (watchers: Watchers) => Promise<string>): Promise<string | Unfinished>;
  cancel(): Promise<void>;
}

export function openJobs(): Jobs {
  let current: Job | undefined;
  let idle: Promise<unknown> = Promise.resolve();

  function start(key: string, work: (watchers: Watchers) => Promise<string>): Job {
    current?.abort.abort();
    const abort = new AbortController();
    const job: Job = {
      ...{ key, abort, verdicts: [] },
      answer: idle.then(() => {
        abort.signal.throwIfAborted();
        return work({
          signal: abort.signal,
          onProgress: (event) => (job.progress = event),
          onVerdict: (mutant) => job.verdicts.push(mutant),
        });
      }),
    };
    idle = job.answer.catch(() => {});
    return job;
  }

  return {
    async run(key, waitMs, work) {
      const job = (current = current?.key === key ? current : start(key, work));
      const ended = job.answer.then(
        () => true,
        () => true,
      );
      if (!(await within(waitMs, ended))) return job;
      if (current === job) current = undefined;
      return job.abort.signal.aborted ? 'A later call cancelled this one. Make one call at a time.' : job.answer;
    },
    async cancel() {
      current?.abort.abort();
      await idle;
    },
  };
}
