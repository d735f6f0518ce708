import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import {
  change,
  failure,
  fn,
  mutant,
  mutants,
  NOT_RUN,
  population,
  site,
  tests,
  times,
  evidenceOf,
  TEST_FILE,
  withInstability,
} from './evidence.js';
import { criterion, reviewOf, descriptionsOf } from './review.js';

function basisWithMargin(project, id) {
  const { measured, context, margin } = criterion(reviewOf(project), id);
  return [measured, context, margin];
}

describe('public functions', () => {
  const functions = times(10, (index) => fn(`f${index}`));
  const running = (count) => tests(1, 'sound', { takes: functions.slice(0, count).map(({ id }) => id) });
  const emptied = [
    mutant('a', 'body', 'survived', { functionId: 'f0' }),
    mutant('b', 'body', 'killed', { functionId: 'f1' }),
  ];
  const sampled = population({ body: 10 });
  const FAULT = 'public functions are run by no effective test, or can be emptied unnoticed';

  test.each([
    [
      'exactly when every body was emptied',
      { tests: running(8), mutants: emptied },
      ['yes', `3 of 10 ${FAULT}.`, undefined],
    ],
    // 2 untested, and half of the other 8. The margin is 1.96 × √(0.25 / 6 × 0.8) × 8 / 10.
    [
      'with a margin when a sample stands for the tested ones',
      { tests: running(8), mutants: emptied, population: sampled },
      ['estimated', `6 of 10 ${FAULT} (2 of the 8 tested ones were emptied).`, 0.2863],
    ],
    [
      'without a margin at quick depth',
      { tests: running(7), mutants: emptied, depth: 'quick' },
      ['estimated', `About 7 of 10 ${FAULT} (2 of the 7 tested ones were emptied).`, undefined],
    ],
    [
      'exactly for a change at quick depth',
      { tests: running(2), mutants: emptied, depth: 'quick', change: change({ changedFunctions: ['f0', 'f1'] }) },
      ['yes', `1 of 2 ${FAULT}.`, undefined],
    ],
    [
      'exactly when none is tested, whatever the sample',
      { tests: running(0), population: sampled },
      ['yes', `10 of 10 ${FAULT}.`, undefined],
    ],
    [
      'without those that a test without probes may run',
      { tests: [...running(2), ...tests(1, 'throwing', { takes: null })] },
      ['estimated', `0 of 2 ${FAULT} (8 more could not be measured, and earn nothing).`, undefined],
    ],
    [
      'without an emptied body from around a change',
      { tests: running(2), mutants: [{ ...emptied[0], widened: true }], change: change({ changedFunctions: ['f0'] }) },
      ['yes', `0 of 1 ${FAULT}.`, undefined],
    ],
  ])('are counted %s', (_, project, census) => {
    expect(basisWithMargin({ functions, ...project }, 'public_functions_tested')).toEqual(census);
  });

  test('leave out a private function that can be emptied', () => {
    const project = { functions: [fn('f0', { isPublic: false }), fn('f1')], tests: running(2), mutants: emptied };
    expect(basisWithMargin(project, 'public_functions_tested')).toEqual(['yes', `0 of 1 ${FAULT}.`, undefined]);
  });
});

test('sites that a test without probes may take are counted apart', () => {
  const project = {
    sites: [site('a', 'edge'), site('b', 'edge')],
    tests: [...tests(1, 'sound', { takes: ['a'] }), ...tests(1, 'throwing', { takes: null })],
  };
  expect(basisWithMargin(project, 'edge_cases_tested')).toEqual([
    'estimated',
    '0 of 1 null, empty and default cases are taken by no effective test (1 more could not be measured, and earn nothing).',
    undefined,
  ]);
});

