import { Buffer } from 'node:buffer';

/** Code that keeps running shows within a few trials, so older ones need no watching. */
const TRIALS_WATCHED = 4;

/** A module keeps the probes of the trial that loaded it. When a finished trial's counts move, its code is still running. */
export function watchStaleCode(): { retire(counts: Int32Array): void; hasRun(): boolean } {
  const retired: Buffer[] = [];
  let zeros = Buffer.alloc(0);
  return {
    retire(counts) {
      retired.unshift(Buffer.from(counts.buffer, counts.byteOffset, counts.byteLength));
      retired.length = Math.min(retired.length, TRIALS_WATCHED);
      for (const bytes of retired) bytes.fill(0);
      if (zeros.length < counts.byteLength) zeros = Buffer.alloc(counts.byteLength);
    },
    hasRun: () => retired.some((bytes) => zeros.compare(bytes, 0, bytes.length, 0, bytes.length) !== 0),
  };
}
