import type { RunConventions } from '../frameworks/conventions.js';

/** The project's own installed copy of a test framework. */
export interface Install {
  version: string;
  packageDir: string;
  /** Whether a worker of this version can run one trial after another. */
  canWarm: boolean;
}

/** Stryker's own runner for a framework, for `--stock-runner`. */
export interface StockRunner {
  /** The package that Stryker loads. */
  plugin: string;
  /** The settings that select and configure it. */
  settings(configFile: string | null): object;
  /** Throws a `UserError` when it gives wrong verdicts on this version of the framework. */
  refuseUnfit(version: string): void;
}

/** How to run a framework by its own binary, to see whether a failure is the project's too. */
export interface BareRun {
  /** What Node is started with. `args` are the script's, and `files` are absolute. */
  args(install: Install, args: string[], configFile: string | null, files: string[]): string[];
  /** The lines that name what passed and what failed. Each has its file, and ends with its test's titles if it has any. */
  read(output: string): { passed: string[]; failed: string[] };
}

/** A test framework, as a runner drives it. What it leaves out is not measured. See docs/extending.md. */
export interface TestFramework {
  conventions: RunConventions;
  /** Throws a `StartError` when the project has none. */
  find(root: string): Install;
  /** The module of the process that lists the tests and runs trials, by `protocol.ts`. Absolute. */
  host: string;
  /** The module of a process that runs several files in one go, for coverage and for faults between files. */
  plainRun?: string;
  /** Whether trials honour `tests` and `shuffleSeed`. */
  canReorder: boolean;
  /** Test files of one project can share a warm worker when this is the same for their texts. */
  environmentOf?(text: string): string;
  bareRun?: BareRun;
  stockRunner?: StockRunner;
}
