import { expect, test } from 'vitest';
import { diffLines, recheckBlocks } from '../../src/report/text/findings.js';
import { categoryLines, packageLines } from '../../src/report/text/index.js';
import { createScreen, labelled, wrap } from '../../src/report/text/screen.js';
import { aPackage, aReview, aKill, aSurvivor } from './sample-review.js';

test('a screen is 60 to 120 columns wide, and 100 when its width is unknown', () => {
  expect([20, 80, 300, 0, undefined].map((columns) => createScreen({ columns }).columns)).toEqual([
    60, 80, 120, 100, 100,
  ]);
});

test.each([
  ['that just fits stays on one line', 'mend this', ['mend this']],
  ['that is a character too long is broken', 'mend these', ['mend', 'these']],
  ['keeps a long word whole, even on its last line', 'in src/vote.js:3', ['in', 'src/vote.js:3']],
  ['with too many lines is cut', 'mend these tests now', ['mend', 'these te…']],
  ['starts no line with a workflow command', 'printed ::error', ['printed', '\\::error']],
])('in two lines of nine columns, a text %s', (_, text, lines) => {
  expect(wrap(text, 9, 2)).toEqual(lines);
});

test('a labelled text goes on under itself, without its label', () => {
  expect(
    labelled(createScreen({ columns: 60 }), 'Note', 'The cache was damaged, so every mutant was judged again.'),
  ).toEqual(['  Note        The cache was damaged, so every mutant was', '              judged again.']);
});

const packagesOf = (fields) => packageLines(SCREEN, aReview(fields).review);

test.each([
  [10, ['yes', 'yes'], '10/10  ████████████████████'],
  [5, ['yes', 'no'], ' 5/10  ██████████░░░░░░░░░░  1 of 2 not measured'],
  [null, ['no', 'no'], ' -/10  ░░░░░░░░░░░░░░░░░░░░  not measured'],
])('a category with the score %s and criteria measured %j reads "%s"', (score, states, text) => {
  const categories = [
    { name: 'Maintainability', score, max_points: 10, findings: states.map((measured) => ({ measured })) },
  ];
  expect(categoryLines(SCREEN, aReview({ categories }).review)).toEqual([`  Maintainability      ${text}`]);
});

test('a review without a decision shows neither categories nor packages', () => {
  const { review } = aReview({ result: { score: null, decision: null }, packages: [aPackage('web')] });
  expect([categoryLines(SCREEN, review), packageLines(SCREEN, review)]).toEqual([[], []]);
});

test('a project without packages has no heading for them', () => {
  expect(packagesOf({})).toEqual([]);
});

test('packages without a score come last, and failing ones first with their reasons', () => {
  const unscored = (name) => aPackage(name, { score: null, decision: null });
  const packages = [
    unscored('docs'),
    aPackage('web', { score: 100 }),
    unscored('site'),
    aPackage('api', { decision: 'IMPROVE', auto_fail: ['AF-004'], critical_issues: 1 }),
  ];
  expect(packagesOf({ packages })).toEqual([
    'Packages',
    '  api    90/100  IMPROVE  AF-004, 1 critical issue',
    '  web   100/100  APPROVED',
    '  docs        -  no decision',
    '  site        -  no decision',
  ]);
});

test.each([
  [8, '  web   90/100  APPROVED'],
  [9, '  and 1 more'],
])('of %i packages, the last line is "%s"', (count, last) => {
  expect(packagesOf({ packages: Array(count).fill(aPackage('web')) }).at(-1)).toBe(last);
});

test('a package is green when approved, red when it fails and dim without a decision', () => {
  const screen = createScreen({ color: true });
  const { red, green, dim } = screen.colors;
  const packages = ['IMPROVE', 'APPROVED', null].map((decision) => aPackage('web', { decision }));
  const [, ...rows] = packageLines(screen, aReview({ packages }).review);
  expect(rows.map((row) => row.split('  ').at(-1))).toEqual([red('IMPROVE'), green('APPROVED'), dim('no decision')]);
});

const SCREEN = createScreen({});

test.each([
  [26, ['  - age >= 18   + age > 18']],
  [25, ['  - age >= 18', '  + age > 18']],
])('in %i columns, the two sides of an edit are laid out as %j', (columns, lines) => {
  expect(diffLines({ ...SCREEN, columns }, aSurvivor(), {}, 2)).toEqual(lines);
});

test('an edit that leaves no code is called a removal', () => {
  expect(diffLines(SCREEN, aSurvivor({ original: 'save();', replacement: ';' }), {}, 0)).toEqual([
    '- save();   + (removed)',
  ]);
});

test.each([
  [
    'a survivor',
    aSurvivor(),
    [
      '  Why         An input is missing: no test has `age` equal to 18; closest seen: 25.',
      '  Nearest     test/vote.test.js:7 "lets an adult vote"',
    ],
  ],
  [
    'a crash in a hook',
    aKill({ how: 'crash', credited: false, killed_by: { file_path: 'test/vote.test.js', line_number: 1, test: '' } }),
    [
      '  Killed by   test/vote.test.js:1 (outside any test)',
      '  How         the code crashed before any assertion failed',
      '  Points      none, because no effective test caught it',
    ],
  ],
  [
    'a mutant without a verdict',
    aSurvivor({ status: 'not-measured', detail: 'The worker died.', nearest_test: undefined }),
    ['  Why         The worker died.'],
  ],
])('the recheck of %s says what is known of it', (_, mutation, lines) => {
  expect(recheckBlocks(SCREEN, mutation, {}).at(-1).slice(1)).toEqual(lines);
});

test.each([
  ['timeout', 'green', 'TIMEOUT'],
  ['no-coverage', 'red', 'NO COVERAGE'],
  ['ignored', 'yellow', 'IGNORED'],
])('the verdict %s is %s', (status, color, word) => {
  const screen = createScreen({ color: true });
  expect(recheckBlocks(screen, aSurvivor({ status }), {})[0]).toEqual([
    `${screen.colors[color](screen.colors.bold(word))}  mutant b7f3 at src/vote.js:3`,
  ]);
});
