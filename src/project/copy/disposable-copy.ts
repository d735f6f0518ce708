import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Signal } from '../../model/cancellation.js';
import type { Overlay } from '../../model/project.js';
import { UserError } from '../../model/user-error.js';
import { foldersUpFrom, isInside, omitted, projectPath } from '../paths.js';
import { explainWriteFailure } from '../user-files.js';
import { borrowGit } from './borrow-git.js';
import { looseEntries, NEVER_COPIED, planCopy, TOOL_CACHES, type CopyPlan, type PlannedEntry } from './plan-copy.js';
import { pnpFiles, pnpFolder } from './plug-and-play.js';
import { makeScratchFolder, makeTempFolder, removeTree } from './scratch-folder.js';
import { fillStandIn, STAND_IN_BYTES, standInFiles } from './stand-ins.js';
import { trackTree, type Content, type TrackedTree } from './tracked-tree.js';

/** Node and compilers read these in native code, which would not have a stand-in filled. */
const READ_NATIVELY = /^(package\.json|[jt]sconfig.*\.json|\.env.*)$|\.env$/;
const DATABASE = /\.(db3?|sqlite3?|duckdb)$/;
/** A larger file is filled for a program only when the project names it. */
const MOST_BYTES_ON_SPEC = 2 ** 24;

/** Files of another commit: for a path in the user's tree, the file or link that takes its place, or null for none. */
export type Checkout = ReadonlyMap<string, string | null>;

export interface DisposableCopy {
  /** Holds the copy and whatever else goes with it. */
  scratch: string;
  /** The project's folder in the copy. */
  dir: string;
  /** For the tests. It lies outside `scratch` where that has too long a name. */
  temp: string;
  /** The folder in the copy that has Yarn's Plug'n'Play manifest. */
  pnp?: string;
  /** The folder of the user's that was copied. */
  top: string;
  /** The place in the copy of a path in the user's tree. Any other text, and a path that was left out, is returned as it is. */
  copiedPath(text: string): string;
  /** The place in the user's tree of a path in the copy. Any other path is returned as it is. */
  originalPath(file: string): string;
  /** The user's path that a read in the copy depends on. Null when there is none, or it is no loose or installed file. */
  sourceOf(file: string, read: 'file' | 'entry' | 'list'): string | null;
  /** Whether a path in the copy is one that git ignores, or a log. */
  isLoose(file: string): boolean;
  hasStandIns: boolean;
  /** The user's own files of embedded databases. */
  databases: string[];
  /** Fills the stand-ins with these file names. False when there are none. */
  fill(isWanted: (name: string) => boolean): boolean;
  /** Replaces the previous overlay. Returns the files that changed. */
  lay(overlay: Overlay, adapt?: (text: string) => string): string[];
  /** Copies these files of the project again, beneath the overlay. Returns those that changed. */
  update(files: string[]): string[];
  adopt: TrackedTree['adopt'];
  apply: TrackedTree['apply'];
  /** Adopts for good. Returns the project paths of what differed. */
  keep(): string[];
  forget(): void;
  restore(): string[];
  remove(): void;
}

