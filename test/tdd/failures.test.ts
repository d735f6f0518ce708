import { expect, it } from 'vitest';
import { countTests, failuresOf } from '../../src/tdd/run-tests.js';
import { runOf, TEST } from './support.js';

it('lists failed tests, then errors outside any test', () => {
  const run = runOf(
    TEST,
    { charges: 'failed', waives: 'passed', caps: 'skipped' },
    { errors: ['Unhandled rejection'] },
  );
  expect(failuresOf(run)).toEqual([
    { file: TEST, line: 4, text: '"charges": expected 5 to be 6' },
    { file: TEST, line: null, text: 'Unhandled rejection' },
  ]);
});

it('lists a failure that has neither a line nor a message', () => {
  const run = runOf(TEST, {}, { tests: [{ name: 'charges', state: 'failed', line: 0 }] });
  expect(failuresOf(run)).toEqual([{ file: TEST, line: null, text: '"charges": failed' }]);
});

it('counts the tests of all files by their state', () => {
  const runs = [runOf(TEST, { charges: 'passed', caps: 'skipped' }), runOf('test/due.test.ts', { 'is due': 'passed' })];
  expect(countTests(runs)).toEqual({ passed: 2, failed: 0, skipped: 1 });
});
