import type { Evidence } from '../model/evidence.js';
import type { ReviewOptions } from '../review/options.js';
import { interrupted } from './exit.js';
import { createProgress } from './progress.js';

/** Gathers evidence with its progress on stderr, until it is done or the user interrupts. */
export async function gatherWithProgress(options: ReviewOptions): Promise<Evidence> {
  const { gatherEvidence } = await import('../review/gather.js');
  const { onProgress, finish } = createProgress(process.stderr);
  const evidence = await gatherEvidence({ ...options, onProgress, signal: interrupted }).finally(finish);
  interrupted.throwIfAborted();
  return evidence;
}
