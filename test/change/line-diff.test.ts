import { describe, expect, it } from 'vitest';
import { keptLines } from '../../src/review/change/line-diff.js';

describe('keptLines', () => {
  it.each([
    [
      'an added line',
      'tea\nmilk',
      'tea\nsugar\nmilk',
      [
        [1, 1],
        [3, 2],
      ],
    ],
    [
      'a removed line',
      'tea\nsugar\nmilk',
      'tea\nmilk',
      [
        [1, 1],
        [2, 3],
      ],
    ],
    ['an edited line', 'tea\nmilk', 'coffee\nmilk', [[2, 2]]],
    [
      'new indentation and line ends',
      'tea\nmilk\rsugar',
      '  tea\r\n\tmilk\u2028sugar',
      [
        [1, 1],
        [2, 2],
        [3, 3],
      ],
    ],
  ])('leads from each kept line to its old place, past %s', (_, before, after, pairs) => {
    expect([...keptLines(before, after)]).toEqual(pairs);
  });

  it('keeps nothing of a file with thousands of edits', () => {
    expect([...keptLines('tea', `tea${'\nmilk'.repeat(4001)}`)]).toEqual([]);
  });
});
