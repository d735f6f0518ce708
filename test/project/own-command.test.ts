import path from 'node:path';
import { expect, test } from 'vitest';
import { ownCommand, toolLauncher } from '../../src/project/own-command.js';
import { makeProject } from '../support/project.js';

const BIN = 'node_modules/.bin/test-architect';
const LISTED = { devDependencies: { 'test-architect': 'file:tool.tgz', vitest: '4' } };
const manifest = (fields = {}) => ({ 'package.json': JSON.stringify({ ...LISTED, ...fields }) });
const workspace = (files) => ({ ...manifest({ workspaces: ['apps/*'] }), 'apps/shop/package.json': '{}', ...files });
const BERRY_LOCK = { 'yarn.lock': '__metadata:\n  version: 8\n' };

function reviewCommand(files, project = '.', from = project, config = undefined) {
  const top = makeProject(files, { packages: [] });
  return ownCommand(path.join(top, project), { from: path.join(top, from), config }).review;
}

test.each([
  [{ [BIN]: '' }, BIN],
  [{ 'pnpm-lock.yaml': '', 'package-lock.json': '' }, 'pnpm exec test-architect'],
  [{ 'yarn.lock': '' }, 'yarn run test-architect'],
  [BERRY_LOCK, 'yarn run test-architect'],
  [{ 'bun.lockb': '' }, 'bun run test-architect'],
  [{ ...manifest({ packageManager: 'pnpm@10.1.0' }), 'yarn.lock': '' }, 'pnpm exec test-architect'],
  [{ ...manifest({ packageManager: 'npm@11.0.0' }), 'yarn.lock': '', [BIN]: '' }, BIN],
  [manifest({ devEngines: { packageManager: { name: 'bun' } } }), 'bun run test-architect'],
  [{ ...manifest({ scripts: { 'test-architect': 'echo' } }), 'bun.lock': '', [BIN]: '' }, BIN],
  [
    { ...manifest({ scripts: { 'test-architect': 'echo' } }), ...BERRY_LOCK },
    'yarn run --binaries-only test-architect',
  ],
])('a project with %j is reviewed with %s', (files, command) => {
  expect(reviewCommand(files)).toBe(command);
});

test.each([
  [{ [BIN]: '' }, 'apps/shop', `../../${BIN}`],
  [{ [BIN]: '' }, '.', `${BIN} apps/shop`],
  [{ 'pnpm-workspace.yaml': '' }, 'apps/shop', 'pnpm exec test-architect'],
  [{ 'pnpm-lock.yaml': '' }, '.', 'pnpm exec test-architect apps/shop'],
  [
    { 'pnpm-lock.yaml': '', 'apps/shop/package.json': JSON.stringify(LISTED) },
    '.',
    'pnpm --dir apps/shop exec test-architect',
  ],
  [{ 'yarn.lock': '' }, 'apps/shop', 'yarn run test-architect'],
  [{ 'yarn.lock': '' }, 'apps', 'yarn --cwd .. run test-architect apps/shop'],
  [BERRY_LOCK, 'apps/shop', 'yarn run --top-level test-architect'],
  [{ 'bun.lock': '' }, 'apps', 'bun run --cwd .. test-architect apps/shop'],
])('a package of a workspace with %j is reviewed from %s with %s', (files, from, command) => {
  expect(reviewCommand(workspace(files), 'apps/shop', from)).toBe(command);
});

test.each([
  ['merge', `${BIN} ./merge`],
  ['-shop', `${BIN} ./-shop`],
  ["Al's shop", `${BIN} 'Al'\\''s shop'`],
])('the folder %s is passed as a folder', (name, command) => {
  expect(reviewCommand({ [BIN]: '', [`${name}/package.json`]: '{}' }, name, '.')).toBe(command);
});

test('the config that was named is named again', () => {
  const files = workspace({ [BIN]: '', 'apps/shop/strict.json': '{}' });
  expect(reviewCommand(files, 'apps/shop', '.', 'strict.json')).toBe(`${BIN} apps/shop --config apps/shop/strict.json`);
});

test.each([
  [{}, 'npx'],
  [{ 'pnpm-lock.yaml': '' }, 'pnpm exec'],
  [BERRY_LOCK, 'yarn run --top-level'],
])('Vitest in a workspace with %j is run with %s', (files, exec) => {
  expect(toolLauncher(path.join(makeProject(workspace(files)), 'apps/shop'), 'vitest')).toBe(exec);
});
