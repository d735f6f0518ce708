import { describe, expect, test } from 'vitest';
import { planOrders, shareTestsAlone } from '../../src/independence/orders.js';
import { resultOf } from '../judge/results.js';

const testsOf = (count) => resultOf(Array(count).fill('passed')).tests;
const SHUFFLES = [{ shuffleSeed: 7 }, { shuffleSeed: 8 }, { shuffleSeed: 9 }, { shuffleSeed: 10 }];
const PAIRS_OF_THREE = [
  [0, 1],
  [0, 2],
  [1, 0],
  [1, 2],
  [2, 0],
  [2, 1],
].map((tests) => ({ tests }));

test.each([
  [1, 'full', []],
  [2, 'full', [{ tests: [1, 0] }]],
  [3, 'quick', [{ tests: [2, 1, 0] }]],
  [3, 'standard', [{ tests: [2, 1, 0] }, ...SHUFFLES.slice(0, 2)]],
  [3, 'full', [{ tests: [2, 1, 0] }, ...SHUFFLES, ...PAIRS_OF_THREE]],
])('a file of %i tests at depth %s runs in the orders that can tell something new', (count, depth, orders) => {
  expect(planOrders(testsOf(count), { depth, seed: 7, testsAlone: 0 })).toEqual({ orders, alone: [] });
});

test.each([
  [12, 12 * 11],
  [13, 0],
])('a file of %i tests has %i pairs run at full depth', (count, pairs) => {
  const { orders } = planOrders(testsOf(count), { depth: 'full', seed: 7, testsAlone: 0 });

  expect(orders.filter(({ tests }) => tests?.length === 2)).toHaveLength(pairs);
});

describe('the tests that run alone', () => {
  const alone = (tests, seed) => planOrders(tests, { depth: 'standard', seed, testsAlone: 3 }).alone;

  test('are all of them when the share allows', () => {
    expect(alone(testsOf(3), 1).toSorted()).toEqual([0, 1, 2]);
  });

  test('are few of a table, and few of a file that is slow to start', () => {
    const plan = { depth: 'standard', seed: 1, testsAlone: 200 };
    const withTable = testsOf(40).map((each) => ({ ...each, line: Math.min(each.index + 1, 11) }));

    expect(planOrders(withTable, plan).alone).toHaveLength(10 + 5);
    expect(planOrders(withTable, plan, true).alone).toHaveLength(5);
  });

  test('are a sample that depends on the seed, and not on where they stand', () => {
    const sample = alone(testsOf(20), 1);

    expect(sample).toHaveLength(3);
    expect(alone(testsOf(20).toReversed(), 1)).toEqual(sample);
    expect(alone(testsOf(20), 2)).not.toEqual(sample);
  });

  test.each([
    ['quick', [30, 10], [0, 0]],
    ['standard', [300, 100], [150, 50]],
    ['standard', [100, 100, 100], [67, 66, 67]],
    ['standard', [0, 199], [1, 199]],
    ['standard', [], []],
    ['full', [300, 0], [Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER]],
  ])('are shared at depth %s among files of %j tests as %j', (depth, counts, shares) => {
    expect(shareTestsAlone(counts, depth)).toEqual(shares);
  });
});
