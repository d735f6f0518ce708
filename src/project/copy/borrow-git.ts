import fs from 'node:fs';
import path from 'node:path';
import { stableHash } from '../../model/stable-hash.js';
import { isInside } from '../paths.js';
import type { TrackedTree } from './tracked-tree.js';

/** What git answers from. Left out are the objects, the hooks, and the other worktrees, which lead to the user's folders. */
const STATE =
  /^([A-Z_]+|config(\.worktree)?|index|sharedindex\.\w+|packed-refs|refs|reftable|shallow|info|logs|description|remotes|branches)$/;

/**
 * Gives each of these working trees, outermost first, a repository in the copy that is laid out as the original is and
 * reads its objects. Git answers there as in the original, and nothing it does reaches the user's history or remotes.
 */
export function borrowGit(
  folders: string[],
  tree: TrackedTree,
  inCopy: (file: string) => string,
  treeRoot: string,
): void {
  const borrowed = new Map<string, string>();
  const write = (file: string, bytes: string | Buffer): void => tree.put(file, { kind: 'bytes', bytes });
  const copy = (from: string, to: string): void => {
    const stats = fs.statSync(from, { throwIfNoEntry: false });
    if (stats?.isFile() && !from.endsWith('.lock')) write(to, fs.readFileSync(from));
    if (!stats?.isDirectory()) return;
    tree.put(to, { kind: 'folder' });
    for (const name of fs.readdirSync(from)) copy(path.join(from, name), path.join(to, name));
  };
  /** A submodule's folder, and a worktree's, lie in that of another repository. */
  const borrow = (from: string, workTree: string, place?: string): string => {
    if (borrowed.has(from)) return borrowed.get(from)!;
    const [outer, outerPlace] = [...borrowed].findLast(([each]) => isInside(each, from)) ?? [];
    const to =
      place ??
      (outer ? path.join(outerPlace!, path.relative(outer, from)) : path.join(treeRoot, stableHash(from), '.git'));
    borrowed.set(from, to);
    for (const name of fs.readdirSync(from).filter((each) => STATE.test(each))) {
      if (!name.startsWith('config')) copy(path.join(from, name), path.join(to, name));
      else write(path.join(to, name), configFor(fs.readFileSync(path.join(from, name)), workTree));
    }
    if (fs.existsSync(path.join(from, 'objects')))
      write(path.join(to, 'objects', 'info', 'alternates'), `${path.join(from, 'objects')}\n`);
    return to;
  };

  for (const folder of folders) {
    const entry = path.join(folder, '.git');
    const isPointer = fs.statSync(entry).isFile();
    const own = isPointer ? pathIn(entry) : fs.realpathSync.native(entry);
    const common = own && (pathIn(path.join(own, 'commondir')) ?? own);
    if (!own || !common || !fs.existsSync(path.join(common, 'objects'))) continue;
    const [workTree, copiedEntry] = [inCopy(folder), inCopy(entry)];
    const commonPlace = common === own ? undefined : borrow(common, workTree);
    const place = borrow(own, workTree, isPointer ? undefined : copiedEntry);
    if (commonPlace) {
      write(path.join(place, 'commondir'), `${path.relative(place, commonPlace)}\n`);
      write(path.join(place, 'gitdir'), `${copiedEntry}\n`);
    }
    if (isPointer) write(copiedEntry, `gitdir: ${commonPlace ? place : path.relative(workTree, place)}\n`);
  }
}

/** The folder that a file of git's points to. Null when there is none. */
function pathIn(file: string): string | null {
  try {
    const text = fs.readFileSync(file, 'utf8').replace(/^gitdir: /, '');
    return fs.realpathSync.native(path.resolve(path.dirname(file), text.trimEnd()));
  } catch {
    return null;
  }
}

/** The last value of a setting counts, so the original's text stays as it is. */
function configFor(original: Buffer, workTree: string): Buffer {
  const text = original.toString();
  const remotes = new Set(text.match(/\[remote "(?:[^"\\\n]|\\.)*"\]/gi));
  const added = [
    // The copies have the dates and sizes that the index knows, and other inodes.
    '[core]\ncheckStat = minimal\ntrustctime = false\nfsmonitor =',
    ...(/(^|\])\s*worktree\s*=/im.test(text) ? [`worktree = ${JSON.stringify(workTree)}`] : []),
    // A remote keeps its address and takes no push. One setting stops HTTP, and the other the rest.
    ...[...remotes].map((remote) => `${remote}\nproxy = none://in-a-copy\nreceivepack = false`),
  ];
  return Buffer.concat([original, Buffer.from(`\n${added.join('\n')}\n`)]);
}
