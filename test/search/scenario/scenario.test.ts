import { expect, test } from 'vitest';
import {
  calleeKey,
  exportKey,
  exportsUsedBy,
  fileOfExport,
  nameOfExport,
  withoutOrphans,
} from '../../../src/search/scenario/scenario.js';
import { call, construct, exported, method, resultOf, textOf } from '../scenarios.js';

test('drops the steps that use a missing result, and those that use theirs', () => {
  const scenario = [construct(0, 'Cart'), call(2, 'pack', [resultOf(1)]), method(3, 2, 'seal'), method(4, 0, 'clear')];

  expect(textOf(withoutOrphans(scenario))).toBe('Cart(); 0.clear()');
});

test('lists each export that is called or passed, once', () => {
  const scenario = [construct(0, 'Cart'), method(1, 0, 'add', { rate: exported('VAT') }), construct(2, 'Cart')];

  expect(exportsUsedBy(scenario)).toEqual(['src/shop.ts#Cart', 'src/shop.ts#VAT']);
});

test('takes the key of an export apart although its file has a # in its name', () => {
  const key = exportKey('src/c#/parse.ts', 'parse');

  expect([fileOfExport(key), nameOfExport(key)]).toEqual(['src/c#/parse.ts', 'parse']);
});

test.each([
  [{ callee: exported('Cart', 'from') }, 'src/shop.ts#Cart.from'],
  [{ callee: resultOf(0, 'lines', 'add'), owner: 'Lines' }, 'Lines.add'],
  [{ callee: resultOf(0, 'add') }, '.add'],
  [{ callee: resultOf(0) }, '.'],
])('knows the callee of %j as %s', (step, key) => {
  expect(calleeKey(step)).toBe(key);
});
