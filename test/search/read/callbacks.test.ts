import { expect, test } from 'vitest';
import { portableSource, requoted } from '../../../src/search/read/seeds.js';

const ofLength = (length) => `() => '${'o'.repeat(length - "() => ''".length)}'`;
const WITH_VARIABLES = '({ price: cents }) => { const half = cents / 2; return Math.round(half); }';

test.each([
  ['(item) => {\n\treturn item.price > 2;\n}', '(item) => { return item.price > 2; }'],
  ['validate(value) { return value; }', 'function (value) { return value; }'],
  ['async load() { return void 0; }', 'async function () { return undefined; }'],
  [WITH_VARIABLES, WITH_VARIABLES],
  ['function Number() { [native code] }', 'Number'],
  ['function fetch() { [native code] }', null],
  ['function () { [native code] }', null],
  ['(item) => item.price > limit', null],
  ['({ price: cents }) => price', null],
  ['() => ({ limit })', null],
  ['() => ({ limit: 1 }).limit + limit', null],
  ['function () { return this.price; }', null],
  ["() => import('./rates.js')", null],
  ['() => import.meta.url', null],
  ['class Cart {}', null],
  ['() => 1); (2', null],
  ['() => 1) + (2', null],
  [ofLength(200), ofLength(200)],
  [ofLength(201), null],
])('turns the recorded callback %j into %j', (source, portable) => {
  expect(portableSource(source)).toBe(portable);
});

test.each([
  [`(zone) => zone === 'home' || zone === "eu"`, '(zone) => zone === «home» || zone === «eu»'],
  ['Number', 'Number'],
])('puts the strings of %s in other quotes', (source, expected) => {
  expect(requoted(source, (text) => `«${text}»`)).toBe(expected);
});
