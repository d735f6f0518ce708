import childProcess from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import workerThreads from 'node:worker_threads';
import { stableHash } from '../../model/stable-hash.js';
import { pathText, spyOn, spyOnSpawn } from './spy.js';
import { guardedEnvironment, guardFiles, mayChange, type Bounds } from '../bounds.js';
import { isAllowed, isThisMachine } from '../hosts.js';
import { canRun, readCommand, refusesPreload, type Command, type Environment, type Launch } from './command-line.js';
import type { CheckWrite } from './files.js';
import type { HomeView } from './home.js';
import type { InputWatch } from './inputs.js';
import { isResolver } from './inputs.js';
import type { Check } from './install.js';
import type { CheckAddress } from './network.js';
import type { CheckSignal } from './signals.js';

const { process } = globalThis;
const { existsSync } = fs;
const { basename, dirname } = path;
const { platform } = process;

interface SpawnOptions {
  cwd?: unknown;
  env?: Environment;
  shell?: unknown;
}

interface Checks {
  check: Check;
  checkWrite: CheckWrite;
  checkAddress: CheckAddress;
  checkSignal: CheckSignal;
}

/** Where nothing tells what a command will do with its arguments, it may only be repeated word for word. */
function checkCommand(
  command: Command,
  bounds: Bounds,
  { check, checkWrite, checkAddress, checkSignal }: Checks,
): void {
  const { programs, addresses, words, isClient, signalled } = command;
  const isOutside = (place: string | null): place is string =>
    place !== null && place !== '/dev/null' && !mayChange(bounds, place);
  const inAnyCopy = words.map(({ text, place }) =>
    isOutside(place) ? place : text.includes(bounds.scratch) || text.includes(bounds.annex) ? '<copy>' : text,
  );
  const wordForWord = `${programs[0]} #${stableHash(...inAnyCopy)}`;

  for (const target of programs) check({ kind: 'program', target });
  for (const file of command.redirections) checkWrite(file, 'write');
  for (const id of signalled ?? []) checkSignal(id);
  for (const { host, port } of addresses) {
    if (isClient || isThisMachine(host)) checkAddress(host, port);
    else if (!isAllowed(bounds.hosts, host, port))
      check({ kind: 'command', target: `${programs[0]} #${stableHash(host)}` });
  }
  if (isClient && addresses.length === 0 && !bounds.hosts.includes('localhost'))
    check({ kind: 'service', target: `a service through ${wordForWord}`, entry: 'localhost' });
  const outside = words.map(({ place }) => place).filter(isOutside);
  // Commands name programs and processes in order to use them, and much that starts with a slash is no path at all.
  const atRisk = outside.filter((place) => !place.startsWith('/proc/') && !canRun(place) && existsSync(dirname(place)));
  if (outside.length > 0 || command.runsScript || !signalled)
    check({ kind: 'command', target: wordForWord }, signalled ? atRisk : undefined);
}

/**
 * Has Node children and threads load the guard, and checks every other program by what its command line shows.
 * The line of a package script is not checked: it holds many steps, and addresses that are only the values of variables.
 */
export function guardPrograms(
  bounds: Bounds,
  checks: Checks,
  { onLaunch, onCommand }: Pick<HomeView, 'onLaunch'> & Pick<InputWatch, 'onCommand'>,
  isInScript: boolean,
): void {
  const { check } = checks;
  /** Returns the variables to start it with. */
  const checkLaunch = (launch: Launch): Environment => {
    onLaunch(launch);
    const command = readCommand(launch);
    const [line = '', script] = [launch.words.at(-1), launch.env.npm_lifecycle_script];
    const isShell = launch.isShell || /^(-c|\/c)$/.test(launch.words.at(-2) ?? '');
    const isScript = isInScript && isShell && script !== undefined && (line.includes(script) || script.includes(line));
    if (command && !isScript) checkCommand(command, bounds, checks);
    if (command) onCommand(command);
    const mayReset =
      command !== null &&
      (isInScript || command.runsScript || launch.words.some((word) => word.includes('NODE_OPTIONS')));
    return refusesPreload(launch) ? launch.env : guardedEnvironment(bounds.scratch, launch.env, mayReset);
  };

  spyOnSpawn(([given]) => {
    const options = given as { file: string; args: unknown[]; cwd?: unknown; envPairs?: string[]; detached?: boolean };
    const env = Object.fromEntries(
      (options.envPairs ?? []).map((pair) => [
        pair.slice(0, pair.indexOf('=', 1)),
        pair.slice(pair.indexOf('=', 1) + 1),
      ]),
    );
    const guarded = checkLaunch({
      words: [options.file, ...options.args.slice(1).map(String)],
      isShell: false,
      cwd: pathText(options.cwd) || '.',
      env,
    });
    options.envPairs = Object.entries(guarded).map(([name, value]) => `${name}=${value}`);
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
      const guarded = checkLaunch({
        words,
        isShell: name === 'execSync' || Boolean(options.shell),
        cwd: pathText(options.cwd) || '.',
        env,
      });
      args[hasList ? 2 : 1] = { ...options, env: guarded };
    });
  }
  spyOn(workerThreads, 'Worker', (args) => {
    // A thread with neither of these takes over the options of its parent.
    const options = (args[1] ?? {}) as { env?: Environment | symbol; execArgv?: string[] };
    if (Array.isArray(options.execArgv))
      args[1] = { ...options, execArgv: ['--require', guardFiles(bounds.scratch).preload, ...options.execArgv] };
    else if (typeof options.env === 'object' && options.env !== null)
      args[1] = { ...options, env: guardedEnvironment(bounds.scratch, options.env, false) };
  });
  spyOn(
    process,
    'dlopen',
    ([, file]) => isResolver(String(file)) || check({ kind: 'program', target: basename(String(file)) }),
  );
  spyOn(process, 'execve', () => check({ kind: 'program', target: 'another program in its own place' }));
}

/** Node passes on the variables of an object's prototypes too. */
function inherited(env: Environment): Environment {
  const all: Environment = {};
  for (const name in env) all[name] = env[name];
  return all;
}
