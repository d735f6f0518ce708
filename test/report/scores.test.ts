import { expect, test } from 'vitest';
import { categoryLines, packageLines } from '../../src/report/text/index.js';
import { createScreen } from '../../src/report/text/screen.js';
import { aPackage, aReview } from './sample-review.js';

const SCREEN = createScreen({});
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
