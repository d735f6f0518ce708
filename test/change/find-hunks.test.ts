import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { emittedOf } from '../../src/syntax/source/emitted.js';
import { syntaxErrors } from '../../src/syntax/syntax-errors.js';
import { syntaxOf } from '../support/syntax.js';
import { compared, inFunction } from './versions.js';

const FILE = 'src/cart.tsx';
const edited = (before, after) => compared({ [FILE]: before }, { [FILE]: after }).comparison;
const placesOf = ({ hunks }) =>
  hunks.map(({ facts: { line, endLine } }) => (line === endLine ? line : [line, endLine]));

/** As it is emitted; it throws if the text does not parse. */
function codeOf(text) {
  const syntax = syntaxOf({ [FILE]: text });
  expect(syntaxErrors(syntax), text).toEqual([]);
  return emittedOf(syntax.sourceFile(FILE).compilerNode).code;
}

describe('a change has no hunk when it is only of', () => {
  test.each([
    [
      'types',
      'export const f = (a: any) => (a as any).b!;',
      'export const f = <T,>(a: T): number => a.b satisfies number;',
    ],
    ['an interface', 'export const a = 1;', 'export interface A { b: 1 }\nexport const a = 1;'],
    [
      'overloads',
      'export function f(a) { return a; }',
      'export function f(a: 1): 1;\nexport function f(a) { return a; }',
    ],
    ['access modifiers', 'export class A { b = 1; }', 'export class A implements B { private readonly b = 1; c?: 2 }'],
    [
      'an import of types',
      "import { a } from 'b';\nexport const c = a;",
      "import { type D, E, a } from 'b';\nexport const c: D | E = a;",
    ],
    ['comments', 'export const a = 1;', '/** One. */\nexport const a = /* one */ 1;'],
    ['brackets', 'export const f = (a) => { if (a) b(a + 1); };', 'export const f = a => { if (a) { b((a + 1)); } };'],
    ['the brackets of a chain', inFunction('return a && (b && c);'), inFunction('return a && b && c;')],
    [
      'the braces of a case',
      inFunction('switch (a) { case 1: b(); c(); }'),
      inFunction('switch (a) { case 1: { b(); c(); } }'),
    ],
    ['the braces of an attribute', 'export const A = <p id={"a"} />;', 'export const A = <p id="a" />;'],
    ['the order of flags', 'export const a = /b/ig;', 'export const a = /b/gi;'],
    [
      'an unused import that a parameter hides',
      `import tax from 'a';\n${inFunction('return tax;')}`,
      inFunction('return tax;'),
    ],
    [
      'the names of variables',
      'export function f(a) { for (const b of a) g({ b }, (c) => c + b); }',
      'export function f(all) { for (const one of all) g({ b: one }, (d) => d + one); }',
    ],
    [
      '`let` where nothing is assigned',
      inFunction('let a = tax;', 'a.b = 1;'),
      inFunction('const a = tax;', 'a.b = 1;'),
    ],
    [
      'the name of a function',
      `const a = () => 1;\n${inFunction('return a();')}`,
      `const b = () => 1;\n${inFunction('return b();')}`,
    ],
    [
      'the name of a field',
      'export class A { #b = 1; c() { return this.#b; } }',
      'export class A { #d = 1; c() { return this.#d; } }',
    ],
    ['quotes', "export const a = { 'b': 'c' };", 'export const a = { b: `c` };'],
    ['how a number is written', 'export const a = 1000;', 'export const a = 1_000;'],
    ['layout', 'export const a = [1, 2];\n', '\uFEFFexport const a = [\r\n  1,\r\n  2,\r\n]\r\n'],
    [
      'the layout of markup',
      'export const A = () => <p>a <b /></p>;',
      "export const A = () => (\n<p>\n a{' '}\n<b />\n</p>);",
    ],
    [
      'the order of functions',
      'function a() { x(); }\nfunction b() { y(); }',
      'function b() { y(); }\nfunction a() { x(); }',
    ],
    [
      'the order of values that depend on nothing',
      'const a = new Map();\nstart();\nconst b = [1, () => c()];',
      'const b = [1, () => c()];\nstart();\nconst a = new Map();',
    ],
    [
      'a key that goes with its function',
      'const a = 1;\nfunction b() {}\nexport default { a, b };',
      'const a = 1;\nexport default { a };',
    ],
    ['in-source tests', 'export const a = 1;', "export const a = 1;\nif (import.meta.vitest) { it('is', () => {}); }"],
    ['a prefix of a built-in module', "import { a } from 'fs';\na();", "import { a } from 'node:fs';\na();"],
    [
      'a function that nothing calls any more',
      'export const a = 1;\nexport function b() { c(); }',
      'export const a = 1;',
    ],
  ])('%s', (_, before, after) => {
    expect(placesOf(edited(before, after))).toEqual([]);
  });

  test('where a function lives', () => {
    const fee = 'export function fee(grams) { return grams * 2; }\n';
    const user = (from) => `import { fee } from './${from}';\nexport const pay = () => fee(1);\n`;
    const { comparison } = compared(
      { 'src/old.ts': fee, 'src/pay.ts': user('old'), 'src/index.ts': "export * from './old';" },
      { 'src/fee.ts': fee, 'src/pay.ts': user('fee'), 'src/index.ts': "export * from './fee';" },
    );
    expect(comparison.hunks).toEqual([]);
  });
});

