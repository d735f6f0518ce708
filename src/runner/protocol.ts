// What a runner, a framework's host process and the host's worker say to each other.
import type { Socket } from 'node:net';
import type { TestFileRef, SuiteInfo } from '../model/project.js';
import type { Places } from '../sandbox/surroundings.js';
import type { Install } from './framework.js';
import type { Company, Setup, Trial, TrialError, TrialProbes, TrialResult } from './trial.js';

export interface HostOptions {
  places: Places;
  install: Install;
  configFile: string | null;
  /** What the project's script gives the framework. The process starts in that script's folder, with its variables. */
  args: string[];
  strykerSwitches: boolean;
}

/** What the runner started this process with. */
export function hostOptions(): HostOptions {
  return JSON.parse(process.argv.pop() ?? '') as HostOptions;
}

export interface HostReady {
  info: SuiteInfo;
  setup: Setup;
  /** Projects whose pool cannot run a file twice in one worker. */
  coldProjects: string[];
  /** Those of `args` that a command needs to run any one file in the same way. */
  flags?: string[];
  /** Its config or script names test files, and a command that names others runs those too. */
  namesFiles?: boolean;
  /** The untouched files are compiled with a type check, which can fail a test file. No overlay is. */
  checksTypes?: boolean;
  /** All its test files always run in one process, in one order. Its workers honour `company`. */
  sharesProcess?: boolean;
  /** The framework fails at this length of the copy's path, and asks for one that is longer by so much. */
  longerBy?: number;
}

/** Starts a worker for the file. The reply comes when the worker has ended, with the errors it did not report itself. */
export interface HostRequest {
  file: TestFileRef;
  invalidate: string[] | 'all';
  checksTypes: boolean;
  company?: Company;
}

export type HostReply = { ready: HostReady } | { ended: TrialError[] } | { failed: string };

/** The one message to a `plainRun` process. It replies with the tests that failed, or null. */
export interface PlainRunRequest {
  files: TestFileRef[];
  /** Where to write Istanbul's `coverage-final.json`, and the globs to measure. */
  coverage?: { include: string[]; folder: string; provider: string };
  /** With whatever else can fail the run. The reply is then null for any red run. */
  isWhole?: boolean;
}

export interface WorkerTrial extends Pick<Trial, 'tests' | 'shuffleSeed' | 'bailExcept' | 'keepers' | 'waitsForExit'> {
  /** Absolute. */
  file: string;
  /** Their layout is in the file that `places` names. */
  probes?: Omit<TrialProbes, 'layout'>;
  last: boolean;
}
export type WorkerResult = Omit<TrialResult, 'outside'>;
export type WorkerMessage = { pid: number; endsWithHost: boolean } | { stuck: true } | { result: WorkerResult };

/** The first message to a worker of `piped-workers.ts`, and those that it sends. */
export interface PipedStart<Job = unknown> extends Pick<HostOptions, 'places' | 'install' | 'strykerSwitches'> {
  job: Job;
  preload?: string;
}
export type PipedMessage = WorkerMessage | { question: unknown };

/** The global under which such a worker lends `suggest` what a test file has no common way to reach. */
export const WORKER_GLOBAL = '__testArchitectWorker';

export interface WorkerLoan {
  /** Node's own. */
  require(file: string): unknown;
  /** The framework's `test`, which takes a title and a body and sets no time limit, and its hooks. */
  api(): Record<'test' | 'beforeEach' | 'afterEach' | 'afterAll', (...args: never[]) => unknown>;
  /** In the order of their loading. */
  setupFiles: string[];
  currentTest(): number | undefined;
  /** Has the next `require` load each of the project's modules anew. */
  forgetModules(): void;
}

// Tests may replace these.
const { parse, stringify } = JSON;

export interface JsonLines<In, Out> {
  send(message: Out): void;
  /** Null once the other side has gone. */
  receive(): Promise<In | null>;
}

/** Messages over a socket, one a line, for a single reader. */
export function jsonLines<In, Out>(socket: Socket): JsonLines<In, Out> {
  const lines: string[] = [];
  let partial = '';
  let closed = false;
  let wake = (): void => {};
  socket.setEncoding('utf8');
  socket.on('data', (chunk: string) => {
    const parts = chunk.split('\n');
    parts[0] = partial + parts[0];
    partial = parts.pop()!;
    lines.push(...parts);
    wake();
  });
  // An error is followed by `close`, which is all that either side needs to know.
  socket.on('error', () => {});
  socket.on('close', () => {
    closed = true;
    wake();
  });
  return {
    send: (message) => void socket.write(`${stringify(message)}\n`),
    async receive() {
      while (lines.length === 0 && !closed) await new Promise<void>((resolve) => (wake = resolve));
      const line = lines.shift();
      return line === undefined ? null : (parse(line) as In);
    },
  };
}
