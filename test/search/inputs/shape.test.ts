import { expect, test } from 'vitest';
import { closestOption, itemShape, misfit, optionsOf, shapeOfValues } from '../../../src/search/inputs/api.js';
import {
  ANY,
  BOOLEAN,
  data,
  either,
  fieldsOf,
  listOf,
  NUMBER,
  only,
  resultOf,
  spy,
  STRING,
  tupleOf,
} from '../scenarios.js';

const PARCEL = fieldsOf({ grams: NUMBER, 'note?': STRING });
const CALLBACK = { kind: 'function', returns: ANY };
const ERROR = { kind: 'new', name: 'Error', args: [STRING] };
const SET = { kind: 'new', name: 'Set', args: [listOf(NUMBER)] };

test('opens nested unions, also one that names itself', () => {
  const ring = either(STRING);
  ring.options.push(either(NUMBER, ring));

  expect(optionsOf(ring)).toEqual([STRING, NUMBER]);
});

test.each([
  ['a number as a number', 3, NUMBER, 0],
  ['a string as a number', '3', NUMBER, 3],
  ['null as a number', null, NUMBER, 1],
  ['undefined as a number', undefined, NUMBER, 1],
  ['null as null', null, only(null), 0],
  ['another string as a literal', 'air', only('post'), 2],
  ['a number as a string literal', 3, only('post'), 3],
  ['the best option of a union', 'air', either(NUMBER, only('post'), BOOLEAN), 2],
  ['a fit with the first option of a union', 3, either(NUMBER, STRING), 0],
  ['anything as an empty union', 3, either(), 0],
  ['anything as no type', 3, { kind: 'any', usual: STRING }, 0],
  ['a reference as a primitive', resultOf(0), STRING, 3],
  ['a reference as an object', resultOf(0), PARCEL, 0],
  ['a spy as a callback', spy(), CALLBACK, 0],
  ['source text as a callback', { kind: 'function', source: 'Number' }, CALLBACK, 0],
  ['a number as a callback', 3, CALLBACK, 3],
  ['each item of a list', [1, null, 'pear'], listOf(NUMBER), 4],
  ['a short tuple', [1], tupleOf(NUMBER, STRING), 1],
  ['a long tuple', [1, 2, 3], tupleOf(NUMBER), 2],
  ['a record', { pears: 1, plums: null }, { kind: 'record', of: NUMBER }, 1],
  ['an object without its optional field', { grams: 1 }, PARCEL, 0],
  ['a missing and an excess field', { colour: 'red' }, PARCEL, 2],
  ['an excess field of a guessed object', { grams: 1, colour: 'red' }, { ...PARCEL, isGuess: true }, 0],
  ['a set as a set', new Set([1]), SET, 0],
  ['a map as a set', new Map(), SET, 3],
  ['an error as a set', new RangeError('Too heavy'), SET, 3],
  ['a subclass as an error', new RangeError('Too heavy'), ERROR, 0],
  ['a set as an error', new Set(), ERROR, 3],
])('measures the misfit of %s', (_, live, shape, expected) => {
  expect(misfit(data(live), shape, false)).toBe(expected);
});

test('counts a guess half, and only when asked to', () => {
  const [list, guessed] = [data([null]), listOf({ kind: 'any', usual: STRING })];

  expect([true, false, true].map((countGuesses) => misfit(list, guessed, countGuesses))).toEqual([1 / 2, 0, 1 / 2]);
});

test.each([
  ['the option that a primitive fits', 3, either(STRING, NUMBER), NUMBER],
  ['the first option when a primitive fits none', null, either(STRING, NUMBER), STRING],
  ['the nearer of two options that an object misses', { grams: null }, either(STRING, PARCEL), PARCEL],
  ['an option of the usual shape', 3, { kind: 'any', usual: either(STRING, NUMBER) }, NUMBER],
  ['no type for an empty union', [], either(), ANY],
])('takes %s as the closest', (_, live, shape, expected) => {
  expect(closestOption(data(live), shape)).toEqual(expected);
});

test.each([
  ['what a callback returns', spy(), { kind: 'function', returns: NUMBER }, NUMBER],
  ['an argument that a built-in does not declare', /pear/, { kind: 'new', name: 'RegExp', args: [] }, ANY],
  ['an item of what should be a string', [1], STRING, ANY],
])('gives the shape of %s', (_, live, shape, expected) => {
  expect(itemShape(data(live), 0, shape)).toEqual(expected);
});

test.each([
  ['no values', [], ANY],
  ['primitives', [1, 'pear', 2, null, undefined], either(NUMBER, STRING, only(null), only(undefined))],
  ['lists', [[1], [true]], either(listOf(either(NUMBER, BOOLEAN)))],
  ['callbacks', [spy(), { kind: 'function', source: 'Number' }], either(CALLBACK, CALLBACK)],
  ['a reference', [resultOf(0)], either(ANY)],
  [
    'objects, with a field that some lack as optional',
    [{ grams: 1 }, { note: 'fragile', grams: 2 }],
    either({ ...fieldsOf({ grams: either(NUMBER), 'note?': either(STRING) }), isGuess: true }),
  ],
])('finds the shape of %s', (_, values, expected) => {
  expect(shapeOfValues(values.map(data))).toEqual(expected);
});
