import childProcess, { type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import path from 'node:path';
import process from 'node:process';
import workerThreads from 'node:worker_threads';
import { NEXT_TRIAL } from '../../sandbox/bounds.js';
import type { Places } from '../../sandbox/surroundings.js';
import type { Effect } from '../trial.js';
import { isCalledByTool, isTool } from './callers.js';
import { opensForWriting, pathText, spyOn, spyOnEveryForm, spyOnSpawn } from '../../sandbox/guard/spy.js';

/** Each function that changes a file, with the position of the path that it changes. */
const WRITERS = {
  writeFile: 0,
  appendFile: 0,
  mkdir: 0,
  rm: 0,
  rmdir: 0,
  unlink: 0,
  truncate: 0,
  chmod: 0,
  utimes: 0,
  rename: 1,
  copyFile: 1,
  cp: 1,
  symlink: 1,
  link: 1,
};
const READERS = ['readFile', 'readdir', 'opendir', 'exists', 'access', 'stat', 'lstat', 'glob'];
/** Stands for the letters that `mkdtemp` adds. */
const DRAWN = 'XXXXXX';
const { dirname, join, relative, resolve, sep } = path;
// Taken before tests or this watch can replace them.
const { statSync } = fs;
const { now } = Date;

export interface EffectWatch {
  seen: Set<Effect>;
  readFiles: Set<string>;
  /** With `ignoresTools`: the files that a loader has read. */
  readByTools: Set<string>;
  /** Returns a function that gives the files which the tests have read since it was last called, with `''` for any that is newer than it. */
  followTexts(): () => string[];
  /** Whether it has signalled or looked up a process. */
  seesProcesses(): boolean;
  /** A run that has ended would have taken its children with it. */
  endChildren(): void;
  /** Has the guard log the next run's inputs anew. */
  forgetInputs(): void;
}

/**
 * Notes how the code in this process reaches beyond it. It is a record for scheduling and caching; the barrier is in `guard/`.
 * `ignoresTools` is for a process that also loads and compiles the project's modules.
 */
export function watchEffects(places: Places, { ignoresTools = false } = {}): EffectWatch {
  const seen = new Set<Effect>();
  const readFiles = new Set<string>();
  const readByTools = new Set<string>();
  const children: ChildProcess[] = [];
  const servers: net.Server[] = [];
  let seesProcesses = false;
  let texts: { since: number; files: Set<string> } | undefined;
  const isOurs = (file: string): boolean =>
    [places.scratch, places.temp].some((own) => (file + sep).startsWith(own + sep));
  const isFrameworks = (file: string): boolean =>
    file.includes(`${sep}node_modules`) || file.startsWith(places.frameworkTemp);
  const isToolsDoing = (): boolean => ignoresTools && isCalledByTool();
  const onSpawn = (): void => void (isToolsDoing() || seen.add('spawns'));

  const tempPrefixes = new Set<string>();
  /** No other test file can know the name that `mkdtemp` has drawn. */
  const isInOwnTemp = (file: string): boolean => {
    const folder = join(places.temp, relative(places.temp, file).split(sep)[0]!);
    // A fixed name may look like a drawn one, but is not there before its first write.
    return tempPrefixes.has(folder.slice(0, -DRAWN.length)) && changedAt(folder) > 0;
  };
  const onTempFolder = (prefix: unknown): void => {
    const folder = pathOf(`${pathText(prefix)}${DRAWN}`)!;
    if (dirname(folder) !== places.temp || isToolsDoing()) return onWrite(folder);
    tempPrefixes.add(folder.slice(0, -DRAWN.length));
    seen.add('writes');
  };

  const onWrite = (target: unknown): void => {
    const file = pathOf(target);
    if (file === null || file.startsWith('/dev/') || isToolsDoing()) return;
    seen.add('writes');
    if (!isInOwnTemp(file)) seen.add('shares-files');
    if (!isOurs(file)) seen.add('shared-resource');
  };
  const onRead = (target: unknown, isContent: boolean): void => {
    const file = pathOf(target);
    seesProcesses ||= /^\/proc(\/\d|$)/.test(file ?? '');
    if (texts && isContent && file !== null && !isFrameworks(file) && !isCalledByTool())
      texts.files.add(changedAt(file) > texts.since ? '' : file);
    if (file === null || !isOurs(file) || isFrameworks(file) || /(\.snap|package\.json)$/.test(file)) return;
    const isLoad = isToolsDoing();
    if (!isLoad) seen.add('reads');
    if (isContent) (isLoad ? readByTools : readFiles).add(file);
  };

  for (const [name, position] of Object.entries(WRITERS)) spyOnEveryForm(name, (args) => onWrite(args[position]));
  spyOnEveryForm('mkdtemp', ([prefix]) => onTempFolder(prefix));
  spyOnEveryForm('rename', ([source]) => onWrite(source));
  for (const name of ['readdir', 'opendir'])
    spyOnEveryForm(name, ([folder]) => pathOf(folder) === places.temp && seen.add('shares-files'));
  for (const name of READERS) spyOnEveryForm(name, ([target]) => onRead(target, name === 'readFile'));
  spyOnEveryForm('open', ([target, flags]) => (opensForWriting(flags) ? onWrite(target) : onRead(target, true)));
  // Native code writes without passing through `fs`.
  spyOn(
    process,
    'dlopen',
    ([, file]) => (ignoresTools && isTool(String(file))) || seen.add('writes').add('shares-files'),
  );

  for (const name of ['spawnSync', 'execSync', 'execFileSync']) spyOn(childProcess, name, onSpawn);
  spyOn(process, 'kill', () => (seesProcesses = true));
  spyOn(workerThreads, 'Worker', onSpawn);
  spyOnSpawn((_, child) => {
    if (isToolsDoing()) return;
    seen.add('spawns');
    children.push(child);
  });

  spyOn(net.Server.prototype, 'listen', ([address], server) => {
    seen.add('network');
    servers.push(server as net.Server);
    if (portOf(address) > 0) seen.add('shared-resource');
  });
  spyOn(net.Socket.prototype, 'connect', ([address]) => {
    if (isToolsDoing()) return;
    seen.add('network');
    const port = portOf(Array.isArray(address) ? address[0] : address);
    if (!servers.some((server) => portOf(server.address()) === port)) seen.add('shared-resource');
  });

  syncBuiltinESMExports();
  return {
    seen,
    readFiles,
    readByTools,
    followTexts() {
      const own = (texts = { since: now(), files: new Set<string>() });
      return () => {
        const files = [...own.files];
        own.files.clear();
        return files;
      };
    },
    seesProcesses: () => seesProcesses,
    endChildren() {
      for (const child of children.splice(0)) child.kill('SIGKILL');
    },
    forgetInputs: () => (Reflect.get(process, NEXT_TRIAL) as (() => void) | undefined)?.(),
  };
}

function pathOf(target: unknown): string | null {
  const text = pathText(target);
  return text === null ? null : resolve(text);
}

function changedAt(file: string): number {
  try {
    return statSync(file).mtimeMs;
  } catch {
    return 0;
  }
}

function portOf(address: unknown): number {
  return Number(typeof address === 'object' && address !== null ? (address as { port?: unknown }).port : address) || 0;
}
