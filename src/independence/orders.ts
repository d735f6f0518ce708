import type { Depth } from '../model/evidence.js';
import { stableRandom } from '../model/stable-hash.js';
import type { TestResult } from '../runner/trial.js';
import type { Order } from './file-trials.js';

interface Effort {
  repeats: number;
  shuffles: number;
  testsAlone: number;
  /** Of one table, whose rows share their code and must all be declared for each run. */
  rowsAlone: number;
  /** Of a file whose set-up is slow. */
  aloneIfSlow: number;
  pairsUpTo: number;
}

export const EFFORT: Record<Depth, Effort> = {
  quick: { repeats: 1, shuffles: 0, testsAlone: 0, rowsAlone: 0, aloneIfSlow: 0, pairsUpTo: 0 },
  standard: { repeats: 2, shuffles: 2, testsAlone: 200, rowsAlone: 5, aloneIfSlow: 5, pairsUpTo: 0 },
  full: { repeats: 4, shuffles: 4, testsAlone: Infinity, rowsAlone: 50, aloneIfSlow: Infinity, pairsUpTo: 12 },
};

export interface OrderPlan {
  depth: Depth;
  seed: number;
  /** This file's share of the tests that run alone. */
  testsAlone: number;
  /** For a change: the indexes of its tests. The faults that the others have among themselves are not looked into. */
  changed?: number[];
}

/** The orders to try on the tests that ran, and the tests to run alone. */
export function planOrders(
  tests: TestResult[],
  { depth, seed, testsAlone, changed }: OrderPlan,
  isSlowToStart = false,
): { orders: Order[]; alone: number[] } {
  const { shuffles, pairsUpTo, rowsAlone, aloneIfSlow } = EFFORT[depth];
  const rows = new Map<number, number>();
  const indexes = tests.map(({ index }) => index);
  const alone = tests
    .filter(({ index }) => changed?.includes(index) ?? true)
    .map(({ index, line, path }) => ({ index, line, rank: stableRandom(seed, 'alone', ...path) }))
    .sort((a, b) => a.rank - b.rank)
    .filter(({ line }) => !line || rows.set(line, (rows.get(line) ?? 0) + 1).get(line)! <= rowsAlone)
    .slice(0, isSlowToStart ? Math.min(testsAlone, aloneIfSlow) : testsAlone)
    .map(({ index }) => index);
  if (tests.length < 2) return { orders: [], alone };
  const shuffled = Array.from({ length: tests.length > 2 ? shuffles : 0 }, (_, turn) => ({ shuffleSeed: seed + turn }));
  const pairs =
    tests.length > pairsUpTo || tests.length === 2
      ? []
      : indexes.flatMap((a) => indexes.filter((b) => b !== a).map((b) => ({ tests: [a, b] })));
  return { orders: [{ tests: indexes.toReversed() }, ...shuffled, ...pairs], alone };
}

/** Splits the tests that may run alone among the files, in proportion to how many each has. */
export function shareTestsAlone(testCounts: number[], depth: Depth): number[] {
  const { testsAlone } = EFFORT[depth];
  const total = testCounts.reduce((sum, count) => sum + Math.max(count, 1), 0);
  let before = 0;
  return testCounts.map((count) => {
    const from = before;
    before += Math.max(count, 1);
    return Number.isFinite(testsAlone)
      ? Math.round((testsAlone * before) / total) - Math.round((testsAlone * from) / total)
      : Number.MAX_SAFE_INTEGER;
  });
}