describe('one hunk, whose undo gives the old code, is made by', () => {
  test.each([
    ['an operator', inFunction('a();', 'return items > 1;'), inFunction('a();', 'return items >= 1;'), 3],
    ['an operand that needs brackets', inFunction('return (items + 1) * 2;'), inFunction('return items * 2;'), 2],
    ['an optional chain', inFunction('return items.a;'), inFunction('return items?.a;'), 2],
    ['a new guard', inFunction('return 1;'), inFunction('if (!tax) {', 'return 0;', '}', 'return 1;'), [2, 4]],
    ['a removed guard', inFunction('a()', 'if (!tax) return 0', 'return 1'), inFunction('a()', 'return 1'), 3],
    ['a removed last argument', inFunction('a(1, 2);'), inFunction('a(1);'), 2],
    ['a new first argument', inFunction('a(2);'), inFunction('a(1, 2);'), 2],
    ['a default', 'export function f(a) { return a; }', 'export function f(a = 1) { return a; }', 1],
    ['a wrap', inFunction('a();', 'b();'), inFunction('if (tax) {', 'a();', '}', 'b();'), [2, 4]],
    ['a move', inFunction('a();', 'b();', 'c();'), inFunction('b();', 'c();', 'a();'), 4],
    [
      'a new case',
      inFunction('switch (tax) {', 'case 1: return 1;', '}'),
      inFunction('switch (tax) {', 'case 1: return 1;', 'case 2: return 2;', '}'),
      4,
    ],
    [
      'a second label of a case',
      inFunction('switch (tax) {', 'case 1:', 'return 1;', '}'),
      inFunction('switch (tax) {', 'case 1:', 'case 2:', 'return 1;', '}'),
      4,
    ],
    [
      'an `else if` before another',
      inFunction('if (a) b();', 'else if (c) d();'),
      inFunction('if (a) b();', 'else if (e) f();', 'else if (c) d();'),
      3,
    ],
    ['`async`', 'export function f() {\n  return 1;\n}', 'export async function f() {\n  return 1;\n}', 1],
    ['a part of a template', 'export const f = (a) => `b${a}`;', 'export const f = (a) => `c${a}`;', 1],
    ['an attribute', 'export const A = () => <p id="a" />;', 'export const A = () => <p id="a" hidden />;', 1],
    ['the first value of a field', 'export class A {\n  b?: 1\n}', 'export class A {\n  b = 1\n}', 2],
    ['a field that loses its value', 'export class A {\n  b = 1\n}', 'export class A {\n  b?: 1\n}', 2],
    [
      'a private field that is gone',
      'export class A {\n  #b\n  c() { return this.#b }\n}',
      'export class A {\n  c() { return 1 }\n}',
      2,
    ],
    ['a computed member', 'export class A {\n  b = c;\n  [d]() {}\n}', 'export class A {\n  b = c\n}', 2],
    ['a member of an enum', 'export enum A { B, C }', 'export enum A { B, D, C }', 1],
    ['how a tagged template is spelt', inFunction('return a`\\x41`;'), inFunction('return a`A`;'), 2],
    [
      'a removed field that is still read',
      'export class A {\n  b = 1\n  c() { return this.b }\n}',
      'export class A {\n  c() { return this.b }\n}',
      2,
    ],
    ['a removed `toJSON`', 'export class A {\n  toJSON() { return 1; }\n}', 'export class A {\n}', 1],
    ['a removed function that hid a global', 'const escape = (a) => a;\nescape(1);', 'escape(1);', 1],
    ['parameters that change places', 'export const f = (a, b) => a - b;', 'export const f = (b, a) => a - b;', 1],
    ['a rename that changes a key', 'export const f = (a) => ({ a });', 'export const f = (b) => ({ b });', 1],
    ['a rename that reads another key', 'export const f = ({ a }) => a;', 'export const f = ({ b }) => b;', 1],
    ['a rename that hides a name', 'export const f = (a) => a + b;', 'export const f = (b) => b + b;', 1],
    ['`let` for what is assigned', inFunction('const a = 1;', 'a += 1;'), inFunction('let a = 1;', 'a += 1;'), 2],
    ['a removed timer that nothing reads', 'const a = setInterval(b);\nc();', 'c();', 1],
    [
      'values that are made in another order',
      'const a = next();\nconst b = next();',
      'const b = next();\nconst a = next();',
      2,
    ],
    ['a value that is made before a call', 'start();\nconst a = next();', 'const a = next();\nstart();', 1],
    [
      'a value that is read after an assignment',
      'let a = 1;\nconst b = a;\na = 2;',
      'let a = 1;\na = 2;\nconst b = a;',
      3,
    ],
    [
      'a field that is read before it is set',
      'export class A {\n  b = 1\n  c = this.b\n}',
      'export class A {\n  c = this.b\n  b = 1\n}',
      3,
    ],
    [
      'a key that an exported table loses',
      'const a = 1, b = 2;\nexport default { a, b };',
      'const a = 1, b = 2;\nexport default { a };',
      2,
    ],
    ['a removed override', 'export class A extends B {\n  c() { return 1; }\n}', 'export class A extends B {\n}', 1],
  ])('%s', (_, before, after, place) => {
    const comparison = edited(before, after);
    expect(placesOf(comparison)).toEqual([place]);
    expect(codeOf(comparison.undo(comparison.hunks).get(FILE))).toBe(codeOf(before));
  });
});

