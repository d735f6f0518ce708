import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Overlay } from '../../model/project.js';
import { repositoryPrefix } from '../../project/git.js';
import { isCode } from '../../project/layout/names.js';
import { MAX_FILE_BYTES } from '../../project/layout/tree.js';
import { byText, folderOf, omitted } from '../../project/paths.js';
import { listChanges, readBlobs, type GitChange } from './changed-files.js';
import { documentsAmong } from './docs.js';
import { findMergeBase } from './merge-base.js';
import { bearingOn } from './outside.js';

export interface ChangedFile {
  /** Its path today; null when it was deleted. */
  now: string | null;
  /** Its path at the base; null when it was added. */
  was: string | null;
}

export interface Diff {
  ref: string;
  /** The merge base's commit. */
  base: string;
  /** The project's changed files, documents aside. */
  files: ChangedFile[];
  /** For a project in a subfolder, the changed files beyond it that it depends on. Paths are from the top of the repository. */
  outside: string[];
  /** Nothing but documents changed, or nothing at all. */
  docsOnly: boolean;
  /** Turns today's tree into the base. Documents, binary files and links stay as they are today. */
  baseOverlay: Overlay;
}

/** How the working tree differs from its merge base with `ref`. It loads no heavy module: a docs-only review ends here. */
export async function readDiff({
  root,
  ref,
  omit = [],
}: {
  root: string;
  ref: string;
  omit?: string[];
}): Promise<Diff> {
  const [{ base, top }, prefix] = await Promise.all([findMergeBase(root, ref), repositoryPrefix(root)]);
  const all = await listChanges(top, base);
  const isOmitted = omitted(root, [...omit, path.join(root, 'reports', 'test-architect'), ...reportFolders(top, all)]);
  const inProject = (file: string | null): string | null =>
    file?.startsWith(prefix) && !isOmitted(file.slice(prefix.length)) ? file.slice(prefix.length) : null;
  const own = all.map(({ now, was, blob }) => ({ now: inProject(now), was: inProject(was), blob }));
  const beyond = bearingOn(
    root,
    top,
    prefix,
    all.flatMap(pathsOf).filter((file) => !file.startsWith(prefix)),
  );
  const documents = await documentsAmong(root, [...own.flatMap(pathsOf), ...beyond]);
  const changes = own.filter((change) => pathsOf(change).some((file) => !documents.has(file)));
  const outside = beyond.filter((file) => !documents.has(file));

  const blobs = await readBlobs(
    top,
    changes.flatMap(({ was, blob }) => (was !== null && blob !== null ? blob : [])),
  );
  const baseOverlay = new Map<string, string | null>();
  for (const { now, was } of changes) if (now !== null && now !== was && isFile(root, now)) baseOverlay.set(now, null);
  for (const { now, was, blob } of changes) {
    const text = blobs.get(blob ?? '');
    if (was !== null && text !== undefined)
      baseOverlay.set(was, withLineEndsOf(now === null ? '' : codeText(root, now), text));
  }
  const files = pairMoves(root, changes, baseOverlay).sort((a, b) =>
    byText(a.now ?? a.was ?? '', b.now ?? b.was ?? ''),
  );
  return { ref, base, files, outside, docsOnly: files.length + outside.length === 0, baseOverlay };
}

export function pathsOf({ now, was }: ChangedFile): string[] {
  return [...new Set([now, was])].filter((file) => file !== null);
}

/** Earlier reviews may have written to other folders than this one does. */
function reportFolders(top: string, changes: GitChange[]): string[] {
  const paths = new Set(changes.flatMap(pathsOf));
  const holdsReports = (folder: string): boolean =>
    ['report.json', 'report.sarif'].every((name) => paths.has(`${folder}/${name}`));
  return [...paths]
    .filter((file) => file.endsWith('/mutation.json'))
    .map(folderOf)
    .filter(holdsReports)
    .map((folder) => path.join(top, folder));
}

/** Git does not see the move of a file whose new name is untracked. Half the lines in common make a move, as they do for git. */
function pairMoves(root: string, changes: ChangedFile[], baseOverlay: Overlay): ChangedFile[] {
  const files = changes.map(({ now, was }) => ({ now, was }));
  const linesOf = (text: string): Set<string> =>
    new Set(
      text
        .split('\n')
        .map((line) => line.trim())
        .filter((line) => /\w/.test(line)),
    );
  const deleted = new Map(
    files
      .filter(({ now, was }) => now === null && isCode(was ?? ''))
      .map((file) => [file, linesOf(baseOverlay.get(file.was ?? '') ?? '')]),
  );
  for (const added of files.filter(({ was }) => was === null)) {
    if (deleted.size === 0) break;
    const lines = [...linesOf(codeText(root, added.now ?? ''))];
    const shares = [...deleted].map(([file, old]) => ({
      file,
      share: lines.filter((line) => old.has(line)).length / Math.max(lines.length, old.size, 1),
    }));
    const best = shares.reduce((a, b) => (b.share > a.share ? b : a));
    if (best.share < 0.5) continue;
    [added.was, best.file.was] = [best.file.was, null];
    deleted.delete(best.file);
  }
  return files.filter((file) => pathsOf(file).length > 0);
}

function isFile(root: string, file: string): boolean {
  return lstatSync(path.join(root, file), { throwIfNoEntry: false })?.isFile() ?? false;
}

function codeText(root: string, file: string): string {
  const absolute = path.join(root, file);
  return isCode(file) && isFile(root, file) && lstatSync(absolute).size <= MAX_FILE_BYTES
    ? readFileSync(absolute, 'utf8')
    : '';
}

/** Git stores LF where a Windows checkout has CRLF. */
function withLineEndsOf(today: string, stored: string): string {
  return today.includes('\r\n') && !stored.includes('\r') ? stored.replaceAll('\n', '\r\n') : stored;
}
