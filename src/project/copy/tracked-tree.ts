import fs from 'node:fs';
import path from 'node:path';
import { stableHash } from '../../model/stable-hash.js';
import { mayBeSpecial } from '../../model/special-files.js';
import { TOOL_CACHES } from './plan-copy.js';
import { removeTree } from './scratch-folder.js';
import { standInFiles, writeStandIn } from './stand-ins.js';

/** A larger file that the set-up wrote is kept on disk. */
const MOST_BYTES_HELD = 2 ** 23;

/** What has a `modifiedMs` gets that date, by which git knows an unchanged file. */
export type Content =
  | { kind: 'folder' }
  | { kind: 'link'; to: string; modifiedMs?: number }
  | { kind: 'copy'; from: string; modifiedMs?: number }
  | { kind: 'stand-in'; from: string }
  | { kind: 'bytes'; bytes: string | Buffer; mode?: number };

/** By file. Undefined stands for none. */
export type Changes = Map<string, Record<'before' | 'after', Content | undefined>>;

/** A folder that knows what it should hold, so that it can undo what a trial did to it. */
export interface TrackedTree {
  get(file: string): Content | undefined;
  /** Writes and remembers; `undefined` removes. */
  put(file: string, content: Content | undefined): void;
  /** Takes what is there now as what should be there: the output of a build or of global setup. */
  adopt(): Changes;
  /** Undoes or redoes an `adopt`. */
  apply(changes: Changes, side: 'before' | 'after'): void;
  /** Adopts for good. Returns the files that differed. */
  keep(): string[];
  /** Undoes every `adopt`. */
  forget(): void;
  /** Returns the files that it had to put right. */
  restore(): string[];
}

export function trackTree(root: string): TrackedTree {
  const scratch = path.dirname(root);
  const known = new Map<string, { content: Content; stamp: string }>();

  const beforeAdoption = new Map<string, Content | undefined>();
  const noteAdoption = (file: string): void =>
    void (beforeAdoption.has(file) || beforeAdoption.set(file, known.get(file)?.content));

  const put = (file: string, content: Content | undefined): void => {
    if (known.get(file)?.content.kind === 'folder' && content?.kind !== 'folder')
      for (const inner of known.keys()) if (inner.startsWith(file + path.sep)) known.delete(inner);
    if (known.delete(file)) removeTree(file);
    if (!content) return;
    if (file !== root && !known.has(path.dirname(file))) put(path.dirname(file), { kind: 'folder' });
    write(file, content);
    if (content.kind === 'stand-in') fs.rmSync(standInFiles(scratch).done, { force: true });
    known.set(file, { content, stamp: stampOf(fs.lstatSync(file), content) });
  };

  /** Visits what differs from the record; the visitor says whether to look inside it. Returns everything it saw. */
  const scan = (
    onChanged: (file: string, stats: fs.Stats) => boolean,
    file = root,
    seen = new Set<string>(),
  ): Set<string> => {
    const stats = mayBeSpecial(fs.lstatSync(file, { throwIfNoEntry: false }));
    const { stamp, content } = known.get(file) ?? {};
    if (!stats || (stamp !== stampOf(stats, content) && !onChanged(file, stats))) return seen;
    seen.add(file);
    const isCache = (name: string): boolean => TOOL_CACHES.has(name) && path.basename(file) === 'node_modules';
    if (stats.isDirectory())
      for (const name of fs.readdirSync(file)) if (!isCache(name)) scan(onChanged, path.join(file, name), seen);
    return seen;
  };

  const putAll = (contents: [string, Content | undefined][]): void => {
    for (const [file, content] of contents.sort(([a], [b]) => a.length - b.length))
      if (content?.kind !== 'folder' || known.get(file)?.content.kind !== 'folder') put(file, content);
  };
  const setAside = (file: string): Content => {
    const from = path.join(scratch, `kept-${stableHash(file)}`);
    fs.copyFileSync(file, from, fs.constants.COPYFILE_FICLONE);
    return { kind: 'copy', from };
  };

  const tree: TrackedTree = {
    get(file) {
      const content = known.get(file)?.content;
      // The user may go on editing the original.
      return content?.kind === 'copy' ? read(file, fs.lstatSync(file)) : content;
    },
    put,
    adopt() {
      const changes: Changes = new Map();
      const seen = scan((file, stats) => {
        noteAdoption(file);
        const content = stats.size > MOST_BYTES_HELD ? setAside(file) : read(file, stats);
        changes.set(file, { before: known.get(file)?.content, after: content });
        known.set(file, { content, stamp: stampOf(stats, content) });
        return true;
      });
      for (const file of [...known.keys()].filter((file) => !seen.has(file))) {
        noteAdoption(file);
        changes.set(file, { before: known.get(file)?.content, after: undefined });
        known.delete(file);
      }
      return changes;
    },
    apply(changes, side) {
      for (const file of changes.keys()) noteAdoption(file);
      putAll([...changes].map(([file, change]) => [file, change[side]]));
    },
    keep() {
      tree.adopt();
      const kept = [...beforeAdoption.keys()];
      beforeAdoption.clear();
      return kept;
    },
    forget() {
      putAll([...beforeAdoption]);
      beforeAdoption.clear();
    },
    restore() {
      const mended = new Set<string>();
      const seen = scan((file) => {
        removeTree(file);
        mended.add(file);
        return false;
      });
      for (const [file, { content }] of [...known]
        .filter(([file]) => !seen.has(file))
        .sort(([a], [b]) => a.length - b.length)) {
        // The user's log or build may have gone since.
        const isGone = 'from' in content && !fs.existsSync(content.from);
        put(file, isGone ? undefined : content);
        mended.add(file);
      }
      return [...mended];
    },
  };
  return tree;
}

function stampOf(stats: fs.Stats, content: Content | undefined): string {
  // Being filled is no change.
  if (content?.kind === 'stand-in') return `${stats.mode} ${stats.ino} ${stats.size} ${Math.round(stats.mtimeMs)}`;
  return stats.isDirectory()
    ? `folder ${stats.mode}`
    : `${stats.mode} ${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

function read(file: string, stats: fs.Stats): Content {
  if (stats.isDirectory()) return { kind: 'folder' };
  if (stats.isSymbolicLink()) return { kind: 'link', to: fs.readlinkSync(file) };
  return { kind: 'bytes', bytes: stats.isFile() ? fs.readFileSync(file) : '', mode: stats.mode };
}

function write(file: string, content: Content): void {
  if (content.kind === 'folder') fs.mkdirSync(file, { recursive: true });
  else if (content.kind === 'copy') fs.copyFileSync(content.from, file, fs.constants.COPYFILE_FICLONE);
  else if (content.kind === 'stand-in') writeStandIn(file, content.from);
  else if (content.kind === 'bytes') fs.writeFileSync(file, content.bytes, { mode: content.mode });
  // Windows lets anyone make a junction to a folder, but not a link to a file.
  else if (process.platform === 'win32' && fs.statSync(content.to, { throwIfNoEntry: false })?.isFile())
    fs.copyFileSync(content.to, file);
  else fs.symlinkSync(content.to, file, 'junction');
  if ('modifiedMs' in content && content.modifiedMs) fs.lutimesSync(file, new Date(), new Date(content.modifiedMs));
}
