import fs from 'node:fs';
import path from 'node:path';
import { stableHash } from '../../model/stable-hash.js';
import { builtModule } from '../../project/own-package.js';
import { askOnce, type WorkerCommand } from '../../runner/piped-workers.js';
import type { HostOptions } from '../../runner/protocol.js';
import { ONE_PLAIN_RUN, suiteArguments } from './command-line.js';
import type { Listing } from './list-files.js';

/** All paths are absolute. */
export interface Job {
  load: string[];
  /** The files whose tests run, in this order. */
  run: string[];
  /** Those of them whose tests the result lists. */
  record: string[];
  setupFiles: string[];
  /** For a plain run, whose result names each test's file. With `bails`, any failure ends it. */
  plain?: { bails: boolean };
}

export interface Suite extends Listing {
  /** Node's flags, Mocha's module and Mocha's flags. */
  start: string[];
}

/** Asks the project's own Mocha. The answer is kept for the copy's later hosts, since it takes a load of every file. */
export async function readSuite(options: HostOptions): Promise<Suite> {
  const kept = path.join(options.places.frameworkTemp, `mocha-${stableHash(process.cwd(), ...options.args)}.json`);
  if (fs.existsSync(kept)) return JSON.parse(fs.readFileSync(kept, 'utf8')) as Suite;
  const binary = path.join(options.install.packageDir, 'bin', 'mocha');
  const suite = await list(options, [binary, ...suiteArguments(options.args), ...ONE_PLAIN_RUN, '--reporter=min']);
  // An empty file is one that `suggest` or a TDD cycle is about to fill.
  for (const each of suite.files)
    if (fs.statSync(each.file).size === 0) Object.assign(each, { hasTests: true, isForAll: false });
  fs.writeFileSync(kept, JSON.stringify(suite));
  return suite;
}

async function list(options: HostOptions, asked: string[]): Promise<Suite> {
  const start = [...process.execArgv, ...asked];
  const preload = builtModule('frameworks/mocha/list-files.js');
  const told = await askOnce<Listing | string[]>(options, { args: start, preload, job: null }).catch(
    (error: Error): Listing => {
      if (!error.message.includes('No test files found')) throw error;
      return { files: [], required: [], specs: [] };
    },
  );
  return Array.isArray(told) ? list(options, told) : { ...told, start };
}

/** The project's files that load before any test file. */
export function setupFilesOf({ required, files }: Suite): string[] {
  const found = required.flatMap(
    (name) =>
      ['', '.js', '.ts', '/index.js']
        .map((ending) => path.resolve(name + ending))
        .find((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile()) ?? [],
  );
  return [...found, ...files.filter(({ hasTests }) => !hasTests).map(({ file }) => file)];
}

export function workerCommand(suite: Suite, job: Omit<Job, 'setupFiles'>): WorkerCommand {
  return {
    preload: builtModule('frameworks/mocha/trial-worker.js'),
    args: suite.start,
    job: { ...job, setupFiles: setupFilesOf(suite) } satisfies Job,
  };
}
