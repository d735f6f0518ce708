import { expect, test } from 'vitest';
import { isPublicMember, shapeAt } from '../../../src/search/inputs/api.js';
import { ANY, apiOf, BOOLEAN, call, exported, method, NUMBER, STRING } from '../scenarios.js';

const API = apiOf({
  ship: { grams: NUMBER },
  tag: { grams: NUMBER, '...labels': STRING },
  'Cart.add': { count: NUMBER },
  '.add': { name: STRING },
  '.lock': { isFinal: BOOLEAN },
});

test.each([
  ['a declared parameter', call(0, 'ship'), 0, NUMBER],
  ['an argument too many', call(0, 'ship'), 1, ANY],
  ['a later argument of a rest parameter', call(0, 'tag'), 3, STRING],
  ['an unknown function', call(0, 'refund'), 0, ANY],
  ['a method of a known class', method(1, 0, 'add'), 0, NUMBER],
  ['a method known by name alone', method(1, 0, 'lock'), 0, BOOLEAN],
  [
    'a member of an export that shares its name with a method',
    { id: 0, callee: exported('till', 'lock'), args: [] },
    0,
    ANY,
  ],
])('gives the shape of %s', (_, step, index, shape) => {
  expect(shapeAt(API, step, index)).toEqual(shape);
});

test.each([
  ['Cart', 'add', true],
  ['Cart', 'recount', false],
  ['Cart', '_cache', false],
  ['Cart', 'constructor', false],
  ['Till', 'recount', true],
])('%s.%s is public: %s', (owner, name, isPublic) => {
  expect(isPublicMember({ classes: new Map([['Cart', ['recount']]]) }, owner, name)).toBe(isPublic);
});
