import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/search/inputs/generate.js';
const draws = (seed, draw) => {
  const random = seededRandom(seed);
  return Array.from({ length: 200 }, () => draw(random));
};

test('draws every whole number below the limit, and never the limit', () => {
  expect(new Set(draws(1, (random) => random.below(3)))).toEqual(new Set([0, 1, 2]));
});

test('picks every item of a list', () => {
  expect(new Set(draws(1, (random) => random.pick(['post', 'freight'])))).toEqual(new Set(['post', 'freight']));
});

test.each([
  [5, true],
  [6, false],
])('the draws of seed %i are those of seed 5: %s', (seed, isSame) => {
  const textFrom = (from) => draws(from, (random) => random.below(100)).join();

  expect(textFrom(seed) === textFrom(5)).toBe(isSame);
});

test('lets a chance come true about as often as it says', () => {
  const [never, often, always] = [0, 0.75, 1].map((share) =>
    draws(1, (random) => random.chance(share)).filter(Boolean),
  );

  expect([never.length, Math.round(often.length / 50), always.length]).toEqual([0, 3, 200]);
});
