import { describe, expect, test } from 'vitest';
import { flat } from '../../../src/search/scenario/print.js';
import { bodyOf } from '../../../src/search/write/test-body.js';
import { candidateOf, STYLE } from '../candidates.js';
import {
  ANY,
  apiOf,
  call,
  COMPLETES,
  construct,
  equals,
  FILE,
  method,
  NUMBER,
  resultOf,
  spy,
  throws,
} from '../scenarios.js';

const OPTIONS = {
  api: apiOf({ ship: { grams: NUMBER }, pack: { items: ANY } }),
  style: STYLE,
  imports: new Map(['ship', 'pack', 'open', 'Cart'].map((name) => [`${FILE}#${name}`, name])),
  typed: false,
};
const OPEN = call(0, 'open');
const CART = construct(0, 'Cart');
const PACK_IT = call(1, 'pack', resultOf(0));
const AWAITED = { handling: ['await'] };
const NO_CALLS = equals([], { subject: { kind: 'spy', name: 'listener' } });
const EMPTIED = equals([], { subject: { kind: 'argument', step: 0, index: 0 } });
const SECOND = equals(1, { subject: { kind: 'result', step: 1 } });
const bodyFor = (scenario, check, { handling, ...options } = {}) =>
  bodyOf(candidateOf(scenario, check, { handling }), { ...OPTIONS, ...options });

function statementsOf(...candidate) {
  const { setup, assertion } = bodyFor(...candidate);
  return [...setup, assertion].map(flat).join('; ');
}

/** A call of `open`, and its text of this length. */
function callOfLength(length) {
  const letters = 'o'.repeat(length - "open('')".length);
  return { step: call(0, 'open', letters), text: `open('${letters}')` };
}

describe('the statements of a test', () => {
  test.each([
    ['expect(open()).toBeNull()', equals(null), {}],
    ['expect(open()).toBeUndefined()', equals(undefined), {}],
    ['expect(open()).toEqual([1])', equals([1]), {}],
    ['expect(open()).toStrictEqual({})', equals({}, { strict: true }), {}],
    ['expect(await open()).toBe(1)', equals(1), AWAITED],
    ['expect([...open()]).toEqual([1])', equals([1]), { handling: ['spread'] }],
    ['const result = open(); expect(result.total).toBe(1)', equals(1, { path: ['total'] }), {}],
    ['expect(() => open()).not.toThrow()', COMPLETES, {}],
    ['await expect(open()).resolves.not.toThrow()', COMPLETES, AWAITED],
    ["await expect(open()).rejects.toThrow('Shut')", throws('Shut'), AWAITED],
    ['expect(() => open()).toThrow(RangeError)', throws('Shut', 'class'), {}],
    [String.raw`expect(() => open()).toThrow(new RegExp('^Shut\\.$'))`, throws('Shut.', 'whole'), {}],
  ])('check one call with %s', (expected, check, options) => {
    expect(statementsOf([OPEN], check, options)).toBe(expected);
  });

  test.each([
    [
      'const cart = new Cart(); cart.add(2); expect(cart.count).toBe(2)',
      [CART, method(1, 0, 'add', 2)],
      equals(2, { path: ['count'] }),
    ],
    ['const cart = new Cart(); expect(pack(cart)).toBe(1)', [CART, PACK_IT], SECOND],
    ['expect(pack(open())).toBe(1)', [OPEN, PACK_IT], SECOND],
    ['const result = await open(); expect(pack(result)).toBe(1)', [OPEN, PACK_IT], SECOND, AWAITED],
    ['const result = open(); expect(pack([result])).toBe(1)', [OPEN, call(1, 'pack', [resultOf(0)])], SECOND],
    [
      'const result = open(); expect(pack(result, result)).toBe(1)',
      [OPEN, call(1, 'pack', resultOf(0), resultOf(0))],
      SECOND,
    ],
    ['const result = open(); pack(result); expect(result).toEqual([])', [OPEN, PACK_IT], equals([])],
    ['void [...open()]; expect(pack()).toBe(1)', [OPEN, call(1, 'pack')], SECOND, { handling: ['spread'] }],
    ['const items = [2]; pack(items, [3]); expect(items).toEqual([])', [call(0, 'pack', [2], [3])], EMPTIED],
    ['const input = [2]; open(input); expect(input).toEqual([])', [call(0, 'open', [2])], EMPTIED],
    [
      'const callback = vi.fn(); open(callback, () => 1); expect(callback.mock.calls).toEqual([])',
      [call(0, 'open', spy(), spy(1, 'other'))],
      NO_CALLS,
    ],
    [
      'const callback = vi.fn(() => [1]); open(callback, callback); expect(callback.mock.calls).toEqual([])',
      [call(0, 'open', spy([1]), spy([1]))],
      NO_CALLS,
    ],
    ["expect(open(() => 'home')).toBe(1)", [call(0, 'open', { kind: 'function', source: '() => "home"' })], equals(1)],
    ['expect(ship(null)).toBe(1)', [call(0, 'ship', null)], equals(1)],
    ['expect(ship(null as never, 5)).toBe(1)', [call(0, 'ship', null, 5)], equals(1), { typed: true }],
    ['expect(ship((() => 5) as never)).toBe(1)', [call(0, 'ship', spy(5))], equals(1), { typed: true }],
  ])('are %s', (expected, scenario, check, options = {}) => {
    expect(statementsOf(scenario, check, options)).toBe(expected);
  });

  test.each([
    [76, equals(1), {}, 'expect(CALL).toBe(1)'],
    [77, equals(1), {}, 'const result = CALL; expect(result).toBe(1)'],
    [42, COMPLETES, {}, 'expect(() => CALL).not.toThrow()'],
    [43, COMPLETES, {}, 'const act = () => CALL; expect(act).not.toThrow()'],
    [43, COMPLETES, AWAITED, 'const act = () => CALL; await expect(act()).resolves.not.toThrow()'],
  ])('name a checked call of %i characters only when it is too long (%#)', (length, check, options, expected) => {
    const { step, text } = callOfLength(length);

    expect(statementsOf([step], check, options)).toBe(expected.replace('CALL', text));
  });

  test.each([
    [42, 'expect(pack(CALL)).toBe(1)'],
    [43, 'const result = CALL; expect(pack(result)).toBe(1)'],
  ])('name a passed call of %i characters only when it is too long', (length, expected) => {
    const { step, text } = callOfLength(length);

    expect(statementsOf([step, PACK_IT], SECOND)).toBe(expected.replace('CALL', text));
  });
});

test.each([
  [{ call: 'open()', isAsync: false, usesSpy: false }, [OPEN], COMPLETES, {}],
  [{ call: '(await open()).total', isAsync: true }, [OPEN], equals(1, { path: ['total'] }), AWAITED],
  [{ call: 'new Cart().total()' }, [CART, method(1, 0, 'total')], SECOND, {}],
  [{ call: 'const cart = new Cart(); pack(cart)' }, [CART, PACK_IT], SECOND, {}],
  [{ call: callOfLength(43).text }, [callOfLength(43).step], COMPLETES, AWAITED],
  [{ usesSpy: true }, [call(0, 'open', spy())], NO_CALLS, {}],
])('sums a test up as %j', (expected, scenario, check, options) => {
  expect(bodyFor(scenario, check, options)).toMatchObject(expected);
});
