import { ts } from 'ts-morph';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startStrykerDiscovery } from '../../src/mutation/stryker/discovery.js';
import { exactEdit } from '../../src/mutation/stryker/stryker-edits.js';
import { nodeAround } from '../../src/syntax/source/nodes.js';
import { makeProject } from '../support/project.js';
import { choose, realEdit } from './harness.js';

let stryker;
beforeAll(() => void (stryker = startStrykerDiscovery()));
afterAll(() => stryker.close());

async function strykerMutants(texts, options) {
  const { mutants } = await choose(texts, { stryker, ...options });
  // Only Stryker 10 has CallExpression.
  return mutants.filter(({ engine, mutator }) => engine === 'stryker' && mutator !== 'CallExpression');
}

describe("Stryker's mutants are exact edits with a family", () => {
  test.for([
    ['x = a ?? b ?? c;', 'other: x = (a ?? b) && c;', 'other: x = (a && b) ?? c;'],
    ['x = a+-b;', 'other: x = a- -b;', 'other: x = a+ +b;'],
    ['x = (a + b).trim(/* all */).y;', 'other: x = (a + b).y;', 'other: x = (a - b).trim(/* all */).y;'],
    ['x = a?.b?.[c];', 'other: x = a?.b[c];', 'other: x = a.b?.[c];'],
    ['go(!a);', 'logic: go(a);'],
    ['x = a === b && c;', 'logic: x = true;', 'logic: x = false;', 'logic: x = a !== b && c;', 'logic: x = true && c;'],
    ['while (true) go();', 'other: while (false) go();', 'other: while (false) go();'],
    ['for (;;) go();', 'other: for (; false;) go();'],
    ['switch (a) { case b: go(); }', 'other: switch (a) { case b: }'],
    [
      '\uFEFF/* 🍮 */ go(a * b);\r\n/* 🍮 */ go(true);',
      'other: \uFEFF/* 🍮 */ go(a / b);\r\n/* 🍮 */ go(true);',
      'other: \uFEFF/* 🍮 */ go(a * b);\r\n/* 🍮 */ go(false);',
    ],
  ])('in %j', async ([source, ...expected]) => {
    const mutants = await strykerMutants({ 'src/[id] é/a.ts': source });
    expect(mutants.map((mutant) => `${mutant.family}: ${realEdit(source, mutant)}`)).toEqual(expected);
  });
});

test('those that equal a ts-morph mutant, and those of in-source tests, are dropped', async () => {
  const source =
    'export function f(a) { if (a < 1) { throw e; } }\nexport const g = (a) => a;\nif (import.meta.vitest) { test("x", () => 1 + 1); }';
  expect(
    (await strykerMutants({ 'a.ts': source })).map(({ original, replacement }) => [original, replacement]),
  ).toEqual([['a < 1', 'true']]);
});

test('a statement that Stryker 10 removes is kept unless it holds another mutant or is a guard that ts-morph removes', async () => {
  const lines = ['go()', 'go(true);', 'assert(a);', 'if (a) throw new E();'];
  const on = (line, from, to, mutatorName = 'CallExpression', replacement = ';') => ({
    ...{ mutatorName, replacement },
    location: { start: { line, column: from }, end: { line, column: to } },
  });
  const listed = [on(1, 1, 5), on(2, 1, 10), on(2, 4, 8, 'BooleanLiteral', 'false'), on(3, 1, 11), on(4, 8, 22)];
  const { mutants } = await choose(
    { 'a.ts': lines.join('\n') },
    { stryker: { discover: async () => new Map([['a.ts', listed]]) } },
  );
  expect(mutants.filter(({ engine }) => engine === 'stryker').map(({ original }) => original)).toEqual([
    'go()',
    'true',
  ]);
});

