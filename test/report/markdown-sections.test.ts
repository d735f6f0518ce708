import { expect, test } from 'vitest';
import { filesSection } from '../../src/report/markdown/overview.js';
import { createPage } from '../../src/report/markdown/page.js';
import { linesUnder } from './markdown-report.js';
import { aPackage, aReview, anIssue, aKill, aSurvivor, manyIssues } from './sample-review.js';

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

const HEADING = '**Test Design** (20/25):';
const aCriterion = (criterion, fields) => ({
  id: criterion,
  criterion,
  points_earned: 3,
  points_possible: 5,
  measured: 'yes',
  context: 'Counted.',
  issues: [],
  ...fields,
});
const traceOf = (...findings) =>
  linesUnder('Reasoning Trace', { categories: [{ name: 'Test Design', score: 20, max_points: 25, findings }] });

test('a category that lost nothing takes one line', () => {
  expect(traceOf(aCriterion('Clear names', { points_earned: 5 }))).toEqual([`${HEADING} no points lost.`]);
});

test.each([
  [{}, '-2 pts'],
  [{ measured: 'estimated' }, '-2 pts (estimated)'],
  [{ measured: 'estimated', margin: 0.04 }, '-2 pts (sampled, ±4%)'],
  [{ measured: 'no', points_earned: null }, '0 pts (not measured)'],
])('a criterion with %j loses "%s"', (fields, loss) => {
  expect(traceOf(aCriterion('Clear names', fields))).toEqual([
    HEADING,
    `- Clear names: ${loss}`,
    '  - Context: Counted.',
  ]);
});

test('criteria that lost their points for one reason share a line', () => {
  expect(traceOf(aCriterion('Clear names'), aCriterion('One purpose'))).toEqual([
    HEADING,
    '- Clear names; One purpose: -4 pts',
    '  - Context: Counted.',
  ]);
});

test('the evidence names each place once, and no waived issue', () => {
  const issues = [anIssue(), anIssue(), anIssue({ line_number: 8, waived: 'equivalent' })];
  expect(traceOf(aCriterion('Clear names', { issues }))[2]).toBe('  - Evidence: `src/vote.js:3`');
});

const analysis = (fields) => linesUnder('Mutation Analysis', fields);

test.each([
  ['review', ['No mutant was run.']],
  ['static', null],
])('without mutants, in the mode %s, the section is %j', (mode, lines) => {
  expect(analysis({ mutations: [], scope: { mode } })).toEqual(lines);
});

test('counts each family by status, in the order of the rubric', () => {
  const others = ['survived', 'no-coverage', 'no-coverage', 'ignored'].map((status) => aSurvivor({ status }));
  const mutations = [...others, aKill(), aKill({ credited: false }), aKill({ family: 'guard' })];
  expect(analysis({ mutations }).slice(2, 5)).toEqual([
    '| logic | 2 (1 by ineffective tests) | 0 | 0 | 0 | 0 |',
    '| boundary | 0 | 1 | 2 | 0 | 1 |',
    '| guard | 1 | 0 | 0 | 0 | 0 |',
  ]);
});

test('shows a removal as one, and a catch without a gap', () => {
  const mutations = [aKill({ file_path: 'src/poll.js', original: 'save();', replacement: ';' })];
  expect(analysis({ mutations }).at(-1)).toBe('| `save();` → removed | `src/poll.js:3` | Yes | - |');
});

test('shows first the survivors behind issues, and every line once before any line twice', () => {
  const mutations = [
    ['first', 1],
    ['twin', 1],
    ['second', 2],
    ['cited', 3],
  ].map(([id, line_number]) => aSurvivor({ id, line_number }));
  const rows = analysis({ mutations, issues: [anIssue({ mutant: 'cited' })] }).join('\n');
  expect(rows.match(/(?<=--mutant )\w+/g)).toEqual(['cited', 'first', 'second', 'twin']);
});

test.each([
  [10, []],
  [11, ['1 more uncaught mutant in index.html and mutation.json.']],
])('of %i survivors, counts those beyond ten', (count, rest) => {
  expect(analysis({ mutations: Array(count).fill(aSurvivor()) }).filter((line) => !line.startsWith('|'))).toEqual(rest);
});

const FIX = { ...aReview().review.fixes[0], rule: 'retired-rule', fix: 'Test it.', points: 0 };
const item = (worth = '') => `1. **Off-by-one goes unnoticed** at \`src/vote.js:3\`${worth}. Test it.`;
const improvements = (fields) => linesUnder('Required Improvements', fields);

test.each([
  ['APPROVED', [], ['None.']],
  ['APPROVED', [FIX], ['None. These would make the suite stronger:', item()]],
  ['IMPROVE', [FIX], [item()]],
  [null, [FIX], [item()]],
])('under the decision %s, case %#, says whether the fixes are required', (decision, fixes, lines) => {
  expect(improvements({ result: { decision }, fixes })).toEqual(lines);
});

test('a fix says that it blocks, how many issues it mends and what it wins', () => {
  const fixes = [{ ...FIX, blocking: true, issues: ['first', 'second'], points: 1 }];
  expect(improvements({ fixes }).at(-1)).toBe(item(' (blocks, 2 issues, +1 pt)'));
});

test.each([
  [7, []],
  [8, ['1 more fix in index.html and report.json.']],
])('of %i fixes, seven are shown and the rest counted', (count, rest) => {
  expect(
    improvements({
      issues: manyIssues(count, () => ({ rule: 'retired-rule' })),
      result: { decision: 'IMPROVE' },
    }).slice(7),
  ).toEqual(rest);
});

test.each([
  [
    { command: 'npx vitest run' },
    ['- AF-001 Condition 1: 🔴 TRIGGERED', '  - No test.', '  - Reproduce: `npx vitest run`'],
  ],
  [{ baselined: true }, ['- AF-001 Condition 1: 🔴 TRIGGERED (in the baseline: does not block)', '  - No test.']],
])('a triggered auto-fail with %j gives its evidence', (fields, lines) => {
  const shown = linesUnder('Auto-Fail Conditions', { triggered: { id: 'AF-001', evidence: 'No test.', ...fields } });
  expect(shown.slice(0, -4)).toEqual([...lines, '- AF-002 Condition 2: ✅ Clear']);
});
