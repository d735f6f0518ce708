import path from 'node:path';
import { stableHash } from '../model/stable-hash.js';
import type { Act, Permit } from './acts.js';
import { holds } from './real-path.js';

const { dirname, join, relative, sep } = path;

/** Where a sandbox ends. All paths are real. */
export interface Bounds {
  scratch: string;
  /** Holds the tests' temp folder. It is `scratch` unless that has too long a name. */
  annex: string;
  /** The user's own folders: the project, the repository around it, and those that hold much else besides. */
  project: string;
  repository: string;
  home: string;
  temp: string;
  /** The shelves of the home folder that variables have put elsewhere. */
  movedShelves: Record<string, string>;
  /** What `allow` names. */
  paths: string[];
  hosts: string[];
  /** On which workers talk to the review. */
  socket: string;
}

/** What the review tells the guards of a sandbox, in a file that they read before each act. */
export interface Policy {
  /** The size of the log when the trial began. A guard logs each act once for each size. */
  logged: number;
  permit: Permit;
  /** What the first process may do besides, as long as it holds no mutated code itself. */
  ownPermit: Act[];
  /** When the files are sealed: the folders that are copy-on-write, and the places in them that are not. */
  seal: { views: string[]; real: string[] } | null;
  /** Global teardown is running. Only a thread can still hold a mutant, so the permit binds threads alone. */
  tearingDown: boolean;
}

/** A line of the log in which the guards answer. */
export interface LoggedAct {
  act: Act;
  /** By the sandbox's first process. */
  isFirst: boolean;
  isRefused: boolean;
}

/** A line of the log of what was read. A `scan` is a host's listing of a folder for a glob. See `Input` for the rest. */
export type LoggedInput = [
  isFirst: boolean,
  kind: 'file' | 'entry' | 'list' | 'scan' | 'variable' | 'names' | 'git' | 'unseen',
  name: string,
];

/** A function on `process` that has the guard log each input again. */
export const NEXT_TRIAL = Symbol.for('test-architect.next-trial');

/** A function on `process` that takes a copy of the variables, and returns one whose reads the guard logs too. */
export const WATCH_VARIABLES = Symbol.for('test-architect.watch-variables');

/** Set for the first process of a sandbox, to those variables that a shell on the way would drop. One sandbox may run in another. */
export function firstProcessVariable(scratch: string): string {
  return `TEST_ARCHITECT_FIRST_${stableHash(scratch)}`;
}

/** The files through which a review and its guards talk. Guarded code may not change them. */
export function guardFiles(
  scratch: string,
): Record<'folder' | 'preload' | 'policy' | 'log' | 'inputs' | 'addresses' | 'mounts' | 'bin', string> {
  const folder = join(scratch, 'guard');
  const at = (name: string): string => join(folder, name);
  return {
    folder,
    preload: at('preload.cjs'),
    policy: at('policy.json'),
    log: at('acts.log'),
    inputs: at('inputs.log'),
    addresses: at('addresses'),
    mounts: at('mounts'),
    bin: at('bin'),
  };
}

/** The part of `NODE_OPTIONS` that loads the guard. */
export function preloadOption(scratch: string): string {
  return `--require "${guardFiles(scratch).preload.replace(/["\\]/g, '\\$&')}"`;
}

/** It sets up Yarn's Plug'n'Play, in a project that uses that. */
export function pnpPreload(scratch: string): string {
  return join(scratch, 'pnp.cjs');
}

/**
 * The variables under which Node loads the guard. A script may set `NODE_OPTIONS` anew, so `mayReset` also puts a `node`
 * first on the search path that adds the guard again.
 */
export function guardedEnvironment(scratch: string, env: NodeJS.ProcessEnv, mayReset: boolean): NodeJS.ProcessEnv {
  // Node keeps the `fs` that it has when the first ES module loads, and that has to be Yarn's.
  const pnp = `--require ${JSON.stringify(pnpPreload(scratch))}`;
  const given = env.NODE_OPTIONS ?? '';
  const NODE_OPTIONS = given.includes(pnp)
    ? given.replace(pnp, () => `${pnp} ${preloadOption(scratch)}`)
    : `${preloadOption(scratch)} ${given}`.trim();
  return {
    ...env,
    NODE_OPTIONS,
    ...(mayReset && env.PATH && sep === '/' ? { PATH: `${guardFiles(scratch).bin}:${env.PATH}` } : {}),
  };
}

export function isInSandbox({ scratch, annex }: Bounds, file: string): boolean {
  return holds(scratch, file) || holds(annex, file);
}

export function mayChange({ scratch, annex, repository, paths }: Bounds, file: string): boolean {
  if (holds(scratch, file)) return file !== scratch && !holds(guardFiles(scratch).folder, file);
  if (holds(annex, file)) return file !== annex;
  // Allowing a folder does not give away a repository or a copy that happens to lie in it.
  const isKept = holds(repository, file) || holds(file, repository) || holds(file, scratch);
  return paths.some((allowed) => holds(allowed, file) && (holds(repository, allowed) || !isKept));
}

/** What to put in `allow.paths` for a change to this file: its folder, unless that holds far more. */
export function entryFor(bounds: Bounds, file: string): string {
  const { project, repository, home, temp } = bounds;
  const folder = dirname(file);
  return asWritten(bounds, [project, repository, home, temp].some((wide) => holds(folder, wide)) ? file : folder);
}

/** A path as a config that others share would write it. */
export function asWritten({ project, repository, home }: Bounds, file: string): string {
  const from = (folder: string): string => relative(folder, file).split(sep).join('/');
  if (holds(repository, file)) return from(project) || '.';
  return holds(home, file) && dirname(home) !== home ? `~/${from(home)}` : file;
}
