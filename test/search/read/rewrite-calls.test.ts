import { expect, test } from 'vitest';
import { readExports } from '../../../src/search/read/exports.js';
import { rewriteCalls } from '../../../src/search/record.js';
import { syntaxOf } from '../../support/syntax.js';

const SOURCES = {
  'src/shop.ts': 'export function ship() {} export class Cart { static empty() {} } export type Zone = string;',
  'src/till.ts': 'export function pay() {}',
};
const IMPORTS = "import { ship, Cart, type Zone } from '../src/shop.js'; import * as till from '../src/till.js';";

/** The lines after the imports, with `R` for the recorder. Only `src/shop.ts` has uncaught mutants. */
function rewritten(file, line) {
  const syntax = syntaxOf({ ...SOURCES, [file]: `${IMPORTS}\n${line}` });
  const text = rewriteCalls(syntax, readExports(syntax), file, new Set(['src/shop.ts']));
  return text && text.replaceAll('mock__testArchitectRecorder()', 'R').split('\n').slice(1);
}

test.each([
  ['ship(5)', 'R.exported(ship, "src/shop.ts#ship", true)(5)'],
  ['new Cart()', 'new (R.exported(Cart, "src/shop.ts#Cart", true))()'],
  ['till.pay()', 'R.exported(till.pay, "src/till.ts#pay", true)()'],
  ['Cart.empty()', 'R.member(Cart, "empty", "src/shop.ts#Cart").empty()'],
  ['cart.add(1).add(2)', 'R.member(R.member(cart, "add", "").add(1), "add", "").add(2)'],
  ['const stop = listen(); stop()', 'const stop = listen(); R.local(stop)()'],
  ['expect(ship()).toBe(1)', 'expect(R.exported(ship, "src/shop.ts#ship", true)()).toBe(1)'],
  ['it(() => cart.add())', 'it(() => R.member(cart, "add", "").add())'],
  ['function trim(name: Name) { name.trim() }', 'function trim(name: Name) { R.member(name, "trim", "").trim() }'],
])('routes %s in a test through the recorder', (line, expected) => {
  expect(rewritten('test/shop.test.ts', line)).toEqual([
    expected,
    ';R.imports({ "src/shop.ts#ship": () => ship, "src/shop.ts#Cart": () => Cart });',
  ]);
});

test.each([
  'cart?.add()',
  "cart['add']()",
  'new shelf.Box()',
  'vi.useFakeTimers()',
  'function sort() {} sort((name: Name) => name.trim())',
  'class Big extends Cart { #sum() {} add() { super.add(); this.#sum(); } }',
  '@ship() class Box {}',
])('leaves %s in a test as it is', (line) => {
  expect(rewritten('test/shop.test.ts', line)).toBeNull();
});

test('routes only the calls into files with uncaught mutants in a source file', () => {
  expect(rewritten('src/order.ts', 'ship(till.pay(), cart.add())')).toEqual([
    'R.exported(ship, "src/shop.ts#ship", false)(till.pay(), cart.add())',
    ';R.imports({  });',
  ]);
});
