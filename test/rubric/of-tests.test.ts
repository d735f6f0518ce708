import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import { evidenceOf, TEST_FILE, tests, withInstability } from './evidence.js';
import { criterion, descriptionsOf, reviewOf } from './review.js';

function censusOf(project, id) {
  const { measured, context } = criterion(reviewOf(project), id);
  return [measured, context];
}

const independence = (rest) => ({ findings: [], filesChecked: [TEST_FILE], testsRunAlone: 0, ...rest });

test.each([
  { weak: 0, sound: 9, padding: '' },
  { weak: 1, sound: 8, padding: ' (counted as out of 10)' },
  { weak: 1, sound: 9, padding: '' },
])('$weak weak and $sound sound tests mention the padding only where it matters', ({ weak, sound, padding }) => {
  expect(censusOf({ tests: [...tests(weak, 'weak'), ...tests(sound, 'sound')] }, 'no_trivial_tests')).toEqual([
    'yes',
    `${weak} of ${weak + sound} tests are hollow or have only weak checks${padding}.`,
  ]);
});

test.each([
  ['passed', 2],
  ['skipped', 1],
])('with a test that the source does not show and that is %s, the total is %i', (state, total) => {
  const evidence = evidenceOf();
  const [{ tests: ran }] = evidence.run.files;
  ran.push({ ...ran[0], name: 'prices every loaf of the table', line: 9, testId: null, state });
  expect(criterion(decide(evidence), 'descriptive_names').total).toBe(total);
});

test('a test that the source does not show is charged when it cannot run alone', () => {
  const review = decide(withInstability(evidenceOf(), { kind: 'fails-alone', testId: null }));
  expect(criterion(review, 'isolation').context).toBe(
    '1 of 1 effective tests fail when they run alone (counted as out of 10).',
  );
});

describe('test files', () => {
  const inRye = (specs) => specs.map((spec) => ({ ...spec, file: 'test/rye.test.ts' }));
  const twoFiles = [...tests(2, 'sound'), ...inRye(tests(1, 'throwing'))];
  const FAULT = 'test files fail in another order';

  test.each([
    ['each has a test of its own', { tests: twoFiles }, ['yes', `0 of 2 ${FAULT}.`]],
    [
      'one holds nothing but copies',
      { tests: [...tests(2, 'sound'), ...inRye(tests(1, 'sound'))] },
      ['yes', `0 of 1 ${FAULT}.`],
    ],
    [
      'the budget left one out',
      { tests: twoFiles, independence: independence(), leftOut: { mutants: 0, independenceFiles: 1 } },
      ['estimated', `0 of 1 ${FAULT} (the budget left out 1 file).`],
    ],
    ['none was reordered', { independence: null }, ['no', 'Not measured: the tests were not reordered.']],
    [
      'there is no test to reorder',
      { tests: tests(1, 'type'), independence: null },
      ['not-applicable', 'There are no test files to judge.'],
    ],
  ])('are counted when %s', (_, project, census) => {
    expect(censusOf(project, 'no_order_dependency')).toEqual(census);
  });
});

describe('tests that ran alone', () => {
  const FAULT = 'effective tests fail when they run alone';

  test.each([
    [3, ['yes', `0 of 3 ${FAULT}.`]],
    [2, ['estimated', `0 of 2 ${FAULT} (2 of 3 ran alone).`]],
    [0, ['estimated', `0 of 3 ${FAULT} (no test ran alone; reordering shows the tests that need another).`]],
  ])('stand for the suite when they are %i of 3', (testsRunAlone, census) => {
    expect(censusOf({ tests: tests(3, 'sound'), independence: independence({ testsRunAlone }) }, 'isolation')).toEqual(
      census,
    );
  });

  test.each([
    ['sound', ['no', 'Not measured: no test ran alone.']],
    ['type', ['not-applicable', 'There are no effective tests to judge.']],
  ])('are missed or not when a %s test was never checked', (kind, census) => {
    expect(censusOf({ tests: tests(1, kind), independence: null }, 'isolation')).toEqual(census);
  });
});

describe('the pointer from behaviour to ineffective tests', () => {
  test.each([
    [1, '1 test with no effective check (line 3)'],
    [10, '10 tests with no effective check (lines 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)'],
    [11, '11 tests with no effective check (lines 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, …)'],
  ])('lists at most ten lines of %i', (count, listed) => {
    expect(descriptionsOf(reviewOf({ tests: tests(count, 'weak') }), 'unverified-behavior')).toEqual([
      `test/till.test.ts has ${listed}.`,
    ]);
  });

  test('can be turned off', () => {
    expect(
      descriptionsOf(
        reviewOf({ tests: tests(1, 'weak'), ruleSettings: { 'unverified-behavior': 'off' } }),
        'unverified-behavior',
      ),
    ).toEqual([]);
  });
});
