import { describe, expect, test } from 'vitest';
import { change, fn, mutant, NOT_RUN, site, SOURCE, tests } from './evidence.js';
import { codesOf, descriptionsOf, issuesOf, reviewOf } from './review.js';

const lineOne = change({ lines: { [SOURCE]: [[1, 1]] } });

describe('a site that no effective test takes', () => {
  test.each([
    [
      'boundary',
      'In `admit`, no test has `age` equal to 18.',
      'For `age >= 18`, add a test with `age` equal to 18, and assert the result.',
    ],
    [
      'error',
      'In `admit`, no test reaches `age >= 18`.',
      'Add a test that reaches `age >= 18`, and assert the error or the recovery.',
    ],
  ])('of the kind %s is named with its function', (kind, description, fix) => {
    const review = reviewOf({
      functions: [fn('admit')],
      sites: [site('adult', kind, { functionId: 'admit' })],
      tests: tests(1, 'sound', { takes: ['admit'] }),
    });
    expect(issuesOf(review)).toMatchObject([{ description, fix }]);
  });

  test('blames the tests when only hollow ones take it', () => {
    const review = reviewOf({ sites: [site('adult', 'boundary')], tests: tests(1, 'hollow', { takes: ['adult'] }) });
    expect(descriptionsOf(review, 'untested-boundary')).toEqual([
      'Only tests that fail or have no effective check have `age` equal to 18.',
    ]);
  });

  test('is marked as free when it lies beside a change', () => {
    const beside = site('adult', 'boundary', { line: 2, functionId: 'admit' });
    expect(descriptionsOf(reviewOf({ sites: [beside], change: { ...lineOne, changedFunctions: ['admit'] } }))).toEqual([
      'No test has `age` equal to 18. It lies beside the change, so it costs nothing here.',
    ]);
  });

  test('is not reported when nothing ran', () => {
    expect(
      issuesOf(reviewOf({ mode: 'static', ...NOT_RUN, functions: [fn('admit')], sites: [site('adult', 'boundary')] })),
    ).toEqual([]);
  });
});

describe('a removed guard without a site', () => {
  test.each([
    ['blocks a change when no test runs it', { status: 'no-coverage' }, lineOne, 'EPI-GRN/H'],
    ['blocks a change when no test fires it', { reason: 'never-differs' }, lineOne, 'EPI-GRN/H'],
    ['does not block when a test fires it', {}, lineOne, 'EPI-GRN/M'],
    ['does not block when it only returns', { status: 'no-coverage', throws: false }, lineOne, 'EPI-GRN/M'],
    ['does not block from an unchanged line', { status: 'no-coverage', line: 2 }, lineOne, 'EPI-GRN/M'],
    ['does not block a whole review', { status: 'no-coverage' }, null, 'EPI-GRN/M'],
  ])('%s', (_, verdict, changed, code) => {
    const guard = mutant('m', 'guard', 'survived', { throws: true, ...verdict });
    expect(codesOf(reviewOf({ mutants: [guard], change: changed }), 'uncaught-guard-removal')).toEqual([code]);
  });
});

test.each([
  ['survived', 'SEM-COM/H'],
  ['ignored', 'SEM-COM/M'],
])('a new error path whose guard mutant is %s gets %s', (status, code) => {
  const guard = mutant('m', 'guard', status, { throws: true, siteId: 'refusal' });
  expect(
    codesOf(reviewOf({ sites: [site('refusal', 'error')], mutants: [guard], change: lineOne }), 'untested-error-path'),
  ).toEqual([code]);
});
