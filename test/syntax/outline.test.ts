import { expect, test } from 'vitest';
import { outlineOf } from '../../src/syntax/source/outline.js';
import { parsed } from './parsed.js';

const functionsOf = (text) => outlineOf(parsed(text)).functions;
const sitesOf = (text) => outlineOf(parsed(text)).sites;

test.each([
  ['export default function () {}', ['default']],
  ['export default () => {};', ['default']],
  [
    "const Cart = class { constructor() {} 'add all'() {} [Symbol.iterator]() {} };",
    ['Cart.constructor', 'Cart.add all', 'Cart.[Symbol.iterator]'],
  ],
  ['const shop = { cart: { add: () => {} } };', ['shop.cart.add']],
  [
    'function open() { this.close = () => {}; items.map(() => {}); items.map(function price() {}); }',
    ['open', 'close', 'price'],
  ],
  ['function open() { const total = sum(() => {}); }', ['open']],
  ["app.get('/', () => {}); load().then(() => {});", ['app.get callback', 'then callback']],
  ['(() => {})(); steps[0] = () => {}; const { name } = () => {};', ['anonymous', 'anonymous', 'anonymous']],
  ['run ||= () => {};', ['anonymous']],
])('the functions of %j are named %j', (text, names) => {
  expect(functionsOf(text).map(({ facts }) => facts.name)).toEqual(names);
});

test.each([
  ['function pay() {} export { pay };', ['pay']],
  ["function pay() {} export { pay } from './till'; export * from './bank'; export * as bank from './bank';", []],
  ['function pay() {} function ship() {} export type { pay }; export { type ship };', []],
  ['export class Cart { total; static {}\n/** @private */ sum() {} add() {} }', ['Cart.add']],
  ['class Cart { add() {} } export const cart = new Cart();', ['Cart.add']],
  ['const base = { add() {} }; export default { ...base };', ['base.add']],
  ['module.exports = exports = function pay() {};', ['exports']],
  ['const pay = () => {}; export const same = other === pay; till.pay = pay;', []],
  ['const cart = { add() {}, cart }; export { cart };', ['cart.add']],
])('the public functions of %j are %j', (text, names) => {
  expect(functionsOf(text).flatMap(({ facts }) => (facts.isPublic ? facts.name : []))).toEqual(names);
});

test.each([
  ['return net;', 0, 0],
  ['if (late) throw error;', 1, 2],
  ['assert(net); for (const item of cart) net ||= item;', 2, 1],
  ['try { switch (kind) { case 1: default: } } catch {}', 2, 0],
  ['if (late) console.warn(net);', 0, 0],
])('a function with the body %j has %i decisions and %i validations', (body, decisions, validations) => {
  expect(outlineOf(parsed(`function pay() { ${body} }`))).toMatchObject({
    decisions,
    functions: [{ decisions, validations }],
  });
});

test.each([
  ['none = null === cart;', [['`cart` null', 'truthy']]],
  ['some = cart !== void 0;', [['`cart` undefined', 'falsy']]],
  ["none = name === '';", [['`name` empty', 'truthy']]],
  ['none = cart.size < 1;', [['`cart` empty', 'truthy']]],
  ['some = cart.length !== 0;', [['`cart` empty', 'falsy']]],
  ['none = !cart.length;', [['`cart` empty', 'truthy']]],
  ['cart ??= make();', [['`cart` null or undefined', 'reached']]],
  ['cart ||= {};', [['`cart` missing or empty', 'reached']]],
  ["name = given || 'guest';", [['`given` missing or empty', 'reached']]],
  ['name = given || make();', []],
  ["same = name === 'guest' || typeof name === 'string' || cart.length === 2 || cart.count === 0;", []],
  ["text = name + '';", []],
  ['if (!load()) throw error;', []],
])('the edge cases of %j are %j', (text, edges) => {
  expect(
    sitesOf(text).flatMap(({ found }) => (found.kind === 'edge' ? [[found.wanted, found.takenWhen]] : [])),
  ).toEqual(edges);
});

test.each([
  ['if (due) pay();', ['`due` true', '`due` false']],
  ['fee = due ? 1 : 0;', ['`due` true', '`due` false']],
  ["switch (kind) { case 'card': default: }", ["the case `'card'`", 'the `default` case']],
  ['due && pay();', ['an input that evaluates `pay()`']],
  ['over = net > limit;', ['`net` equal to `limit`']],
  ['pay().catch(() => retry());', ['a rejection that reaches this `catch` handler']],
  ['Promise.reject(error);', ['an input that reaches this rejection']],
  ['pay().catch(retry).catch().then(() => net + tax);', []],
  [
    'const a = n > 0 && last !== undefined;',
    ['an input that evaluates `last !== undefined`', '`n` equal to 0', '`last` undefined while `n > 0` is true'],
  ],
])('the sites of %j ask for %j', (text, wanted) => {
  expect(sitesOf(text).map(({ facts }) => facts.wanted)).toEqual(wanted);
});

test('a site belongs to the innermost function around it, or to none', () => {
  const sites = sitesOf('net > 1;\nfunction pay() {\nconst fee = () => net > 2;\nreturn net > 3; }');
  expect(sites.map(({ facts }) => [facts.line, facts.functionId, facts.text])).toEqual([
    [1, null, 'net > 1'],
    [3, 'cart.ts#fee', 'net > 2'],
    [4, 'cart.ts#pay', 'net > 3'],
  ]);
});
