import { expect, test } from 'vitest';
import { choose } from './harness.js';

test.for([
  ['if (name === null) return;', '`name` null', undefined],
  ['if (name === null) throw e;', '`name` null', true],
  ['if (name !== null) go(); else throw e;', '`name` null', true],
  ['if (name !== null) return;', undefined, undefined],
  ['if (isShut()) throw e; throw other;', 'an input that reaches this `throw`', true],
  ['if (isShut()) return Promise.reject(e);', undefined, undefined],
  ['assert(name);', undefined, true],
])('the removed guard of `%s` needs %s, and throws: %s', async ([body, wanted, throws]) => {
  const { mutants, sources } = await choose({ 'a.ts': `function greet(name) { ${body} go(); }` });
  const guard = mutants.find(({ family }) => family === 'guard');
  expect([sources[0].sites.find(({ id }) => id === guard.siteId)?.wanted, guard.throws]).toEqual([wanted, throws]);
});

test('each guard and comparison links to its own site', async () => {
  const { mutants, sources } = await choose({ 'a.ts': 'if (age < 0) throw young;\nif (age > 150) throw old;' });
  const linked = mutants
    .filter(({ siteId }) => siteId)
    .map(({ siteId }) => sources[0].sites.find(({ id }) => id === siteId).text);
  expect(linked).toEqual(['throw young;', 'age < 0', 'throw old;', 'age > 150']);
});

test.for([
  ['body', 'the body changes', 'export function f() { return a < 2; }', true],
  ['boundary', 'only the layout changes', 'export function f() {\n  return a<1;\n}', true],
  ['boundary', 'the comparison changes', 'export function f() { return a < 2; }', false],
])('whether a %s mutant keeps its id when %s', async ([wanted, , edited, isKept]) => {
  const idIn = async (text) => (await choose({ 'a.ts': text })).mutants.find(({ family }) => family === wanted).id;
  expect((await idIn(edited)) === (await idIn('export function f() { return a < 1; }'))).toBe(isKept);
});
