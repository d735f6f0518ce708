import { existsSync } from 'node:fs';
import path from 'node:path';
import { repositoryTop } from './copy/repository-top.js';
import { isWorkspaceRoot, type Manifest, manifestFromText } from './manifest.js';
import { foldersUpFrom, isInside } from './paths.js';
import { isRecord, readUserText } from './user-files.js';

/** `berry` is Yarn 2 and later. */
export type ManagerName = 'npm' | 'pnpm' | 'yarn' | 'berry' | 'bun';

export interface PackageManager {
  name: ManagerName;
  /** The folder to install in: the project's own, or that of a workspace around it. */
  dir: string;
  /** Whether that folder has one of the manager's own files. For npm, that is a lockfile. */
  locked: boolean;
}

/** npm's come last: a stray `npm install` leaves one in any project. */
const OWN_FILES: [name: ManagerName, files: string[]][] = [
  ['pnpm', ['pnpm-lock.yaml']],
  ['yarn', ['yarn.lock', '.yarnrc.yml']],
  ['bun', ['bun.lock', 'bun.lockb']],
  ['pnpm', ['pnpm-workspace.yaml']],
  ['npm', ['package-lock.json', 'npm-shrinkwrap.json']],
];

/** Adds a dev dependency. */
export const ADD_COMMAND: Record<ManagerName, string> = {
  npm: 'npm install --save-dev',
  pnpm: 'pnpm add --save-dev',
  yarn: 'yarn add --dev',
  berry: 'yarn add --dev',
  bun: 'bun add --dev',
};

/** Where the project's packages may be installed, nearest first: up to the top of its repository, and in any workspace above. */
export function installFolders(root: string): string[] {
  const top = repositoryTop(root);
  return foldersUpFrom(root).filter((dir) => isInside(top, dir) || isWorkspaceRoot(dir));
}

/**
 * The nearest folder that names a manager decides, by its `packageManager` field or else by its files.
 * package-manager-detector tells neither the folder to install in nor whether it has a lockfile.
 */
export function findPackageManager(root: string): PackageManager {
  const folders = installFolders(root);
  for (const [at, dir] of folders.entries()) {
    const [, declared, major] = /^(npm|pnpm|yarn|bun)(?:@\D*(\d*)|$)/.exec(declaredManager(manifestIn(dir))) ?? [];
    const name = (declared as ManagerName | undefined) ?? managersWithFilesIn(dir)[0];
    if (!name) continue;
    const home = folders.slice(at).find((folder) => managersWithFilesIn(folder).includes(name));
    const isBerry = name === 'yarn' && (major ? major !== '1' : hasBerryFiles(home ?? dir));
    return { name: isBerry ? 'berry' : name, dir: home ?? dir, locked: home !== undefined };
  }
  return { name: 'npm', dir: folders.find(isWorkspaceRoot) ?? root, locked: false };
}

/** The command that installs the project's packages with the package manager it uses. */
export function installCommand(root: string): string {
  const { name, locked } = findPackageManager(root);
  return name === 'npm' && locked ? 'npm ci' : `${name === 'berry' ? 'yarn' : name} install`;
}

/** Empty when the package.json is missing or broken: one above the project must not stop a review. */
export function manifestIn(dir: string): Manifest {
  return manifestFromText(textOf(path.join(dir, 'package.json')));
}

function declaredManager({ packageManager, devEngines }: Manifest): string {
  if (typeof packageManager === 'string') return packageManager;
  const [engine] = isRecord(devEngines) ? [devEngines.packageManager].flat() : [];
  return isRecord(engine) ? `${String(engine.name)}@${String(engine.version)}` : '';
}

function managersWithFilesIn(dir: string): ManagerName[] {
  return OWN_FILES.filter(([, files]) => files.some((file) => existsSync(path.join(dir, file)))).map(([name]) => name);
}

function hasBerryFiles(dir: string): boolean {
  return existsSync(path.join(dir, '.yarnrc.yml')) || /^__metadata:/m.test(textOf(path.join(dir, 'yarn.lock')) ?? '');
}

function textOf(file: string): string | null {
  try {
    return readUserText(file);
  } catch {
    return null;
  }
}