describe('mutants', () => {
  const half = [...mutants(1, 'logic', 'killed'), ...mutants(1, 'logic', 'survived')];
  const HALF = '1 of 2 logic mutants are caught by no effective test';
  const NONE = ['not-applicable', 'There are no logic mutants to judge.', undefined];

  test.each([
    ['all were judged', { mutants: half }, ['yes', `${HALF}.`, undefined]],
    // 1.96 × √(0.25 / 6 × 0.5)
    [
      'half were drawn',
      { mutants: half, population: population({ logic: 4 }) },
      ['estimated', `${HALF} (from a sample of 2 mutants).`, 0.2829],
    ],
    [
      'the depth is quick',
      { mutants: half, depth: 'quick' },
      ['estimated', `${HALF} (in the most critical functions only).`, undefined],
    ],
    ['the quick depth finds none', { depth: 'quick' }, NONE],
    [
      'only one from around a change could not be judged',
      { mutants: mutants(1, 'logic', 'not-measured', { widened: true }) },
      NONE,
    ],
    [
      'none could be judged',
      { mutants: mutants(1, 'logic', 'not-measured', { line: 7 }) },
      ['no', 'Not measured: no mutant could be judged, such as the one at src/till.ts:7.', undefined],
    ],
  ])('say how they were measured when %s', (_, project, census) => {
    expect(basisWithMargin(project, 'catch_logic_inversions')).toEqual(census);
  });
});

test.each([
  'public_functions_tested',
  'edge_cases_tested',
  'catch_logic_inversions',
  'no_order_dependency',
  'isolation',
])('%s is not measured when the suite will not run', (id) => {
  expect(basisWithMargin({ ...NOT_RUN, failure: failure('will-not-run') }, id)).toEqual([
    'no',
    'Not measured: the tests did not run.',
    undefined,
  ]);
});

test.each([
  [{ mode: 'nothing' }, 'not-applicable', 'There are no tests to judge.'],
  [{ only: { mutant: 'm' } }, 'no', 'Not measured: only one mutant was tried.'],
  [{ ...NOT_RUN, failure: failure('no-tests') }, 'no', 'Not measured: there are no tests.'],
])('a review of %j counts no tests', (project, measured, context) => {
  expect(basisWithMargin(project, 'no_trivial_tests')).toEqual([measured, context, undefined]);
});

function basisOf(project, id) {
  const { measured, context } = criterion(reviewOf(project), id);
  return [measured, context];
}

const independence = (rest) => ({ findings: [], filesChecked: [TEST_FILE], testsRunAlone: 0, ...rest });

test.each([
  { weak: 0, sound: 9, padding: '' },
  { weak: 1, sound: 8, padding: ' (counted as out of 10)' },
  { weak: 1, sound: 9, padding: '' },
])('$weak weak and $sound sound tests mention the padding only where it matters', ({ weak, sound, padding }) => {
  expect(basisOf({ tests: [...tests(weak, 'weak'), ...tests(sound, 'sound')] }, 'no_trivial_tests')).toEqual([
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
    expect(basisOf(project, 'no_order_dependency')).toEqual(census);
  });
});

describe('tests that ran alone', () => {
  const FAULT = 'effective tests fail when they run alone';

  test.each([
    [3, ['yes', `0 of 3 ${FAULT}.`]],
    [2, ['estimated', `0 of 2 ${FAULT} (2 of 3 ran alone).`]],
    [0, ['estimated', `0 of 3 ${FAULT} (no test ran alone; reordering shows the tests that need another).`]],
  ])('stand for the suite when they are %i of 3', (testsRunAlone, census) => {
    expect(basisOf({ tests: tests(3, 'sound'), independence: independence({ testsRunAlone }) }, 'isolation')).toEqual(
      census,
    );
  });

  test.each([
    ['sound', ['no', 'Not measured: no test ran alone.']],
    ['type', ['not-applicable', 'There are no effective tests to judge.']],
  ])('are missed or not when a %s test was never checked', (kind, census) => {
    expect(basisOf({ tests: tests(1, kind), independence: null }, 'isolation')).toEqual(census);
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
