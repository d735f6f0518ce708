import { expect, it } from 'vitest';
import { rulesIn } from './sample.js';

const named = (group, title) => `describe('${group}', () => { it('${title}', () => { expect(fits(2)).toBe(true) }) })`;

it.each([
  ['rooms', 'correctly renders'],
  ['rooms', 'properly renders'],
  ['rooms', 'handles rooms correctly'],
  ['rooms', 'test fits 2'],
  ['rooms', 'works empty'],
  ['rooms', '#1'],
  ['rooms', 'renders Ok'],
  ['admits couples', 'case 1'],
  ['admits the data', 'case 1'],
  ['when guests arrive late', 'case 1'],
  ['late night arrival', 'case 1'],
])('calls "%s > %s" vague', (group, title) => {
  expect(rulesIn(named(group, title))).toEqual(['vague-name']);
});

it.each([
  ['rooms', 'handles zero correctly'],
  ['rooms', 'correctly works offline'],
  ['rooms', 'returns the input'],
  ['rooms', 'returns the first result'],
  ['rooms', 'is empty'],
  ['rooms', 'fits again'],
  ['rooms', 'Matches on an Ok'],
  ['rooms', 'returns a promise to the result value on an Ok'],
  ['admits a couple', 'case 1'],
])('accepts "%s > %s"', (group, title) => {
  expect(rulesIn(named(group, title))).toEqual([]);
});
