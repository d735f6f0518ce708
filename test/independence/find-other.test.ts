import { expect, test } from 'vitest';
import { findOther } from '../../src/independence/find-other.js';

const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday'];

test.each(DAYS)('finds %s when it alone has the effect', async (culprit) => {
  expect(await findOther(DAYS, async (some) => some.includes(culprit))).toBe(culprit);
});

test('prefers the later of two that each have the effect', async () => {
  expect(await findOther(DAYS, async (some) => some.includes('Monday') || some.includes('Thursday'))).toBe('Thursday');
});

test('gives up when the effect needs two at once', async () => {
  expect(await findOther(DAYS, async (some) => some.includes('Monday') && some.includes('Friday'))).toBeNull();
});

test.each([
  [[], null],
  [[0], 0],
])('needs no run to answer %j with %s', async (candidates, expected) => {
  expect(await findOther(candidates, () => Promise.reject(new Error('No run is needed.')))).toBe(expected);
});
