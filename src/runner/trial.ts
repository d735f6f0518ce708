import type { ProbeLayout, SampledLoop } from '../model/probes.js';
import type { Overlay, ShownLaunch, TestFileRef, SuiteInfo } from '../model/project.js';
import type { Coverage } from '../model/run.js';
import type { Act } from '../sandbox/acts.js';
import type { SandboxOptions } from '../sandbox/sandbox.js';
import type { TestFramework } from './framework.js';
import type { Isolation } from './isolation.js';
import type { NamedPart } from './parts.js';
import type { Launches } from './script/learn-launches.js';

/** How long a stalled test is waited for at most, whatever time limit it has. */
export const LONGEST_WAIT_MS = 120_000;

/**
 * The other test files that share a trial's process: all are `loaded`, and with `run` the earlier ones run first. With
 * `all`, every file runs in its place, and only the probes are reported.
 */
export type Company = 'loaded' | 'run' | 'all';

/** Everything that runs is a trial: one test file, some order of its tests, and at most one mutant. */
export interface Trial {
  file: TestFileRef;
  /** Files to lay over the copy: instrumented sources, a real edit, a new test. Pass the same map to reuse it. */
  overlay?: Overlay;
  /** What the code may do beyond the copy: as it likes when it is the project's own, and otherwise these acts. By default none. */
  permit?: 'unmutated' | Act[];
  /** Reuse the worker that last ran this file on this overlay. By default every trial gets a new process. */
  warm?: boolean;
  /** With `warm`: take over a worker that has run other files in the same environment. */
  borrow?: boolean;
  /** The host must have started on this overlay. */
  startsHost?: boolean;
  /** Where the framework checks types. By default only without an overlay. */
  checksTypes?: boolean;
  company?: Company;
  /** Indexes of the tests to run, in this order. By default all, as declared. */
  tests?: number[];
  /** Let the framework shuffle the tests as it would for a user who gave this seed. */
  shuffleSeed?: number;
  /** For an instrumented overlay. */
  probes?: TrialProbes;
  /** Functions of packages whose calls are to be reported, as a dry run named them. */
  keepers?: string[];
  /** Stop at the first failure of any test but these. */
  bailExcept?: number[];
  /** End the trial when no test starts for this long. Five minutes by default. */
  patienceMs?: number;
  /** The process usually ends by itself after its tests, so one that does not has hung. */
  waitsForExit?: boolean;
  /** Memory that the trial may use on top of the configured limit. */
  extraMemoryMb?: number;
  /** Leave what the trial writes under the scratch home and temp folders, as a real run would. */
  keepScratch?: boolean;
}

export interface TrialProbes {
  layout: ProbeLayout;
  /** Asks for the counts of each test. */
  observe?: boolean;
  /** The switch to turn on. */
  mutant?: number;
  /** A probe whose count is wanted. */
  watch?: number;
  usualLoopRounds?: number;
  /** End at once a loop that provably cannot end, where the overlay's loops are watched. */
  endsLoops?: boolean;
  /** The keys of the loops that are left to spin. */
  unproved?: string[];
}

export interface TrialError {
  /** Such as `AssertionError`. */
  name: string;
  message: string;
  stack?: string;
  kind: 'assertion' | 'timeout' | 'crash';
  /** A crash that a package raised, or whose cause one did. */
  inPackage?: true;
}

/** Pairs of probe number and count, flattened. */
export type Counts = number[];

export interface TestResult {
  /** Position among the file's tests as declared. */
  index: number;
  /** The describe titles, then the test's own. */
  path: string[];
  /** Numbers the enclosing suites, outermost first, since titles may repeat. */
  suites: number[];
  /** Absolute. Only in a plain run, whose process may run the tests of several files. */
  file?: string;
  /** 0 when the framework could not tell. */
  line: number;
  state: 'passed' | 'failed' | 'skipped';
  error?: TrialError;
  /** How it failed before a retry passed. */
  retried?: TrialError;
  ms: number;
  /** The time that the framework allows it, retries included. 0 for no limit. */
  limitMs: number;
  /** Absent when the framework cannot tell which test hit a probe. */
  counts?: Counts;
  /** Probes hit in child processes and threads while it ran. */
  outside?: number[];
  /** Without a mutant: the project files that it read, and `''` if it read one that the run had written. */
  texts?: string[];
}

/** Ways in which a trial reached beyond its own process. `shares-files` is for writes other than in temp folders of its own, and for a look at others'. */
export type Effect = 'writes' | 'shares-files' | 'reads' | 'spawns' | 'network' | 'shared-resource';

/** Whether it used a fixed port, a service or a file outside the copy, where a run beside it could get in its way. */
export function usesSharedResource({ effects }: { effects: Effect[] }): boolean {
  return effects.includes('shared-resource');
}

