import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/suggest/inputs/generate.js';

const draws = (seed, draw) => {
  const random = seededRandom(seed);
  return Array.from({ length: 200 }, () => draw(random));
};
/** The generator's increment, as a share of its range. */
const FIRST_FROM_ZERO = 1013904223 / 2 ** 32;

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

test.each([
  [FIRST_FROM_ZERO, false],
  [FIRST_FROM_ZERO + 0.001, true],
])('a chance of %d comes true only when the draw is below it', (probability, comesTrue) => {
  expect(seededRandom(0).chance(probability)).toBe(comesTrue);
});
