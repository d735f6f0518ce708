import { expect, test } from 'vitest';
import { brokeIn, errorOf, failedIn, failuresOf, passedIn } from '../../src/independence/subject.js';
import { WHOLE_FILE } from '../../src/runner/baseline.js';
import { failed, resultOf } from '../judge/results.js';
import { subjectFor } from './club-file.js';

const HOOK_FAILED = { errors: [{ message: 'The hook failed.' }] };

test('a subject runs with probes or on the untouched code, as asked', async () => {
  const { subject } = subjectFor({ tests: { 'sees probes': ({ probed }) => probed } });

  expect([failuresOf(await subject.probed({})), failuresOf(await subject.plain())]).toEqual([[], [0]]);
});

test.each([
  [
    'a test that passed beside a failed hook',
    resultOf(['passed'], HOOK_FAILED),
    0,
    { passed: true, failed: false, broke: false },
  ],
  ['a test that failed', resultOf([failed()]), 0, { passed: false, failed: true, broke: true }],
  ['a test that was left out', resultOf(['skipped']), 0, { passed: false, failed: false, broke: false }],
  [
    'a test that a failed hook skipped',
    resultOf(['skipped'], HOOK_FAILED),
    0,
    { passed: false, failed: false, broke: true },
  ],
  ['a test in a file that hung', resultOf([], { end: 'hung' }), 0, { passed: false, failed: false, broke: true }],
  [
    'a test beside the one that hung',
    resultOf([], { end: 'hung', stoppedIn: 1 }),
    0,
    { passed: false, failed: false, broke: false },
  ],
  [
    'a file in which only a test failed',
    resultOf([failed()]),
    WHOLE_FILE,
    { passed: true, failed: false, broke: false },
  ],
  [
    'a file with a failed hook',
    resultOf(['passed'], HOOK_FAILED),
    WHOLE_FILE,
    { passed: false, failed: true, broke: true },
  ],
])('passing, failing and breaking are told apart for %s', (_what, result, index, expected) => {
  expect({ passed: passedIn(result, index), failed: failedIn(result, index), broke: brokeIn(result, index) }).toEqual(
    expected,
  );
});

test('the failures of a run are the file itself and then its tests', () => {
  expect(failuresOf(resultOf(['passed', failed(), 'skipped'], HOOK_FAILED))).toEqual([WHOLE_FILE, 1]);
});

test.each([
  ['its own', resultOf([failed()], HOOK_FAILED), 'A failure by assertion.'],
  ['that of the hook that skipped it', resultOf(['skipped'], HOOK_FAILED), 'The hook failed.'],
  ['the way the file broke off', resultOf([], { end: 'hung' }), 'The test file never finished.'],
  ['empty when it passed', resultOf(['passed']), ''],
])('the error of a test is %s', (_which, result, message) => {
  expect(errorOf(result, 0)).toBe(message);
});
