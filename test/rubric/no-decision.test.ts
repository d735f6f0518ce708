import { expect, test } from 'vitest';
import { whyUndecided } from '../../src/rubric/result.js';
import { mutant, mutants, population, TEST_FILE } from './evidence.js';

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
