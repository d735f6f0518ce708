import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { mayBeSpecial } from '../../model/special-files.js';
import { opensForWriting, pathText, spyOn, spyOnEveryForm } from './spy.js';
import { asWritten, entryFor, mayChange, type Bounds } from '../bounds.js';
import { realPath, realPlace } from '../real-path.js';
import type { HomeView } from './home.js';
import type { Check } from './install.js';

const { accessSync, lstatSync, readdirSync } = fs;
const { basename, dirname, sep } = path;

/**
 * How a call changes a path. `write` and `touch` follow a link at its end, and the others do not.
 * `create` needs the place free, `touch` and `remove` need something there, and `build` makes the folders above it too.
 */
type Change = 'write' | 'touch' | 'remove' | 'replace' | 'create' | 'build' | 'unique';

export type CheckWrite = (target: unknown, change: Change) => void;

/** What each function does to its first and second argument. A hard link is a way to write to its source. */
const CHANGES: Record<string, (Change | null)[]> = {
  writeFile: ['write'],
  appendFile: ['write'],
  copyFile: [null, 'write'],
  truncate: ['touch'],
  chmod: ['touch'],
  chown: ['touch'],
  utimes: ['touch'],
  rm: ['remove'],
  rmdir: ['remove'],
  unlink: ['remove'],
  lchmod: ['remove'],
  lchown: ['remove'],
  lutimes: ['remove'],
  rename: ['remove', 'replace'],
  link: ['touch', 'create'],
  symlink: [null, 'create'],
  mkdtemp: ['unique'],
  mkdtempDisposable: ['unique'],
};
const DEVICES = /^\/dev\/(null|zero|full|tty|ptmx|std(in|out|err)|(fd|pts)\/\d+)$|^\\\\\.\\(pipe\\|nul$)|^nul$/i;

export function guardFileSystem(
  bounds: Bounds,
  check: Check,
  home: HomeView,
  onOpen: (target: unknown) => void,
): CheckWrite {
  const checkWrite: CheckWrite = (target, change) => {
    const given = pathText(target);
    if (!given || given.includes('\0') || (change === 'write' && (DEVICES.test(given) || given === os.devNull))) return;
    const follows = change === 'write' || change === 'touch' || /[\\/]$/.test(given);
    home.onPath(given);
    home.onChange(follows || change === 'build' ? given : dirname(given));
    const file = change === 'unique' ? realPlace(`${given}XXXXXX`) : follows ? realPath(given) : realPlace(given);
    const isAllowed = mayChange(bounds, file);
    if ((isAllowed && !bounds.paths.includes(file)) || !couldSucceed(file, change)) return;
    if (isAllowed) return follows && exists(file) ? undefined : check({ kind: 'replace', target: file });
    const isFolder = change === 'build' || change === 'create' || statsOf(file)?.isDirectory();
    const entry =
      change === 'unique'
        ? asWritten(bounds, dirname(file))
        : isFolder
          ? asWritten(bounds, file)
          : entryFor(bounds, file);
    check({ kind: 'write', target: file, entry });
  };
  const option = (options: unknown, name: string): unknown =>
    (options as Record<string, unknown> | null | undefined)?.[name];

  for (const [name, changes] of Object.entries(CHANGES))
    spyOnEveryForm(name, (args) => changes.forEach((change, at) => change && checkWrite(args[at], change)));
  spyOnEveryForm('mkdir', ([target, options]) => checkWrite(target, option(options, 'recursive') ? 'build' : 'create'));
  spyOnEveryForm('open', ([target, flags]) => opensForWriting(flags) && checkWrite(target, 'write'));
  spyOnEveryForm(
    'readFile',
    ([target, options]) => opensForWriting(option(options, 'flag')) && checkWrite(target, 'write'),
  );
  // A copy goes through the links that it meets below its target.
  spyOnEveryForm('cp', ([from, to]) => {
    checkWrite(to, 'build');
    for (const file of filesUnder(pathText(from))) checkWrite(`${pathText(to)}${file}`, 'write');
  });
  // These work on a file that was opened only for reading.
  for (const name of ['fchmod', 'fchown', 'futimes'])
    spyOnEveryForm(name, ([fd]) => checkWrite(`/proc/self/fd/${String(fd)}`, 'touch'));
  guardSqlite(checkWrite, onOpen);
  return checkWrite;
}

/** A call that fails by itself changes nothing, and tests of error handling make such calls on purpose. */
function couldSucceed(file: string, change: Change): boolean {
  if (exists(file)) return change !== 'create' && change !== 'build' && (change !== 'write' || isWritable(file));
  if (change === 'touch' || change === 'remove') return false;
  let parent = dirname(file);
  while (change === 'build' && !exists(parent) && dirname(parent) !== parent) parent = dirname(parent);
  return isWritable(parent + sep);
}

function exists(file: string): boolean {
  return statsOf(file) !== undefined;
}

function statsOf(file: string): fs.Stats | undefined {
  try {
    return mayBeSpecial(lstatSync(file, { throwIfNoEntry: false }));
  } catch {
    return undefined;
  }
}

function isWritable(file: string): boolean {
  try {
    accessSync(file, fs.constants.W_OK);
    return true;
  } catch (error) {
    // That is the operating system's layer speaking, not the file's owner.
    return (error as NodeJS.ErrnoException).code === 'EROFS';
  }
}

/** Each starts with a separator. A file has only itself, as the empty text. */
function filesUnder(folder: string | null): string[] {
  try {
    return readdirSync(folder ?? '', { withFileTypes: true }).flatMap(({ name }, at, entries) =>
      (entries[at]!.isDirectory() ? filesUnder(folder + sep + name) : ['']).map((rest) => sep + name + rest),
    );
  } catch {
    return [''];
  }
}

/** Node's own SQLite writes without passing through `fs`. Loading it warns that it is experimental, which would show in a child's output. */
function guardSqlite(checkWrite: CheckWrite, onOpen: (target: unknown) => void): void {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  const sqlite = process.getBuiltinModule('node:sqlite') as object | undefined;
  process.emitWarning = emitWarning;
  if (!sqlite) return;
  spyOn(sqlite, 'DatabaseSync', ([file, options]) => {
    onOpen(file);
    if (basename(pathText(file) ?? '') !== ':memory:' && !(options as { readOnly?: boolean } | undefined)?.readOnly)
      checkWrite(file, 'write');
  });
  spyOn(sqlite, 'backup', ([, file]) => checkWrite(file, 'write'));
}
