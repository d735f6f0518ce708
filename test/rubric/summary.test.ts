import { expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import { change, evidenceOf, fn, mutants, NOT_RUN, population, tests, times, waiver } from './evidence.js';
import { reviewOf } from './review.js';

const mixed = [...tests(3, 'sound'), ...tests(2, 'weak'), ...tests(1, 'type', { file: 'test/checkout.e2e.test.ts' })];
const VITEST = { name: 'vitest', version: '4.1.0' };
const NONE = { files: 0, tests: 0 };
const written = {
  test_files: 2,
  tests: 6,
  failed: 0,
  skipped: 0,
  effective: 3,
  ineffective: 2,
  type_tests: 1,
  source_files: 1,
  layers: { unit: { files: 1, tests: 5 }, integration: NONE, e2e: { files: 1, tests: 1 } },
  mutation_score: null,
  mutation_margin: null,
};

test.each([
  [
    'that ran',
    {},
    {
      passed: 6,
      coverage: { source: 'v8', lines: 100, branches: 100 },
      vitest_version: '4.1.0',
      runner: VITEST,
      runners: [VITEST],
    },
  ],
  [
    'that was only read',
    { mode: 'static', ...NOT_RUN },
    { passed: 0, coverage: null, vitest_version: null, runner: null, runners: [] },
  ],
])('a suite %s is counted by kind and by layer', (_, project, fromRun) => {
  expect(reviewOf({ tests: mixed, functions: [fn('price')], ...project }).suite).toEqual({ ...written, ...fromRun });
});

test('a test file that ran but could not be read counts as a unit file', () => {
  expect(reviewOf({ tests: tests(2, 'sound', { isUnread: true }), testFiles: [] }).suite.layers).toEqual({
    unit: { files: 1, tests: 2 },
    integration: NONE,
    e2e: NONE,
  });
});

test('a change to no measured file has no coverage', () => {
  expect(decide(evidenceOf({ change: change() })).suite.coverage).toBeNull();
});

test.each([
  ['has no margin when all were judged', {}, 0],
  // 100 × 1.96 × √(0.625 × 0.375 / 8 × 0.5)
  ['has a margin when half were drawn', { population: population({ logic: 8 }) }, 23.7],
  ['gives no margin at quick depth', { depth: 'quick' }, null],
])('the mutation score %s', (_, project, margin) => {
  const judged = [
    ...mutants(2, 'logic', 'killed'),
    ...mutants(1, 'logic', 'timeout'),
    ...mutants(1, 'logic', 'survived'),
  ];
  expect(reviewOf({ mutants: judged, ...project }).suite).toMatchObject({
    mutation_score: 75,
    mutation_margin: margin,
  });
});

const FIVE = [1, 2, 3, 4, 5].map((line) => `guard at src/till.ts:${line}`).join(', ');
const ESTIMATE = 'Coverage is an estimate. For exact figures, add a coverage provider such as `@vitest/coverage-v8`.';
const NO_UNIT_TESTS =
  'Every test is an integration or end-to-end test, so no mutation criterion blocks alone. Consider adding unit tests for faster feedback.';

test.each([
  [0, []],
  [5, [`This change adds 5 waivers: ${FIVE}.`]],
  [6, [`This change adds 6 waivers: ${FIVE}, ….`]],
])('a change that adds %i waivers names at most five', (count, alerts) => {
  const addedWaivers = times(count, (index) => waiver('guard', { line: count - index }));
  expect(reviewOf({ change: change({ addedWaivers }) }).alerts).toEqual(alerts);
});

test.each([
  [{}, [ESTIMATE]],
  [{ change: change() }, []],
  [{ mode: 'shard' }, []],
  [{ only: { mutant: 'm' } }, []],
])('a review of %j with estimated coverage adds the notices %j', (project, added) => {
  const evidence = evidenceOf({ notices: ['Vitest is old.'], ...project });
  evidence.run.coverage.source = 'estimate';
  expect(decide(evidence).notices).toEqual(['Vitest is old.', ...added]);
});

test.each([
  ['is empty', 0, [NO_UNIT_TESTS]],
  ['has a test', 1, []],
])('a suite is taken as integration-only or not when its one unit file %s', (_, kept, notices) => {
  const evidence = evidenceOf({
    tests: [...tests(1, 'sound'), ...tests(1, 'throwing', { file: 'test/checkout.e2e.test.ts' })],
  });
  evidence.testFiles.find(({ layer }) => layer === 'unit').tests.length = kept;
  expect(decide(evidence).notices).toEqual(notices);
});

test('a review without test files does not call them integration tests', () => {
  expect(reviewOf({ tests: [] }).notices).toEqual([]);
});

test('a coverage provider that is installed and gave no figures is not advised', () => {
  const evidence = evidenceOf();
  evidence.run.coverage.source = 'estimate';
  evidence.run.hasCoverageProvider = true;
  expect(decide(evidence).notices).toEqual([expect.stringContaining("the project's coverage provider failed")]);
});
