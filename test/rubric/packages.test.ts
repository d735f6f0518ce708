import { expect, test } from 'vitest';
import { change, failure, fn, mutants, NOT_RUN, tests, times } from './evidence.js';
import { reviewOf } from './review.js';

const packages = [
  { name: '@shop/money', dir: 'packages/money' },
  { name: '@shop/app', dir: 'packages/app' },
];
const MONEY = 'packages/money/index.ts';
const shop = (rest) =>
  reviewOf({
    packages,
    functions: [fn('round', { file: MONEY })],
    tests: tests(1, 'sound', { file: 'packages/app/app.test.ts' }),
    ...rest,
  });
const decisionsOf = (review) => review.packages.map(({ name, decision }) => `${name} ${decision}`);

test('a package is described by its own points, auto-fails and critical issues', () => {
  expect(shop({}).packages[1]).toEqual({
    name: '@shop/money',
    dir: 'packages/money',
    score: 90,
    decision: 'IMPROVE',
    auto_fail: ['AF-001'],
    critical_issues: 2,
    categories: {
      coverage_quality: 20,
      test_design: 25,
      test_independence: 20,
      mutation_resistance: 15,
      maintainability: 10,
    },
  });
});

test('a package has no points and no decision when the review has none', () => {
  expect(shop({ mode: 'static', ...NOT_RUN }).packages[0]).toMatchObject({
    score: null,
    decision: null,
    categories: { test_design: null },
    auto_fail: [],
  });
});

test.each([
  ['a package by its folder', ['packages/app'], ['@shop/app APPROVED']],
  ['a Vitest project', ['unit'], ['@shop/app APPROVED', '@shop/money IMPROVE']],
])('--project may name %s', (_, projects, decisions) => {
  expect(decisionsOf(shop({ only: { projects } }))).toEqual(decisions);
});

test('--project leaves out files that belong to no package', () => {
  const review = shop({
    only: { projects: ['@shop/money'] },
    functions: [fn('round', { file: MONEY }), fn('release', { file: 'scripts/release.ts' })],
  });
  expect(review.scope).toMatchObject({ projects: ['@shop/money'], source_files: [MONEY], test_files: [] });
});

test('a package at the root holds the files that no other does', () => {
  const review = shop({ packages: [packages[1], { name: 'shop', dir: '' }] });
  expect(decisionsOf(review)).toEqual(['shop IMPROVE', '@shop/app APPROVED']);
});

test('a change is judged only in the packages that it touches', () => {
  expect(decisionsOf(shop({ change: change({ lines: { [MONEY]: [[9, 9]] } }) }))).toEqual(['@shop/money APPROVED']);
});

test('a failing test blocks its own package alone', () => {
  const suite = [
    ...tests(1, 'sound', { file: 'packages/app/app.test.ts', state: 'failed' }),
    ...tests(1, 'throwing', { file: 'packages/money/index.test.ts', takes: ['round'] }),
  ];
  expect(shop({ tests: suite }).result.reasoning).toBe(
    'The score of 100 reaches the threshold of 70. 1 critical issue must be mended: Failing test (packages/app/app.test.ts:3). 1 package of 2 must improve: @shop/app (100).',
  );
});

test('a suite that will not run is a critical issue of the selected package, wherever the cause lies', () => {
  expect(
    shop({ ...NOT_RUN, failure: failure('will-not-run'), only: { projects: ['@shop/money'] } }).packages,
  ).toMatchObject([{ critical_issues: 1 }]);
});

test.each([
  ['app.test.ts', 'IMPROVE'],
  ['app.e2e.test.ts', 'APPROVED'],
])('a package without tests, whose inversions survive %s of another, gets %s', (name, decision) => {
  const review = shop({
    functions: [],
    mutants: [...mutants(3, 'logic', 'survived', { file: MONEY }), ...mutants(1, 'other', 'killed', { file: MONEY })],
    tests: tests(1, 'sound', { file: `packages/app/${name}` }),
  });
  expect(review.packages[1].decision).toBe(decision);
});

test('a package that only left-out tests cover has no decision, and the others keep theirs', () => {
  const own = times(5, (index) => fn(`f${index}`, { file: 'packages/app/index.ts' }));
  const review = shop({
    functions: [fn('round', { file: MONEY }), ...own],
    tests: tests(1, 'sound', { file: 'packages/app/app.test.ts', takes: own.map(({ id }) => id) }),
    inBrowser: [MONEY],
  });
  expect(decisionsOf(review)).toEqual(['@shop/app APPROVED', '@shop/money null']);
  expect(review.result).toMatchObject({
    decision: 'APPROVED',
    reasoning: expect.stringContaining('Too little of @shop/money could be measured'),
  });
});
