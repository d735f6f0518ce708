import { expect, test } from 'vitest';
import { canPrecede, canWrap, inferredName } from '../../src/mutation/instrument/placement.js';
import { nodeIn } from './harness.js';

test.for([
  ['go(total);', 'total'],
  ['go([total]);', 'total'],
  ['new Till(total);', 'total'],
  ['new Till;', 'Till'],
  ['sum = total;', 'total'],
  ['go(total + 1);', 'total'],
  ['go(total instanceof Till);', 'total'],
  ['go(-total);', 'total'],
  ['go({ sum: total, ...rest });', 'total'],
  ['for (const coin of coins);', 'coins'],
  ['go(till?.drawer?.coins);', 'till?.drawer'],
  ['go(prices?.[till?.item]);', 'till?.item'],
  ['go("text");', '"text"'],
  ['const pay = () => 1;', '() => 1'],
  ['go({ [key]: total });', 'total'],
  ['vi.mock("./till", () => total);', 'total'],
  ['exports.till = { total };', '{ total }'],
])('in `%s`, `%s` may be wrapped', ([text, code]) => {
  expect(canWrap(nodeIn(text, code))).toBe(true);
});

test.for([
  ['total = 1;', 'total'],
  ['total ^= 1;', 'total'],
  ['(total as number) += 1;', 'total'],
  ['total++;', 'total'],
  ['--total;', 'total'],
  ['for (coin of coins);', 'coin'],
  ['for (coin in coins);', 'coin'],
  ['[...total] = coins;', 'total'],
  ['({ sum: total } = till);', 'total'],
  ['({ ...total } = till);', 'total'],
  ['till.open();', 'till.open'],
  ['till.label`rye`;', 'till.label'],
  ['delete till.total;', 'till.total'],
  ['go(typeof total);', 'total'],
  ['go(till?.drawer.coins);', 'till?.drawer'],
  ['go(till.total);', 'total'],
  ['go(...coins);', '...coins'],
  ['go(<Till label="rye" />);', '"rye"'],
  ['class Till extends Box {}', 'Box'],
  ['class Till extends Box { constructor() { super(); } }', 'super()'],
  ['"use strict";', '"use strict"'],
  ['go(process.env.MODE);', 'process.env'],
  ['go({ [key]: () => 1 });', '() => 1'],
  ['require("./till");', '"./till"'],
  ['new URL("./till", import.meta.url);', '"./till"'],
  ['enum Coin { Penny = cent }', 'cent'],
  ['@priced(total) class Till {}', 'total'],
  ['module.exports = { total };', '{ total }'],
  ['import { input } from "@angular/core"; class Till { sum = input(0, { alias: "total" }) }', '"total"'],
])('in `%s`, `%s` must stay as it is', ([text, code]) => {
  expect(canWrap(nodeIn(text, code))).toBe(false);
});

test.for([
  ['$state(coins)', false],
  ['this.sum = $derived.by(add)', false],
  ['coins', true],
])("in a module of Svelte's, whether `%s` may be wrapped is %s", ([code, isWrapped]) => {
  const text = 'class Till { drawer = $state(coins); constructor() { this.sum = $derived.by(add); } }';
  expect(canWrap(nodeIn(text, code, 'till.svelte.ts'))).toBe(isWrapped);
});

test.for([
  ['const pay = (() => 1) as Pay;', 'pay'],
  ['pay ??= () => 1;', 'pay'],
  ['({ pay = () => 1 } = till);', 'pay'],
  ['export default () => 1;', 'default'],
  ['export = () => 1;', undefined],
  ['till.pay = () => 1;', undefined],
  ['pay || (() => 1);', undefined],
  ['go(() => 1);', undefined],
  ['(() => 1).length;', undefined],
  ['go({ [key]: () => 1 });', null],
])('the function in `%s` gets the name %s', ([text, name]) => {
  expect(inferredName(nodeIn(text, '() => 1'))).toBe(name);
});

test.for([
  ['open(); go();', 'go();', true],
  ['if (isOpen) go();', 'go();', true],
  ['while (isOpen) go();', 'go();', true],
  ['outer: for (;;);', 'for (;;);', false],
  ['function go() {}', 'function go() {}', false],
  ['"use strict"; go();', '"use strict";', false],
  ['if (isOpen) go();', 'isOpen', false],
])('in `%s`, a statement may go before `%s`: %s', ([text, code, expected]) => {
  expect(canPrecede(nodeIn(text, code))).toBe(expected);
});
