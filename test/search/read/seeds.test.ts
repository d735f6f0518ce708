import { expect, test } from 'vitest';
import { seedsFrom } from '../../../src/search/read/seeds.js';
import { call, construct, method, resultOf, spy, textOf } from '../scenarios.js';

const CLASSES = new Map([['Cart', ['rows']]]);
const CART = construct(0, 'Cart');
const SOCKET = { kind: 'opaque', name: 'Socket' };
const source = (text) => ({ kind: 'function', source: text });
const inTest = (name, ...steps) => steps.map((step) => ({ step, test: name }));

test.each([
  [
    'one for each object of a test',
    inTest('adds', CART, construct(1, 'Till'), method(2, 0, 'add')),
    ['Till()', 'Cart(); 0.add()'],
  ],
  [
    'one for objects that meet',
    inTest('pays', CART, construct(1, 'Till'), method(2, 0, 'add'), method(3, 1, 'pay', resultOf(0))),
    ['Cart(); Till(); 0.add(); 1.pay(0)'],
  ],
  [
    'one for each test that uses a shared object',
    [...inTest('', CART), ...inTest('adds', method(1, 0, 'add')), ...inTest('clears', method(2, 0, 'clear'))],
    ['Cart()', 'Cart(); 0.add()', 'Cart(); 0.clear()'],
  ],
  [
    'one for equal calls in sources',
    inTest(null, call(0, 'ship', 5), call(1, 'ship', 5), call(2, 'ship', 6)),
    ['ship(5)', 'ship(6)'],
  ],
  [
    'none for an unwritable call, nor for its sequel',
    inTest('sends', construct(0, 'Cart', [SOCKET]), method(1, 0, 'add')),
    [],
  ],
  [
    'objects without unwritable fields',
    inTest('sends', call(0, 'ship', { link: SOCKET, grams: 5, log: SOCKET })),
    ['ship({ grams: 5 })'],
  ],
  [
    'callbacks with their text only when it can move',
    inTest('sorts', call(0, 'sort', source('(item) => item'), source('() => limit'), source('(item) => item'))),
    ['sort((item) => item, () => undefined, (item) => item)'],
  ],
  ['no call of a private method', inTest('counts', CART, method(1, 0, 'rows')), ['Cart()']],
  [
    'no call through a private field',
    inTest('counts', CART, { ...method(1, 0, 'add'), callee: resultOf(0, 'rows', 'add') }),
    ['Cart()'],
  ],
  ['no private field as an argument', inTest('counts', CART, call(1, 'ship', resultOf(0, '_cache'))), ['Cart()']],
  [
    'a public namesake of a private method',
    inTest('counts', CART, { ...method(1, 0, 'rows'), owner: 'Till' }),
    ['Cart(); 0.rows()'],
  ],
])('makes scenarios from recorded calls: %s', (_, calls, expected) => {
  expect(seedsFrom(calls, CLASSES).map(textOf)).toEqual(expected);
});

test('gives each mock a name of its own', () => {
  const [[{ args }]] = seedsFrom(inTest('listens', call(0, 'listen', spy(1), spy(1))), CLASSES);

  expect(args).toEqual([spy(1, 'recorded0'), spy(1, 'recorded1')]);
});

test('keeps the first 24 calls of a long test', () => {
  const steps = [CART, ...Array.from({ length: 30 }, (_, index) => method(index + 1, 0, 'add'))];

  expect(seedsFrom(inTest('fills', ...steps), CLASSES)).toEqual([steps.slice(0, 24)]);
});
