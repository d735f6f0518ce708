import childProcess from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import { URL } from 'node:url';
import workerThreads from 'node:worker_threads';
import { stableHash } from '../../model/stable-hash.js';
import { guardFiles, mayChange, preloadOption, type Bounds } from '../sandbox/bounds.js';
import { realPath } from '../sandbox/real-path.js';
import { pathText, spyOn, spyOnSpawn } from '../worker/spy.js';
import type { CheckWrite } from './files.js';
import type { Check } from './install.js';
import type { CheckAddress } from './network.js';

const { existsSync, statSync } = fs;
const { basename, delimiter, isAbsolute, sep } = path;
const { execPath, platform } = process;

const LONGEST_PATH = 4096;
const SHELLS = /^((ba|da|z|k|a|fi)?sh|cmd|powershell|pwsh)$/;
/** These start the program that their arguments name. */
const LAUNCHERS = /^(env|xargs|sudo|doas|nohup|setsid|nice|time|timeout|find|busybox)$/;
const SIGNALLERS = /^(kill|pkill|killall|taskkill|fuser)$/;
const USUAL_PORTS: Record<string, number> = { http: 80, ws: 80, https: 443, wss: 443, ftp: 21, ssh: 22, postgres: 5432, postgresql: 5432, mysql: 3306, redis: 6379, mongodb: 27017 };

type Environment = Record<string, string | undefined>;

interface Launch {
  /** The program and its arguments, or with `isShell` the parts of a command line. */
  words: string[];
  isShell: boolean;
  cwd: string;
  env: Environment;
}

interface SpawnOptions {
  cwd?: unknown;
  env?: Environment;
  shell?: unknown;
}

