import { expect, test } from 'vitest';
import { importName, resultName, uniqueNames } from '../../../src/search/write/names.js';
import { call, construct, exported, method, resultOf } from '../scenarios.js';

test('deals each name once, and none that a test cannot declare', () => {
  const unique = uniqueNames(['cart']);

  expect(['cart', 'cart', 'till', 'class', '404'].map(unique)).toEqual(['cart2', 'cart3', 'till', 'theClass', 'value']);
});

test.each([
  ['src/shop.ts#ship', 'ship'],
  ['src/gift-wrap.ts#default', 'giftWrap'],
  ['src/cart/index.ts#default', 'cart'],
  ['src/index.ts#default', 'index'],
])('imports %s as %s', (key, name) => {
  expect(importName(key)).toBe(name);
});

test.each([
  ['cart', construct(0, 'Cart')],
  ['urlParser', construct(0, 'URLParser')],
  ['till', call(0, 'createTill')],
  ['json', method(1, 0, 'toJSON')],
  ['money', { callee: exported('Money', 'from') }],
  ['result', method(1, 0, 'from')],
  ['result', { callee: resultOf(0) }],
])('names a result %s (%#)', (name, step) => {
  expect(resultName(step)).toBe(name);
});
