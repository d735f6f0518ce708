import { describe, expect, test } from 'vitest';
import { groupOf, titleOf } from '../../../src/search/write/names.js';
import { candidateOf, STYLE } from '../candidates.js';
import {
  ANY,
  apiOf,
  call,
  COMPLETES,
  construct,
  equals,
  exported,
  method,
  resultOf,
  spy,
  throws,
} from '../scenarios.js';

const API = apiOf({ ship: { grams: ANY, _zone: ANY, '...labels': ANY }, pack: { item: ANY } });
const CART = construct(0, 'Cart');
const OPEN = [call(0, 'open')];
const LISTENER = { kind: 'spy', name: 'listener' };
const ARGUMENT = { kind: 'argument', step: 0, index: 0 };
const last = (expected) => equals(expected, { subject: { kind: 'result', step: 1 } });
const titled = (scenario, check, { handling, ...style } = {}) =>
  titleOf(candidateOf(scenario, check, { handling }), API, { ...STYLE, ...style });
const letters = (count) => 'o'.repeat(count);

test.each([
  ['ship', [call(0, 'ship')]],
  ['Cart', [call(0, 'createCart'), method(1, 0, 'add')]],
  ['createTill', [call(0, 'createTill'), { id: 1, callee: resultOf(0, 'pay'), owner: '', args: [] }]],
  ['Money', [{ id: 0, callee: exported('Money', 'from'), args: [] }]],
])('groups a test under %s', (group, scenario) => {
  expect(groupOf(scenario)).toBe(group);
});

describe('the title of a test', () => {
  test.each([
    [
      'returns 4 when grams is 500, zone is "home" and argument 3 is null',
      [call(0, 'ship', 500, 'home', null)],
      equals(4),
    ],
    ['returns 4 as sums.total without arguments', OPEN, equals(4, { path: ['sums', 'total'] })],
    ['resolves to 4 without arguments', OPEN, equals(4), { handling: ['await'] }],
    ['should return "open" without arguments', OPEN, equals('open'), { should: true }],
    ["returns 'open' without arguments", OPEN, equals('open'), { quote: '"' }],
    ['does not throw without arguments', OPEN, COMPLETES],
    ['throws a RangeError without arguments', OPEN, throws('Shut', 'class')],
    ['rejects with "Shut" without arguments', OPEN, throws('Shut'), { handling: ['await'] }],
    [`throws "${letters(60)}" without arguments`, OPEN, throws(letters(60))],
    [`throws "${letters(59)}…" without arguments`, OPEN, throws(letters(61))],
    ['starts with 0 as count without arguments', [CART], equals(0, { path: ['count'] })],
    ['total returns 0 on a new Cart', [CART, method(1, 0, 'total')], last(0)],
    ['total returns 0 after new Cart(5)', [construct(0, 'Cart', 5), method(1, 0, 'total')], last(0)],
    ['pay returns 0 after open()', [...OPEN, method(1, 0, 'pay')], last(0)],
    ['add leaves cart.count at 2 when argument 1 is 2', [CART, method(1, 0, 'add', 2)], equals(2, { path: ['count'] })],
    ['leaves item at [] when item is [1]', [call(0, 'pack', [1])], equals([], { subject: ARGUMENT })],
    ['leaves the argument at [] when argument 1 is [1]', [call(0, 'open', [1])], equals([], { subject: ARGUMENT })],
    [
      'makes 1 call to the callback when item is a callback',
      [call(0, 'pack', spy())],
      equals([[5]], { subject: LISTENER }),
    ],
    [
      'makes 0 calls to onError when item is { onError: a callback }',
      [call(0, 'pack', { kind: 'object', keys: ['onError'], items: [spy()] })],
      equals([], { subject: LISTENER }),
    ],
    ['makes 3 calls to the callback without arguments', OPEN, equals(3, { subject: LISTENER, path: ['length'] })],
    ['makes a callback receive [5] without arguments', OPEN, equals([5], { subject: LISTENER, path: [0] })],
    ['returns 1 when item is the Cart', [CART, call(1, 'pack', resultOf(0))], last(1)],
    ['returns 1 when item is open(5)', [call(0, 'open', 5), call(1, 'pack', resultOf(0))], last(1)],
    [
      'returns 1 when item is the result of open',
      [call(0, 'open', letters(40)), call(1, 'pack', resultOf(0))],
      last(1),
    ],
  ])('reads: %s', (title, scenario, check, options = {}) => {
    expect(titled(scenario, check, options)).toBe(title);
  });

  test.each([
    ['an empty string', ''],
    [`"${letters(42)}"`, letters(42)],
    ['a string of 43 characters', letters(43)],
    [`${10n ** 50n}n`, 10n ** 50n],
    ['VAT', exported('VAT')],
    ['a function', { kind: 'function', source: `() => '${letters(50)}'` }],
    ['a list of 2 that starts with 7', [7, letters(50)]],
    ['a Set', new Set([letters(50)])],
    ['an object with type "box", note and size', { type: 'box', note: letters(50), size: 1 }],
    ['an object with type "box", note and more', { type: 'box', note: letters(50), size: 1, grams: 2 }],
    [`an object with type "${letters(33)}" and size`, { type: letters(33), size: 1 }],
    ['an object with type and size', { type: letters(34), size: 1 }],
    ['an object with type and note', { type: undefined, note: letters(50) }],
    ['an object with sizes and note', { sizes: [1], note: letters(50) }],
  ])('calls an argument %s', (words, arg) => {
    expect(titled([call(0, 'pack', arg)], COMPLETES)).toBe(`does not throw when item is ${words}`);
  });
});
