import { expect, test } from 'vitest';
import { declaredNames, declaresForOthers, leakedNames } from '../../src/mutation/instrument/bindings.js';
import { nodeIn } from './harness.js';

test.for([
  ['{ var { total, coins: [, penny] } = till; let kept; }', ['total', 'penny']],
  ['{ function pay() { var inner; } class Till {} enum Coin {} }', ['pay']],
  ['const total = 1;', ['total']],
  ['class Till {}', ['Till']],
  ['export default function () {}', []],
])('`%s` declares %j for the code around it', ([code, names]) => {
  expect(leakedNames(nodeIn(code, code))).toEqual(names);
});

test('a `case` shares all that it declares outside a block', () => {
  const clause = 'case 1: let total; enum Coin {} { let kept; }';
  expect(leakedNames(nodeIn(`switch (item) { ${clause} }`, clause))).toEqual(['total', 'Coin']);
});

test.for([
  ['{ var total; go(total); }', '{ var total; go(total); } go(other);', false],
  ['{ var total; }', '{ var total; } go(total);', true],
  ['{ let total; }', '{ let total; } go(total);', false],
  ['{ var total; }', 'function pay() { { var total; } } go(total);', false],
])('others need what `%s` declares in `%s`: %s', ([code, text, expected]) => {
  expect(declaresForOthers(nodeIn(text, code))).toBe(expected);
});

test('a file knows its variables, parameters and imports, and not what it only declares as ambient', () => {
  const text =
    'import till, { coin } from "./till"; import { note } from "./bank"; declare const VERSION: string; const { total } = till, pay = (item) => 1;';
  expect([...declaredNames(nodeIn(text, '1').getSourceFile())]).toEqual([
    'Array',
    'Number',
    'Object',
    'till',
    'coin',
    'note',
    'total',
    'pay',
    'item',
  ]);
});
