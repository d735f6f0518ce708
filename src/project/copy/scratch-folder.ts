import { execFileSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { attempt } from '../../model/attempt.js';
import { mayBeSpecial } from '../../model/special-files.js';
import { explainWriteFailure } from '../user-files.js';

const PREFIX = 'test-architect-copy-';
/** What follows the prefix: the owner's process id, the two marks of its `Place`, and six random characters. */
const OWNER = /^(\d+)-([\w-]{4})([\w-]{4})\w{6}$/;
/** A named pipe that the owner keeps open. The kernel closes it when the owner dies, and not when it is busy or suspended. */
const LIFELINE = '.owner';
const TEMP_LINK = '.temp';
const TOUCH_EVERY_MS = 60_000;
/** For an owner that we cannot ask. It outlasts a weekend of sleep, and any difference between two clocks. */
const SILENT_FOR_MS = 3 * 24 * 3_600_000;

/** The name that macOS gives its temp folder is about this long, and a socket's whole path may have 104 bytes. */
const LONGEST_TEMP = 52;
/** The folder around a temp folder that lies outside its scratch folder. */
export const SHORT_TEMP = /\/tmp\/ta-\w{6}(?=\/t\b)/;

/** Where a process runs, as two short marks. */
interface Place {
  /** Equal where a named pipe in the temp folder is one and the same pipe. */
  kernel: string;
  /** Equal, on one kernel, where a process id means one and the same process. */
  pids: string;
}

/** How to let go of each folder that this process owns. */
const held = new Map<string, () => void>();

/** A new folder, marked so that a later run can tell when it was abandoned, also from another container or host. */
export function makeScratchFolder(): string {
  try {
    const temp = fs.realpathSync.native(os.tmpdir());
    const here = placeOf(temp);
    removeAbandoned(temp, here);
    const folder = fs.mkdtempSync(path.join(temp, `${PREFIX}${process.pid}-${here.kernel}${here.pids}`));
    hold(folder);
    return folder;
  } catch (error) {
    throw explainWriteFailure(error, `a copy of the project in ${os.tmpdir()}`);
  }
}

/** The tests' temp folder. Where it would have too long a name in the scratch folder, that only has a link to it. */
export function makeTempFolder(scratch: string): string {
  const usual = path.join(scratch, 'tmp');
  const isTooLong = process.platform !== 'win32' && Buffer.byteLength(usual) > LONGEST_TEMP;
  const around = isTooLong ? attempt(() => fs.mkdtempSync(path.join(fs.realpathSync.native('/tmp'), 'ta-'))) : null;
  const temp = around === null ? usual : path.join(around, 't');
  if (around !== null) fs.symlinkSync(temp, path.join(scratch, TEMP_LINK));
  fs.mkdirSync(temp);
  return temp;
}

export function removeTree(target: string): void {
  const temp = path.basename(target).startsWith(PREFIX) && attempt(() => fs.readlinkSync(path.join(target, TEMP_LINK)));
  // Another user may have made the folder, and its link.
  if (temp && temp.replace(SHORT_TEMP, '').match(/^(\/private)?\/t$/) && isOwn(target)) removeTree(path.dirname(temp));
  const remove = (): void => fs.rmSync(target, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch {
    unlock(target);
    remove();
  } finally {
    held.get(target)?.();
  }
}

function isOwn(folder: string): boolean {
  return fs.lstatSync(folder).uid === process.getuid?.();
}

/** Tests leave read-only folders behind, which nobody but root could empty. */
function unlock(target: string): void {
  if (!fs.lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) return;
  fs.chmodSync(target, 0o700);
  for (const name of fs.readdirSync(target)) unlock(path.join(target, name));
}

function placeOf(temp: string): Place {
  const mark = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 4);
  // Containers differ in host name and share a boot id. Without `/proc`, a random value matches nobody.
  const ask = (read: () => string): string =>
    process.platform === 'linux' ? (attempt(read) ?? randomUUID()) : os.hostname();
  return {
    // Two mounts of one network folder are two devices, and each has pipes of its own.
    kernel: mark(`${ask(() => fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8'))} ${fs.statSync(temp).dev}`),
    pids: mark(ask(() => fs.readlinkSync('/proc/self/ns/pid'))),
  };
}

function hold(folder: string): void {
  const lifeline = process.platform === 'win32' ? null : attempt(() => openLifeline(folder));
  const timer = setInterval(() => attempt(() => fs.utimesSync(folder, new Date(), new Date())), TOUCH_EVERY_MS).unref();
  held.set(folder, () => {
    held.delete(folder);
    clearInterval(timer);
    if (lifeline !== null) fs.closeSync(lifeline);
  });
}

function openLifeline(folder: string): number {
  // It gets its name once it is open, or another run could find it unheld.
  const unnamed = path.join(folder, `${LIFELINE}.new`);
  execFileSync('mkfifo', [unnamed], { stdio: 'ignore' });
  const descriptor = fs.openSync(unnamed, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  fs.renameSync(unnamed, path.join(folder, LIFELINE));
  return descriptor;
}

function removeAbandoned(temp: string, here: Place): void {
  for (const folder of fs
    .readdirSync(temp)
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => path.join(temp, name))) {
    // This fails when the folder is another user's, or another run is removing it.
    if (!held.has(folder)) attempt(() => isAbandoned(folder, here) && removeTree(folder));
  }
}

/** Asks the surest witness there is: the lifeline, else the process id, else the folder's age. */
function isAbandoned(folder: string, here: Place): boolean {
  const [, pid, kernel, pids] = OWNER.exec(path.basename(folder).slice(PREFIX.length)) ?? [];
  if (kernel === here.kernel) {
    const lives = isOpen(path.join(folder, LIFELINE)) ?? (pids === here.pids ? isAlive(Number(pid)) : null);
    if (lives !== null) return !lives;
  }
  return Date.now() - fs.lstatSync(folder).mtimeMs > SILENT_FOR_MS;
}

/** Null when there is no pipe to ask. */
function isOpen(lifeline: string): boolean | null {
  try {
    if (!mayBeSpecial(fs.lstatSync(lifeline)).isFIFO()) return null;
    fs.closeSync(fs.openSync(lifeline, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK));
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENXIO' ? false : null;
  }
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
