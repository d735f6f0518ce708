import { describe, expect, test } from 'vitest';
import { whyUndecided } from '../../src/rubric/result.js';
import {
  CAUGHT_ELSEWHERE,
  change,
  failure,
  mutant,
  mutants,
  NOT_RUN,
  site,
  TEST_FILE,
  tests,
  waiver,
  population,
} from './evidence.js';
import { issuesOf, reviewOf } from './review.js';

const inverted = [...mutants(1, 'logic', 'survived'), ...CAUGHT_ELSEWHERE];

describe('the reasoning', () => {
  test.each([
    [
      'a score on the threshold',
      { mutants: inverted, threshold: 95 },
      'The score of 95 reaches the threshold of 95. No issue is critical.',
    ],
    [
      'a score under it',
      { mutants: inverted, threshold: 96 },
      'The score of 95 is under the threshold of 96. No issue is critical.',
    ],
    [
      'an auto-fail',
      { tests: tests(1, 'weak') },
      'The score of 95 reaches the threshold of 70. 1 critical issue must be mended: AF-002 Tests pass regardless of implementation correctness.',
    ],
    [
      'an empty change',
      { mode: 'nothing', change: change() },
      'There is nothing to review: no code or test changed since main.',
    ],
    [
      'a static review',
      { mode: 'static', ...NOT_RUN },
      'The tests were read and not run, so there are findings but no score and no decision.',
    ],
    [
      'a shard',
      { mode: 'shard', shard: { index: 2, total: 3 } },
      'This is shard 2 of 3. Merge all shards for a score and a decision.',
    ],
  ])('explains %s', (_, project, reasoning) => {
    expect(reviewOf(project).result.reasoning).toBe(reasoning);
  });

  test('gives both scores when a baseline decides', () => {
    const baseline = issuesOf(reviewOf({ mutants: inverted })).map(({ id }) => id);
    expect(reviewOf({ mutants: inverted, baseline, threshold: 100 }).result.reasoning).toBe(
      'The score is 95. The decision is taken as if the findings of the baseline were mended, on 100, which reaches the threshold of 100. No issue is critical.',
    );
  });
});

describe('a recheck of one mutant', () => {
  const SUBJECT = 'Mutant m at src/till.ts:1, changing `age >= 18` to `age > 18`,';
  const recheck = (project) => reviewOf({ only: { mutant: 'm' }, ...project });

  test.each([
    [
      'killed',
      { killedBy: { file: TEST_FILE, line: 8, name: 'admits at 18' } },
      'APPROVED',
      'is caught by "admits at 18" (test/till.test.ts:8).',
    ],
    ['timeout', {}, 'APPROVED', 'is caught.'],
    ['no-coverage', {}, 'IMPROVE', 'is not caught: no test runs this code.'],
    ['ignored', { ignoredBecause: 'generated code' }, null, 'was not judged: generated code'],
    ['not-measured', { note: 'Out of memory' }, null, 'was not judged: Out of memory'],
  ])('explains the status %s', (status, verdict, decision, ending) => {
    expect(recheck({ mutants: [mutant('m', 'boundary', status, verdict)] }).result).toMatchObject({
      decision,
      reasoning: `${SUBJECT} ${ending}`,
    });
  });

  test('decides nothing when there is no such mutant', () => {
    expect(recheck({}).result).toMatchObject({ decision: null, reasoning: 'The project has no mutant m.' });
  });

  test('fails with the cause when the suite will not run', () => {
    expect(recheck({ ...NOT_RUN, failure: failure('will-not-run') })).toMatchObject({
      result: { decision: 'IMPROVE', reasoning: 'Mutant m could not be tried, because no test ran.' },
      fixes: [{ rule: 'suite-will-not-run' }],
    });
  });

  test('is not answered by a waiver', () => {
    const review = recheck({
      mutants: [mutant('m', 'logic', 'survived', { line: 5 })],
      waivers: [waiver('uncaught-inversion')],
    });
    expect(issuesOf(review)).toMatchObject([{ priority: 'critical', waived: undefined }]);
  });

  test('measures no auto-fail and no mutation score', () => {
    const review = recheck({ sites: [site('refusal', 'error')], mutants: [mutant('m', 'logic', 'killed')] });
    expect([new Set(review.auto_fail.map(({ evidence }) => evidence)), review.suite.mutation_score]).toEqual([
      new Set(['Only one mutant was tried.']),
      null,
    ]);
  });
});

