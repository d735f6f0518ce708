import path from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { FALLBACK_PROBES_PATH } from '../../src/model/probes.js';
import { startStrykerDiscovery } from '../../src/mutation/stryker/discovery.js';
import { REPO, makeProject } from '../support/project.js';
import { compile, prepare, probesFor, realEdit } from './harness.js';

let stryker;
beforeAll(() => void (stryker = startStrykerDiscovery()));
afterAll(() => stryker.close());

function outcome(load, probes) {
  try {
    return JSON.stringify(load(probes).result);
  } catch (error) {
    return error.name;
  }
}

describe('each switch gives what its real edit gives', () => {
  test.for([
    [
      'names of functions',
      'const o = { f: (a) => a }; class A { g = () => 1; static #h = () => 2; static n = A.#h.name }\nexport const result = [o.f.name, o.f.length, new A().g.name, A.n];',
    ],
    [
      '`this` of calls and tags',
      'const o: any = { k: "v", m() { return this.k }, n: null }; export const result = [o["m"](), o?.m(), o.m?.(), (o?.m)!(), o.n?.a.b, o["m"]`x`];',
    ],
    [
      'assignment targets',
      'const o = { a: 1 }; let b, c; [o["a"], b = 1 + 1] = [3]; ({ c = () => 1 } = {} as any); delete o?.["z"]; export const result = [o, b, c.name];',
    ],
    [
      'JSX',
      'const h = (...all) => all; export const result = [1, 2].filter((n) => (\n<b title="x" on={n > 1}>\n  two\n  lines {n && <i />}\n</b>\n)).map((n) => <p>{n + 1}</p>).some((p) => <a>\n x\n</a> && p);',
    ],
    [
      'constructors',
      'class A { constructor(public a = 1 > 2) { this.a ||= true } }\nclass B extends A { b = 1 < 2; constructor(private c = "c") { super(c === "") } }\nexport const result = new B();',
    ],
    [
      'directives and generators',
      'function* f(a) { "use strict"\n if (a > (yield 1)) return\n yield a && 2 }\nexport const result = [...f(1)];',
    ],
    [
      'falling through',
      'const seen = []; switch (1 as number) { case 1: const a = "a"; seen.push(a); case 2: seen.push(2); break; default: seen.push(3) }\nexport const result = seen;',
    ],
    [
      'code without semicolons',
      'let n = 1\nconst seen = []\nn > 0 && n < 2 && seen.push(n)\nn++\n;[n].forEach((x) => seen.push(x))\nexport const result = seen',
    ],
    [
      'types in a copy',
      'export const result = [1].every((n) => {\n interface I {\n a: 1\n b(): void\n }\n type T = { a: 1\n b: 2 }\n class C { x = 1\n y\n z() {} }\n return n > new C().x })',
    ],
  ])('for %s', async ([, text]) => {
    const { mutants, instrumented } = await prepare({ 'a.tsx': text }, { stryker });
    const load = compile('a.tsx', instrumented.texts.get('a.tsx'));
    const switched = [-1, ...mutants.map(({ id }) => instrumented.mutants.get(id).switch)].map((mutant) =>
      outcome(load, probesFor(instrumented, { mutant })),
    );
    expect(switched).toEqual(
      [text, ...mutants.map((mutant) => realEdit(text, mutant))].map((edited) => outcome(compile('a.tsx', edited))),
    );
  });
});

test('an edit of one token that regroups its neighbours is switched with them', async () => {
  const times = {
    name: 'times',
    family: 'other',
    mutate: (node) =>
      node.getText() === '+' ? [{ start: node.getStart(), end: node.getEnd(), replacement: '||' }] : [],
  };
  const { instrumented } = await prepare({ 'a.js': 'exports.result = 2 + 3 - 1;' }, { config: { mutators: [times] } });
  expect(outcome(compile('a.js', instrumented.texts.get('a.js')), probesFor(instrumented, { mutant: 0 }))).toBe('2');
});

describe('a mutant is left to the real edit', () => {
  test.for([
    ['in an enum', 'enum E { A = 1 < 2 ? 1 : 0 }'],
    [
      'in a path that the bundler reads',
      'new URL("./a.json", import.meta.url); import.meta.glob("./*.ts"); import(`./${name}.js`);',
    ],
    ['in the names that Node reads from a CommonJS module', 'module.exports = { a, b };'],
  ])('%s', async ([, text]) => {
    const { instrumented } = await prepare({ 'a.ts': text }, { stryker });
    const { loaded } = instrumented.sources.get('a.ts');
    expect(new Set([...instrumented.mutants.values()].map((each) => `${each.switch} ${each.mayDiffer}`))).toEqual(
      new Set([`null ${loaded}`]),
    );
  });
});

