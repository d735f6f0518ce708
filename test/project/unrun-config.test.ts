import { expect, it } from 'vitest';
import { openTree } from '../../src/project/layout/tree.js';
import { readUnrunConfig } from '../../src/project/layout/unrun-config.js';
import { projectPath } from '../../src/project/paths.js';
import { scratchFolder } from '../support/project.js';

async function configIn(files, named = null) {
  const tree = await openTree(scratchFolder(), new Map(Object.entries(files)));
  const config = readUnrunConfig(tree, [''], named);
  return {
    ...config,
    aliases: config.aliases.map(({ find, replacement }) => `${find} is ${projectPath(tree.root, replacement)}`),
  };
}

const vitestConfig = (body) => ({ 'vitest.config.ts': `export default { ${body} };` });

it.for([
  ["[{ find: '@lib', replacement: './src/lib' }]", ['@lib is src/lib']],
  ["[{ find: '@lib', replacement: libFolder }]", []],
  ["[{ find: '@lib' }]", []],
  ["[{ find: libName, replacement: './src/lib' }]", []],
  ["[...shared, { find: /^~/, replacement: './src' }]", ['^~ is src']],
  ["{ ...shared, lib: ['./src/lib', './vendor'] }", ['lib is src/lib']],
  ["{ lib: `${root}/src/${'lib'}` } satisfies Aliases", ['lib is src/lib']],
  ["[{ find: '@lib', replacement: './src/lib' }, isCi && ci].filter(Boolean)", ['@lib is src/lib']],
])('of the aliases %s, the literal ones are %j', async ([alias, expected]) => {
  expect((await configIn(vitestConfig(`resolve: { alias: ${alias} }`))).aliases).toEqual(expected);
});

it.for([
  ["test: { include: ['unit/**'], exclude: ['old/**', legacy] }", ['unit/**'], ['old/**']],
  ["test: { include: ['unit/**', ...more] }", [], []],
  ["test: { include: [`unit/**`] as const } /* root: 'app' */", ['unit/**'], []],
  ["root: 'app', test: { include: ['unit/**'], exclude: ['old/**'] }", [], []],
  ["test: { include: ['unit/**'] }, ci: { test: { include: ['all/**'] } }", [], []],
])('the sure globs of `%s` are %j without %j', async ([body, include, exclude]) => {
  expect(await configIn(vitestConfig(body))).toMatchObject({ include, exclude });
});

it('a named config is read in place of the usual one', async () => {
  const files = {
    ...vitestConfig("test: { include: ['all/**'] }"),
    'unit.config.ts': "export default { test: { coverage: { include: ['src'] } } };",
  };
  expect(await configIn(files, './unit.config.ts')).toMatchObject({
    include: [],
    coverage: { globs: [{ include: ['src'], exclude: [] }] },
  });
});
