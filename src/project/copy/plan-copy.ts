import fs from 'node:fs';
import path from 'node:path';
import { RUN_FRAMEWORKS } from '../../frameworks/conventions.js';
import { UserError } from '../../model/user-error.js';
import { foldersUpFrom, isInside } from '../paths.js';
import { repositoryTop } from './repository-top.js';

/** One thing to create in a copy, named by its place in the user's tree. */
export type PlannedEntry =
  | { kind: 'folder'; at: string }
  | { kind: 'file'; at: string; size: number; modifiedMs: number }
  /** With `inCopy`, the link leads to the copy of `to`. */
  | { kind: 'link'; at: string; to: string; inCopy: boolean };

export interface CopyPlan {
  /** The folder that is copied, and the highest one above it that takes part in resolving packages. */
  top: string;
  base: string;
  entries: PlannedEntry[];
}

const MAX_FILES = 200_000;
const MAX_BYTES = 4 * 2 ** 30;
/** What tools write under `node_modules`. They are not linked, so that those writes land in the copy. */
export const TOOL_CACHES = new Set([...RUN_FRAMEWORKS.flatMap(({ cacheFolders }) => cacheFolders), '.cache', '.tmp']);
const NEVER_COPIED = new Set(['.git', '.stryker-tmp', '.turbo', '.pnpm-store']);

export function planCopy(root: string, omit: string[]): CopyPlan {
  const around = repositoryTop(root);
  // A project in a folder that copies leave out, such as a sandbox of Stryker's, stands alone.
  const isLeftOut = (dir: string): boolean =>
    isInside(around, dir) &&
    (NEVER_COPIED.has(path.basename(dir)) || path.basename(dir) === 'node_modules' || omit.includes(dir));
  const top = foldersUpFrom(root).some(isLeftOut) ? root : around;
  const plan = planFrom(top, omit) ?? (top === root ? null : planFrom(root, omit));
  if (plan) return plan;
  throw new UserError(
    `${root} is too large to copy: the limit is ${MAX_FILES.toLocaleString('en')} files or 4 GiB outside node_modules.`,
    'Review one package of it, or move large data out of the project.',
  );
}

function planFrom(top: string, omit: string[]): CopyPlan | null {
  const entries: PlannedEntry[] = [];
  let bytes = 0;

  const addLink = (at: string): void => {
    const to = realPath(at);
    if (to === null) return;
    entries.push({
      kind: 'link',
      at,
      to,
      inCopy: isInside(top, to) && !path.relative(top, to).split(path.sep).includes('node_modules'),
    });
  };
  const addPackages = (dir: string): void => {
    entries.push({ kind: 'folder', at: dir });
    for (const name of namesIn(dir).filter((name) => !TOOL_CACHES.has(name))) {
      (name.startsWith('@') || name === '.bin' ? addPackages : addLink)(path.join(dir, name));
    }
  };
  const addFolder = (dir: string): boolean => {
    entries.push({ kind: 'folder', at: dir });
    for (const name of namesIn(dir)) {
      const at = path.join(dir, name);
      const stats =
        NEVER_COPIED.has(name) || omit.includes(at) ? undefined : fs.lstatSync(at, { throwIfNoEntry: false });
      if (!stats) continue;
      // A fixture's packages are the user's own files, which tests may well write to.
      if (name === 'node_modules' && !/fixtures?/i.test(path.relative(top, dir))) addPackages(at);
      else if (stats.isSymbolicLink()) addLink(at);
      else if (stats.isFile()) entries.push({ kind: 'file', at, size: stats.size, modifiedMs: stats.mtimeMs });
      else if (stats.isDirectory() && !addFolder(at)) return false;
      bytes += stats.isFile() ? stats.size : 0;
      if (entries.length > MAX_FILES || bytes > MAX_BYTES) return false;
    }
    return true;
  };

  if (!addFolder(top)) return null;
  const withPackages = foldersUpFrom(top)
    .slice(1)
    .filter((dir) => fs.existsSync(path.join(dir, 'node_modules')));
  for (const dir of withPackages) addPackages(path.join(dir, 'node_modules'));
  return { top, base: withPackages.at(-1) ?? path.dirname(top), entries };
}

function namesIn(dir: string): string[] {
  try {
    return fs.readdirSync(dir).sort();
  } catch {
    // The tests could not read it either.
    return [];
  }
}

function realPath(file: string): string | null {
  try {
    return fs.realpathSync.native(file);
  } catch {
    return null;
  }
}
