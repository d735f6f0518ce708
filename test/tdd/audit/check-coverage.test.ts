import { expect, it } from 'vitest';
import { checkCoverage, percentOf, rangesText } from '../../../src/tdd/audit/check-coverage.js';
import { IMPL } from '../support.js';

const coverageOf = (covered, total, uncoveredLines = []) => ({
  files: { [IMPL]: { lines: { covered, total }, branches: { covered: 1, total: 2 }, uncoveredLines } },
});

it.each([
  [7999, 10_000, 79.9],
  [0, 3, 0],
  [0, 0, null],
])('rounds %i of %i down to the percentage %s', (covered, total, expected) => {
  expect(percentOf({ covered, total })).toBe(expected);
});

it('writes a range of one line as that line', () => {
  expect(
    rangesText([
      [2, 4],
      [9, 9],
    ]),
  ).toBe('2-4, 9');
});

it.each([
  [95, 100, 'Excellent'],
  [949, 1000, 'Acceptable'],
  [80, 100, 'Acceptable'],
  [0, 0, 'Excellent'],
])('rates %i of %i lines %s, without a warning', (covered, total, rating) => {
  expect(checkCoverage(coverageOf(covered, total), [IMPL])).toMatchObject({ files: [{ rating }], findings: [] });
});

it('warns of a file under 80%, at the first of the lines that did not run', () => {
  const message = 'Tests run 79.9% of its lines, under 80%. Not run: 9-11, 13.';
  expect(checkCoverage(coverageOf(799, 1000, [13, 10, 9, 11]), [IMPL, 'src/types.ts'])).toEqual({
    files: [
      {
        file_path: IMPL,
        lines: 79.9,
        branches: 50,
        uncovered: [
          [9, 11],
          [13, 13],
        ],
        rating: 'Low',
      },
    ],
    findings: [{ step: 'D', severity: 'WARNING', task: null, file_path: IMPL, line_number: 9, message }],
  });
});

it('warns of the whole file when the provider names no line', () => {
  expect(checkCoverage(coverageOf(1, 2), [IMPL]).findings).toMatchObject([{ file_path: IMPL, line_number: null }]);
});
