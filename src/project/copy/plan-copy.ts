import fs from 'node:fs';
import path from 'node:path';
import { mayBeSpecial } from '../../model/special-files.js';
import { FRAMEWORKS } from '../../frameworks/conventions.js';
import { UserError } from '../../model/user-error.js';
import { foldersUpFrom, isInside } from '../paths.js';
import { NO_RULES, type IgnoreRules } from './ignored.js';
import { isPnpStore } from './plug-and-play.js';
import { repositoryTop } from './repository-top.js';

/** One thing to create in a copy, named by its place in the user's tree. */
export type PlannedEntry =
  | { kind: 'folder'; at: string }
  | { kind: 'file'; at: string; size: number; modifiedMs: number }
  /** With `inCopy`, the link leads to the copy of `to`. */
  | { kind: 'link'; at: string; to: string; inCopy: boolean }
  /** A link by a relative path that stays in the repository. Git compares its text. */
  | { kind: 'near-link'; at: string; to: string; modifiedMs: number };

export interface CopyPlan {
  /** The folder that is copied, and the highest one above it that takes part in resolving packages. */
  top: string;
  base: string;
  /** The repository above `top`, where that is only a part of it. */
  repository?: string;
  entries: PlannedEntry[];
  /** What git ignores, and logs. No entry lies in these: they are read, and count, only when a run asks for them. */
  loose: string[];
}

const MAX_FILES = 200_000;
const MAX_BYTES = 4 * 2 ** 30;
/** What tools write under `node_modules`. They are not linked, so that those writes land in the copy. */
export const TOOL_CACHES = new Set([...FRAMEWORKS.flatMap(({ cacheFolders }) => cacheFolders), '.cache', '.tmp']);
export const NEVER_COPIED = new Set(['.git', '.stryker-tmp', '.turbo', '.pnpm-store', 'test-architect-cache']);
const LOG = /\.log(\.\d+)?$/;
/** The review itself reads these, ignored or not. */
const SETTINGS = /(config|\.conf)\b.*\.([cm]?[jt]s|json)$|^package\.json$|^\.pnp\./;

export function planCopy(root: string, omit: string[]): CopyPlan {
  const around = repositoryTop(root);
  // A project in a folder that copies leave out, such as a sandbox of Stryker's, stands alone.
  const isLeftOut = (dir: string): boolean =>
    isInside(around, dir) &&
    (NEVER_COPIED.has(path.basename(dir)) || path.basename(dir) === 'node_modules' || omit.includes(dir));
  const top = foldersUpFrom(root).some(isLeftOut) ? root : around;
  const plan = planFrom(top, root, omit) ?? (top === root ? null : planFrom(root, root, omit));
  if (plan && (plan.top === around || !fs.existsSync(path.join(around, '.git')))) return plan;
  // Git still finds the repository from there.
  if (plan)
    return { ...plan, repository: around, base: isInside(plan.base, around) ? plan.base : path.dirname(around) };
  throw new UserError(
    `${root} is too large to copy: the limit is ${MAX_FILES.toLocaleString('en')} files or 4 GiB beside node_modules and what git ignores.`,
    'Review one package of it, or add large data to .gitignore.',
  );
}

function planFrom(top: string, root: string, omit: string[]): CopyPlan | null {
  const { entries, loose, add, addPackages } = planner(top, root, omit);
  if (!add(top, NO_RULES)) return null;
  const withPackages = foldersUpFrom(top)
    .slice(1)
    .filter((dir) => fs.existsSync(path.join(dir, 'node_modules')));
  for (const dir of withPackages) addPackages(path.join(dir, 'node_modules'));
  return { top, base: withPackages.at(-1) ?? path.dirname(top), entries, loose };
}

/** All that lies in the loose places of a plan. */
export function looseEntries({ top, loose }: CopyPlan, omit: string[]): PlannedEntry[] {
  const { entries, add } = planner(top, top, omit);
  for (const at of loose) add(at, null);
  return entries;
}

function planner(top: string, root: string, omit: string[]) {
  const entries: PlannedEntry[] = [];
  const loose: string[] = [];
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
  /** Without rules it adds everything, however much. With them it returns false at the limits. */
  const add = (at: string, rules: IgnoreRules | null): boolean => {
    const name = path.basename(at);
    const stats = mayBeSpecial(at === top ? fs.statSync(at) : fs.lstatSync(at, { throwIfNoEntry: false }));
    if (!stats) return true;
    const isIgnored = at !== top && rules?.has(at, stats.isDirectory());
    const isLoose = stats.isFile() ? (isIgnored && !SETTINGS.test(name)) || LOG.test(name) : isIgnored;
    // A fixture's packages are the user's own files, which tests may well write to.
    if (name === 'node_modules' && !/fixtures?/i.test(path.relative(top, at))) addPackages(at);
    else if (rules && isLoose && !isInside(at, root)) loose.push(at);
    else if (stats.isSymbolicLink()) {
      const to = fs.readlinkSync(at);
      const place = path.resolve(path.dirname(at), to);
      const isNear =
        process.platform !== 'win32' &&
        isInside(top, place) &&
        path.relative(path.dirname(at), place) === path.join(to, '.');
      if (isNear) entries.push({ kind: 'near-link', at, to, modifiedMs: stats.mtimeMs });
      else addLink(at);
    } else if (stats.isFile()) {
      entries.push({ kind: 'file', at, size: stats.size, modifiedMs: stats.mtimeMs });
      bytes += stats.size;
    } else if (stats.isDirectory()) {
      entries.push({ kind: 'folder', at });
      const names = namesIn(at);
      const inside = rules && (isIgnored ? NO_RULES : rules).inside(at, names);
      const copied = names.filter((each) => !NEVER_COPIED.has(each)).map((each) => path.join(at, each));
      if (!copied.every((inner) => omit.includes(inner) || isPnpStore(inner) || add(inner, inside))) return false;
    }
    return !rules || (entries.length <= MAX_FILES && bytes <= MAX_BYTES);
  };
  return { entries, loose, add, addPackages };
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