describe('a removed guard may differ', () => {
  test.for([
    ['a.n > 5', { n: 1 }, false],
    ['a.n > 5', { n: 9 }, true],
    ['a.n > 5', null, true],
    ['a.n > 5', { n: new Date(0) }, true],
    ['a.n > 5', Object.defineProperty({}, 'n', { get: () => 1 }), true],
    ['a.n > 5', new Proxy({ n: 1 }, {}), true],
    ['!Array.isArray(a) || a.length === 0', [1], false],
    ['a.has(1) || a.size > 3', new Set(), false],
    ['a.has(1)', { has: () => false }, true],
    ['a.n && a.pop()', { n: 0 }, false],
    ['a.pop()', [], true],
  ])('for `%s` with %o: %s', async ([condition, input, expected]) => {
    const { mutants, instrumented } = await prepare({
      'a.js': `exports.f = (a) => { try { if (${condition}) return 1; } catch {} };`,
    });
    const probes = probesFor(instrumented);
    compile('a.js', instrumented.texts.get('a.js'))(probes).f(input);
    const { mayDiffer } = instrumented.mutants.get(mutants.find(({ family }) => family === 'guard').id);
    expect(mayDiffer.some((probe) => probes.counts[probe] !== 0)).toBe(expected);
  });
});

describe('probes', () => {
  const AGE = 'exports.f = (age, unit = "y") => {\n  if (age < 18)\n    throw new Error();\n  return age + unit;\n};';

  async function afterCalls(text, calls, options) {
    const { sources, instrumented } = await prepare({ 'a.js': text });
    const probes = probesFor(instrumented, options);
    calls(compile('a.js', instrumented.texts.get('a.js'))(probes).f);
    return { sites: sources[0].sites, instrumented, probes };
  }

  test('tell which sites were taken', async () => {
    const { sites, instrumented, probes } = await afterCalls(AGE, (f) => f(18));
    const taken = sites.filter(({ id }) => probes.counts[instrumented.sites.get(id)] > 0);
    expect(taken.map(({ wanted }) => wanted)).toEqual([
      '`unit` left to its default',
      '`age < 18` false',
      '`age` equal to 18',
    ]);
  });

  test('tell which lines ran', async () => {
    const { instrumented, probes } = await afterCalls(AGE, (f) => f(30));
    expect(instrumented.sources.get('a.js').lines.map(([line, probe]) => [line, probes.counts[probe]])).toEqual([
      [1, 1],
      [2, 1],
      [3, 0],
      [4, 1],
    ]);
  });

  test('keep the operands that came closest', async () => {
    const { probes } = await afterCalls(AGE, (f) => [40, 25, 30].map((age) => f(age)));
    expect([...probes.closest.values()]).toEqual([{ left: 25, right: 18 }]);
  });

  test('let the runner end an endless loop', async () => {
    const onLoop = (rounds) => {
      throw new Error(`stopped after ${rounds}`);
    };
    await expect(afterCalls('exports.f = () => { for (;;); };', (f) => f(), { onLoop })).rejects.toThrow(
      'stopped after 4096',
    );
  });

  test('count a checkpoint without joining it to the line before', async () => {
    const text = 'exports.result = String\nMath.abs(1)';
    const checkpoints = [{ id: 'c', file: 'a.test.js', span: { start: text.indexOf('Math'), end: text.length } }];
    const { instrumented } = await prepare({ 'a.test.js': text }, { checkpoints });
    const probes = probesFor(instrumented);
    expect([
      compile('a.js', instrumented.texts.get('a.test.js'))(probes).result,
      probes.counts[instrumented.checkpoints.get('c')],
    ]).toEqual([String, 1]);
  });

  test('give way to a stand-in where there is neither a runner nor Node', async () => {
    const { instrumented } = await prepare({ 'a.js': AGE });
    expect(compile('a.js', instrumented.texts.get('a.js'))(undefined).f(18)).toBe('18y');
  });
});

test.for(['a.mjs', 'a.cjs'])('plain Node runs an instrumented %s and finds its probes by path', async (file) => {
  const { instrumented } = await prepare({
    [file]: '#!/usr/bin/env node\n"use strict"\nconsole.log(process.argv.length < 2)',
  });
  const runtime = path.join(REPO, 'dist/src/runner/runtime/probes.js');
  const dir = makeProject({
    'probes.cjs': `module.exports = require(${JSON.stringify(runtime)}).createProbes({ layout: ${JSON.stringify(instrumented.layout)}, mutant: 0 });`,
  });
  const text = instrumented.texts.get(file).replace(FALLBACK_PROBES_PATH, JSON.stringify(path.join(dir, 'probes.cjs')));
  const { stdout } = await execa(process.execPath, [file], {
    cwd: makeProject({ [file]: text }),
    env: { FORCE_COLOR: '0' },
  });
  expect(stdout).toBe('true');
});

test("an edit leaves the other files' instrumented text as it was, and their mutants still switch", async () => {
  const other = 'exports.isAdult = (age) => age >= 18;';
  const before = await prepare({ 'a.js': 'exports.f = (n) => n > 1;', 'b.js': other });
  const { instrumented, mutants } = await prepare({ 'a.js': 'exports.f = (n) => n > 1 && n < 9;', 'b.js': other });
  const shift = mutants.find(({ file, family }) => file === 'b.js' && family === 'boundary');
  const { switch: mutant, reach } = instrumented.mutants.get(shift.id);
  const probes = probesFor(instrumented, { mutant });

  const isAdult = compile('b.js', instrumented.texts.get('b.js'))(probes).isAdult(18);

  expect(instrumented.texts.get('b.js')).toBe(before.instrumented.texts.get('b.js'));
  expect({ isAdult, reached: probes.counts[reach] }).toEqual({ isAdult: false, reached: 1 });
});
