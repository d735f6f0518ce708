import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import {
  change,
  evidenceOf,
  fn,
  mutant,
  mutants,
  population,
  site,
  tests,
  times,
  withInstability,
} from './evidence.js';
import { criteriaOf, criterion, issuesOf } from './review.js';

describe('the scorecard', () => {
  test('gives a faultless suite all of the five categories', () => {
    const review = decide(evidenceOf());
    expect(review.categories.map(({ id, score }) => [id, score])).toEqual([
      ['coverage_quality', 30],
      ['test_design', 25],
      ['test_independence', 20],
      ['mutation_resistance', 15],
      ['maintainability', 10],
    ]);
  });

  test('lists all 19 criteria', () => {
    expect(criteriaOf(decide(evidenceOf()))).toHaveLength(19);
  });

  test('keeps the points of a criterion with nothing to judge', () => {
    expect(criterion(decide(evidenceOf()), 'error_conditions_tested')).toMatchObject({
      points_earned: 5,
      measured: 'not-applicable',
    });
  });
});

describe('coverage criteria', () => {
  const functions = times(10, (index) => fn(`f${index}`));
  const allButTwo = functions.slice(2).map(({ id }) => id);

  test('takes points in proportion to the untested functions', () => {
    const review = decide(evidenceOf({ functions, tests: tests(1, 'sound', { takes: allButTwo }) }));
    expect(criterion(review, 'public_functions_tested')).toMatchObject({
      count: 2,
      total: 10,
      rate: 0.2,
      points_earned: 6,
    });
  });

  test.each([
    ['hollow', 'passed'],
    ['weak', 'passed'],
    ['sound', 'failed'],
  ])('gives no credit to a %s test that %s', (kind, state) => {
    const review = decide(evidenceOf({ functions: [fn('price')], tests: tests(1, kind, { state, takes: ['price'] }) }));
    expect(criterion(review, 'public_functions_tested').points_earned).toBe(0);
  });

  test('gives no credit to a flaky test', () => {
    const evidence = evidenceOf({ functions: [fn('price')], tests: tests(1, 'sound', { takes: ['price'] }) });
    expect(
      criterion(decide(withInstability(evidence, { kind: 'flaky', cause: 'clock' })), 'public_functions_tested')
        .points_earned,
    ).toBe(0);
  });

  test.each([
    ['sound', 10],
    ['hollow', 0],
  ])('gives what runs at import in a file of %s tests %i points', (kind, points) => {
    const evidence = evidenceOf({ functions: [fn('price')], tests: tests(1, kind) });
    evidence.run.files[0].reach.functions = ['price'];
    expect(criterion(decide(evidence), 'public_functions_tested').points_earned).toBe(points);
  });

  test('counts a function once when it is both untested and can be emptied', () => {
    const emptied = [
      mutant('a', 'body', 'no-coverage', { functionId: 'f0' }),
      mutant('b', 'body', 'survived', { functionId: 'f5' }),
    ];
    const review = decide(evidenceOf({ functions, mutants: emptied, tests: tests(1, 'sound', { takes: allButTwo }) }));
    expect(criterion(review, 'public_functions_tested').count).toBe(3);
  });

  test('blames nothing that a test without probes may have run', () => {
    const review = decide(evidenceOf({ functions, tests: tests(1, 'sound', { takes: null }) }));
    expect(criterion(review, 'public_functions_tested')).toMatchObject({ measured: 'no', issues: [] });
  });

  test('names the missing input and the closest one seen', () => {
    const survivor = mutant('m1', 'boundary', 'survived', { reason: 'never-differs', siteId: 'adult' });
    const review = decide(
      evidenceOf({
        sites: [site('adult', 'boundary')],
        mutants: [survivor],
        closest: { adult: { left: 25, right: 18 } },
      }),
    );
    expect(issuesOf(review, 'uncaught-boundary-shift')).toMatchObject([
      {
        description:
          'Changing `age >= 18` to `age > 18` fails no test. An input is missing: no test has `age` equal to 18; closest seen: 25.',
        command: 'node_modules/.bin/test-architect --mutant m1',
      },
    ]);
  });
});

