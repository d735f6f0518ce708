import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import {
  change,
  evidenceOf,
  fn,
  idsOfTests,
  mutant,
  mutants,
  site,
  SOURCE,
  TEST_FILE,
  tests,
  times,
  withInstability,
} from './evidence.js';
import { codesOf, issuesOf, triggered } from './review.js';

const lineTen = { [SOURCE]: [[10, 10]] };

describe('a change is not blamed for', () => {
  test('old debt elsewhere', () => {
    const review = decide(
      evidenceOf({
        functions: [fn('clean', { line: 10 }), ...times(5, (index) => fn(`old${index}`))],
        sites: times(5, (index) => site(`e${index}`, 'error')),
        tests: [...tests(1, 'sound', { takes: ['clean'] }), ...tests(5, 'hollow')],
        change: change({ lines: lineTen, addedFunctions: ['clean'] }),
      }),
    );
    expect(review).toMatchObject({ result: { score: 100, decision: 'APPROVED' }, summary: { total_issues: 0 } });
  });

  test('old error paths in the function that it edits, which are only listed', () => {
    const review = decide(
      evidenceOf({
        functions: [fn('price')],
        sites: times(3, (index) => site(`e${index}`, 'error', { functionId: 'price' })),
        tests: tests(1, 'sound', { takes: ['price'] }),
        change: change({ lines: lineTen, changedFunctions: ['price'] }),
      }),
    );
    expect(review).toMatchObject({ result: { score: 100, decision: 'APPROVED' }, summary: { total_issues: 3 } });
  });

  test('one equivalent mutant', () => {
    const review = decide(
      evidenceOf({ mutants: [mutant('m', 'logic', 'survived', { line: 10 })], change: change({ lines: lineTen }) }),
    );
    expect(review.result.decision).toBe('APPROVED');
  });

  test('mutants from around its lines, even when strict', () => {
    const around = mutants(5, 'logic', 'survived', { widened: true });
    const review = decide(evidenceOf({ mutants: around, strict: true, change: change({ lines: lineTen }) }));
    expect(review.result).toMatchObject({ score: 100, decision: 'APPROVED' });
  });

  test('the lack of tests for an old function that it edits, beyond the points', () => {
    const review = decide(
      evidenceOf({ functions: [fn('price')], change: change({ lines: lineTen, changedFunctions: ['price'] }) }),
    );
    expect([review.result.score, review.result.decision, triggered(review)]).toEqual([90, 'APPROVED', []]);
  });

  test('a hollow test that it only renames', () => {
    const review = decide(
      evidenceOf({ tests: tests(1, 'hollow'), change: change({ lines: { [TEST_FILE]: [[3, 3]] } }) }),
    );
    expect(review.result).toMatchObject({ score: 100, decision: 'APPROVED' });
  });

  test('an old flaky test', () => {
    const evidence = withInstability(evidenceOf({ change: change({ lines: lineTen }) }), {
      kind: 'flaky',
      cause: 'clock',
    });
    expect(codesOf(decide(evidence), 'flaky-test')).toEqual(['PRA-FRA/M']);
  });
});

describe('a change is blocked by', () => {
  test.each([
    ['hollow', 'IMPROVE'],
    ['private', 'IMPROVE'],
    ['weak', 'APPROVED'],
  ])('one new %s test: %s', (kind, decision) => {
    const evidence = evidenceOf({ tests: tests(1, kind) });
    const adding = change({ lines: { [TEST_FILE]: [[3, 3]] }, changedTests: idsOfTests(evidence) });
    expect(decide({ ...evidence, change: adding }).result.decision).toBe(decision);
  });

  test('one new function that no test runs', () => {
    const review = decide(
      evidenceOf({ functions: [fn('price')], change: change({ lines: lineTen, addedFunctions: ['price'] }) }),
    );
    expect(codesOf(review, 'untested-function')).toEqual(['STR-OMI/H']);
  });

  test.each([
    { guard: 'new', takes: [], code: 'EPI-GRN/H' },
    { guard: 'new', takes: ['throw'], code: 'EPI-GRN/M' },
    { guard: 'edited', takes: [], code: 'EPI-GRN/M' },
  ])('a throwing guard only when it is new and no test fires it: $guard, $code', ({ guard, takes, code }) => {
    const addedStatements = guard === 'new' ? [{ file: SOURCE, line: 10, functionId: null, isRun: true }] : [];
    const review = decide(
      evidenceOf({
        sites: [site('throw', 'error', { line: 10 })],
        mutants: [mutant('m', 'guard', 'survived', { line: 10, throws: true, siteId: 'throw' })],
        tests: tests(1, 'sound', { takes }),
        change: change({ lines: lineTen, addedStatements }),
      }),
    );
    expect(codesOf(review, 'uncaught-guard-removal')).toEqual([code]);
  });

  test('a lost kill, naming the test that used to catch it', () => {
    const lostKills = [
      { mutant: mutant('m', 'other', 'survived'), caughtBy: { file: TEST_FILE, line: 8, name: 'admits at 18' } },
    ];
    expect(issuesOf(decide(evidenceOf({ lostKills, change: change() })))).toMatchObject([
      { priority: 'critical', description: expect.stringContaining('"admits at 18" (test/till.test.ts:8) caught') },
    ]);
  });
});

describe('AF-001 on a change', () => {
  const named = (prefix, count) => times(count, (index) => `${prefix}${index}`);
  const [added, edited] = [named('added', 3), named('edited', 4)];

  test.each([
    {
      run: 'new',
      takes: added,
      expected: { triggered: false, evidence: 'Effective tests run 3 of 3 new public functions.' },
    },
    {
      run: 'edited',
      takes: edited,
      expected: { triggered: true, evidence: 'Effective tests run 0 of 3 new public functions.' },
    },
  ])('goes by the new functions alone when tests run only the $run ones', ({ takes, expected }) => {
    const review = decide(
      evidenceOf({
        functions: [...added, ...edited].map((name) => fn(name)),
        tests: tests(1, 'sound', { takes }),
        change: change({ addedFunctions: added, changedFunctions: edited }),
      }),
    );
    expect(review.auto_fail[0]).toMatchObject(expected);
  });
});

test('coverage is that of the changed files', () => {
  const evidence = evidenceOf({ change: change({ lines: lineTen }) });
  const figures = (covered) => ({
    lines: { covered, total: 4 },
    branches: { covered: 0, total: 0 },
    uncoveredLines: [],
  });
  evidence.run.coverage.files = { [SOURCE]: figures(3), 'src/untouched.ts': figures(0) };
  expect(decide(evidence).suite.coverage).toEqual({ source: 'v8', lines: 75, branches: null });
});

test('a change that grows the baseline or adds a waiver says so', () => {
  const addedWaivers = [{ file: SOURCE, line: 4, fromLine: 5, toLine: 5, target: 'guard', reason: 'later' }];
  expect(decide(evidenceOf({ change: change({ baselineGrowth: 2, addedWaivers }) })).alerts).toEqual([
    'This change adds 2 findings to the baseline.',
    'This change adds 1 waiver: guard at src/till.ts:4.',
  ]);
});
