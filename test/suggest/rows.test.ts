import { expect, test } from 'vitest';
import { PLAIN_STYLE } from '../../src/search/scenario/print.js';
import { rowFor, tablesIn } from '../../src/suggest/rows.js';

const CANDIDATE = {
  scenario: [{ id: 0, callee: { kind: 'ref', root: 'src/a.js#pad', path: [] }, args: ['a', 2] }],
  handling: ['plain'],
  check: { kind: 'equals', subject: { kind: 'result', step: 0 }, path: [], expected: ' a' },
};

function rowIn(text) {
  const tables = tablesIn('a.test.ts', text, ({ start, end }) => `src/a.js#${text.slice(start, end)}`);
  return rowFor(CANDIDATE, tables, PLAIN_STYLE)?.text;
}

test.each([
  ["test.each([['b', 1, 'b']])('t', (s, n, out) => { expect(pad(s, n)).toBe(out); });", "['a', 2, ' a'],"],
  ["it.for([['b', 1, 'b']] as const)('t', ([out, n, s]) => expect(pad(s, n)).to.equal(out));", "[' a', 2, 'a'],"],
  [
    "const cases = [{ s: 'b', n: 1, out: 'b' }]; for (const t of cases) test(t.s, () => expect(pad(t.s, t.n)).toEqual(t.out));",
    "{ s: 'a', n: 2, out: ' a' },",
  ],
  [
    "[{ s: 'b', n: 1, out: 'b' }].forEach(({ s: text, n, out }) => { it(text, () => { assert.equal(pad(text, n), out); }); });",
    "{ s: 'a', n: 2, out: ' a' },",
  ],
])('a row fits %s', (text, row) => {
  expect(rowIn(text)).toBe(row);
});

test.each([
  "test.each([['b', 1, 'b']])('t', (s, n, out) => expect(trim(s, n)).toBe(out));",
  "test.each([['b', 1, 'b']])('t', (s, n, out) => expect(pad(s, n)).not.toBe(out));",
  "test.each([['b', 1, 'b']])('t', (s, n, out) => expect(pad(s, n + 1)).toBe(out));",
  "test.each([['b', 1]])('t', (s, n) => expect(pad(s, n)).toBe(s));",
  "test.each([['short', 'b', 1, 'b']])('%s', (_, s, n, out) => expect(pad(s, n)).toBe(out));",
  "test.each([['b', 1, 'b']])('t', (s, n, out) => { expect(pad(s, n)).toBe(out); expect(trim(out)).toBe(s); });",
  "const cases = [['b', 1, 'b']]; test.each(cases)('t', (s, n, out) => expect(pad(s, n)).toBe(out)); test.each(cases)('u', check);",
])('no row fits %s', (text) => {
  expect(rowIn(text)).toBeUndefined();
});
