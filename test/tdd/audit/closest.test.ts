import { expect, it } from 'vitest';
import { closestAmong } from '../../../src/tdd/audit/check-scenarios.js';

const HALF = 0.5;

it.each([
  ['other endings', 'Rejected loans', ['waives fees', 'rejects a loan'], 'rejects a loan'],
  ['camel case', 'lateFee', ['due date', 'the late fee'], 'the late fee'],
  ['exactly the least share', 'late fee', ['late loan'], 'late loan'],
  ['less than the least share', 'late fee cap', ['late loan'], undefined],
  ['a better one further on', 'late fee', ['late loan', 'late fee'], 'late fee'],
  ['a tie', 'late fee', ['late loan', 'daily fee'], 'late loan'],
  ['only empty words in common', 'when it is the cap', ['when it is the fee'], undefined],
  ['long numbers that start alike', '1000001', ['1000002'], undefined],
  ['dotted numbers', '1.2', ['2.1', '1.2'], '1.2'],
  ['no words at all', '…', ['late fee'], undefined],
])('chooses among names with %s', (_situation, text, names, expected) => {
  expect(closestAmong(names, (name) => name)(text, HALF)).toBe(expected);
});
