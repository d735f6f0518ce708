import type { Socket } from 'node:net';
import type { TestFileRef, SuiteInfo } from '../../model/project.js';
import type { Setup, Trial, TrialError, TrialResult } from '../../runner/trial.js';

/** What a runner, its Vitest host process and the host's worker say to each other. */

/** The places that the three share. All are absolute. */
export interface Places {
  scratch: string;
  dir: string;
  temp: string;
  socket: string;
  /** The worker notes here which test it is in, so that it can be watched even when it cannot answer. */
  heartbeat: string;
  /** Child processes read the probe count and the mutant here, and append the probes they hit to `outsideLog`. */
  outsideState: string;
  outsideLog: string;
}

export interface VitestInstall {
  version: string;
  /** The file URL of `vitest/node`. */
  nodeEntry: string;
  packageDir: string;
}

export interface HostOptions {
  places: Places;
  vitest: VitestInstall;
  configFile: string | null;
  strykerSwitches: boolean;
}

export interface WorkerOptions extends HostOptions {
  /** The config ignores or filters unhandled errors, so Vitest has to see them. */
  hostJudgesErrors: boolean;
}

export interface HostReady {
  info: SuiteInfo;
  setup: Setup;
  /** Projects whose pool cannot run a file twice in one worker. */
  coldProjects: string[];
}

/** Starts a worker for the file. The reply comes when the worker has ended, with the errors it did not report itself. */
export interface HostRequest {
  file: TestFileRef;
  invalidate: string[] | 'all';
}

export type HostReply = { ready: HostReady } | { ended: TrialError[] } | { failed: string };

export type WorkerTrial = Pick<Trial, 'tests' | 'shuffleSeed' | 'probes' | 'bailExcept'> & {
  file: string;
  last: boolean;
};
export type WorkerResult = Omit<TrialResult, 'outside'>;
export type WorkerMessage = { pid: number; isThread: boolean } | { stuck: true } | { result: WorkerResult };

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
