import path from 'node:path';
import { expect, test } from 'vitest';
import { fileCoverage, readCoverage, sumCoverage } from '../../src/runner/coverage.js';
import { scratchFolder, writeFiles } from '../support/project.js';

const ratio = (covered, total) => ({ covered, total });
const onLines = (...lines) => Object.fromEntries(lines.map((line, id) => [id, { start: { line } }]));

function reportOn(file, coverage) {
  const dir = scratchFolder();
  writeFiles(dir, { 'coverage-final.json': JSON.stringify({ [path.join(dir, file)]: coverage }) });
  return dir;
}

test('a statement or branch is covered from one run on, and not with a count of none', () => {
  const dir = reportOn('src/fare.js', { statementMap: onLines(1, 2, 3), s: { 0: 1, 1: 0 }, b: { 0: [1, 0], 1: [0] } });
  const totals = { lines: ratio(1, 3), branches: ratio(1, 3) };
  expect(readCoverage(dir, dir, ['src/fare.js'], 'v8')).toEqual({
    source: 'v8',
    ...totals,
    files: { 'src/fare.js': { ...totals, uncoveredLines: [2, 3] } },
  });
});

test('a report on none of the sources gives no coverage', () => {
  const dir = reportOn('scripts/release.js', { statementMap: onLines(1), s: { 0: 1 }, b: {} });
  expect(readCoverage(dir, dir, ['src/fare.js'], 'v8')).toBe(null);
});

test('a provider that wrote no report gives no coverage', () => {
  const dir = scratchFolder();
  expect(readCoverage(dir, dir, ['src/fare.js'], 'istanbul')).toBe(null);
});

test('a line is covered when any of its statements ran, and the others are listed in order', () => {
  const statements = [
    [10, false],
    [1, true],
    [1, false],
    [2, false],
    [2, true],
    [9, false],
    [9, false],
  ];
  expect(fileCoverage(statements, [])).toEqual({ lines: ratio(2, 4), branches: ratio(0, 0), uncoveredLines: [9, 10] });
});

test('the files are added up and sorted by name', () => {
  const files = {
    'zone.js': { lines: ratio(1, 2), branches: ratio(0, 2) },
    'fare.js': { lines: ratio(3, 4), branches: ratio(1, 1) },
  };
  const sum = sumCoverage('estimate', files);
  expect({ ...sum, files: Object.keys(sum.files) }).toEqual({
    source: 'estimate',
    lines: ratio(4, 6),
    branches: ratio(1, 3),
    files: ['fare.js', 'zone.js'],
  });
});
