import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../model/user-error.js';
import { makeScratchFolder, removeTree } from '../../project/copy/scratch-folder.js';
import { git } from '../../project/git.js';
import { explainWriteFailure } from '../../project/user-files.js';

/** Paths are from the top of the repository. */
export interface GitChange {
  /** Null for a deleted file. */
  now: string | null;
  /** Null for an added file. */
  was: string | null;
  /** What the base had there, with the id of its blob or commit. */
  before: { kind: 'file' | 'link' | 'submodule'; id: string } | null;
}

const KINDS: Record<string, 'file' | 'link' | 'submodule' | undefined> = { 10: 'file', 12: 'link', 16: 'submodule' };

type RawFields = [oldMode: string, newMode: string, oldBlob: string, newBlob: string, status: string];

/** How the working tree differs from a commit: committed, staged, unstaged and untracked alike. */
export async function listChanges(top: string, base: string): Promise<GitChange[]> {
  const [raw, untracked] = await Promise.all([
    rawDiff(top, base),
    entriesOf(top, ['ls-files', '-z', '--others', '--exclude-standard', '--exclude=node_modules']),
  ]);
  const unlisted = new Set(untracked.map((file) => file.replace(/\/$/, '')));
  const changes: GitChange[] = [];
  for (let at = 0; at < raw.length;) {
    const [oldMode, , id, , status] = raw[at++]!.split(' ') as RawFields;
    const was = raw[at++]!;
    const now = status.startsWith('R') ? raw[at++]! : was;
    const kind = KINDS[oldMode.slice(1, 3)];
    // After `git rm --cached` a file is still there for the tests, whether or not git now ignores it.
    const isGone = status === 'D' && !unlisted.delete(now) && !isLeftOnDisk(top, now);
    changes.push({ now: isGone ? null : now, was: status === 'A' ? null : was, before: kind ? { kind, id } : null });
  }
  return [...changes, ...[...unlisted].map((now) => ({ now, was: null, before: null }))];
}

/** By its exact name, which a file system that ignores case would not tell. */
function isLeftOnDisk(top: string, file: string): boolean {
  const place = path.join(top, file);
  return fs.existsSync(place) && fs.lstatSync(place).isFile() && fs.realpathSync.native(place) === place;
}

/**
 * Only with `autoRefreshIndex` does git leave out files whose time stamp alone changed. It then rewrites the index,
 * whatever `GIT_OPTIONAL_LOCKS` says, so it gets a copy.
 */
async function rawDiff(top: string, base: string): Promise<string[]> {
  const index = path.resolve(
    top,
    (await outputOf(top, ['rev-parse', '--git-path', 'index'])).toString().replace(/\r?\n$/, ''),
  );
  const scratch = makeScratchFolder();
  try {
    const args = [
      '-c',
      'diff.autoRefreshIndex=true',
      'diff',
      '--raw',
      '-z',
      '--no-abbrev',
      '--find-renames',
      '--ignore-submodules=none',
      '--no-color',
      base,
      '--',
    ];
    return await entriesOf(top, args, '', lockedCopy(index, scratch));
  } finally {
    removeTree(scratch);
  }
}

/** Locked, because writing even a copy would run a hook and put the shared part of a split index under `.git`. */
function lockedCopy(index: string, folder: string): string {
  const copy = path.join(folder, 'index');
  const stats = fs.statSync(index, { throwIfNoEntry: false });
  try {
    fs.writeFileSync(`${copy}.lock`, '');
    if (!stats) return copy;
    fs.copyFileSync(index, copy);
    // Git rereads the files that are no older than its index. A newer copy would hide an edit made in that same moment.
    fs.utimesSync(copy, stats.atime, Math.floor(stats.mtimeMs / 1000));
    return copy;
  } catch (error) {
    throw explainWriteFailure(error, `a copy of ${index} in ${folder}`);
  }
}

export async function entriesOf(top: string, args: string[], input = '', indexFile?: string): Promise<string[]> {
  return (await outputOf(top, args, input, indexFile)).toString().split('\0').filter(Boolean);
}

export async function outputOf(top: string, args: string[], input?: string, indexFile?: string): Promise<Buffer> {
  const { ok, stdout, stderr } = await git(top, args, input, indexFile);
  if (!ok) throw new UserError(`Git could not read the change: ${stderr}`, 'Check the repository with `git status`.');
  return stdout;
}
