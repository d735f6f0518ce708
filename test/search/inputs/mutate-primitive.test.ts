import { describe, expect, test } from 'vitest';
import { aimedLength, mutateNumber, mutateString, mutateTime } from '../../../src/search/inputs/mutate-value.js';
import { ALWAYS, contextOf, literalsOf, NEVER, outcomes } from './context.js';

const literals = [literalsOf({ strings: ['#'], numbers: [5] })];
const DAY = 86_400_000;
/** Always takes the left operand. */
const aimingAt = (left) => contextOf(() => 0, { luck: ALWAYS, operands: { left, right: 1 } });

describe('a mutated number', () => {
  test.each([
    ['is a small step away', 8, { luck: NEVER }, [0, 1, -1, -8, 9, 7, 16, 4, 8.5]],
    ['is never negative zero', 0, { luck: NEVER }, [0, 1, -1, 0.5]],
    ['is near a literal of the source', 8, { luck: 0.4, literals }, [4, 5, 6]],
    ['is now and then not finite', 8, { luck: ALWAYS }, [NaN, Infinity]],
    [
      'closes the gap of a comparison as an operand, a term or a factor',
      6,
      { luck: ALWAYS, operands: { left: 20, right: 30 } },
      [20, 30, 16, -4, 9, 4],
    ],
    [
      'is 0 where closing the gap divides by zero',
      6,
      { luck: ALWAYS, operands: { left: 0, right: 30 } },
      [0, 30, 36, -24],
    ],
  ])('%s', (_, value, given, expected) => {
    expect(outcomes((context) => mutateNumber(value, context), given)).toEqual(new Set(expected));
  });

  test.each([
    [2 ** 53, 2 ** 53],
    [2 ** 53 + 2, 0],
  ])('aimed at %d is %d, within the exact whole numbers', (left, expected) => {
    expect(mutateNumber(1, aimingAt(left))).toBe(expected);
  });
});

test.each([
  [-1, 4],
  [0, 0],
  [6.6, 7],
  [300, 300],
  [301, 4],
])('a length of 3 aimed at %d becomes %d', (left, expected) => {
  expect(aimedLength(3, aimingAt(left))).toBe(expected);
});

describe('a mutated string', () => {
  const FROM_NOTHING = ['', '#', 'a', '7', '4', '5', '6', '  '];

  test.each([
    ['grows from nothing', '', {}, FROM_NOTHING],
    [
      "borrows runs of tokens from the suite's strings",
      '',
      { recorded: ['n>=2', 40] },
      [...FROM_NOTHING, 'n', '>=', '2', 'n>=', '>=2', 'n>=2'],
    ],
    [
      'has a piece added, dropped, replaced or doubled',
      'ox',
      {},
      [
        '',
        'o',
        'x',
        'ox',
        '#',
        'ox#',
        '#ox',
        'o#x',
        '#x',
        'o#',
        '4',
        '5',
        '6',
        'OX',
        ' ox ',
        'oox',
        'oxo',
        'oxx',
        'oxa',
        'oxox',
        'oxxx',
        'oxap',
      ],
    ],
    [
      'aims its length or a number inside it at a comparison',
      'n=2',
      { luck: 0.3, operands: { left: 3, right: 4 } },
      ['n=', 'n=2', 'n=2n', 'n=22', 'n=2a', 'n=3', 'n=4', 'n=1', `n=${8 / 3}`, 'n=1.5'],
    ],
  ])('%s', (_, text, given, expected) => {
    expect(outcomes((context) => mutateString(text, context), { luck: 0.5, literals, ...given })).toEqual(
      new Set(expected),
    );
  });

  test.each([
    [299, 300],
    [400, 400],
  ])('of %i characters grows to at most %i', (length, expected) => {
    // The last choice of all puts a space at each end.
    const context = contextOf((limit) => limit - 1, { luck: NEVER });

    expect(mutateString('o'.repeat(length), context)).toHaveLength(expected);
  });
});

describe('a mutated time', () => {
  const steps = [1, ...[1, 7, 31, 365, 4, 5, 6].map((days) => days * DAY)];

  test.each([
    [
      'moves by a millisecond, a span of the calendar or the days of a literal',
      { luck: 0.5 },
      steps.flatMap((step) => [10 + step, 10 - step]),
    ],
    ['is now and then invalid', { luck: ALWAYS }, [NaN]],
    [
      'aims a whole millisecond at a comparison',
      { luck: ALWAYS, operands: { left: 3, right: 4 } },
      [3, 4, 11, 9, 13, 8],
    ],
  ])('%s', (_, given, expected) => {
    expect(outcomes((context) => mutateTime(10, context), { literals, ...given })).toEqual(new Set(expected));
  });
});
