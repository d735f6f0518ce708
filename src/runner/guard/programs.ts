import childProcess from 'node:child_process';
import path from 'node:path';
import process from 'node:process';
import workerThreads from 'node:worker_threads';
import { stableHash } from '../../model/stable-hash.js';
import { guardFiles, mayChange, preloadOption, type Bounds } from '../sandbox/bounds.js';
import { pathText, spyOn, spyOnSpawn } from '../worker/spy.js';
import { readCommand, type Environment, type Launch } from './command-line.js';
import type { CheckWrite } from './files.js';
import type { Check } from './install.js';
import type { CheckAddress } from './network.js';

const { basename } = path;
const { platform } = process;

interface SpawnOptions {
  cwd?: unknown;
  env?: Environment;
  shell?: unknown;
}

/** Has Node children and threads load the guard, and checks every other program by what its command line shows. */
export function guardPrograms(bounds: Bounds, check: Check, checkWrite: CheckWrite, checkAddress: CheckAddress): void {
  const preload = preloadOption(bounds.scratch);
  const guarded = (env: Environment): Environment => ({ ...env, NODE_OPTIONS: [preload, env.NODE_OPTIONS].filter(Boolean).join(' ') });

  const checkLaunch = (launch: Launch): void => {
    const command = readCommand(launch);
    if (!command) return;
    for (const target of command.programs) check({ kind: 'program', target });
    for (const file of command.redirections) checkWrite(file, 'write');
    for (const { host, port } of command.addresses) checkAddress(host, port);
    // Nothing tells whether a program reads a path or deletes it, so such a command may only be repeated word for word.
    const isOutside = (place: string | null): place is string => place !== null && place !== '/dev/null' && !mayChange(bounds, place);
    if (!command.isOpaque && !command.words.some(({ place }) => isOutside(place))) return;
    const inAnyCopy = command.words.map(({ text, place }) => (isOutside(place) ? place : text.includes(bounds.scratch) ? '<copy>' : text));
    check({ kind: 'command', target: `${command.programs[0]} ${stableHash(...inAnyCopy)}` });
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

/** Node passes on the variables of an object's prototypes too. */
function inherited(env: Environment): Environment {
  const all: Environment = {};
  for (const name in env) all[name] = env[name];
  return all;
}
