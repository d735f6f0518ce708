import { expect, test } from 'vitest';
import { filesSection } from '../../src/report/markdown/overview.js';
import { createPage } from '../../src/report/markdown/page.js';
import { linesUnder } from './markdown-report.js';
import { aPackage, aReview } from './sample-review.js';

test.each([
  [5, ': `src/vote.js`'],
  [0, ''],
])('with room for %i, files are counted and as many are named', (files, named) => {
  const page = createPage(aReview({ scope: { test_files: [] } }), { files, name: 80 });
  expect(filesSection(page)).toBe(`## Files Reviewed\n\n- 1 source file${named}\n- 0 test files`);
});

test('the summary names only the layers that have tests', () => {
  expect(linesUnder('Test Suite Summary', {})).toEqual([
    '- Tests: 4 in 1 file',
    '- Layers: 4 unit',
    '- Coverage: 99% of lines, 75% of branches (estimated)',
    '- Mutants: 1 of 2 caught, mutation score 50%',
  ]);
});

test('the summary of a project without tests says that coverage was not measured', () => {
  const suite = { tests: 0, test_files: 0, layers: {}, coverage: null };
  expect(linesUnder('Test Suite Summary', { suite, mutations: [] })).toEqual([
    '- Tests: 0 in 0 files',
    '- Coverage: not measured',
  ]);
});

test('a package without a score gets dashes', () => {
  expect(linesUnder('Packages', { packages: [aPackage('docs', { score: null, decision: null })] }).slice(2)).toEqual([
    '| `docs` | - | none | - | 0 |',
  ]);
});

test('packages are not listed without a decision', () => {
  expect(linesUnder('Packages', { packages: [aPackage('web')], result: { score: null, decision: null } })).toBeNull();
});

test.each([
  [20, '| `web` | 90/100 | APPROVED | - | 0 |'],
  [21, '1 more package in report.json.'],
])('of %i packages, the last line is "%s"', (count, last) => {
  expect(linesUnder('Packages', { packages: Array(count).fill(aPackage('web')) }).at(-1)).toBe(last);
});

test.each([
  [10, []],
  [12, ['- 2 more in report.json']],
])('the notes show ten of %i notices, then the waivers, and count the rest', (count, rest) => {
  const waivers = [{ file_path: 'src/vote.js', line_number: 3, target: 'boundary', reason: '' }];
  expect(linesUnder('Notes', { notices: Array(count).fill('Look.'), waivers })).toEqual([
    ...Array(10).fill('- Look.'),
    '- Waiver of boundary at `src/vote.js:3`: no reason given',
    ...rest,
  ]);
});
