import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { gitText } from '../project/git.js';
import { type OwnCommand, ownCommand, ownHome } from '../project/own-command.js';
import { ADD_COMMAND, findPackageManager, type ManagerName } from '../project/package-manager.js';
import { isInside, projectPath } from '../project/paths.js';

/** What a workflow runs on a fresh machine. */
const CI_INSTALL: Record<ManagerName, string> = {
  npm: 'npm ci',
  pnpm: 'corepack enable && pnpm install --frozen-lockfile',
  yarn: 'yarn install --frozen-lockfile',
  berry: 'corepack enable && yarn install --immutable',
  bun: 'npm install --global bun && bun install --frozen-lockfile',
};

/** What a CI workflow must know about the repository around a project. */
export interface Repository {
  top: string;
  /** From `top`; empty for `top` itself. */
  projectDir: string;
  installDir: string;
  packageManager: { install: string; add: string };
  /** From the project's folder. */
  command: OwnCommand;
  hasTestArchitect: boolean;
  usesGitLab: boolean;
}

export async function inspectRepository(root: string): Promise<Repository> {
  const [toplevel, remote] = await Promise.all([
    gitText(root, ['rev-parse', '--show-toplevel']),
    gitText(root, ['remote', 'get-url', 'origin']),
  ]);
  const top = toplevel ? realpathSync.native(toplevel) : root;
  const { name, dir, locked } = findPackageManager(root);
  return {
    top,
    projectDir: projectPath(top, root),
    installDir: isInside(top, dir) ? projectPath(top, dir) : '',
    packageManager: { install: name === 'npm' && !locked ? 'npm install' : CI_INSTALL[name], add: ADD_COMMAND[name] },
    command: ownCommand(root, { from: root, afterInstall: true }),
    hasTestArchitect: ownHome(root) !== undefined,
    usesGitLab:
      existsSync(path.join(top, '.gitlab-ci.yml')) ||
      /^(\w+:\/\/)?[^/:]*gitlab/.test(remote?.replace(/\/\/[^/]*@/, '//') ?? ''),
  };
}
