import { expect, test } from 'vitest';
import { sampleByFamily } from '../../src/mutation/make/sample.js';

const family = (name, count) =>
  Array.from({ length: count }, (_, index) => ({ id: `${name} ${index}`, family: name, weight: 1 }));
const mutants = [...family('logic', 6), ...family('guard', 1)];

test('mutants that just fit the limit are all kept, in their order', () => {
  expect(sampleByFamily(mutants, mutants.length, 1)).toEqual(mutants);
});

test('a small family is kept whole, and each mutant of a large one stands for those left out', () => {
  expect(sampleByFamily(mutants, 4, 1).map((mutant) => `${mutant.family} ×${mutant.weight}`)).toEqual([
    'guard ×1',
    'logic ×2',
    'logic ×2',
    'logic ×2',
  ]);
});
