import { describe, expect, it } from 'vitest';
import { openBaseSyntax } from '../../src/review/change/base-syntax.js';
import { pathToday } from '../../src/review/change/diff.js';
import { syntaxOf } from '../support/syntax.js';

const [CART, CART_TEST, HELPER] = ['src/cart.js', 'test/cart.test.js', 'test/stock.js'];
const TODAY = { [CART]: 'today', 'src/tax.js': 'today', [CART_TEST]: 'today', [HELPER]: 'today' };

describe('openBaseSyntax', () => {
  it.each([
    ['an edited source, and no helper', [[CART, CART]], { sources: [CART], texts: { [CART]: 'before' } }],
    ['a deleted source', [['src/fee.js', null]], { sources: ['src/fee.js'], texts: { 'src/fee.js': 'before' } }],
    [
      'an edited test, with the helpers',
      [[CART_TEST, CART_TEST]],
      { tests: [CART_TEST], support: [HELPER], texts: { [CART_TEST]: 'before', [HELPER]: 'today' } },
    ],
    [
      'a deleted test, and no helper that is new',
      [
        ['fee.test.js', null],
        [null, HELPER],
      ],
      { tests: ['fee.test.js'], texts: { 'fee.test.js': 'before' } },
    ],
    ['an edited helper', [[HELPER, HELPER]], { support: [HELPER], texts: { [HELPER]: 'before' } }],
    [
      'nothing of a new source or of data',
      [
        [null, CART],
        ['rates.csv', 'rates.csv'],
      ],
      { texts: {} },
    ],
  ])('parses %s', (_, moves, expected) => {
    const diff = {
      files: moves.map(([was, now]) => ({ was, now })),
      baseOverlay: new Map(moves.map(([was, now]) => (was === null ? [now, null] : [was, 'before']))),
    };

    const { sources, tests, support, texts } = openBaseSyntax(diff, syntaxOf(TODAY).project).project;

    expect({ sources, tests, support, texts }).toEqual({ sources: [], tests: [], support: [], ...expected });
  });
});

it('openBaseSyntax leaves out a source whose old text git could not give', () => {
  const diff = { files: [{ was: 'src/table.js', now: null }], baseOverlay: new Map() };

  expect(openBaseSyntax(diff, syntaxOf(TODAY).project).project).toMatchObject({ sources: [], tests: [], support: [] });
});

describe('pathToday', () => {
  it.each([
    ['cart.js', 'basket.js'],
    ['fee.js', null],
    ['tax.js', 'tax.js'],
  ])('finds %s at %s', (was, now) => {
    expect(
      pathToday(
        {
          files: [
            { was: 'cart.js', now: 'basket.js' },
            { was: 'fee.js', now: null },
          ],
        },
        was,
      ),
    ).toBe(now);
  });
});
