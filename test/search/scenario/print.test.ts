import { runInThisContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { capture } from '../../../src/search/worker/live-values.js';
import { callDoc, flat, linesOf, PLAIN_STYLE, quoted, show, valueDoc } from '../../../src/search/scenario/print.js';
import { data, resultOf, spy } from '../scenarios.js';

const anyData = fc.anything({
  maxDepth: 3,
  withDate: true,
  withSet: true,
  withMap: true,
  withBigInt: true,
  stringUnit: 'binary',
});

describe('a value written as source text', () => {
  test.each(["'", '"'])('evaluates to an equal value with %s for quotes', (quote) => {
    const written = (live) =>
      linesOf(valueDoc(capture(live, { limit: 100_000 }), { ...PLAIN_STYLE, quote }), '  ', 0).join('\n');

    fc.assert(
      fc.property(anyData, (live) => void expect(runInThisContext(`(${written(live)})`)).toEqual(live)),
      { seed: 9, numRuns: 200 },
    );
  });

  test.each([
    ['an own key named __proto__', JSON.parse('{"__proto__": 1}'), "{ ['__proto__']: 1 }"],
    [
      'characters that an editor would hide or break a line at',
      'tab\t\u2028\u200b',
      String.raw`'tab\t\u{2028}\u{200b}'`,
    ],
    ['a key that is no identifier', { 'gift-wrap': -0, count: 2n }, "{ 'gift-wrap': -0, count: 2n }"],
    ['empty collections', [{}, new Set(), Buffer.from([])], '[{}, new Set(), Buffer.from([])]'],
    ['a built-in without arguments', { kind: 'new', name: 'Map', items: [] }, 'new Map()'],
    ['an invalid date', new Date(NaN), 'new Date(NaN)'],
    ['a reference', resultOf('cart', 'lines', 0, 'unit price'), "cart.lines[0]['unit price']"],
    ['callbacks', [spy(1), spy({ size: 1 })], '[() => 1, () => ({ size: 1 })]'],
    ['a variable under its own name', { cart: resultOf('cart'), null: null }, '{ cart, null: null }'],
  ])('spells out %s', (_, live, expected) => {
    expect(show(data(live))).toBe(expected);
  });

  test.each([
    ["it's", `"it's"`],
    [`it's "ripe"`, String.raw`'it\'s "ripe"'`],
  ])('takes the quotes for %s that need fewer escapes', (text, expected) => {
    expect(quoted(text, "'")).toBe(expected);
  });

  const inYear = (year) => new Date(new Date(2024, 5, 15).setFullYear(year));

  test.each([
    [new Date(2024, 0, 1), 'new Date(2024, 0, 1)'],
    [new Date(2024, 5, 15, 0, 30), 'new Date(2024, 5, 15, 0, 30)'],
    [inYear(100), 'new Date(100, 5, 15)'],
    [inYear(99), `new Date('${inYear(99).toISOString()}')`],
  ])('gives a local date only the parts that it needs (%#)', (date, expected) => {
    expect(flat(valueDoc(data(date), { ...PLAIN_STYLE, localDates: true }))).toBe(expected);
  });
});

describe('the layout of a call', () => {
  const [fits, tooLong] = [92, 93].map((length) => 'o'.repeat(length));

  test.each([
    ['one line up to 100 columns', callDoc('ship', [fits]), [`  ship(${fits})`]],
    ['one argument a line beyond that', callDoc('ship', [tooLong]), ['  ship(', `    ${tooLong},`, '  )']],
    [
      'the brackets of a lone list beside its own',
      callDoc('ship', [{ open: '[', items: [fits], close: ']' }]),
      ['  ship([', `    ${fits},`, '  ])'],
    ],
    [
      'a lone inner call on its own line',
      callDoc('ship', [callDoc('b', [fits])]),
      ['  ship(', `    b(${fits}),`, '  )'],
    ],
    ['one line when there is nothing to break', callDoc(fits + fits, []), [`  ${fits}${fits}()`]],
  ])('is %s', (_, doc, expected) => {
    expect(linesOf(doc, '  ', 1)).toEqual(expected);
  });
});