/** Has Node children and threads load the guard, and checks every other program by what its command line shows. */
export function guardPrograms(bounds: Bounds, check: Check, checkWrite: CheckWrite, checkAddress: CheckAddress): void {
  const preload = preloadOption(bounds.scratch);
  const guarded = (env: Environment): Environment => ({ ...env, NODE_OPTIONS: [preload, env.NODE_OPTIONS].filter(Boolean).join(' ') });

  const checkLaunch = ({ words: given, isShell, cwd, env }: Launch): void => {
    const at = (file: string): string => (isAbsolute(file) ? file : cwd + sep + file);
    const [program = ''] = given;
    if (!isShell && (nameOf(program) === 'node' || program === execPath) && !given.includes('--run')) return;
    // What is not there fails by itself.
    if (!isShell && !isProgram(program, at, env)) return;
    const readsScript = isShell || SHELLS.test(nameOf(program));
    const line = readsScript ? expand(given.join(' '), env) : '';
    const words = readsScript ? wordsOf(line) : given;
    const programs = words.filter((word, index) => (index === 0 || readsScript || LAUNCHERS.test(nameOf(program))) && (SIGNALLERS.test(word) || isProgram(word, at, env)));
    const names = programs.map(nameOf).filter((name) => name !== 'node' && !SHELLS.test(name));
    for (const target of [...names, ...(readsScript ? ['a shell'] : [])]) check({ kind: 'program', target });
    for (const [, target] of line.matchAll(/>\s*["']?([^\s"'&;|)]+)/g)) checkWrite(at(target!), 'write');
    for (const { protocol, hostname, port } of words.flatMap(urlsIn)) checkAddress(hostname, Number(port) || (USUAL_PORTS[protocol.slice(0, -1)] ?? 0));

    // Nothing tells whether a program reads a path or deletes it, so such a command may only be repeated word for word.
    const isRun = (word: string, index: number): boolean => index === 0 || (programs.includes(word) && !programs.includes(words[index - 1]!)) || nameOf(words[index - 1]!) === 'node';
    const places = words.map((word, index) => (isRun(word, index) || word.length > LONGEST_PATH ? null : realPath(at(word.replace(/^[\w-]+=|^-\w(?=\/)/, '')))));
    const isOutside = (place: string | null): boolean => place !== null && !mayChange(bounds, place) && !place.startsWith('/dev/null');
    if (![realPath(cwd), ...places].some(isOutside) && !programs.some((word) => SIGNALLERS.test(nameOf(word)))) return;
    const inAnyCopy = words.map((word, index) => (isOutside(places[index] ?? null) ? places[index]! : word.includes(bounds.scratch) ? '<copy>' : word));
    check({ kind: 'command', target: `${names[0] ?? 'a shell'} ${stableHash(isOutside(realPath(cwd)) ? realPath(cwd) : '', ...inAnyCopy)}` });
  };

  spyOnSpawn(([given]) => {
    const options = given as { file: string; args: unknown[]; cwd?: unknown; envPairs?: string[]; detached?: boolean };
    const env = Object.fromEntries((options.envPairs ?? []).map((pair) => [pair.slice(0, pair.indexOf('=', 1)), pair.slice(pair.indexOf('=', 1) + 1)]));
    checkLaunch({ words: [options.file, ...options.args.slice(1).map(String)], isShell: false, cwd: pathText(options.cwd) || '.', env });
    options.envPairs = Object.entries(guarded(env)).map(([name, value]) => `${name}=${value}`);
    // Windows ends a child with its parent only while it is attached.
    if (platform === 'win32') options.detached = false;
  });
  for (const name of ['spawnSync', 'execFileSync', 'execSync']) {
    spyOn(childProcess, name, (args) => {
      const hasList = name !== 'execSync' && (Array.isArray(args[1]) || args[1] === undefined || args[1] === null);
      const options = (args[hasList ? 2 : 1] ?? {}) as SpawnOptions;
      if (typeof args[0] !== 'string' || typeof options !== 'object') return;
      const env = inherited(options.env ?? process.env);
      const words = [args[0], ...(hasList ? ((args[1] ?? []) as unknown[]).map(String) : [])];
      checkLaunch({ words, isShell: name === 'execSync' || Boolean(options.shell), cwd: pathText(options.cwd) || '.', env });
      args[hasList ? 2 : 1] = { ...options, env: guarded(env) };
    });
  }
  spyOn(workerThreads, 'Worker', (args) => {
    // A thread with neither of these takes over the options of its parent.
    const options = (args[1] ?? {}) as { env?: Environment | symbol; execArgv?: string[] };
    if (Array.isArray(options.execArgv)) args[1] = { ...options, execArgv: ['--require', guardFiles(bounds.scratch).preload, ...options.execArgv] };
    else if (typeof options.env === 'object' && options.env !== null) args[1] = { ...options, env: guarded(options.env) };
  });
  spyOn(process, 'dlopen', ([, file]) => check({ kind: 'program', target: basename(String(file)) }));
  spyOn(process, 'execve', () => check({ kind: 'program', target: 'another program in its own place' }));
}

function nameOf(program: string): string {
  return basename(program).replace(/\.(exe|cmd|bat|com)$/i, '');
}

function isProgram(word: string, at: (file: string) => string, env: Environment): boolean {
  const folders = (env.PATH ?? env.Path ?? `/usr/bin${delimiter}/bin`).split(delimiter);
  const places = /[\\/]/.test(word) ? [at(word)] : folders.map((folder) => at(folder + sep + word));
  const endings = platform === 'win32' ? ['', '.exe', '.cmd', '.bat', '.com'] : [''];
  const canRun = (file: string): boolean => existsSync(file) && statSync(file).isFile() && (platform === 'win32' || (statSync(file).mode & 0o111) !== 0);
  return places.some((place) => endings.some((ending) => canRun(place + ending)));
}

function expand(line: string, env: Environment): string {
  return line.replace(/\$\{?(\w+)\}?/g, (whole, name: string) => env[name] ?? (/^\d/.test(name) ? whole : '')).replace(/(?<=^|\s)~(?=\/|\s|$)/g, () => env.HOME ?? '~');
}

/** Quoted text counts whole, as a path with a space would, and word by word, as a nested command would. */
function wordsOf(line: string): string[] {
  const quoted = [...line.matchAll(/"([^"]* [^"]*)"|'([^']* [^']*)'/g)].map(([, double, single]) => double ?? single!);
  return [...line.split(/[\s;&|()<>`"']+/).filter(Boolean), ...quoted];
}

function urlsIn(word: string): URL[] {
  const [url] = /\b(?!file:)[a-z][a-z+]*:\/\/\S+/.exec(word) ?? [];
  return url && URL.canParse(url) ? [new URL(url)] : [];
}

/** Node passes on the variables of an object's prototypes too. */
function inherited(env: Environment): Environment {
  const all: Environment = {};
  for (const name in env) all[name] = env[name];
  return all;
}
