import { describe, expect, test } from 'vitest';
import { reorderFile } from '../../src/independence/reorder.js';
import { baselineOf } from '../judge/results.js';
import { bystander, ERROR, FILE, signsUpChild, subjectFor, wantsChild, wantsNoChild } from './club-file.js';

const QUICK = { depth: 'quick', seed: 1, testsAlone: 0 };
const STANDARD = { depth: 'standard', seed: 1, testsAlone: 200 };

const breaks = (test, other, order) => ({ kind: 'order', relation: 'breaks', test, other, error: ERROR, order });
const needs = (test, other) => [
  { kind: 'order', relation: 'needs', test, other, error: ERROR, order: { tests: [test] } },
  { kind: 'fails-alone', test, error: ERROR },
];

/** Tests that fail in the first run are taken to fail always. */
async function reorder(tests, { plan = QUICK, trust, ...file } = {}) {
  const { subject, cost } = subjectFor({ tests: { ...tests }, ...file });
  const result = await (trust?.probed === false ? subject.plain() : subject.probed({ warm: true }));
  const failing = result.tests.filter(({ state }) => state === 'failed').map(({ index }) => index);
  const reordered = await reorderFile(
    subject,
    baselineOf(FILE, result, { unreliable: failing, ...trust }),
    failing,
    plan,
  );
  return { ...reordered, runs: cost.trials - 1 };
}

describe('independent tests', () => {
  test.each([
    ['one test is not reordered', { tests: [bystander, null], plan: STANDARD, testsRunAlone: 1, runs: 0 }],
    ['two are reversed at quick depth', { tests: [bystander, bystander], plan: QUICK, testsRunAlone: 0, runs: 1 }],
    [
      'three run alone, in two shuffles and reversed at standard depth',
      { tests: [bystander, bystander, bystander], plan: STANDARD, testsRunAlone: 3, runs: 6 },
    ],
    [
      'one that always fails is tried alone once, and left at that',
      { tests: [bystander, () => false], plan: QUICK, testsRunAlone: 0, runs: 2 },
    ],
  ])('give no finding: %s', async (_what, { tests, plan, testsRunAlone, runs }) => {
    expect(await reorder(tests, { plan })).toEqual({ observations: [], testsRunAlone, runs });
  });
});

