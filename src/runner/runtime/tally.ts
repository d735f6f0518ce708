import { Buffer } from 'node:buffer';
import type { Counts } from '../trial.js';

export interface Tally {
  /** Call these as tests start and end. Tests that overlap each get what was counted meanwhile. */
  open(test: number): void;
  close(test: number): void;
  countsOf(test: number): Counts;
  countsOutsideTests(): Counts;
}

const NO_TEST = -1;

/** Shares out the probe counts among the tests. */
export function tallyByTest(counts: Int32Array): Tally {
  const shared = new Int32Array(counts.length);
  const owned = new Map<number, Map<number, number>>();
  const running = new Set<number>();

  const settle = (): void => {
    const owners = (running.size > 0 ? [...running] : [NO_TEST]).map((owner) => {
      const own = owned.get(owner) ?? new Map<number, number>();
      owned.set(owner, own);
      return own;
    });
    for (let probe = 0; probe < counts.length; probe++) {
      const gained = counts[probe]! - shared[probe]!;
      if (gained === 0) continue;
      shared[probe] = counts[probe]!;
      for (const own of owners) own.set(probe, (own.get(probe) ?? 0) + gained);
    }
  };
  const countsOf = (owner: number): Counts => [...(owned.get(owner) ?? [])].sort((a, b) => a[0] - b[0]).flat();

  return {
    open(test) {
      settle();
      running.add(test);
    },
    close(test) {
      settle();
      running.delete(test);
    },
    countsOf,
    countsOutsideTests() {
      settle();
      return countsOf(NO_TEST);
    },
  };
}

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
