import { describe, expect, test } from 'vitest';
import { readTrial } from '../../src/mutation/judge/read-trial.js';
import { WHOLE_FILE } from '../../src/runner/dry-run.js';
import { dryRunOf, failed, testFileFrom, KILLED, resultOf, SURVIVED } from './results.js';

const CRASH = { kind: 'crash', message: 'The import failed.' };

const twoTests = ({ hollow, ...trust } = {}) =>
  testFileFrom(dryRunOf('test/adult.test.js', resultOf(['passed', 'passed']), trust), hollow);

test('a green run is a survival', () => {
  expect(readTrial(resultOf(['passed', 'passed']), twoTests())).toEqual(SURVIVED);
});

describe.each([
  ['assertion', { status: 'killed', how: 'assertion', credited: true }],
  ['crash', { status: 'killed', how: 'crash', credited: true }],
  ['timeout', { status: 'timeout', how: 'crash', credited: true }],
])('a failure by %s', (kind, expected) => {
  test('in a test is a detection by that test', () => {
    expect(readTrial(resultOf(['passed', failed(kind)]), twoTests())).toEqual({ ...expected, test: 1 });
  });

  test('outside the tests is a detection by the file', () => {
    expect(readTrial(resultOf([], { errors: [{ kind }] }), twoTests())).toEqual(expected);
  });
});

describe('the killer', () => {
  test.each([
    ['the one that ran first', { ran: [1, 0] }, {}, { ...KILLED, test: 1 }],
    ['an effective test before a hollow one', {}, { hollow: [0] }, { ...KILLED, test: 1 }],
    ['the first, without credit, when all are hollow', {}, { hollow: [0, 1] }, { ...KILLED, credited: false }],
    ['never an unreliable test', {}, { unreliable: [0], hollow: [1] }, { ...KILLED, test: 1, credited: false }],
    ['none when all are unreliable', {}, { unreliable: [0, 1] }, SURVIVED],
  ])('of two failed tests is %s', (_which, run, testFile, expected) => {
    expect(readTrial(resultOf([failed(), failed()], run), twoTests(testFile))).toEqual(expected);
  });

  test('is the file when a stray error earns the credit that a hollow test does not', () => {
    expect(readTrial(resultOf([failed(), 'passed'], { errors: [CRASH] }), twoTests({ hollow: [0] }))).toEqual({
      status: 'killed',
      how: 'crash',
      credited: true,
    });
  });

  test('earns no credit for an error outside the tests when none is effective', () => {
    expect(readTrial(resultOf([], { errors: [CRASH] }), twoTests({ hollow: [0, 1] }))).toEqual({
      status: 'killed',
      how: 'crash',
      credited: false,
    });
  });
});

describe('a run that broke off', () => {
  test.each([
    ['hung', 'timeout'],
    ['endless-loop', 'timeout'],
    ['out-of-memory', 'killed'],
    ['died', 'killed'],
  ])('as "%s" counts as "%s" by the test that was running', (end, status) => {
    expect(readTrial(resultOf([], { end, stoppedIn: 1 }), twoTests())).toEqual({
      status,
      test: 1,
      how: 'crash',
      credited: true,
    });
  });

  test('in a hollow test earns no credit', () => {
    expect(readTrial(resultOf([], { end: 'died', stoppedIn: 1 }), twoTests({ hollow: [1] }))).toEqual({
      status: 'killed',
      test: 1,
      how: 'crash',
      credited: false,
    });
  });

  test('is a timeout although ending the loop failed its test', () => {
    const result = resultOf(['passed', failed('crash')], { end: 'endless-loop', stoppedIn: 1 });

    expect(readTrial(result, twoTests())).toEqual({ status: 'timeout', test: 1, how: 'crash', credited: true });
  });

  test('is a kill when an effective test had failed before', () => {
    expect(readTrial(resultOf([failed(), failed('crash')], { end: 'endless-loop', stoppedIn: 1 }), twoTests())).toEqual(
      KILLED,
    );
  });
});

describe('in a file that is red without any mutant, an error', () => {
  test.each([
    ['is no detection while as many tests run', ['passed', 'passed'], SURVIVED],
    [
      'is a detection when it keeps a test from running',
      ['passed', 'skipped'],
      { status: 'killed', how: 'crash', credited: true },
    ],
    [
      'is no detection when the run only stopped at a failed test',
      [failed(), 'skipped'],
      { ...KILLED, credited: false },
    ],
  ])('%s', (_what, tests, expected) => {
    expect(
      readTrial(resultOf(tests, { errors: [CRASH] }), twoTests({ unreliable: [WHOLE_FILE], hollow: [0] })),
    ).toEqual(expected);
  });
});

describe('when the mutant changes which tests are declared', () => {
  const added = { path: ['an added case'] };
  const [first, second] = [{ path: ['case 0'] }, { path: ['case 1'] }];

  test('a failed test is known by its title', () => {
    expect(readTrial(resultOf([failed('assertion', second)]), twoTests())).toEqual({ ...KILLED, test: 1 });
  });

  test('a new test that fails kills for the file', () => {
    expect(readTrial(resultOf([first, second, failed('assertion', added)]), twoTests())).toEqual({
      ...KILLED,
      test: undefined,
    });
  });

  test('a new test earns credit although a hollow one failed before it', () => {
    const result = resultOf([failed('assertion', first), second, failed('assertion', added)]);

    expect(readTrial(result, twoTests({ hollow: [0] }))).toEqual({ ...KILLED, test: undefined });
  });

  test('an endless loop is a timeout by the test that it was in', () => {
    const result = resultOf([added, failed('crash', first), { ...second, state: 'skipped' }], {
      end: 'endless-loop',
      stoppedIn: 1,
    });

    expect(readTrial(result, twoTests())).toEqual({ status: 'timeout', test: 0, how: 'crash', credited: true });
  });
});
