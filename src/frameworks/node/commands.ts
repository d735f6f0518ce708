import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { builtModule } from '../../project/own-package.js';
import type { WorkerCommand } from '../../runner/piped-workers.js';
import type { HostOptions } from '../../runner/protocol.js';
import { readCommandLine } from './command-line.js';

export interface Job {
  setupFiles: string[];
}

const withoutGlobalSetup = (flags: string[]): string[] =>
  flags.filter((word, at) => !word.startsWith('--test-global-setup') && flags[at - 1] !== '--test-global-setup');

export function listingCommand({ args }: HostOptions): WorkerCommand {
  const { flags, patterns } = readCommandLine(args);
  // These decide which endings count. A preload has no say, and may start what keeps the process from ending.
  const bearing = flags.filter((flag) => /^--(no-)?(experimental-)?(strip|transform)-types$/.test(flag));
  return {
    preload: builtModule('frameworks/node/list-files.js'),
    args: [...bearing, '--test', ...patterns],
    job: null,
  };
}

/** As `node --test` starts a file. */
export function workerCommand({ places, args }: HostOptions, file: string): WorkerCommand {
  const { flags } = readCommandLine(args);
  return {
    preload: builtModule('frameworks/node/trial-worker.js'),
    args: [...withoutGlobalSetup(flags), path.join(places.dir, file)],
    env: { NODE_TEST_CONTEXT: 'child-v8', NODE_TEST_WORKER_ID: '1' },
    job: { setupFiles: preloadsIn(flags) } satisfies Job,
  };
}

/** The files that the flags have Node load first. Absolute. */
export function preloadsIn(flags: string[]): string[] {
  const named = flags.join('\0').matchAll(/(?:^|\0)(?:-r|--require|--import)[=\0]([./][^\0]*)/g);
  return [...named].map(([, file]) => path.resolve(file!));
}

/** Runs the module of `--test-global-setup`, if there is one, and returns its teardown. */
export async function setUp({ args }: HostOptions): Promise<() => unknown> {
  const { globalSetup } = readCommandLine(args);
  const loaded = globalSetup ? await import(pathToFileURL(path.resolve(globalSetup)).href) : {};
  const hooks = { ...loaded.default, ...loaded } as Partial<Record<'globalSetup' | 'globalTeardown', () => unknown>>;
  await hooks.globalSetup?.();
  return () => hooks.globalTeardown?.();
}
