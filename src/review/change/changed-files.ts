import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../model/user-error.js';
import { makeScratchFolder, removeTree } from '../../project/copy/scratch-folder.js';
import { git } from '../../project/git.js';
import { MAX_FILE_BYTES } from '../../project/layout/tree.js';
import { explainWriteFailure } from '../../project/user-files.js';

/** Paths are from the top of the repository. */
export interface GitChange {
  /** Null for a deleted file. */
  now: string | null;
  /** Null for an added file. */
  was: string | null;
  /** The base's content, when that was a plain file. */
  blob: string | null;
}

type RawFields = [oldMode: string, newMode: string, oldBlob: string, newBlob: string, status: string];

/** How the working tree differs from a commit: committed, staged, unstaged and untracked alike. */
export async function listChanges(top: string, base: string): Promise<GitChange[]> {
  const [raw, untracked] = await Promise.all([
    rawDiff(top, base),
    entriesOf(top, ['ls-files', '-z', '--others', '--exclude-standard', '--exclude=node_modules']),
  ]);
  const unlisted = new Set(untracked);
  const changes: GitChange[] = [];
  for (let at = 0; at < raw.length;) {
    const [oldMode, , blob, , status] = raw[at++]!.split(' ') as RawFields;
    const was = raw[at++]!;
    const now = status.startsWith('R') ? raw[at++]! : was;
    // After `git rm --cached`, a file is both deleted and untracked.
    const isGone = status === 'D' && !unlisted.delete(now);
    changes.push({
      now: isGone ? null : now,
      was: status === 'A' ? null : was,
      blob: oldMode.startsWith(':100') ? blob : null,
    });
  }
  return [...changes, ...[...unlisted].map((now) => ({ now, was: null, blob: null }))];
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
      '--no-color',
      base,
      '--',
    ];
    return await entriesOf(top, args, lockedCopy(index, scratch));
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

/** The text of each blob that is text and within the size limit. */
export async function readBlobs(top: string, blobs: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (blobs.length === 0) return texts;
  const sizes = (await outputOf(top, ['cat-file', '--batch-check'], blobs.join('\n'))).toString().trim().split('\n');
  const small = sizes
    .map((line) => line.split(' ') as [blob: string, type: string, size?: string])
    .filter(([, , size]) => Number(size) <= MAX_FILE_BYTES);
  const output = await outputOf(top, ['cat-file', '--batch'], small.map(([blob]) => blob).join('\n'));
  let at = 0;
  for (const [blob, , size] of small) {
    const start = output.indexOf('\n', at) + 1;
    const content = output.subarray(start, start + Number(size));
    if (isUtf8(content) || !content.includes(0)) texts.set(blob, content.toString());
    at = start + Number(size) + 1;
  }
  return texts;
}

async function entriesOf(top: string, args: string[], indexFile?: string): Promise<string[]> {
  return (await outputOf(top, args, '', indexFile)).toString().split('\0').filter(Boolean);
}

async function outputOf(top: string, args: string[], input?: string, indexFile?: string): Promise<Buffer> {
  const { ok, stdout, stderr } = await git(top, args, input, indexFile);
  if (!ok) throw new UserError(`Git could not read the change: ${stderr}`, 'Check the repository with `git status`.');
  return stdout;
}
