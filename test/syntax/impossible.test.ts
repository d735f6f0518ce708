import { describe, expect, test } from 'vitest';
import { choose } from '../mutation/harness.js';

/** For the last ordering comparison: whether a test is asked to meet its boundary, by a site and by a mutant alike. */
async function asksForBoundary(body) {
  const text = `export function f(a, b, list) {\n${body}\n}`;
  const { sources, mutants } = await choose({ 'a.ts': text });
  const shifts = mutants.filter(({ family }) => family === 'boundary');
  const sites = sources[0].sites.filter(({ kind }) => kind === 'boundary');
  const counts = ({ ignoredBecause, equivalent }) => !ignoredBecause && !equivalent;
  expect(sites).toHaveLength(shifts.filter(counts).length);
  return counts(shifts.at(-1));
}

describe('a boundary', () => {
  test.each([
    'return !a || a < 0;',
    'return a && a > 0;',
    'if (a <= b) return 0; return a > b;',
    'if (a === 0) throw new Error(say(a)); log(); return a < 0;',
    'if (a > 5) { return a >= 5; }',
    'if (a <= 10) return 1; else if (10 < a) return 2;',
    'return list.length !== 0 && list.length > 0;',
    'return a > b ? a : b;',
    'if (a > 100) a = 100; return a;',
  ])('costs nothing in %s', async (body) => {
    expect(await asksForBoundary(body)).toBe(false);
  });

  test.each([
    'return !a || a < 1;',
    'return a || a < 0;',
    'return !b || a < 0;',
    'if (a === 0) log(); return a < 0;',
    'if (a === 0) return; a -= 1; return a < 0;',
    'if (a === 0) return; return list.some((a) => a < 0);',
    'if (list.length === 0) return; list.pop(); return list.length > 0;',
    'if (a === 0) return; while (a > 0) a--;',
    'if (a > 0) return 1; return a < 0;',
    'if (a === 5) return 0; ({ a } = b); return a > 5;',
    'if (a === 5) return 0; if (b) { const { a } = b; return a > 5; }',
    'if (a > 5) { for (const each of list) { if (each) { a = 5; break; } } return a > 5; }',
    'const grow = () => { a++; }; if (a === 5) return 0; grow(); return a > 5;',
    'if (a === b) return 0; return a < b ? -1 : 1;',
    'return a > b ? a : 0;',
    'if (a > b) { b = a; list.push(a); }',
    'return next() > b ? next() : b;',
  ])('is still asked for in %s', async (body) => {
    expect(await asksForBoundary(body)).toBe(true);
  });
});

test.each([
  ["function g(a, unit = 'kg') {} export const f = (a) => g(a, 'lb');", false],
  ["const g = (a, unit = 'kg') => a; export const f = (a) => g(a, `${a}`);", false],
  ["function g(a, unit = 'kg') {} export const f = (a) => g(a, 'lb') + g(a);", true],
  ["function g(a, unit = 'kg') {} export const f = (a, unit) => g(a, unit);", true],
  ["function g(a, unit = 'kg') {} export const f = (a, given = 'lb') => g(a, given);", false],
  ["function g(a, unit = 'kg') { g(a, unit); g(a, a ? unit + 's' : a.unit ?? 'lb'); }", false],
  ["function g(a, unit = 'kg') { unit = a.unit; g(a, unit); }", true],
  ["function g(a, unit = 'kg') { for (const unit of a) g(a, unit); }", true],
  ["function g(a, unit = 'kg') { g(a, a ? 'lb' : a.unit); }", true],
  ["function g(a, unit = 'kg') {} export const f = (a) => g(...a, 'lb');", true],
  ["function g(a, unit = 'kg') {} g(1, 'lb'); export { g };", true],
  ["export function g(a, unit = 'kg') {} g(1, 'lb');", true],
])('whether a caller can leave out the default in %s is %s', async (text, expected) => {
  const { sources } = await choose({ 'a.ts': text });
  expect(sources[0].sites.some(({ wanted }) => wanted === '`unit` left to its default')).toBe(expected);
});

test.each([
  ['return 1; default: a.kind satisfies never;', false],
  ['{ return 1; } default: const left: never = a;', false],
  ['break; default: assertNever(a);', false],
  ['break; default: absurd(a);', false],
  ['return 1; default:', true],
  ['return 1; default: assertNever(a as never);', true],
  ['return 1; default: other satisfies never;', true],
  ['log(); default: a satisfies never;', true],
  ['break; default: if (a.size) return 2; assertNever(a);', true],
  ['break; default: a.size || assertNever(a);', true],
  ['break; default: switch (a.sub) { case 1: break; default: assertNever(a); }', true],
])('whether a test can reach the throw after %s is %s', async (cases, expected) => {
  const { sources } = await choose({
    'a.ts': `declare function absurd(left: never): void;
      export function f(a, other) { switch (a.kind) { case 'one': ${cases} throw new Error('No such kind'); } }`,
  });
  expect(sources[0].sites.some(({ kind }) => kind === 'error')).toBe(expected);
});

test.each([
  ["const own = a + 's'; return label(own);", false],
  ["const own = a + 's'; return list.map(() => label(own));", false],
  ['return list.map(() => label(given));', false],
  ['return list.map((given) => label(given));', true],
  ['const own = a; return label(own);', true],
  ["let own = 'kg'; own = a; return label(own);", true],
  ["{ const own = 'kg'; } return label(own);", true],
  ["for (const own = 'kg'; a; ) break; return label(own);", true],
  ['list.forEach(() => { given = a; }); return list.map(() => label(given));', true],
  ['return list.map(({ given }) => label(given));', true],
])('whether a default is ever taken when its one caller does %s is %s', async (body, expected) => {
  const { sources } = await choose({
    'a.ts': `function label(unit = 'g') { return unit; }\nexport function f(a, list, given = 'kg') { ${body} }`,
  });
  expect(sources[0].sites.some(({ wanted }) => wanted === '`unit` left to its default')).toBe(expected);
});
