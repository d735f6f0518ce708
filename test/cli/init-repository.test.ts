import path from 'node:path';
import { expect, test } from 'vitest';
import { inspectRepository } from '../../src/cli/init.js';
import { makeProject } from '../support/project.js';
import { git } from '../support/repository.js';

const BUN = 'npm install --global bun && bun install --frozen-lockfile';

test.each([
  [[], 'npm install', 'npm install --save-dev'],
  [['package-lock.json'], 'npm ci', 'npm install --save-dev'],
  [['package-lock.json', 'pnpm-lock.yaml'], 'corepack enable && pnpm install --frozen-lockfile', 'pnpm add --save-dev'],
  [['yarn.lock'], 'yarn install --frozen-lockfile', 'yarn add --dev'],
  [['yarn.lock', '.yarnrc.yml'], 'corepack enable && yarn install --immutable', 'yarn add --dev'],
  [['bun.lock'], BUN, 'bun add --dev'],
  [['bun.lockb'], BUN, 'bun add --dev'],
])('a project with %j installs with %s', async (lockfiles, install, add) => {
  const { packageManager } = await inspectRepository(
    makeProject(Object.fromEntries(lockfiles.map((file) => [file, '']))),
  );
  expect(packageManager).toMatchObject({ install, add });
});

test('a workspace package is installed from the top of its repository, which may hold test-architect', async () => {
  const top = makeProject({
    'package.json': '{ "devDependencies": { "test-architect": "1" } }',
    'yarn.lock': '',
    'apps/shop/package.json': '{}',
  });
  git(top, 'init', '--quiet');
  expect(await inspectRepository(path.join(top, 'apps/shop'))).toEqual({
    top,
    projectDir: 'apps/shop',
    installDir: '',
    packageManager: { install: 'yarn install --frozen-lockfile', add: 'yarn add --dev' },
    command: { start: 'yarn --cwd ../.. run test-architect', review: 'yarn --cwd ../.. run test-architect apps/shop' },
    hasTestArchitect: true,
    usesGitLab: false,
  });
});

test('a lockfile above the repository is not its own', async () => {
  const top = path.join(makeProject({ 'yarn.lock': '', 'shop/package.json': '{}' }), 'shop');
  git(top, 'init', '--quiet');
  expect(await inspectRepository(top)).toMatchObject({
    installDir: '',
    packageManager: { install: 'npm install' },
    hasTestArchitect: false,
  });
});

test.each([
  ['git@gitlab.example.com:shop/web.git', true],
  ['https://ci:token@gitlab.example.com/shop/web.git', true],
  ['https://gitlab@code.example.com/shop/web.git', false],
  ['https://code.example.com/gitlab/web.git', false],
  ['git@code.example.com:gitlab/web.git', false],
])('the remote %s is at GitLab: %s', async (remote, usesGitLab) => {
  const top = makeProject({});
  git(top, 'init', '--quiet');
  git(top, 'config', 'remote.origin.url', remote);
  expect(await inspectRepository(top)).toMatchObject({ usesGitLab });
});
