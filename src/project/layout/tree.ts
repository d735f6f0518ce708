import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { attempt } from '../../model/attempt.js';
import type { Overlay } from '../../model/project.js';
import { gitList } from '../git.js';
import { byText, omitted } from '../paths.js';

export const MAX_FILE_BYTES = 5_000_000;

/** The project's files that git does not ignore, with an overlay laid over them. */
export interface Tree {
  root: string;
  files: string[];
  has(file: string): boolean;
  sizeOf(file: string): number;
  /** Null for a file that is absent, unreadable or larger than `MAX_FILE_BYTES`. */
  read(file: string): string | null;
}

/** It has the files in `kept` even when git ignores them. */
export async function openTree(
  root: string,
  changes: Overlay = new Map(),
  omit: string[] = [],
  kept: string[] = [],
): Promise<Tree> {
  const isOmitted = omitted(root, omit);
  const onDisk = (await listedByGit(root)) ?? walk(root, '', [], isOmitted);
  const files = new Set([...onDisk, ...kept].filter((file) => !isOmitted(file) && isPlainFile(path.join(root, file))));
  for (const [file, text] of changes) {
    if (text === null) files.delete(file);
    else files.add(file);
  }
  const texts = new Map(changes);
  const sizeOf = (file: string): number =>
    changes.has(file)
      ? Buffer.byteLength(changes.get(file) ?? '')
      : (attempt(() => statSync(path.join(root, file)).size) ?? 0);
  return {
    root,
    files: [...files].sort(byText),
    has: (file) => files.has(file),
    sizeOf,
    read(file) {
      if (sizeOf(file) > MAX_FILE_BYTES) return null;
      if (!texts.has(file))
        texts.set(
          file,
          attempt(() => readFileSync(path.join(root, file), 'utf8')),
        );
      return texts.get(file) ?? null;
    },
  };
}

/** Null outside a repository, and in a folder that an outer repository ignores as a whole. */
async function listedByGit(root: string): Promise<string[] | null> {
  const files = await gitList(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  return files && files.length > 0 ? files : null;
}

function walk(
  root: string,
  prefix: string,
  outer: [prefix: string, rules: Ignore][],
  isOmitted: (file: string) => boolean,
): string[] {
  const own = attempt(() => readFileSync(path.join(root, prefix, '.gitignore'), 'utf8'));
  const ignores: typeof outer =
    own === null ? outer : [...outer, [prefix, ignore({ allowRelativePaths: true }).add(own)]];
  const isIgnored = (entry: string): boolean =>
    ignores
      .map(([from, rules]) => rules.test(entry.slice(from.length)))
      .findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
  return (attempt(() => readdirSync(path.join(root, prefix), { withFileTypes: true })) ?? []).flatMap((entry) => {
    const file = prefix + entry.name;
    if (isOmitted(file) || isIgnored(entry.isDirectory() ? `${file}/` : file)) return [];
    return entry.isDirectory() ? walk(root, `${file}/`, ignores, isOmitted) : [file];
  });
}

/** Git also lists deleted files, submodules and links; a link's target is listed in its own place. */
function isPlainFile(file: string): boolean {
  return attempt(() => lstatSync(file).isFile()) ?? false;
}
