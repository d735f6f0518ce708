import { expect, test } from 'vitest';
import { isData, kindOf, mapValue, partsOf, withoutItem } from '../../../src/search/scenario/scenario.js';
import { data, resultOf, spy } from '../scenarios.js';

test.each([
  ['null', null, true],
  ['a date', new Date(0), true],
  ['nested lists, objects and sets', [{ sizes: new Set([1]) }], true],
  ['a list with a callback', [1, spy()], false],
  ['a reference', resultOf(0), false],
])('%s can stand in an equality assertion or not', (_, live, expected) => {
  expect(isData(data(live))).toBe(expected);
});

test('lists the parts of a value, the outer ones first', () => {
  expect(partsOf(data([{ note: null }, 'pear'])).map(kindOf)).toEqual(['array', 'object', 'null', 'string']);
});

test('changes the inner parts of a value before the outer ones', () => {
  const summed = (part) => (typeof part === 'number' ? part : part.items[0] + part.items[1]);

  expect(mapValue(data([[1, 2], 4]), summed)).toBe(1 + 2 + 4);
});

test.each([
  [['pear', 'plum'], ['plum']],
  [{ pears: 1, plums: 2 }, { plums: 2 }],
])('drops the first item of %j', (live, expected) => {
  expect(withoutItem(data(live), 0)).toStrictEqual(data(expected));
});