describe('undoing one hunk', () => {
  const undoing = (comparison, index) => comparison.undo([comparison.hunks[index]]);

  test('leaves the others as they are', () => {
    const comparison = edited(inFunction('a(1);', 'b(2);'), inFunction('a(3);', 'b(4);'));
    expect(codeOf(undoing(comparison, 1).get(FILE))).toBe(codeOf(inFunction('a(3);', 'b(2);')));
  });

  test.each([0, 1])('takes along those that share a renamed variable with it, from hunk %i', (index) => {
    const comparison = edited(
      inFunction('let sum = 0;', 'a(sum);', 'b(1);'),
      inFunction('let all = 0;', 'a(all);', 'b(2);'),
    );
    expect(codeOf(undoing(comparison, index).get(FILE))).toBe(codeOf(inFunction('let sum = 0;', 'a(sum);', 'b(2);')));
  });

  test('brings back the import, the file and the helper that the old code used', () => {
    const { comparison } = compared(
      {
        'src/round.ts': 'export const round = (a) => a;',
        [FILE]: `import { round } from './round';\nconst ONE = 1;\n${inFunction('return round(ONE);')}`,
      },
      { [FILE]: inFunction('return 2;') },
    );
    const files = undoing(comparison, 0);
    expect(files.get('src/round.ts')).toBe('export const round = (a) => a;');
    expect(files.get(FILE)).toMatch(/const ONE = 1;[^]*round\(ONE\)[^]*import \{ round as round \} from "\.\/round"/);
  });

  test('of an import gives the name its old meaning', () => {
    const user = (from) => `import { round } from './${from}';\n${inFunction('return round(tax);')}`;
    const both = { 'src/up.ts': 'export const round = Math.ceil;', 'src/down.ts': 'export const round = Math.floor;' };
    const { comparison } = compared({ ...both, [FILE]: user('up') }, { ...both, [FILE]: user('down') });
    expect(placesOf(comparison)).toEqual([1]);
    expect(undoing(comparison, 0).get(FILE)).toMatch(/round as round\$unused[^]*round as round \} from "\.\/up"/);
  });
});

