import { describe, expect, test } from 'vitest';
import { change, fn, mutant, mutants, site, SOURCE, tests, times } from './evidence.js';
import { criterion, descriptionsOf, issuesOf, reviewOf } from './review.js';

const component = (...logic) => ({ unmeasured: [{ file: 'src/Till.vue', why: 'a component', logic }] });

/** So many functions, all of them tested. */
function tested(count, rest = {}) {
  const functions = times(count, (index) => fn(`f${index}`));
  return { functions, tests: tests(1, 'sound', { takes: functions.map(({ id }) => id) }), ...rest };
}

describe('logic in a file that cannot be read', () => {
  test('leaves a criterion unmeasured, and not inapplicable, when all its sites lie there', () => {
    const review = reviewOf(tested(4, component('boundary')));
    const basis = (id) => [criterion(review, id).measured, criterion(review, id).points_earned];
    expect(['boundary_values_tested', 'catch_boundary_errors', 'edge_cases_tested'].map(basis)).toEqual([
      ['no', 0],
      ['no', 0],
      ['not-applicable', 5],
    ]);
    expect(review.result).toMatchObject({ score: 90, decision: 'APPROVED' });
  });

  test('withholds its share of the points', () => {
    const review = reviewOf(tested(4, component('public-function')));
    expect(criterion(review, 'public_functions_tested')).toMatchObject({ measured: 'estimated', points_earned: 8 });
  });

  test('leaves no decision when it is over a fifth', () => {
    expect(reviewOf(tested(3, component('function'))).result).toMatchObject({
      score: null,
      decision: null,
      reasoning:
        'Over a fifth of the logic could not be measured: 1 of 4 functions and sites. It lies in src/Till.vue (a component). To review the rest, add "src/Till.vue" to "exclude" in the config.',
    });
  });

  test('is weighed against the changed logic alone under --since', () => {
    const review = reviewOf(tested(9, { ...component('function'), change: change({ changedFunctions: ['f0'] }) }));
    expect(review.result.reasoning).toContain('changed logic could not be measured: 1 of 2');
  });

  test.each([
    ['alone', {}, null],
    ['beside faults that suffice', { mutants: mutants(1, 'logic', 'survived') }, 'IMPROVE'],
  ])('that keeps the score under the threshold %s gives the decision %s', (_, faults, decision) => {
    const review = reviewOf(tested(4, { ...component('boundary'), threshold: 96, ...faults }));
    expect(review.result.decision).toBe(decision);
  });

  test('does not hide a failing test', () => {
    const review = reviewOf({ ...component('function'), tests: tests(1, 'sound', { state: 'failed' }) });
    expect(review.result.decision).toBe('IMPROVE');
  });
});

describe('logic that tests run without probes', () => {
  const unprobed = {
    functions: [fn('admit')],
    sites: [site('adult', 'boundary', { functionId: 'admit' }), site('arm', 'branch', { functionId: 'admit' })],
    tests: tests(1, 'sound', { takes: null }),
  };
  const edits = (shift, body) => [
    mutant('shift', 'boundary', shift, { functionId: 'admit', siteId: 'adult' }),
    mutant('body', 'body', body, { functionId: 'admit' }),
  ];

  test('leaves no decision when no real edit tells', () => {
    expect(reviewOf({ ...unprobed, depth: 'quick' }).result.reasoning).toContain(
      `3 of 3 functions and sites. It lies in ${SOURCE} (test/till.test.ts loads it and had to run without probes). Try --depth full`,
    );
  });

  test('earns its points when real edits are caught', () => {
    expect(reviewOf({ ...unprobed, mutants: edits('killed', 'killed') }).result.score).toBe(100);
  });

  test('is untested where the tests with probes never enter it and it can be emptied, whatever else is caught', () => {
    const [shift, body] = edits('killed', 'survived');
    const review = reviewOf({
      ...unprobed,
      tests: [...unprobed.tests, ...tests(1, 'sound', { file: 'test/door.test.ts' })],
      mutants: [shift, { ...body, unprobed: true }],
    });
    expect(['untested-function', 'unchecked-function'].map((rule) => issuesOf(review, rule).length)).toEqual([1, 0]);
  });

  test('loses them when real edits go unnoticed', () => {
    const review = reviewOf({ ...unprobed, mutants: edits('survived', 'survived') });
    expect(criterion(review, 'boundary_values_tested')).toMatchObject({ measured: 'yes', points_earned: 0 });
    expect(issuesOf(review, 'untested-function')).toHaveLength(1);
    expect(descriptionsOf(review, 'untested-boundary')).toEqual([
      'In `admit`, no effective test fails when `age >= 18` is edited.',
    ]);
  });
});

describe('a survivor in code that a left-out test may run too', () => {
  const survivors = (rest) => reviewOf(tested(4, { mutants: mutants(3, 'logic', 'survived'), ...rest }));

  test('leaves no decision where it would block', () => {
    expect(survivors({}).result.decision).toBe('IMPROVE');
    expect(survivors({ inBrowser: [SOURCE] }).result).toMatchObject({
      decision: null,
      reasoning: expect.stringContaining('test/page.test.ts may, but runs in browser mode and was left out.'),
    });
  });

  test('costs its points where the score holds without them, and names that test', () => {
    const some = [...mutants(1, 'logic', 'survived'), ...mutants(4, 'logic', 'killed')];
    const review = survivors({ mutants: some, inBrowser: [SOURCE] });
    expect(review.result).toMatchObject({ decision: 'APPROVED', score: survivors({ mutants: some }).result.score });
    expect(descriptionsOf(review, 'uncaught-inversion')).toEqual([expect.stringContaining('test/page.test.ts may')]);
  });

  test('does not excuse a survivor elsewhere', () => {
    expect(survivors({ inBrowser: ['src/page.ts'] }).result.decision).toBe('IMPROVE');
  });
});

test('a family whose mutants could not be judged earns nothing, and fails no suite', () => {
  const some = [...mutants(9, 'logic', 'killed'), mutant('shift', 'boundary', 'not-measured', { note: 'No build.' })];
  expect(reviewOf(tested(4, { mutants: some })).result.score).toBe(95);
  expect(reviewOf(tested(4, { mutants: some, threshold: 96 })).result).toMatchObject({
    decision: null,
    reasoning: expect.stringMatching(/could not be measured. At .*: No build/),
  });
});