test('standard depth takes the ten most critical functions, under the ids they have at full depth', async () => {
  const texts = {
    'a.ts': Array.from(
      { length: 11 },
      (_, index) => `function f${index}(a) { ${index === 4 ? '' : 'if (a) go();'} return a + 1; }\n`,
    ).join(''),
  };
  const full = await strykerMutants(texts);
  expect(await strykerMutants(texts, { depth: 'standard' })).toEqual(
    full.filter(({ functionId }) => functionId !== 'a.ts#f4'),
  );
});

test('a file that Stryker cannot parse costs a notice and only its own mutants', async () => {
  const { mutants, notices } = await choose(
    { 'a.js': 'go(1 + 1);', 'b.js': 'with (a) go(1 + 1);', 'c.js': 'go(1 + 1);' },
    { stryker },
  );
  expect(mutants.map(({ file }) => file)).toEqual(['a.js', 'c.js']);
  expect(notices).toEqual([expect.stringMatching(/^Stryker made no mutants for b\.js.*: 'with' in strict mode/)]);
});

test("the project's Stryker config narrows the files and excludes mutators", async () => {
  const root = makeProject({
    'stryker.conf.mjs':
      "export default { mutate: ['src/**', '!src/b.ts'], mutator: { excludedMutations: ['StringLiteral'] } };",
  });
  const mutants = await strykerMutants(
    { 'src/a.ts': 'go("a" + 1 * 2);', 'src/b.ts': 'go(1 * 2);', 'c.ts': 'go(1 * 2);' },
    { root },
  );
  expect(mutants.map(({ file, mutator, ignoredBecause }) => [file, mutator, ignoredBecause])).toEqual([
    ['src/a.ts', 'StringLiteral', 'excluded by the Stryker config'],
    ['src/a.ts', 'ArithmeticOperator', undefined],
  ]);
});

test('a Stryker config that cannot be read is reported and passed over', async () => {
  const { mutants, notices } = await choose(
    { 'a.ts': 'go(1 * 2);' },
    { stryker, root: makeProject({ 'stryker.conf.json': '{ "mutate": 1 }' }) },
  );
  expect([mutants.length, notices]).toEqual([
    1,
    [expect.stringMatching(/^stryker\.conf\.json could not be read.*mutate/)],
  ]);
});

test('an abort ends the discovery with its reason', async () => {
  const controller = new AbortController();
  const choosing = choose({ 'a.ts': 'go(1 * 2);' }, { stryker: startStrykerDiscovery(controller.signal) });
  controller.abort(new Error('interrupted'));
  await expect(choosing).rejects.toThrow('interrupted');
});

/** `go(original)` after Stryker has printed a replacement for the argument. */
function edited(original, mutatorName, printed) {
  const text = `go(${original});`;
  const start = text.indexOf(original);
  const node = nodeAround(ts.createSourceFile('fare.ts', text, ts.ScriptTarget.ESNext, true), {
    start,
    end: start + original.length,
  });
  const edit = exactEdit(node, mutatorName, printed);
  return edit && text.slice(0, edit.start) + edit.replacement + text.slice(edit.end);
}

test.for([
  ['name.startsWith( prefix )', 'MethodExpression', 'name.endsWith(prefix)', 'go(name.endsWith( prefix ));'],
  ['rows[ 0 ].trim()', 'MethodExpression', 'rows[0]', 'go(rows[ 0 ]);'],
  ["name['trim']()", 'MethodExpression', 'name', 'go(name);'],
  ['name.trim()', 'MethodExpression', 'name.trim[0]', 'go(name.trim[0]);'],
  ['/^\\d+$/u', 'Regex', '/\\d+$/u', 'go(/\\d+$/u);'],
])("%s changed by %s to %s keeps the user's own text", ([original, mutatorName, printed, expected]) => {
  expect(edited(original, mutatorName, printed)).toBe(expected);
});

test.for([
  ['/(?<year>\\d)\\k<year>/u', 'Regex', '/\\k<year>/u'],
  ['price * 2', 'ArithmeticOperator', 'price /'],
])('%s changed by %s to %s is no valid code, and so no edit', ([original, mutatorName, printed]) => {
  expect(edited(original, mutatorName, printed)).toBeNull();
});