describe('criteria on tests', () => {
  test('pads a small suite to 10 tests', () => {
    const review = decide(evidenceOf({ tests: [...tests(2, 'sound'), ...tests(1, 'hollow')] }));
    expect(criterion(review, 'no_trivial_tests')).toMatchObject({ count: 1, total: 3, rate: 0.1, points_earned: 3 });
  });

  test('leaves type tests out of the total', () => {
    const review = decide(evidenceOf({ tests: [...tests(2, 'sound'), ...tests(5, 'type')] }));
    expect(criterion(review, 'no_trivial_tests').total).toBe(2);
  });

  test('charges an ineffective test to behaviour too, and says where it is', () => {
    const review = decide(evidenceOf({ tests: [...tests(9, 'sound'), ...tests(1, 'weak')] }));
    expect(criterion(review, 'behavior_not_implementation')).toMatchObject({
      points_earned: 7,
      issues: [{ line_number: 12 }],
    });
  });

  test('counts a test that needs another as one that cannot run alone', () => {
    const review = decide(
      withInstability(evidenceOf(), { kind: 'order', relation: 'needs', other: null, otherId: null }),
    );
    expect(criterion(review, 'isolation').points_earned).toBe(0);
  });
});

describe('mutation criteria', () => {
  test.each([
    { survivors: 1, points: 5 },
    { survivors: 3, points: 3 },
    { survivors: 6, points: 0 },
  ])('gives $points points when $survivors of 10 logic mutants survive', ({ survivors, points }) => {
    const judged = [...mutants(survivors, 'logic', 'survived'), ...mutants(10 - survivors, 'logic', 'killed')];
    expect(criterion(decide(evidenceOf({ mutants: judged })), 'catch_logic_inversions').points_earned).toBe(points);
  });

  test('counts an unreached mutant and leaves out unjudged and ignored ones', () => {
    const judged = [
      ...mutants(8, 'guard', 'killed'),
      ...['no-coverage', 'not-measured', 'ignored'].flatMap((status) => mutants(1, 'guard', status)),
    ];
    expect(criterion(decide(evidenceOf({ mutants: judged })), 'catch_removed_validation')).toMatchObject({
      count: 1,
      total: 9,
    });
  });

  test('gives a kill without credit no points, and keeps it in the mutation score', () => {
    const review = decide(evidenceOf({ mutants: mutants(2, 'guard', 'killed', { credited: false, how: 'crash' }) }));
    expect([criterion(review, 'catch_removed_validation').points_earned, review.suite.mutation_score]).toEqual([
      0, 100,
    ]);
  });

  test('weights a sample and gives its margin', () => {
    const sample = [...mutants(10, 'logic', 'survived', { weight: 4 }), ...mutants(60, 'logic', 'killed')];
    expect(criterion(decide(evidenceOf({ mutants: sample })), 'catch_logic_inversions')).toMatchObject({
      measured: 'estimated',
      rate: 0.4,
      margin: expect.closeTo(0.075, 2),
    });
  });

  test.each([
    ['alone', []],
    ['beside another family', mutants(8, 'guard', 'killed')],
    ['beside mutants without a verdict', [...mutants(8, 'logic', 'not-measured'), ...mutants(8, 'logic', 'ignored')]],
  ])('gives 16 caught mutants out of 64 the same margin %s', (_, others) => {
    const review = decide(
      evidenceOf({
        mutants: [...mutants(16, 'logic', 'killed'), ...others],
        population: population({ logic: 64, guard: 8 }),
      }),
    );
    // Agresti and Coull add 2 misses in 4 trials, so 0 of 16 becomes 2 of 20: 1.96 × √(0.1 × 0.9 / 20 × (1 − 16 / 64)).
    expect(criterion(review, 'catch_logic_inversions')).toMatchObject({ rate: 0, margin: 0.1139 });
  });

  test('gives nothing for a family of which no mutant could be judged', () => {
    const judged = [...mutants(9, 'logic', 'killed'), ...mutants(1, 'guard', 'not-measured')];
    expect(criterion(decide(evidenceOf({ mutants: judged })), 'catch_removed_validation')).toMatchObject({
      measured: 'no',
      points_earned: 0,
    });
  });

  test('charges nothing for survivors outside the three families, when those have mutants', () => {
    const caught = ['logic', 'boundary', 'guard'].flatMap((family) => mutants(1, family, 'killed'));
    expect(decide(evidenceOf({ mutants: [...caught, ...mutants(5, 'other', 'survived')] })).result.score).toBe(100);
  });

  test('scores a family without mutants on all mutants, and points to the first', () => {
    const review = decide(
      evidenceOf({ mutants: [...mutants(5, 'logic', 'killed'), ...mutants(5, 'other', 'survived', { line: 7 })] }),
    );
    expect(review.categories[3].findings.map((each) => each.points_earned)).toEqual([5, 3, 2]);
    expect(criterion(review, 'catch_boundary_errors')).toMatchObject({
      measured: 'estimated',
      context:
        '5 of 10 mutants are caught by no effective test (there are no boundary mutants, so all mutants stand in).',
      issues: [{ rule: 'poor-mutation-score', line_number: 7, priority: 'backlog' }],
    });
  });

  test('counts among all mutants the emptied body of a function that no test runs', () => {
    const body = mutants(1, 'body', 'no-coverage', { functionId: 'price' });
    const review = decide(evidenceOf({ functions: [fn('price')], mutants: body }));
    expect(review.categories[3].score).toBe(0);
  });

  test.each([
    ['one stray survivor', mutants(1, 'other', 'survived'), 97],
    ['survivors from around it', mutants(4, 'other', 'survived', { widened: true }), 100],
    ['6 survivors of 8', [...mutants(6, 'other', 'survived'), ...mutants(2, 'other', 'killed')], 86],
  ])('scores a change with %s and no mutants of the three families', (_, tried, score) => {
    expect(decide(evidenceOf({ mutants: tried, change: change() })).result).toMatchObject({
      score,
      decision: 'APPROVED',
    });
  });
});

