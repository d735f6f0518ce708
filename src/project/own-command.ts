// The name test-architect on the npm registry is somebody else's to take, so no command made here can reach a registry.
// That rules out `npx` and `npm exec`: even with `--no` they look the name up, and run a copy from their cache.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Commands, OWN_BIN, shellWord } from '../model/shell.js';
import { dependenciesOf, isWorkspaceRoot } from './manifest.js';
import { builtModule } from './own-package.js';
import { findPackageManager, installFolders, type ManagerName, manifestIn } from './package-manager.js';
import { projectPath } from './paths.js';
import { isRecord } from './user-files.js';

const NAME = 'test-architect';

/** The words that run an installed binary, here or in another folder. npm has none that cannot fetch. */
const RUN_BINARY: Record<Exclude<ManagerName, 'npm'>, (dir?: string) => string[]> = {
  pnpm: (dir) => ['pnpm', ...(dir ? ['--dir', dir] : []), 'exec'],
  yarn: (dir) => ['yarn', ...(dir ? ['--cwd', dir] : []), 'run'],
  berry: (dir) => ['yarn', ...(dir ? ['--cwd', dir] : []), 'run'],
  bun: (dir) => ['bun', 'run', ...(dir ? ['--cwd', dir] : [])],
};

export interface OwnCommand {
  /** Starts test-architect. One of its commands may follow. */
  start: string;
  /** Reviews the project. Flags may follow. */
  review: string;
  /** `start` before it is quoted, and the folder in which it starts us. */
  words: string[];
  runsIn: string;
}

interface Launch {
  /** Where the command is typed. */
  from: string;
  /** The command is for a time when the project's packages are installed, ours among them. */
  afterInstall?: boolean;
  /** As `--config` names it. */
  config?: string;
}

/** The commands that a review offers. */
export function commandsFor(root: string, config?: string): Commands {
  const { start, review, runsIn } = ownCommand(root, { from: process.cwd(), config });
  const prefix = runsIn !== root && { prefix: `${projectPath(runsIn, root)}/` };
  return { review, ...(ownHome(root) !== undefined && { start }), ...prefix };
}

/** How to run the project's installed copy. */
export function ownCommand(root: string, { from, afterInstall = false, config }: Launch): OwnCommand {
  const { words, runsIn } = launcher(root, from, afterInstall);
  const configFile =
    config && [path.resolve(from, config), path.resolve(root, config)].find((file) => existsSync(file));
  const args = [
    ...(runsIn === root ? [] : [pathWord(runsIn, root)]),
    ...(configFile ? ['--config', pathWord(runsIn, configFile)] : []),
  ];
  return { start: words.map(shellWord).join(' '), review: [...words, ...args].map(shellWord).join(' '), words, runsIn };
}

/** Where the current folder has its own copy, the bare name is not on the user's `PATH`: the commands in a hint then name that copy. */
export function withOwnCommand(hint: string): string {
  return hint.replace(/(?<=[`"]|: )test-architect(?= (?:--)?[a-z])/g, (name) => {
    const from = process.cwd();
    return ownHome(from) === undefined ? name : ownCommand(from, { from }).start;
  });
}

/** The nearest folder of the repository, at or above this one, that lists test-architect or has it installed. */
export function ownHome(dir: string): string | undefined {
  return installFolders(dir).find((folder) => lists(folder, NAME) || existsSync(path.join(folder, OWN_BIN)));
}

/** The words before the name of another tool of the project, typed in the project's folder. */
export function toolLauncher(root: string, packageName: string): string {
  const { name, dir } = findPackageManager(root);
  if (name === 'npm') return 'npx';
  const isAbove = name === 'berry' && !lists(root, packageName) && lists(dir, packageName);
  return [...RUN_BINARY[name](), ...(isAbove ? ['--top-level'] : [])].join(' ');
}

function launcher(root: string, from: string, afterInstall: boolean): { words: string[]; runsIn: string } {
  const home = ownHome(root) ?? (afterInstall ? undefined : ownHome(from)) ?? root;
  const { name, dir } = findPackageManager(home);
  // The packages of a workspace can run the binaries of its top folder.
  const isMember =
    isWorkspaceRoot(home) && existsSync(path.join(from, 'package.json')) && findPackageManager(from).dir === home;
  const isReached = from === home || isMember;
  const runsIn = isReached ? from : home;
  // `run` prefers a script of the same name, which may do anything.
  const isShadowed =
    name !== 'pnpm' && [runsIn, home].map(manifestIn).some(({ scripts }) => isRecord(scripts) && NAME in scripts);
  if (name === 'npm' || (isShadowed && name !== 'berry')) {
    const installed = installFolders(home)
      .map((folder) => path.join(folder, OWN_BIN))
      .find((file) => existsSync(file));
    const bin = installed ?? (afterInstall ? path.join(dir, OWN_BIN) : undefined);
    return { words: bin ? [pathWord(from, bin)] : ['node', pathWord(from, builtModule('cli/main.js'))], runsIn: from };
  }
  const flags =
    name === 'berry' ? [...(runsIn === home ? [] : ['--top-level']), ...(isShadowed ? ['--binaries-only'] : [])] : [];
  return { words: [...RUN_BINARY[name](isReached ? undefined : pathWord(from, home)), ...flags, NAME], runsIn };
}

function lists(dir: string, packageName: string): boolean {
  return dependenciesOf(manifestIn(dir)).includes(packageName);
}

/** A path that cannot be taken for a flag or for one of our commands. */
function pathWord(from: string, to: string): string {
  return projectPath(from, to).replace(/^(?=-|[a-z]+$)/, './');
}
