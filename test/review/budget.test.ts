import { afterEach, describe, expect, test, vi } from 'vitest';
import { judgeWithinBudget, startBudget } from '../../src/review/budget.js';

const mutantsOf = (family, count) =>
  Array.from({ length: count }, (_, index) => ({ id: `${family}${index}`, engine: 'ts-morph', family, weight: 1 }));
const killAll = (wave) => wave.map((mutant) => ({ ...mutant, status: 'killed' }));
const endless = () => ({ signal: new AbortController().signal, leftMs: () => Infinity });

/** Judges with a budget that ends in the middle of the second wave. */
function judgeUntilSecondWave(mutants) {
  const ending = new AbortController();
  let waves = 0;
  return judgeWithinBudget(mutants, 1, { signal: ending.signal, leftMs: () => 1000 }, async (wave) => {
    if (++waves === 2) ending.abort();
    ending.signal.throwIfAborted();
    return killAll(wave);
  });
}

/** The size of each wave, when a mutant takes a millisecond and the budget has `leftMs`. */
async function waveSizes(count, leftMs) {
  const sizes = [];
  let left = leftMs;
  await judgeWithinBudget(mutantsOf('logic', count), 1, { ...endless(), leftMs: () => left }, async (wave) => {
    sizes.push(wave.length);
    left -= wave.length;
    return killAll(wave);
  });
  return sizes;
}

function budgetAfter(budgetMs, spentMs) {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(5000);
  const budget = startBudget(budgetMs);
  clock.mockReturnValue(5000 + spentMs);
  return budget;
}

afterEach(() => vi.restoreAllMocks());

describe('startBudget', () => {
  test.each([
    ['half a second and a twentieth', 10_000, 0, 9000],
    ['ten seconds at most', 600_000, 0, 590_000],
    ['what is spent', 10_000, 2500, 6500],
  ])('keeps back %s', (_, budgetMs, spentMs, leftMs) => {
    expect(budgetAfter(budgetMs, spentMs).leftMs()).toBe(leftMs);
  });

  test.each([
    [2699, 0, true],
    [2700, 0, false],
    [4499, 1, true],
    [4500, 1, false],
  ])('after %i ms of ten seconds, with a share of %i done, has time to reorder: %s', (spentMs, shareDone, hasTime) => {
    expect(budgetAfter(10_000, spentMs).hasTimeToReorder(shareDone)).toBe(hasTime);
  });
});

describe('judgeWithinBudget', () => {
  test('lets the families that earn points share a short budget before the rest get any', async () => {
    const judged = await judgeUntilSecondWave([
      ...mutantsOf('other', 100),
      ...mutantsOf('logic', 100),
      ...mutantsOf('guard', 5),
    ]);
    const count = (family) => judged.filter((mutant) => mutant.family === family).length;

    expect({ guard: count('guard'), logic: count('logic'), other: count('other') }).toEqual({
      guard: 5,
      logic: 35,
      other: 0,
    });
  });

  test('weights the mutants that were judged to stand for those that were left', async () => {
    const population = 100;
    const judged = await judgeUntilSecondWave(mutantsOf('logic', population));

    expect(judged.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(population);
  });

  test.each([
    ['makes no wave of no mutants', 0, 1000, []],
    ['grows a wave eightfold at most', 400, 100_000, [40, 320, 40]],
    ['plans a wave for half the time that is left', 200, 240, [40, 100, 50, 10]],
    ['keeps a wave at ten mutants or more', 60, 42, [40, 10, 10]],
  ])('%s', async (_, count, leftMs, sizes) => {
    expect(await waveSizes(count, leftMs)).toEqual(sizes);
  });

  test('passes on a failure that is not the end of the budget', async () => {
    const failure = new Error('The disk is full');

    await expect(judgeWithinBudget(mutantsOf('logic', 1), 1, endless(), () => Promise.reject(failure))).rejects.toBe(
      failure,
    );
  });
});
