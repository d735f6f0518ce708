import { expect, it } from 'vitest';
import { anyOf, fold, listed, shorten, wordSet } from '../../src/tdd/words.js';

it('folds case, accents, curly quotes and spacing away', () => {
  expect(fold('  TRIANGULACIÓN\u200B\t didn’t\n')).toBe("triangulacion didn't");
});

it('makes a set of the words of a text', () => {
  expect(wordSet(' red green\n  refactor ')).toEqual(new Set(['red', 'green', 'refactor']));
});

it('matches alternatives only as whole words', () => {
  const pattern = anyOf('red', 'rojo');
  expect(['went red.', 'rojo', 'covered', 'redo'].filter((text) => pattern.test(text))).toEqual(['went red.', 'rojo']);
});

it.each([
  ['late\n  fee ', 8, 'late fee'],
  ['late fees', 8, 'late fe…'],
  ['a'.repeat(161), undefined, `${'a'.repeat(159)}…`],
])('shortens %j to one line within a limit of %s', (text, limit, expected) => {
  expect(shorten(text, limit)).toBe(expected);
});

it.each([
  [['fee', 'loan', 'due'], undefined, 'fee, loan, due'],
  [['fee', 'loan', 'due', 'cap'], undefined, 'fee, loan, due and 1 more'],
  [['fee', 'loan', 'due'], 1, 'fee and 2 more'],
])('lists %j, showing %s', (items, shown, expected) => {
  expect(listed(items, shown)).toBe(expected);
});
