import { expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import { change, evidenceOf, tests, times, waiver } from './evidence.js';
import { reviewOf } from './review.js';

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
