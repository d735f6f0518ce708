import { describe, expect, test } from 'vitest';
import { choose, replacing } from './harness.js';

test.each([
  ['if (b && (a.late || b)) pay();', true],
  ['return (a.late || b) === true;', true],
  ['switch (true) { case a.late || b: pay(); }', true],
  ['pay(a.late && b);', undefined],
  ['if (a.late && b) pay(a.late || b);', undefined],
])('whether the last swap of && and || in %s changes a part of a decision is %s', async (code, expected) => {
  const { mutants } = await choose({ 'a.js': `export function f(a, b) { ${code} }` });
  const swaps = mutants.filter(({ mutator }) => mutator === 'swap-and-or');
  expect(swaps.toSorted((a, b) => a.span.start - b.span.start).at(-1).inDecision).toBe(expected);
});

test.each([
  ['for (let i = 0; i < a.length; i++) b(a[i]);', true],
  ['if (a.length >= b) return a; return pad(a, b);', true],
  ['return a >= b;', undefined],
])('whether the boundary in %s only chooses a way on is %s', async (code, expected) => {
  const { mutants } = await choose({ 'a.js': `export function f(a, b) { ${code} }` });
  expect(mutants.find(({ family }) => family === 'boundary').inDecision).toBe(expected);
});

test.each([
  ["return a.join(', ');", true],
  ["return a.concat(', ');", undefined],
])('whether the text in %s only steers a built-in method is %s', async (code, expected) => {
  const { mutants } = await choose({ 'a.js': `export function f(a) { ${code} }` }, { config: replacing("', '", "''") });
  expect(mutants.find(({ mutator }) => mutator === 'own').inDecision).toBe(expected);
});

test.each([
  ['pay(a, !!b);', true],
  ['return !!b;', undefined],
])('whether the negation in %s only steers a function is %s', async (code, expected) => {
  const { mutants } = await choose({ 'a.js': `export function f(a, b) { ${code} }` }, { config: replacing('!b', 'b') });
  expect(mutants.find(({ mutator }) => mutator === 'own').inDecision).toBe(expected);
});

describe('the boundary mutant is ignored', () => {
  const LOGS = 'only decides or feeds a logger call';
  const DEV = 'runs only in development';

  test.for([
    ['if (a < 1) console.warn("low");', LOGS],
    ['this.logger.debug(a < 1);', LOGS],
    ['a < 1 && log.info("low");', LOGS],
    ['logger.info((refill.isLow = a < 1));', undefined],
    ['if (a < 1) logger.info(++refill.count);', undefined],
    ['{ const text = `low: ${refill(a < 1)}`; logger.error(text); }', undefined],
    ['{ const text = `low: ${++a < 1}`; logger.error(text); }', undefined],
    ['{ const text = `low: ${a < 1}`; logger.error(text); refill(); }', LOGS],
    ['{ const text = `low: ${a < 1}`; logger.error(text); refill({ text }); }', undefined],
    ['if (a < 1) { console.warn("low"); refill(); }', undefined],
    ['#!/usr/bin/env node\nconsole.log(a < 1);', undefined],
    ['if (process.env.NODE_ENV !== "production") check(a < 1);', DEV],
    ['if (process.env.NODE_ENV === "production") check(a < 1);', undefined],
    ['if (import.meta.env.DEV || strict) check(a < 1);', undefined],
    ['// @generated\ncheck(a < 1);', 'generated code'],
    [
      '// Stryker disable next-line EqualityOperator: same result\ncheck(a < 1);',
      'disabled by a Stryker comment: same result',
    ],
    ['// Stryker disable next-line all\ngo();\ncheck(a < 1);', undefined],
    ['// Stryker disable all\ngo();\ncheck(a < 1);', 'disabled by a Stryker comment'],
    ['// Stryker disable all\ngo();\n// Stryker restore all\ncheck(a < 1);', undefined],
    ['// Stryker disable StringLiteral\ncheck(a < 1);', undefined],
    ['/* Stryker disable all */a < 1 && go();', 'disabled by a Stryker comment'],
    ['check(a < 1);\n// Stryker disable all\ngo();', undefined],
    ['check(a < 1);\n// Stryker disable next-line all', undefined],
    ['// Stryker finds nothing here\ncheck(a < 1);', undefined],
    ['// test-architect-ignore boundary: about the next line\ngo();\ncheck(a < 1);', undefined],
    ['check(a < 1); // test-architect-ignore boundary: never equal', 'waived: never equal'],
    ['check(a < 1); // test-architect-ignore boundary', undefined],
    ['check(a < 1); // test-architect-ignore guard: other family', undefined],
  ])('in %j: %s', async ([source, reason]) => {
    const { mutants, population } = await choose({ 'a.ts': source });
    expect([mutants.find(({ family }) => family === 'boundary').ignoredBecause, population.boundary]).toEqual([
      reason,
      reason ? 0 : 1,
    ]);
  });
});

test('a waiver covers no mutant of another file', async () => {
  const { mutants } = await choose({
    'a.ts': 'check(a < 1); // test-architect-ignore boundary: never equal',
    'b.ts': 'check(a < 1);',
  });
  expect(mutants.map(({ file, ignoredBecause }) => [file, ignoredBecause])).toEqual([
    ['a.ts', 'waived: never equal'],
    ['b.ts', undefined],
  ]);
});