describe('ranked fixes', () => {
  test('share out the lost points, with the costliest first', () => {
    const review = decide(
      evidenceOf({ sites: [site('a', 'edge'), site('b', 'edge'), site('c', 'edge', { file: 'src/a.ts' })] }),
    );
    expect(review.fixes.map(({ file_path, points }) => [file_path, points])).toEqual([
      ['src/till.ts', 3.33],
      ['src/a.ts', 1.67],
    ]);
  });

  test('are worth only the points that were lost, before rounding', () => {
    const sites = times(4, (index) => site(`edge${index}`, 'edge'));
    const review = decide(
      evidenceOf({ sites, tests: tests(1, 'sound', { takes: sites.slice(1).map(({ id }) => id) }) }),
    );
    // One case in four is untaken, and all 5 points go at 70%: 5 × 0.25 / 0.7.
    expect(review.fixes.map(({ points }) => points)).toEqual([1.79]);
  });

  test('put a flaky test before anything that costs points', () => {
    const review = decide(withInstability(evidenceOf({ functions: [fn('price')] }), { kind: 'flaky', cause: 'clock' }));
    expect(review.fixes[0].rule).toBe('flaky-test');
  });
});

test('ranks a critical untested function as the greatest risk of its file', () => {
  const functions = [fn('label'), fn('charge', { criticality: 8 }), fn('total', { criticality: 20 })];
  const [file] = decide(evidenceOf({ functions, tests: tests(1, 'sound', { takes: ['total'] }) })).files;
  expect(file.functions.map(({ name, risk }) => [name, risk])).toEqual([
    ['charge', 8],
    ['label', 1],
    ['total', 0],
  ]);
});
