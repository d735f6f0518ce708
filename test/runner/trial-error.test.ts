import { expect, test } from 'vitest';
import { toTrialError } from '../../src/runner/trial-error.js';

const MAX_LENGTH = 2000;

test.each([
  ['assertion', { name: 'AssertionError', message: 'the fare is wrong' }],
  ['assertion', { name: 'TestingLibraryElementError', message: 'Unable to find a button' }],
  ['assertion', { name: 'Error', message: 'the fare is wrong', constructor: 'Function<JestExtendError>' }],
  ['assertion', { name: 'Error', message: 'Snapshot `fare 1` mismatched' }],
  ['assertion', { name: 'Error', message: 'the fare is wrong', actual: 4, expected: 5 }],
  ['crash', { name: 'Error', message: 'the fare is wrong', actual: 4 }],
  ['crash', { name: 'Error', message: 'the fare is wrong', expected: 5 }],
  ['crash', { name: 'TypeError', message: 'A zone was expected here' }],
  ['timeout', { name: 'Error', message: 'Test timed out in 5000ms.' }],
  ['timeout', { name: 'Error', message: 'Exceeded timeout of 5000 ms for a test.' }],
  ['timeout', { name: 'Error', message: 'Timeout of 2000ms exceeded.' }],
  ['timeout', { name: 'Error', message: 'test timed out after 50ms' }],
  ['timeout', { name: 'AssertionError', message: 'Hook timed out in 10000ms.' }],
])('the kind is %s for %j', (kind, raw) => {
  expect(toTrialError(raw, false)).toEqual({ name: raw.name, message: raw.message, kind });
});

test.each([
  ['sold out', 'sold out'],
  [404, '404'],
  [null, ''],
  [undefined, ''],
])('a thrown %j is a crash with the message "%s"', (thrown, message) => {
  expect(toTrialError(thrown, true)).toStrictEqual({ name: 'Error', message, kind: 'crash' });
});

test.each([
  [true, 'at fare.js:3:9'],
  [false, undefined],
])('when asking for the stack is %s, the stack is %s', (withStack, stack) => {
  expect(toTrialError({ message: 'sold out', stack: 'at fare.js:3:9' }, withStack).stack).toBe(stack);
});

test('a long message is cut, and a stack at twice that length', () => {
  const { message, stack } = toTrialError(
    { message: 'm'.repeat(3 * MAX_LENGTH), stack: 's'.repeat(3 * MAX_LENGTH) },
    true,
  );
  expect([message, stack]).toEqual([`${'m'.repeat(MAX_LENGTH - 1)}…`, `${'s'.repeat(2 * MAX_LENGTH - 1)}…`]);
});

test('colours are taken out before a message is cut, so that no half of a code is left', () => {
  const plain = 'm'.repeat(MAX_LENGTH - 2);
  expect(toTrialError({ message: `${plain}\u001B[31m!\u001B[39m` }, false).message).toBe(`${plain}!`);
});

test.each([
  [
    'expect(received).toBe(expected) // Object.is equality\n\nExpected: 5\nReceived: 4',
    'expect(received).toBe(expected) Expected: 5 Received: 4',
  ],
  ['Expected values to be strictly equal:\n\n4 !== 5\n', 'Expected values to be strictly equal: 4 !== 5'],
  ['The fare is wrong:\n\n4 !== 5', 'The fare is wrong:\n\n4 !== 5'],
])('the values of %j come on its first line where a library put them below', (message, expected) => {
  expect(toTrialError({ message }, false).message).toBe(expected);
});
