import { isUtf8 } from 'node:buffer';
import { UserError } from '../../model/user-error.js';
import { git } from '../../project/git.js';
import { MAX_FILE_BYTES } from '../../project/layout/tree.js';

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
    entriesOf(top, ['-c', 'diff.autoRefreshIndex=true', 'diff', '--raw', '-z', '--no-abbrev', '--find-renames', '--no-color', base, '--']),
    entriesOf(top, ['ls-files', '-z', '--others', '--exclude-standard', '--exclude=node_modules']),
  ]);
  const unlisted = new Set(untracked);
  const changes: GitChange[] = [];
  for (let at = 0; at < raw.length; ) {
    const [oldMode, , blob, , status] = raw[at++]!.split(' ') as RawFields;
    const was = raw[at++]!;
    const now = status.startsWith('R') ? raw[at++]! : was;
    // After `git rm --cached`, a file is both deleted and untracked.
    const isGone = status === 'D' && !unlisted.delete(now);
    changes.push({ now: isGone ? null : now, was: status === 'A' ? null : was, blob: oldMode.startsWith(':100') ? blob : null });
  }
  return [...changes, ...[...unlisted].map((now) => ({ now, was: null, blob: null }))];
}

/** The text of each blob that is text and within the size limit. */
export async function readBlobs(top: string, blobs: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (blobs.length === 0) return texts;
  const sizes = (await outputOf(top, ['cat-file', '--batch-check'], blobs.join('\n'))).toString().trim().split('\n');
  const small = sizes.map((line) => line.split(' ') as [blob: string, type: string, size?: string]).filter(([, , size]) => Number(size) <= MAX_FILE_BYTES);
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

async function entriesOf(top: string, args: string[]): Promise<string[]> {
  return (await outputOf(top, args)).toString().split('\0').filter(Boolean);
}

async function outputOf(top: string, args: string[], input?: string): Promise<Buffer> {
  const { ok, stdout, stderr } = await git(top, args, input);
  if (!ok) throw new UserError(`Git could not read the change: ${stderr}`, 'Check the repository with `git status`.');
  return stdout;
}
