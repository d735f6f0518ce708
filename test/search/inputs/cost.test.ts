import { expect, test } from 'vitest';
import { costOf, isOdd, penaltyOf, sizeOf } from '../../../src/search/inputs/shrink.js';
import { ANY, apiOf, call, COMPLETES, equals, FILE, NUMBER, resultOf } from '../scenarios.js';

const PREFERENCES = {
  api: apiOf({ ship: { grams: NUMBER }, pack: { item: ANY } }),
  file: FILE,
  examples: new Map(),
  familiar: new Set([12]),
  nearby: new Set([30, -3]),
};

test.each([
  ['a second call', [call(0, 'ship'), call(1, 'ship')], [call(0, 'ship', 12, 'post')]],
  ['an argument', [call(0, 'ship', 12)], [call(0, 'ship')]],
  ['a longer text', [call(0, 'ship', 'freight')], [call(0, 'ship', 'post')]],
  ['an object around a value', [call(0, 'ship', { grams: 12 })], [call(0, 'ship', 12)]],
  ['a callback', [call(0, 'ship', { kind: 'function', source: 'Number' })], [call(0, 'ship')]],
  ['a reference', [call(0, 'ship', resultOf(0))], [call(0, 'ship', 12)]],
])('takes a scenario to be larger for %s', (_, larger, smaller) => {
  expect(sizeOf(larger)).toBeGreaterThan(sizeOf(smaller));
});

test.each([
  ['a direct call with proper input', call(0, 'ship', 12), equals(5), 'ship', false],
  ['a negative fraction', call(0, 'ship', 12), equals(-0.5), undefined, false],
  ['an input outside its type', call(0, 'ship', 'post'), COMPLETES, undefined, true],
  ['a result that looks like an accident', call(0, 'ship', 12), equals('undefined grams'), undefined, true],
  ['a call without a typed argument', call(0, 'ship'), COMPLETES, undefined, true],
  ['a call without an untyped argument', call(0, 'pack'), COMPLETES, undefined, false],
  ['an infinite input', call(0, 'ship', Infinity), equals(5), undefined, true],
  ['a call into another file', call(0, 'src/till.ts#pay'), equals(5), undefined, true],
  ['a detour to the mutated function', call(0, 'pack', 12), equals(5), 'ship', true],
])('decides whether %s has a penalty', (_, step, check, subject, hasPenalty) => {
  expect(penaltyOf([step], check, { ...PREFERENCES, subject }) > 0).toBe(hasPenalty);
});

/** What a test costs beyond its size. */
function surcharge(arg, check = equals(5), preferences = {}) {
  const scenario = [call(0, 'pack', arg)];
  return costOf(scenario, check, { ...PREFERENCES, ...preferences }) - sizeOf(scenario);
}

test("charges nothing extra for a value of the suite's own or a boolean", () => {
  expect([surcharge(12), surcharge(true, COMPLETES)]).toEqual([0, 0]);
});

test('takes zero for near the mutated line when it is, and a negative value never', () => {
  expect([surcharge(0, equals(5), { nearby: new Set([0]) }), surcharge(-3)]).toEqual([surcharge(30), surcharge(77)]);
});

test.each([
  ["a value of the suite's own to one near the mutated line", [12], [30]],
  ['a value near the mutated line to one from nowhere', [30], [77]],
  ['a real word to a placeholder as a key', [{ gift: true }], [{ q: true }]],
  ['a word to a lone sign', ['apple'], ['/']],
  ['a word to a blank text', ['apple'], ['  ']],
  ['a list with an item to an empty one', [['apple']], [[]]],
  ['two words to one word twice', [['apple', 'pear']], [['apple', 'apple']]],
  ['the whole result to a field of it', [12], [12, equals(5, { path: ['sums', 'total'] })]],
  ['the result to the calls of a callback', [12], [12, equals([], { subject: { kind: 'spy', name: 'listener' } })]],
  ['a value from nowhere to a result with a penalty', [77], [12, equals(NaN)]],
])('prefers %s', (_, better, worse) => {
  expect(surcharge(...better)).toBeLessThan(surcharge(...worse));
});

test("prefers a whole text of the suite's own to a shorter piece of it", () => {
  const whole = 'to: Ada Lovelace, London\n';
  const [own, piece] = [whole, 'to: A'].map((text) =>
    costOf([call(0, 'pack', text)], COMPLETES, { ...PREFERENCES, familiar: new Set([whole]) }),
  );

  expect(own).toBeLessThan(piece);
});

test("prefers a made-up word to a blank text of the suite's own", () => {
  const preferences = { familiar: new Set(['  ']) };

  expect(surcharge('red', COMPLETES, preferences)).toBeLessThan(surcharge('  ', COMPLETES, preferences));
});

const SILENCE = equals([], { subject: { kind: 'spy', name: 'listener' } });

test.each([
  ['a field that the code keeps for itself', 12, equals({ _id: 0 }), true],
  ['such a field when the input brought it', { _id: 12 }, equals({ _id: 12 }), false],
  ['no callback on a made-up text', 'red', SILENCE, true],
  ["no callback on a value of the suite's own", 12, SILENCE, false],
])('decides whether a test that expects %s is odd', (_, arg, check, expected) => {
  expect(isOdd([call(0, 'pack', arg)], check, PREFERENCES)).toBe(expected);
});
