import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { gitText } from '../project/git.js';
import { dependenciesOf, readManifest } from '../project/manifest.js';
import { foldersUpFrom, projectPath } from '../project/paths.js';

interface PackageManager {
  lockfile: string;
  install: string;
  add: string;
}

const NPM_WITHOUT_LOCKFILE: PackageManager = { lockfile: 'package.json', install: 'npm install', add: 'npm install --save-dev' };
const BUN = { install: 'npm install --global bun && bun install --frozen-lockfile', add: 'bun add --dev' };

const PACKAGE_MANAGERS: PackageManager[] = [
  { lockfile: 'pnpm-lock.yaml', install: 'corepack enable && pnpm install --frozen-lockfile', add: 'pnpm add --save-dev' },
  // Only Yarn 2 and later have this file.
  { lockfile: '.yarnrc.yml', install: 'corepack enable && yarn install --immutable', add: 'yarn add --dev' },
  { lockfile: 'yarn.lock', install: 'yarn install --frozen-lockfile', add: 'yarn add --dev' },
  { lockfile: 'bun.lock', ...BUN },
  { lockfile: 'bun.lockb', ...BUN },
  { ...NPM_WITHOUT_LOCKFILE, lockfile: 'package-lock.json', install: 'npm ci' },
];

/** What a CI workflow must know about the repository around a project. */
export interface Repository {
  top: string;
  /** From `top`; empty for `top` itself. */
  projectDir: string;
  installDir: string;
  packageManager: PackageManager;
  hasTestArchitect: boolean;
  usesGitLab: boolean;
}

export async function inspectRepository(root: string): Promise<Repository> {
  const [toplevel, remote] = await Promise.all([gitText(root, ['rev-parse', '--show-toplevel']), gitText(root, ['remote', 'get-url', 'origin'])]);
  const top = toplevel ? realpathSync.native(toplevel) : root;
  const folders = foldersUpFrom(root).filter((folder) => folder.length >= top.length);
  const locked = folders.flatMap((folder) =>
    PACKAGE_MANAGERS.filter(({ lockfile }) => existsSync(path.join(folder, lockfile))).map((packageManager) => ({ folder, packageManager })),
  );
  const { folder, packageManager } = locked[0] ?? { folder: root, packageManager: NPM_WITHOUT_LOCKFILE };
  return {
    top,
    projectDir: projectPath(top, root),
    installDir: projectPath(top, folder),
    packageManager,
    hasTestArchitect: [root, folder].some((dir) => dependenciesOf(readManifest(dir)).includes('test-architect')),
    usesGitLab: existsSync(path.join(top, '.gitlab-ci.yml')) || /^(\w+:\/\/)?[^/:]*gitlab/.test(remote?.replace(/\/\/[^/]*@/, '//') ?? ''),
  };
}