test.each([
  [{}, '--depth quick'],
  [{ mode: 'static', ...NOT_RUN }, '--static'],
  [{ only: { projects: ['unit tests'] } }, "--depth quick --project 'unit tests'"],
])('an auto-fail in a review of %j is reproduced with %s', (project, flags) => {
  expect(reviewOf({ tests: tests(1, 'weak'), ...project }).auto_fail[1].command).toBe(
    `node_modules/.bin/test-architect ${flags}`,
  );
});

const UNFAIR = 'The budget ended before a fair sample was measured. Run again to continue, or raise --budget.';
const measured = (rest) => ({
  run: {},
  depth: 'standard',
  mutants: [],
  population: population(),
  independence: null,
  leftOut: null,
  ...rest,
});

test.each([
  { logic: 25, guard: 5, guards: 50, depth: 'standard', why: null },
  { logic: 26, guard: 4, guards: 50, depth: 'standard', why: UNFAIR },
  { logic: 26, guard: 4, guards: 4, depth: 'standard', why: null },
  { logic: 29, guard: 1, guards: 50, depth: 'quick', why: null },
  { logic: 30, guard: 0, guards: 50, depth: 'quick', why: UNFAIR },
])(
  'at $depth depth, $logic logic mutants and $guard of $guards guards give: $why',
  ({ logic, guard, guards, depth, why }) => {
    const judged = [...mutants(logic, 'logic', 'killed'), ...mutants(guard, 'guard', 'survived')];
    const evidence = measured({
      depth,
      mutants: judged,
      population: population({ logic: 50, guard: guards }),
      leftOut: { mutants: 9, independenceFiles: 0 },
    });
    expect(whyUndecided(evidence)).toBe(why);
  },
);

test.each([
  ['every scored mutant was judged', population({ logic: 2, other: 9 }), 9, null],
  ['a scored mutant was left out', population({ logic: 3 }), 1, UNFAIR],
  ['the budget left out no mutant', population({ logic: 3 }), 0, null],
])('a small sample is weighed by whether %s', (_, all, left, why) => {
  expect(
    whyUndecided(
      measured({
        mutants: mutants(2, 'logic', 'killed'),
        population: all,
        leftOut: { mutants: left, independenceFiles: 0 },
      }),
    ),
  ).toBe(why);
});

test.each([
  [null, UNFAIR],
  [{ filesChecked: [] }, UNFAIR],
  [{ filesChecked: [TEST_FILE] }, null],
])('a budget that cuts reordering short after %j gives: %s', (independence, why) => {
  expect(whyUndecided(measured({ independence, leftOut: { mutants: 0, independenceFiles: 1 } }))).toBe(why);
});

test('too many unjudged mutants are shown by the first, without counting ignored and widened ones', () => {
  const unjudged = [
    ['c', 9, 'It hung.'],
    ['b', 4, 'It crashed.'],
    ['a', 4, 'Out of memory.'],
  ].map(([id, line, note]) => mutant(id, 'logic', 'not-measured', { line, note }));
  const rest = [
    ...mutants(1, 'logic', 'killed'),
    ...mutants(20, 'logic', 'ignored'),
    ...mutants(20, 'guard', 'killed', { widened: true }),
  ];
  expect(whyUndecided(measured({ mutants: [...unjudged, ...rest] }))).toBe(
    '3 of 4 mutants could not be judged, which is over a fifth. At src/till.ts:4: Out of memory.',
  );
});

test('a suite that will not run is decided whatever the budget left out', () => {
  expect(
    whyUndecided(measured({ run: null, leftOut: { mutants: 9, independenceFiles: 1, lostKills: true } })),
  ).toBeNull();
});

test.each([
  [0, expect.stringMatching(/^Every mutant had to be stopped.*It tried to start rm/)],
  [1, null],
])('with every other mutant stopped, %i judged ones give: %s', (judged, why) => {
  const stopped = mutants(9, 'guard', 'ignored').map((each) => ({
    ...each,
    refused: true,
    note: 'It tried to start rm.',
  }));
  expect(whyUndecided(measured({ mutants: [...stopped, ...mutants(judged, 'logic', 'killed')] }))).toEqual(why);
});
