import { describe, expect, test } from 'vitest';
import { isCaught } from '../../src/model/mutant.js';
import { isOwnTestFile, testFileOf, OUTSIDE_TESTS, planAttempt } from '../../src/mutation/judge/attempt.js';
import { instrumented, OVER_18 } from './club.js';
import { dryRunOf, hitting, resultOf } from './results.js';

const CODE = instrumented();
const PROBES = CODE.mutants.get(OVER_18.id);
const { reach, differed } = PROBES;
const { loaded } = CODE.sources.get(OVER_18.file);
const WITHOUT_PROBES = { ...CODE, mutants: new Map() };
const AT_THE_BOUNDARY = [hitting(reach), hitting(reach, differed)];

function plan(result, { trust, code = CODE, realEditsOnly = false } = {}) {
  const attempt = planAttempt(
    OVER_18,
    testFileOf(dryRunOf('test/adult.test.js', result, trust), new Set()),
    code,
    realEditsOnly,
  );
  return attempt && { way: attempt.way, tests: attempt.tests, outcome: attempt.outcome };
}

test('a test file knows which tests hit each probe, and which probes were hit elsewhere', () => {
  const result = resultOf([hitting(reach), 'passed', hitting(reach, differed)], {
    ...hitting(loaded),
    outside: [differed],
  });

  const { hits, outside } = testFileOf(dryRunOf('test/adult.test.js', result), new Set());

  expect(hits).toEqual(
    new Map([
      [loaded, [OUTSIDE_TESTS]],
      [reach, [0, 2]],
      [differed, [2]],
    ]),
  );
  expect(outside).toEqual(new Set([differed]));
});

describe('the plan for a mutant', () => {
  test('is a warm trial, aimed at the tests in which it may differ', () => {
    expect(plan(resultOf(AT_THE_BOUNDARY))).toEqual({ way: 'warm', tests: [1] });
  });

  test('lists those tests once each and as declared', () => {
    const code = { ...CODE, mutants: new Map([[OVER_18.id, { ...PROBES, mayDiffer: [differed, reach] }]]) };

    expect(plan(resultOf(AT_THE_BOUNDARY), { code })).toEqual({ way: 'warm', tests: [0, 1] });
  });

  test('is no run when it is reached and never differs', () => {
    expect(plan(resultOf([hitting(reach)]))).toEqual({ way: 'none', tests: [], outcome: { status: 'survived' } });
  });

  test('takes in every test that reaches it when the counts are noisy', () => {
    expect(plan(resultOf([hitting(reach)]), { trust: { noisy: true } })).toEqual({ way: 'warm', tests: [0] });
  });

  test('is a real edit on request, even when it never differs', () => {
    expect(plan(resultOf([hitting(reach)]), { realEditsOnly: true })).toEqual({ way: 'edit', tests: [] });
  });

  test.each([
    ['the file cannot run warm', { trust: { warm: false } }],
    ['the mutant has no switch', { code: { ...CODE, mutants: new Map([[OVER_18.id, { ...PROBES, switch: null }]]) } }],
  ])('is a real edit when %s', (_reason, options) => {
    expect(plan(resultOf(AT_THE_BOUNDARY), options)).toEqual({ way: 'edit', tests: [1] });
  });

  test.each([
    ['a child process reaches it', { outside: [reach] }, {}],
    ['its source is read as text and never loaded', { readFiles: [OVER_18.file] }, {}],
    ['it has no probes and its source is loaded', hitting(loaded), { code: WITHOUT_PROBES }],
    ['it has no probes and a child process loads its source', { outside: [loaded] }, { code: WITHOUT_PROBES }],
    ['a file that probes break imports its source', { modules: [OVER_18.file] }, { trust: { probed: false } }],
    ['a file that probes break reads its source', { readFiles: [OVER_18.file] }, { trust: { probed: false } }],
    ['a file that probes break starts a process', { effects: ['spawns'] }, { trust: { probed: false } }],
  ])('is a real edit for the whole file when %s', (_reason, seen, options) => {
    expect(plan(resultOf(['passed'], seen), options)).toEqual({ way: 'edit', tests: [] });
  });

  test.each([
    ['nothing reaches it', resultOf([hitting(loaded)]), {}],
    ['every test is skipped', resultOf(['skipped'], hitting(reach, differed)), {}],
    [
      'its source is both read and loaded, but it is not reached',
      resultOf([hitting(loaded)], { readFiles: [OVER_18.file] }),
      {},
    ],
    [
      'its source has no probes and is not used',
      resultOf(['passed']),
      { code: { ...WITHOUT_PROBES, sources: new Map() } },
    ],
  ])('is nothing when %s', (_reason, result, options) => {
    expect(plan(result, options)).toBeNull();
  });
});

test.each([
  ['test/adult.test.js', true],
  ['spec/members/adult.e2e.spec.ts', true],
  ['test/adults.test.js', false],
  ['adult/fare.test.js', false],
])('whether %s is named after src/adult.js is %s', (file, expected) => {
  expect(isOwnTestFile(testFileOf(dryRunOf(file, resultOf([])), new Set()), OVER_18)).toBe(expected);
});

test.each([
  [{ status: 'killed' }, true],
  [{ status: 'timeout' }, true],
  [{ status: 'survived' }, false],
  [{ status: 'not-measured' }, false],
  [undefined, false],
])('whether the outcome %j detects its mutant is %s', (outcome, expected) => {
  expect(isCaught(outcome)).toBe(expected);
});
