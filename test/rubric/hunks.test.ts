import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import { change, evidenceOf, mutants, SOURCE, tests, times } from './evidence.js';
import { criterion, issuesOf, reviewOf } from './review.js';

const toldBy = { id: 'a', file: 'test/till.test.ts', line: 3, name: 'prices', isChanged: true };
const hunk = (status, rest = {}) => ({
  ...{ file: SOURCE, line: 1, endLine: 1, span: { start: 0, end: 9 }, functionId: null, status },
  ...rest,
});

describe('untested-change', () => {
  const adding = (notRun, all) =>
    change({
      addedStatements: times(all, (at) => ({ file: SOURCE, line: at + 1, functionId: null, isRun: at >= notRun })),
    });

  test.each([
    [2, 2, 'APPROVED'],
    [3, 3, 'IMPROVE'],
    [3, 15, 'IMPROVE'],
    [3, 16, 'APPROVED'],
  ])('with %i of %i added statements not run, the change is %s', (notRun, all, decision) => {
    expect(reviewOf({ change: adding(notRun, all) }).result.decision).toBe(decision);
  });

  test('does not block when the config sets it lower', () => {
    const review = reviewOf({ change: adding(3, 3), ruleSettings: { 'untested-change': 'medium' } });
    expect([review.result.decision, issuesOf(review, 'untested-change').length]).toEqual(['APPROVED', 1]);
  });
});

describe('unnoticed-change', () => {
  const differing = (count) =>
    change({
      hunks: times(count, (at) =>
        hunk('unpinned', { difference: { call: `price(${at})`, original: '1', mutated: '2' } }),
      ),
    });

  test.each([
    [1, 1],
    [5, 3],
  ])('%i of them cost %i points, and do not block', (count, cost) => {
    const review = reviewOf({ change: differing(count) });
    const { points_possible, points_earned } = criterion(review, 'public_functions_tested');
    expect([points_possible - points_earned, review.result.score, review.result.decision]).toEqual([
      cost,
      100 - cost,
      'APPROVED',
    ]);
  });

  test.each([
    ["tidy('  a')", "`tidy('  a')` threw `Error: no` and is now `'  a'`; no test notices."],
    [
      `tidy('${'a'.repeat(80)}')`,
      `The last expression threw \`Error: no\` and is now \`'  a'\`; no test notices. The input: \`tidy('${'a'.repeat(80)}')\``,
    ],
  ])('shows the input %# and both results with every space', (call, description) => {
    const difference = { call, original: 'throws Error: no', mutated: "'  a'" };
    const review = reviewOf({ change: change({ hunks: [hunk('unpinned', { difference })] }) });
    expect(issuesOf(review, 'unnoticed-change').map((issue) => issue.description)).toEqual([description]);
  });

  test('blocks when the config sets it to high', () => {
    expect(reviewOf({ change: differing(1), ruleSettings: { 'unnoticed-change': 'high' } }).result.decision).toBe(
      'IMPROVE',
    );
  });
});

test.each([
  ['a test that pins nothing', 'sound', hunk('unpinned'), 1],
  ['a test beside one that pins a hunk', 'sound', hunk('pinned', { toldBy }), 0],
  ['a test of types', 'type', hunk('unpinned'), 0],
])('passes-without-change for %s', (_, kind, only, count) => {
  const evidence = evidenceOf({ tests: tests(1, kind) });
  const ids = evidence.testFiles[0].tests.map(({ id }) => id);
  const review = decide({ ...evidence, change: change({ hunks: [only], changedTests: ids, passingOnOldCode: ids }) });
  expect([issuesOf(review, 'passes-without-change').length, review.result.score]).toEqual([count, 100]);
});

test.each([
  [3, 1, toldBy, 'pinned'],
  [2, 1, toldBy, 'unpinned'],
  [0, 0, toldBy, 'not-measured'],
  [3, 0, undefined, 'unpinned'],
])(
  'new code with %i mutants caught and %i not, and the data that it uses, share a status',
  (caught, missed, told, status) => {
    const review = reviewOf({
      mutants: [...mutants(caught, 'logic', 'killed'), ...mutants(missed, 'logic', 'survived')],
      change: change({
        hunks: [hunk('unpinned', { settledBy: [1] }), hunk('unpinned', { settledBy: 'mutants', toldBy: told })],
      }),
    });
    expect(review.change.hunks.map((each) => each.status)).toEqual([status, status]);
  },
);
