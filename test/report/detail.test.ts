import { expect, test } from 'vitest';
import { fitted } from '../../src/report/markdown/page.js';

/** A report that is `rich` while it has room for at least `files` files, and otherwise only names that room. */
const fit = (rich, files) => fitted((detail) => (detail.files >= files ? rich : `room for ${detail.files}`));

test.each([
  ['11,500 small letters', 'a'.repeat(11_500), 10],
  ['9,999 bytes that may each be a token', '#'.repeat(9999), 10],
  ['more than 11,500 letters, once it is brief', 'a'.repeat(11_501), 3],
])('keeps a report of %s', (_, rich, files) => {
  expect(fit(rich, files)).toBe(rich);
});

test.each([
  ['11,501 small letters', 'a'.repeat(11_501), 10, 'room for 5'],
  ['10,000 bytes that may each be a token', '#'.repeat(10_000), 10, 'room for 5'],
  ['10,000 such bytes at every level but the last', '#'.repeat(10_000), 1, 'room for 0'],
])('gives up detail in a report of %s', (_, rich, files, shorter) => {
  expect(fit(rich, files)).toBe(shorter);
});