export interface TrialResult {
  /** `done` unless the worker had to be stopped, or stopped by itself. */
  end: 'done' | 'hung' | 'endless-loop' | 'out-of-memory' | 'died';
  /** As declared. Empty when the worker did not finish. */
  tests: TestResult[];
  /** Indexes of the tests in the order they ran. */
  ran: number[];
  /** Failures outside any test: import, hooks, unhandled errors. */
  errors: TrialError[];
  /** The test that was running when the trial was cut short. */
  stoppedIn?: number;
  /** The endless loop was proved to be one, so no clock had a part in the result. */
  isProved?: true;
  /** From a worker: the loop that it ended, for want of that proof as yet. */
  sampledLoop?: SampledLoop;
  /** Whether this was its worker's first trial. */
  fresh: boolean;
  /** Something that the tests left open kept the process from ending. */
  lingers?: true;
  /** For a file that needs the earlier files to run first: the tests that fail without them. */
  failsAlone?: { index: number; error: string }[];
  effects: Effect[];
  /** What an unmutated trial did beyond the copy, apart from what `allow` names. */
  acts?: Act[];
  /** The first act that was stopped. The rest of the result then says nothing about the code or the tests. */
  refused?: Act;
  /** Whether it signalled or looked up a process. */
  seesProcesses?: boolean;
  /** Counts outside any test. */
  counts?: Counts;
  /** What was read before a test, as for one. */
  texts?: string[];
  /** Probes hit in child processes, threads and global setup. */
  outside: number[];
  closest?: [probe: number, left: number, right: number][];
  /** Project files that were imported, and those that were read as text. Only in a file's first trial in a worker. */
  modules?: string[];
  readFiles?: string[];
  /** The code that the imported files became, likewise. */
  compiled?: { file: string; hasProbes: boolean; hash: string }[];
  /** Those of them that cannot have been made from the overlay's text. */
  stale?: string[];
  /** Whether it has a page, loaded a package or changed a built-in object. A warm worker resets none of those fully. */
  keepsState?: boolean;
  /** It had globals and packages of its own, and no trial in its worker has reached beyond those. */
  isAsNew?: boolean;
  /** In a worker's second dry run: the functions of packages that remembered the first. */
  keepers?: string[];
  /** A digest of each call of the trial's `keepers`. */
  handed?: string[];
  /** Project files whose code drew random numbers, by itself or through a package. */
  drawers?: string[];
  /** The count of the `watch` probe. */
  watched: number;
  /** Whether code loaded by an earlier trial ran during this one. */
  staleCode: boolean;
  loopRounds: number;
  /** Without the worker's start. */
  ms: number;
  /** The part of that in which it only waited. */
  idleMs?: number;
  /** More trials ran at once than there are workers. */
  isCrowded?: true;
  memoryMb: number;
}

export interface FailedTest extends TestFileRef {
  index: number;
  error: string;
  kind?: TrialError['kind'];
}

/** Files run in one go, as far as the exit code tells. */
export interface WholeRun {
  isGreen: boolean;
  /** The first test that failed, if one did. */
  failed?: FailedTest;
  acts: Act[];
  refused?: Act;
  ms: number;
}

/** A real edit for a whole run, and its limits. */
export interface WholeEdit {
  overlay: Overlay;
  permit: Act[];
  patienceMs: number;
}

export interface RunnerOptions extends SandboxOptions {
  /** Those that the project's scripts may start. The first runs the tests where no script says otherwise. */
  frameworks: TestFramework[];
  /** That one's config file, when it would not find that by itself. */
  configFile: string | null;
  /** What unmutated trials and global setup may do, when `changes` make it another version of the project. By default anything. */
  permit?: Act[];
  /** What other runners have learnt. */
  isolation?: Isolation;
  /** A runner of the same files, whose launches need not be learnt again. */
  like?: Pick<Runner, 'launches' | 'parts'>;
  /** The project is a sandbox of Stryker's, whose own switches stand in for our probes. */
  strykerSwitches?: boolean;
}

/** What runs before any test file does. */
export interface Setup {
  /** Whether there is a global setup. */
  runs: boolean;
  /** Whether a reporter or a teardown may fail a run whose tests pass. */
  canFailRun?: boolean;
  /** Project files that the config and global setup import. */
  modules: string[];
  effects: Effect[];
}

/** One disposable copy of the project with its own host. It runs one trial at a time. */
export interface Runner {
  /** That of its first part. */
  framework: TestFramework;
  info: SuiteInfo;
  /** As the sandbox was opened with. */
  padding: number;
  /** How the project starts the framework, and what each start holds. */
  launches: Launches;
  parts: NamedPart[];
  shownLaunches: ShownLaunch[] | undefined;
  /** Whether one run of the project's coverage provider can measure all of it. */
  canCover: boolean;
  setup: Setup;
  /** What the config, global setup and the host have done beyond the copy. */
  setupActs(): Act[];
  isolation: Isolation;
  /** The project's folder inside the copy. */
  dir: string;
  /** A scratch folder that trials may write to and that is never restored. */
  outbox: string;
  run(trial: Trial): Promise<TrialResult>;
  /** Whether each overlay is built before the tests run. */
  isBuilt(): boolean;
  /** From now on builds these files as the project's own command does. False when that command builds none of them. */
  buildFromNowOn(files: string[]): Promise<boolean>;
  /** Whether the trial would be its file's first in a worker that has run others. */
  wouldBorrow(trial: Trial): boolean;
  /** Ends the warm worker and undoes whatever trials wrote. */
  reset(): Promise<void>;
  /** Makes it as a new runner would be, after these files were edited in the user's tree. It keeps its host where it can. */
  renew(edited: string[]): Promise<void>;
  /** Ends its processes, after the teardown. The next trial starts them again. */
  rest(): Promise<void>;
  /** Starts the host anew on an overlay, so that config and global setup see it; by default on the last such overlay. Returns the probes they hit. */
  restart(overlay?: Overlay, layout?: ProbeLayout): Promise<number[]>;
  /** The same on an overlay with a mutant, which is held to what the unmutated set-up did. It returns those acts that need allowing, and with any it does not start. */
  restartMutated(overlay: Overlay): Promise<Act[]>;
  /** Runs files one after another in one go, as a plain run would. Null when that run broke off. */
  runTogether(files: TestFileRef[]): Promise<FailedTest[] | null>;
  /** The same with the reporters and the teardown that can fail a run, on the untouched files or with an edit. */
  runWhole(files: TestFileRef[], edit?: WholeEdit): Promise<WholeRun>;
  /** Runs the untouched files under the project's coverage provider. Null when it has none or it fails. */
  coverage(files: TestFileRef[], sources: string[]): Promise<Coverage | null>;
  close(): Promise<void>;
}
