import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { findPackages } from '../../src/project/layout/packages.js';
import { openTree } from '../../src/project/layout/tree.js';
import { makeProject, scratchFolder, writeFiles } from '../support/project.js';

const MONEY = { 'packages/money/package.json': '{ "name": "money" }' };

it('a workspace without a name goes by its folder, and an empty glob is passed over', async () => {
  const root = makeProject({
    'package.json': '{ "workspaces": ["", "!", "apps/*"] }',
    'apps/till/package.json': '{ "name": "" }',
  });
  const { workspaces, byName } = await findPackages(await openTree(root), []);
  expect([workspaces, byName]).toEqual([[{ name: 'apps/till', dir: 'apps/till' }], new Map()]);
});

it('a pnpm workspace needs no package.json at its top', async () => {
  const root = scratchFolder();
  writeFiles(root, { ...MONEY, 'pnpm-workspace.yaml': 'packages: [packages/*]' });
  expect((await findPackages(await openTree(root), [])).workspaces).toEqual([{ name: 'money', dir: 'packages/money' }]);
});

it('a workspace file that an overlay deletes declares nothing', async () => {
  const root = makeProject({ ...MONEY, 'pnpm-workspace.yaml': 'packages: [packages/*]' });
  const tree = await openTree(root, new Map([['pnpm-workspace.yaml', null]]));
  expect((await findPackages(tree, [])).workspaces).toEqual([]);
});

it('a package that is no workspace can be imported by name only when it is linked', async () => {
  const root = makeProject({
    ...MONEY,
    'packages/map/package.json': '{ "name": "map" }',
    'node_modules/map/index.js': '',
  });
  fs.symlinkSync(path.join(root, 'packages/money'), path.join(root, 'node_modules/money'), 'junction');
  expect((await findPackages(await openTree(root), [])).byName).toEqual(
    new Map([
      ['sample', ''],
      ['money', 'packages/money'],
    ]),
  );
});
