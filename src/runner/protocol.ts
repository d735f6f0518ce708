import type { TestFileRef, VitestInfo } from '../model/project.js';
import type { Setup, Trial, TrialError, TrialResult } from './runner.js';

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
  info: VitestInfo;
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
