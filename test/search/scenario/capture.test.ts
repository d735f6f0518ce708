import { expect, test } from 'vitest';
import { capture, classOf } from '../../../src/search/worker/live-values.js';
import { show } from '../../../src/search/scenario/print.js';

class Cart {
  count = 2;
  note = 'gift';
}
const shown = (live, options) => show(capture(live, { limit: 100, ...options }));
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

test.each([
  [Symbol('seal'), '[symbol]'],
  [Math.max, '[function]'],
  [new Cart(), '[Cart]'],
  [Object.assign(Object.create(null), { size: 1 }), '{ size: 1 }'],
  [/pe+r/i, "new RegExp('pe+r', 'i')"],
  [new URLSearchParams({ size: 'large' }), "new URLSearchParams('size=large')"],
  [Buffer.from([1, 2]), 'Buffer.from([1, 2])'],
  [new RangeError('Too heavy'), "new RangeError('Too heavy')"],
  [Object.assign(new Error('Too heavy'), { grams: 900 }), "Error { message: 'Too heavy', grams: 900 }"],
  [new Error('Too heavy', { cause: 'scale' }), "Error { message: 'Too heavy' }"],
])('takes down %o as %s', (live, expected) => {
  expect(shown(live)).toBe(expected);
});

test.each([
  ['the fields that may be read', new Cart(), { fieldsOf: () => ['count'] }, 'Cart { count: 2 }'],
  [
    'a class of the project that is named like a built-in',
    new (class Set extends Cart {
      *[Symbol.iterator]() {}
    })(),
    { fieldsOf: () => ['count'] },
    'Set { count: 2 }',
  ],
  [
    'what the caller recognises',
    [new Cart()],
    { identify: (live) => (live instanceof Cart ? 'the cart' : undefined) },
    "['the cart']",
  ],
  ['values up to the limit', { pears: 1, plums: 2, figs: 3 }, { limit: 3 }, '{ pears: 1, plums: 2, figs: … }'],
  ['a list that just fits the limit', [1, 2], { limit: 3 }, '[1, 2]'],
  ['nothing of a list that is over the limit', [1, 2, 3], { limit: 3 }, '…'],
  ['nine levels', nested(9), {}, '[[[[[[[[[1]]]]]]]]]'],
  ['no tenth level', nested(10), {}, '[[[[[[[[[…]]]]]]]]]'],
  ['a long text', 'o'.repeat(5000), {}, `'${'o'.repeat(5000)}'`],
  ['no longer text', 'o'.repeat(5001), {}, '…'],
])('takes down %s', (_, live, options, expected) => {
  expect(shown(live, options)).toBe(expected);
});

test('ends at a cycle, but not at a part that is there twice', () => {
  const size = { grams: 1 };
  const ring = { first: size, second: size };
  ring.next = ring;

  expect(shown(ring)).toBe('{ first: { grams: 1 }, second: { grams: 1 }, next: … }');
});

test('gives up only the object whose getter throws', () => {
  const locked = {
    get total() {
      throw new Error('Locked');
    },
  };

  expect(shown([locked, 1])).toBe('[…, 1]');
});

test.each([
  [new Cart(), 'Cart'],
  [{ size: 1 }, ''],
  [Cart, ''],
])('names the class of %o as %j', (live, name) => {
  expect(classOf(live)).toBe(name);
});
