import { expect, test } from 'vitest';
import { blemishes, costOf, sizeOf } from '../../../src/suggest/inputs/shrink.js';
import { ANY, apiOf, call, COMPLETES, equals, FILE, NUMBER, resultOf } from '../scenarios.js';

const TASTE = {
  api: apiOf({ ship: { grams: NUMBER }, pack: { item: ANY } }),
  file: FILE,
  examples: new Map(),
  familiar: new Set([12]),
  nearby: new Set([30, -3]),
};

test.each([
  ['a call without arguments', [call(0, 'ship')], 34],
  ['two calls', [call(0, 'ship'), call(1, 'ship')], 68],
  ['primitives', [call(0, 'ship', 12, 'post')], 44],
  ['an object', [call(0, 'ship', { grams: 12 })], 47],
  ['a callback', [call(0, 'ship', { kind: 'function', source: 'Number' })], 40],
  ['a reference', [call(0, 'ship', resultOf(0))], 46],
])('estimates the length of %s', (_, scenario, size) => {
  expect(sizeOf(scenario)).toBe(size);
});

test.each([
  ['a direct call with proper input', call(0, 'ship', 12), equals(5), 'ship', 0],
  ['an input outside its type', call(0, 'ship', 'post'), COMPLETES, undefined, 3],
  ['a result that looks like an accident', call(0, 'ship', 12), equals('undefined grams'), undefined, 1],
  ['a negative fraction', call(0, 'ship', 12), equals(-0.5), undefined, 0],
  ['an infinite input', call(0, 'ship', Infinity), equals(5), undefined, 0.5],
  ['a call into another file', call(0, 'src/till.ts#pay'), equals(5), undefined, 0.25],
  ['a detour to the mutated function', call(0, 'pack', 12), equals(5), 'ship', 0.25],
])('weighs the blemishes of %s', (_, step, check, subject, weight) => {
  expect(blemishes([step], check, { ...TASTE, subject })).toBe(weight);
});

test.each([
  ["a value of the suite's own", 12, equals(5), {}, 0],
  ['a value near the mutated line', 30, equals(5), {}, 8],
  ['zero near the mutated line', 0, equals(5), { nearby: new Set([0]) }, 8],
  ['a negative value near the mutated line', -3, equals(5), {}, 16],
  ['a value from nowhere', 77, equals(5), {}, 16],
  ['a boolean', true, COMPLETES, {}, 0],
  ['a placeholder as a key', { q: true }, equals(5), {}, 20],
  ['a look at a field', 12, equals(5, { path: ['sums', 'total'] }), {}, 10],
  ['a look at a callback', 12, equals([], { subject: { kind: 'spy', name: 'listener' } }), {}, 40],
  ['a blemish', 12, equals(NaN), {}, 400],
])('adds to the size of a test for %s', (_, arg, check, taste, extra) => {
  const scenario = [call(0, 'pack', arg)];

  expect(costOf(scenario, check, { ...TASTE, ...taste }) - sizeOf(scenario)).toBe(extra);
});