describe('a test that another breaks', () => {
  test.each([
    ['with probes', {}],
    ['in a file that probes break', { trust: { probed: false }, load: ({ probed }) => !probed }],
  ])('is reduced to the pair, with a seed that swaps them, %s', async (_how, file) => {
    const { observations } = await reorder([wantsNoChild, bystander, signsUpChild, bystander], file);

    expect(observations).toEqual([breaks(0, 2, { tests: [0, 2], shuffleSeed: 1 })]);
  });

  test('needs no seed when it is red where it stands', async () => {
    const { observations } = await reorder([signsUpChild, bystander, wantsNoChild]);

    expect(observations).toEqual([breaks(2, 0, { tests: [0, 2] })]);
  });

  test('is found by a shuffle when the reversed order hides it', async () => {
    const clears = ({ module }) => void delete module.child;

    const { observations } = await reorder([wantsNoChild, clears, signsUpChild], { plan: STANDARD });

    expect(observations).toEqual([breaks(0, 2, { tests: [0, 2], shuffleSeed: 1 })]);
  });

  test('has no culprit, and the whole file shuffled, when it takes two', async () => {
    const joins = ({ module }) => void (module.members = (module.members ?? 0) + 1);

    const { observations } = await reorder([({ module }) => module.members !== 2, joins, joins]);

    expect(observations).toEqual([breaks(0, null, { shuffleSeed: 1 })]);
  });

  test.each([
    [12, { tests: [0, 1], shuffleSeed: 12 }],
    [13, { shuffleSeed: 1 }],
  ])('gets the best of twelve seeds when only seed %i swaps the pair', async (swapping, order) => {
    const shuffle = (tests, seed) => (seed === swapping ? tests.toReversed() : tests);

    const { observations } = await reorder([wantsNoChild, signsUpChild], { shuffle });

    expect(observations).toEqual([breaks(0, 1, order)]);
  });

  test('has its culprit named for the first five in a file', async () => {
    const { observations } = await reorder([signsUpChild, ...Array(6).fill(wantsNoChild)]);

    expect(observations.map(({ test, other }) => [test, other])).toEqual([
      [1, 0],
      [2, 0],
      [3, 0],
      [4, 0],
      [5, 0],
      [6, null],
    ]);
  });

  test.each([
    ['the reversed order', QUICK],
    ['a shuffle', STANDARD],
  ])('is the only one blamed when the other makes it hang in %s', async (_where, plan) => {
    const hangs = (world) => wantsNoChild(world) || world.stop('hung');

    const { observations } = await reorder([hangs, bystander, signsUpChild], { plan });

    expect(observations).toEqual([
      { ...breaks(0, 2, { tests: [0, 2], shuffleSeed: 1 }), error: 'The test file never finished.' },
    ]);
  });

  test.each([1, 2, 3, 4])(
    'is found with seed %i, whatever an earlier order has left in the warm worker',
    async (seed) => {
      const tests = [
        ({ worker }) => !worker.child,
        ({ worker }) => void (worker.child = 9),
        ({ worker }) => void delete worker.child,
      ];

      const { observations } = await reorder(tests, { plan: { ...STANDARD, seed } });

      expect(observations).toEqual([breaks(0, 1, { tests: [0, 1], shuffleSeed: 1 })]);
    },
  );
});

describe('a test that needs another', () => {
  test.each([
    ['by the reversed order', QUICK],
    ['by running it alone', STANDARD],
  ])('is found %s, and fails alone', async (_how, plan) => {
    const { observations } = await reorder([bystander, signsUpChild, bystander, wantsChild], { plan });

    expect(observations).toEqual(needs(3, 1));
  });

  test('is found although a warm worker still holds what it needs', async () => {
    const { observations } = await reorder(
      [({ worker }) => void (worker.child = 9), bystander, ({ worker }) => worker.child === 9],
      { plan: STANDARD },
    );

    expect(observations).toEqual(needs(2, 0));
  });

  test('has no culprit when it needs two', async () => {
    const pays = ({ module }) => void (module.paid = true);

    const { observations } = await reorder([
      signsUpChild,
      pays,
      (world) => wantsChild(world) && world.module.paid === true,
    ]);

    expect(observations).toEqual(needs(2, null));
  });
});

describe('order is not blamed', () => {
  test.each([
    ['only probes make it fail', (world) => !world.probed || wantsNoChild(world)],
    ['it fails twice and never again', (world) => wantsNoChild(world) || world.turn > 2],
  ])('when %s', async (_when, victim) => {
    const { observations } = await reorder([victim, signsUpChild]);

    expect(observations).toEqual([]);
  });

  test('for a test that both passes and fails in the reversed order, which is flaky', async () => {
    const { observations } = await reorder([(world) => wantsNoChild(world) || world.turn % 2 === 0, signsUpChild]);

    expect(observations).toEqual([{ kind: 'flaky', test: 0, error: ERROR, order: { tests: [1, 0] } }]);
  });

  test('for a test that is known to be flaky', async () => {
    const { observations } = await reorder([wantsNoChild, signsUpChild], { trust: { unreliable: [0] } });

    expect(observations).toEqual([]);
  });
});

test('order is still blamed when only the runs with probes disagree', async () => {
  const { observations } = await reorder([
    (world) => (world.probed && world.turn > 1) || wantsNoChild(world),
    signsUpChild,
  ]);

  expect(observations).toMatchObject([{ kind: 'order', relation: 'breaks', test: 0, other: 1 }]);
});