export async function makeCopy(
  root: string,
  options: { omit?: string[]; changes?: Overlay; checkout?: Checkout; padding?: number; signal?: Signal },
): Promise<DisposableCopy> {
  const { omit = [] } = options;
  const plan = planCopy(root, omit);
  const loose = looseEntries(plan, omit);
  const standIns = new Map(
    loose.flatMap((entry) =>
      entry.kind === 'file' && entry.size > STAND_IN_BYTES && !READ_NATIVELY.test(path.basename(entry.at))
        ? [[entry.at, entry.size] as const]
        : [],
    ),
  );
  const scratch = makeScratchFolder();
  const treeRoot = path.join(scratch, `tree${'_'.repeat(options.padding ?? 0)}`);
  const inCopy = (file: string): string => path.join(treeRoot, path.relative(plan.base, file));
  const dir = inCopy(root);
  const tree = trackTree(treeRoot);
  const pnp = [pnpFolder(root) ?? []].flat().find((folder) => isInside(plan.top, folder));
  let temp: string;

  const contentOf = (entry: PlannedEntry): Content => {
    if (entry.kind === 'link') return { kind: 'link', to: entry.inCopy ? inCopy(entry.to) : entry.to };
    if (entry.kind === 'near-link') return { kind: 'link', to: entry.to, modifiedMs: entry.modifiedMs };
    if (entry.kind === 'folder') return { kind: 'folder' };
    if (standIns.has(entry.at)) return { kind: 'stand-in', from: entry.at };
    return { kind: 'copy', from: entry.at, modifiedMs: entry.modifiedMs };
  };
  /** Follows links to folders, which must not lead a write out of the copy. */
  const placeOf = (file: string): string => {
    const target = path.join(dir, file);
    const existing = foldersUpFrom(path.dirname(target)).find((folder) => fs.existsSync(folder))!;
    const real = path.join(fs.realpathSync.native(existing), path.relative(existing, target));
    if (isInside(treeRoot, real)) return real;
    throw new UserError(
      `${file} lies behind a link that leads out of the repository.`,
      'Add it to `exclude` in the test-architect config.',
    );
  };
  const textContent = (text: string | null, under: Content | undefined): Content | undefined => {
    if (text === null) return undefined;
    return { kind: 'bytes', bytes: text, mode: under?.kind === 'bytes' ? under.mode : undefined };
  };
  const checkedOut = (at: string, from: string): Content => {
    if (!fs.lstatSync(from).isSymbolicLink()) return { kind: 'copy', from };
    const to = path.resolve(path.dirname(at), fs.readlinkSync(from));
    return contentOf({ kind: 'link', at, to, inCopy: isInside(plan.top, to) });
  };
  const explained = <T>(write: () => T): T => {
    try {
      return write();
    } catch (error) {
      throw explainWriteFailure(error, `the copy of the project in ${scratch}`);
    }
  };

  try {
    temp = explained(() => makeTempFolder(scratch));
    for (const [index, entry] of [...plan.entries, ...loose].entries()) {
      if (entry.kind !== 'file' || isReadable(entry.at)) explained(() => tree.put(inCopy(entry.at), contentOf(entry)));
      if (index % 1000 === 999) await setImmediate();
      options.signal?.throwIfAborted();
    }
    explained(() => {
      const forPrograms = wantedByPrograms(standIns, plan, loose).map((at) => [inCopy(at), at]);
      fs.writeFileSync(standInFiles(scratch).list, JSON.stringify(forPrograms));
      const folders = [...plan.entries, ...loose].flatMap(({ kind, at }) => (kind === 'folder' ? at : []));
      const workTrees = [plan.repository ?? [], folders].flat().filter((at) => fs.existsSync(path.join(at, '.git')));
      borrowGit(workTrees, tree, inCopy, treeRoot);
      const isOmitted = omitted(plan.top, omit);
      const checkout = [...(options.checkout ?? [])].filter(
        ([at]) => isInside(plan.top, at) && !isOmitted(projectPath(plan.top, at)),
      );
      // A file may stand where a folder stood, and the other way round.
      for (const [at] of checkout.filter(([, from]) => from === null)) tree.put(inCopy(at), undefined);
      for (const [at, from] of checkout)
        if (from !== null) tree.put(placeOf(path.relative(root, at)), checkedOut(at, from));
      for (const [file, text] of options.changes ?? [])
        if (!options.checkout?.has(path.join(root, file)))
          tree.put(placeOf(file), textContent(text, tree.get(placeOf(file))));
      for (const [file, bytes] of pnp ? pnpFiles(pnp, plan.top, inCopy) : [])
        tree.put(file, { kind: 'bytes', bytes, mode: 0o755 });
    });
  } catch (error) {
    removeTree(scratch);
    throw error;
  }

  const laid = new Map<string, { place: string; text: string | null; under: Content | undefined }>();
  const lay = (overlay: Overlay, adapt: (text: string) => string): string[] => {
    const changed: string[] = [];
    for (const [file, { place, under }] of laid) {
      if (overlay.has(file)) continue;
      tree.put(place, under);
      laid.delete(file);
      changed.push(place);
    }
    for (const [file, text] of overlay) {
      const before = laid.get(file);
      if (before?.text === text) continue;
      const place = before?.place ?? placeOf(file);
      const under = before ? before.under : tree.get(place);
      tree.put(place, textContent(text === null ? null : adapt(text), under));
      laid.set(file, { place, text, under });
      changed.push(place);
    }
    return changed;
  };
  const update = (file: string): string[] => {
    const content: Content = { kind: 'copy', from: path.join(root, file) };
    const covered = laid.get(file);
    if (covered) covered.under = content;
    else tree.put(placeOf(file), content);
    return covered ? [] : [placeOf(file)];
  };

  const originalPath = (file: string): string =>
    path.isAbsolute(file) && isInside(treeRoot, file)
      ? path.join(plan.base, path.relative(treeRoot, file), file.endsWith('/') ? '/' : '')
      : file;
  const planned = new Set(plan.entries.flatMap(({ kind, at }) => (kind === 'file' || kind === 'folder' ? at : [])));
  const looseRoots = new Set(plan.loose);
  const sourceOf: DisposableCopy['sourceOf'] = (file, read) => {
    const original = originalPath(file);
    const names = path.relative(treeRoot, file).split(path.sep);
    const isOwn = (name: string, at: number): boolean =>
      (NEVER_COPIED.has(name) && name !== '.git') || (TOOL_CACHES.has(name) && names[at - 1] === 'node_modules');
    if (original === file || names.some(isOwn) || omit.some((folder) => isInside(folder, original))) return null;
    // A change to Markdown voids only what has read it.
    return planned.has(original) && read !== 'list' && !original.endsWith('.md') ? null : original;
  };

  return {
    scratch,
    dir,
    temp,
    pnp: pnp && inCopy(pnp),
    top: plan.top,
    copiedPath(text) {
      if (!path.isAbsolute(text) || !isInside(plan.top, text) || text.includes(path.delimiter, 2)) return text;
      const copied = inCopy(text) + (text.endsWith(path.sep) ? path.sep : '');
      return fs.existsSync(copied) || (!fs.existsSync(text) && fs.existsSync(path.dirname(copied))) ? copied : text;
    },
    originalPath,
    sourceOf,
    isLoose: (file) => foldersUpFrom(originalPath(file)).some((place) => looseRoots.has(place)),
    hasStandIns: standIns.size > 0,
    databases: [...plan.entries, ...loose].flatMap(({ kind, at }) => (kind === 'file' && DATABASE.test(at) ? at : [])),
    fill: (isWanted) =>
      [...standIns.keys()].filter((at) => isWanted(path.basename(at)) && fillStandIn(inCopy(at))).length > 0,
    lay: (overlay, adapt = (text) => text) => explained(() => lay(overlay, adapt)),
    update: (files) => explained(() => files.flatMap(update)),
    adopt: tree.adopt,
    apply: (changes, side) => explained(() => tree.apply(changes, side)),
    keep: () => tree.keep().map((file) => projectPath(dir, file)),
    forget: () => explained(tree.forget),
    restore: () => explained(tree.restore),
    remove: () => removeTree(scratch),
  };
}

function wantedByPrograms(sizes: Map<string, number>, { entries }: CopyPlan, loose: PlannedEntry[]): string[] {
  const unnamed = new Set([...sizes].flatMap(([at, size]) => (size > MOST_BYTES_ON_SPEC ? at : [])));
  for (const entry of [...entries, ...loose.filter(({ at }) => path.basename(at).startsWith('.env'))]) {
    if (unnamed.size === 0) break;
    if (entry.kind !== 'file' || entry.size > 2 ** 20 || /(ignore|\.md)$/.test(entry.at) || !isReadable(entry.at))
      continue;
    const bytes = fs.readFileSync(entry.at);
    for (const at of unnamed) if (bytes.includes(path.basename(at))) unnamed.delete(at);
  }
  return [...sizes.keys()].filter((at) => !unnamed.has(at));
}

function isReadable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