test.each([
  [
    'a helper gives way to an import',
    'const fetch = () => 1;',
    "import fetch from 'a';",
    /fetch\$unused[^]*const fetch/,
  ],
  ['an import gives way to a global', "import fetch from 'a';", '', /default as fetch \} from "a"/],
  ['a global gives way to an import', '', "import fetch from 'a';", /import fetch\$unused/],
])('a name changes its meaning when %s', (_, before, after, undone) => {
  const comparison = edited(`${before}\n${inFunction('fetch();')}`, `${after}\n${inFunction('fetch();')}`);
  expect(comparison.hunks).toHaveLength(1);
  expect(comparison.undo(comparison.hunks).get(FILE)).toMatch(undone);
});

test('new definitions are each a hunk, settled by their mutants or by the hunks that use them', () => {
  const after = ['const LIMIT = 5;', 'export const a = () => LIMIT;', 'export class B {', '  c() { return 1; }', '}'];
  const { hunks } = compared({}, { [FILE]: after.join('\n') }).comparison;
  expect(hunks.map(({ facts: { line, endLine, settledBy } }) => [line, endLine, settledBy])).toEqual([
    [1, 1, [1]],
    [2, 2, 'mutants'],
    [3, 5, 'mutants'],
  ]);
});

test('whatever the two versions, each undo parses and all together give the old code', () => {
  const { statement } = fc.letrec((tie) => {
    const list = (item, separator) => fc.array(tie(item), { maxLength: 3 }).map((items) => items.join(separator));
    const shape = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values));
    return {
      value: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom('items', 'tax', '1', "'a'"),
        shape(
          (a, operator, b) => `(${a} ${operator} ${b})`,
          tie('value'),
          fc.constantFrom('+', '*', '&&', '??'),
          tie('value'),
        ),
        shape((values) => `a(${values})`, list('value', ', ')),
        shape((values) => `[${values}]`, list('value', ', ')),
        shape((value) => `(() => ${value})`, tie('value')),
      ),
      statement: fc.oneof(
        { maxDepth: 2 },
        shape((word, value) => `${word}(${value})`, fc.constantFrom('b', 'c', 'return ', 'throw '), tie('value')),
        shape((value, arm) => `if (${value}) {\n${arm}\n}`, tie('value'), list('statement', '\n')),
        shape((value, arm) => `while (${value}) ${arm}`, tie('value'), tie('statement')),
      ),
    };
  });
  const body = fc.array(statement, { maxLength: 4 }).map((lines) => inFunction(...lines));
  fc.assert(
    fc.property(body, body, (before, after) => {
      const comparison = edited(before, after);
      for (const hunk of comparison.hunks) codeOf(comparison.undo([hunk]).get(FILE));
      expect(codeOf(comparison.undo(comparison.hunks).get(FILE) ?? after)).toBe(codeOf(before));
    }),
    { seed: 16, numRuns: 150 },
  );
});
