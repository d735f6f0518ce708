import type { Evidence } from '../model/evidence.js';
import type { OnProgress } from '../model/progress.js';
import type { ReviewOptions } from '../review/options.js';
import { interrupted } from './exit.js';
import { createProgress } from './progress.js';

interface Watch {
  onProgress: OnProgress;
  signal: AbortSignal;
}

/** Does the work with its progress on stderr, until it is done or the user interrupts. */
export async function withProgress<T>(work: (watch: Watch) => Promise<T>): Promise<T> {
  const { onProgress, finish } = createProgress(process.stderr);
  const result = await work({ onProgress, signal: interrupted }).finally(finish);
  interrupted.throwIfAborted();
  return result;
}

export async function gatherWithProgress(options: ReviewOptions): Promise<Evidence> {
  const { gatherEvidence } = await import('../review/gather.js');
  return withProgress((watch) => gatherEvidence({ ...options, ...watch }));
}
