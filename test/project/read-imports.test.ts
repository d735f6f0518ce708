import { expect, it } from 'vitest';
import { readImports, usesTestLibrary } from '../../src/project/imports/graph.js';

const listed = (file, text) => readImports(file, text).imports.map(({ kind, specifier }) => `${kind} ${specifier}`);

it.for([
  ["import fee from './fee';", 'static'],
  ["import './fee';", 'static'],
  ["import { type Fee } from './fee';", 'static'],
  ["import type from './fee';", 'static'],
  ["import { fee } from './fee';\nexport { fee };", 'static'],
  ["import type { Fee } from './fee';", 'type'],
  ["export type { Fee } from './fee';", 'type'],
  ["let fee: import('./fee').Fee;", 'type'],
  ["export * as fees from './fee';", 're-export'],
  ["export {} from './fee';", 're-export'],
  ["\uFEFF/* 🍮 */ export { fee, rate } from './fee';", 're-export'],
  ['await import(/* lazy */ `./fee`);', 'dynamic'],
  ["await import('./fee' as string);", 'dynamic'],
  ["const fee = require('./fee');", 'dynamic'],
  ["import fee = require('./fee');", 'dynamic'],
  ["vi.mock('./fee', () => ({}));", 'mention'],
  ["await vi.importActual<Fees>('./fee');", 'mention'],
  ["fork(require.resolve('./fee'));", 'mention'],
])('%j is an import of the kind %s', ([text, kind]) => {
  expect([listed('till.ts', text), readImports('till.ts', text).isComplete]).toEqual([[`${kind} ./fee`], true]);
});

it.for([
  "pay(); // import './fee';",
  "const sample = `import fee from './fee';`;",
  `throw new Error("cannot convert from 'a'");`,
])('%j imports nothing', (text) => {
  expect(listed('till.ts', text)).toEqual([]);
});

it.for([
  ['till.js', "import './fee';\nexport default <p>It's due</p>;"],
  ['till.ts', "import './fee';\nexport default <number>due;"],
  ['till.cjs', "if (!module.parent) return;\nrequire('./fee');"],
  ['Till.vue', `<template><p>It's due</p></template>\n<script setup generic="T extends A<B>">import './fee'</script>`],
  ['Till.svelte', `<script module>let a;</script>\n<script lang="ts">import './fee'; let b: B;</script>`],
  ['Till.astro', "---\nimport './fee';\n---\n<p>It's due</p>"],
])('%s is read in its own dialect', ([file, text]) => {
  expect(readImports(file, text)).toMatchObject({ imports: [{ specifier: './fee' }], isComplete: true });
});

it.for([
  ['till.ts', 'await import(`./${name}.js`);'],
  ['till.ts', "require('./' + name);"],
  ['till.ts', 'await vi.importActual(name);'],
  ['till.ts', "import.meta.glob('./*.ts');"],
  ['till.ts', 'new Worker(file);'],
  ['Till.svelte', "{#await import('./Fee.svelte')}…{/await}"],
])('%s may load more than it names with %j', ([file, text]) => {
  expect(readImports(file, text)).toMatchObject({ imports: [], isComplete: false });
});

it('a file with Flow types keeps its imports and its mocks', () => {
  const text =
    "// @flow\nimport type { Fee } from './a';\nimport { rate } from './rate';\nconst pay: ?Fee = jest.fn();";
  expect(listed('till.js', text)).toContain('static ./rate');
  expect(usesTestLibrary('till.js', text)).toBe(true);
});

it('a file with a syntax error keeps the imports above the error', () => {
  expect(readImports('till.ts', "import './fee';\npay(;")).toMatchObject({
    imports: [{ specifier: './fee' }],
    isComplete: false,
  });
});

it('a type that a comment imports is listed apart', () => {
  expect(readImports('till.js', "/** @type {import('./fee').Fee} */\nlet fee;")).toMatchObject({
    imports: [],
    inComments: ['./fee'],
  });
});

it('a very long expression is read to its end', () => {
  expect(listed('till.js', `${'due || '.repeat(5000)}require('./fee');`)).toEqual(['dynamic ./fee']);
});

it.for([
  ["import { expect } from 'vitest';", true],
  ['export const title = `fee`;\nexport const pay = jest.fn();', true],
  ["import type { Mock } from 'vitest';", false],
  ["export const sample = `\nimport 'vitest';\nvi.fn();`;", false],
])('whether %j uses a test library', ([text, expected]) => {
  expect(usesTestLibrary('till.ts', text)).toBe(expected);
});
