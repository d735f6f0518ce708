import { expect, test } from 'vitest';
import { change, fn, mutant, NOT_RUN, site, SOURCE, tests } from './evidence.js';
import { reviewOf } from './review.js';

const rankOf = (review) =>
  review.files.map(({ file_path, functions }) => [file_path, ...functions.map(({ name }) => name)]);

test('the risk of a tested function is its criticality times the share of mutants and sites that tests miss', () => {
  const inCharge = { functionId: 'charge' };
  const review = reviewOf({
    functions: [fn('charge', { criticality: 8 })],
    sites: [site('taken', 'branch', inCharge), site('missed', 'branch', inCharge)],
    mutants: [mutant('a', 'logic', 'killed', inCharge), mutant('b', 'logic', 'survived', inCharge)],
    tests: tests(1, 'sound', { takes: ['charge', 'taken'] }),
  });
  const charge = { name: 'charge', line_number: 1, is_public: true, tested: true, mutants: 2, uncaught: 1, risk: 4 };
  expect(review.files).toEqual([
    { file_path: SOURCE, line_coverage: null, mutants: 2, uncaught: 1, issues: 1, risk: 4, functions: [charge] },
  ]);
});

test('files and functions go by risk, then by place and name', () => {
  const functions = [
    fn('wave', { file: 'src/zone.ts' }),
    fn('open', { file: 'src/door.ts' }),
    fn('add', { line: 5 }),
    fn('take', { line: 2 }),
    fn('give', { line: 2 }),
    fn('refund', { line: 9, criticality: 3 }),
  ];
  expect(rankOf(reviewOf({ functions }))).toEqual([
    [SOURCE, 'refund', 'give', 'take', 'add'],
    ['src/door.ts', 'open'],
    ['src/zone.ts', 'wave'],
  ]);
});

test.each([
  [
    'only what a change touches',
    { change: change({ lines: { [SOURCE]: [[1, 1]] }, changedFunctions: ['take'] }) },
    [[SOURCE, 'take']],
  ],
  ['nothing without a run', { mode: 'static', ...NOT_RUN }, []],
])('ranks %s', (_, project, rank) => {
  expect(
    rankOf(reviewOf({ functions: [fn('take'), fn('give'), fn('open', { file: 'src/door.ts' })], ...project })),
  ).toEqual(rank);
});
