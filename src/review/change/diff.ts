import { existsSync, lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Overlay } from '../../model/project.js';
import { repositoryPrefix } from '../../project/git.js';
import { hasTestName, isCodeOrComponent } from '../../project/layout/names.js';
import { MAX_FILE_BYTES } from '../../project/layout/tree.js';
import { byText, folderOf, isWithin, omitted, usualOut } from '../../project/paths.js';
import { listChanges, type GitChange } from './changed-files.js';
import { readBaseTexts, type Changes } from './checkout.js';
import { documentsAmong } from './docs.js';
import { findMergeBase } from './merge-base.js';
import { bearingOn } from './outside.js';
import { isNpmFile, runsAlike } from './settings.js';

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
  /** The changed submodules and, for a project in a subfolder, the changed files beyond it that it depends on. Paths are from the top of the repository. */
  outside: string[];
  /** Those of `files` that are settings by name, but changed in nothing that bears on a run: a package.json with a new version. */
  inert?: string[];
  /** Nothing but documents changed, or nothing at all. */
  docsOnly: boolean;
  /** The base's text of the project's changed files. To run the base, `withBaseFiles` gives everything else too. */
  baseOverlay: Overlay;
}

/** A diff that knows its whole repository, so that the base can be checked out. */
export interface RepositoryDiff extends Diff, Changes {
  /** The project's folder in the repository, ending in a slash; empty at the top. */
  prefix: string;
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
}): Promise<RepositoryDiff> {
  const [{ base, top }, prefix] = await Promise.all([findMergeBase(root, ref), repositoryPrefix(root)]);
  const all = await listChanges(top, base);
  const isOmitted = omitted(root, [...omit, usualOut(root)]);
  const isOldReport = oldReports(all);
  const inProject = (file: string | null): string | null =>
    file?.startsWith(prefix) && !isOmitted(file.slice(prefix.length)) ? file.slice(prefix.length) : null;
  const reviewed = all.filter((change) => !isOldReport(change));
  const own = new Map(reviewed.map((change) => [change, { now: inProject(change.now), was: inProject(change.was) }]));
  const others = reviewed.flatMap(pathsOf).filter((file) => !file.startsWith(prefix));
  const beyond = await bearingOn(top, prefix, others);
  const documents = await documentsAmong(root, [...[...own.values()].flatMap(pathsOf), ...beyond]);
  for (const [change, file] of own) if (pathsOf(file).every((name) => documents.has(name))) own.delete(change);

  const repository = { top, base, changes: all };
  const npmFiles = reviewed.filter(({ was }) => was !== null && isNpmFile(was) && beyond.includes(was));
  const texts = await readBaseTexts(repository, [...own.keys(), ...npmFiles]);
  const isInert = (file: string): boolean =>
    isNpmFile(file) &&
    texts.has(file) &&
    isFile(top, file) &&
    runsAlike(file, texts.get(file)!, readFileSync(path.join(top, file), 'utf8'));
  const submodules = [...own.keys()]
    .filter(
      ({ now, before }) => before?.kind === 'submodule' || (now !== null && existsSync(path.join(top, now, '.git'))),
    )
    .flatMap(pathsOf);
  const outside = [...beyond.filter((file) => !documents.has(file) && !isInert(file)), ...submodules];

  const changes = [...own.values()];
  const baseOverlay = new Map<string, string | null>();
  // Code that was a link, binary or too large to read counts as new.
  for (const { now, was } of changes)
    if (now !== null && (now !== was || isCodeOrComponent(now)) && isFile(root, now)) baseOverlay.set(now, null);
  for (const { was } of changes)
    if (was !== null && texts.has(prefix + was)) baseOverlay.set(was, texts.get(prefix + was)!);
  const files = pairMoves(root, changes, baseOverlay).sort((a, b) =>
    byText(a.now ?? a.was ?? '', b.now ?? b.was ?? ''),
  );
  const inert = files.flatMap(({ now }) => (now !== null && isInert(prefix + now) ? now : []));
  const docsOnly = files.length + outside.length === 0;
  return { ...repository, prefix, ref, files, outside, inert, docsOnly, baseOverlay };
}

/** Where a file of the base is today; null when it was deleted. */
export function pathToday(diff: Diff, was: string): string | null {
  const change = diff.files.find((file) => file.was === was);
  return change ? change.now : was;
}

export const SCRIPT_ENDING = /\.[cm]?[jt]sx?$/;

/** A path as an import without an ending names it. */
export function moduleStem(file: string): string {
  return file.replace(SCRIPT_ENDING, '').replace(/\/index$/, '');
}

export function pathsOf({ now, was }: ChangedFile): string[] {
  return [...new Set([now, was])].filter((file) => file !== null);
}

/** Earlier reviews may have written to other folders than this one does. The only code that they write is new tests. */
function oldReports(changes: GitChange[]): (change: GitChange) => boolean {
  const paths = new Set(changes.flatMap(pathsOf));
  const holdsReports = (folder: string): boolean =>
    ['report.json', 'report.sarif'].every((name) => paths.has(`${folder}/${name}`));
  const folders = [...paths]
    .filter((file) => file.endsWith('/mutation.json'))
    .map(folderOf)
    .filter(holdsReports);
  return (change) =>
    pathsOf(change).every(
      (file) =>
        folders.some((folder) => isWithin(file, folder)) &&
        (!isCodeOrComponent(file) || (change.was === null && hasTestName(file))),
    );
}

/** Git does not see the move of a file whose new name is untracked. Half the lines in common make a move, as they do for git. */
export function pairMoves(root: string, changes: ChangedFile[], baseOverlay: Overlay): ChangedFile[] {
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
      .filter(({ now, was }) => now === null && isCodeOrComponent(was ?? ''))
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
  const place = path.join(root, file);
  return existsSync(place) && lstatSync(place).isFile();
}

function codeText(root: string, file: string): string {
  const absolute = path.join(root, file);
  return isCodeOrComponent(file) && isFile(root, file) && lstatSync(absolute).size <= MAX_FILE_BYTES
    ? readFileSync(absolute, 'utf8')
    : '';
}
