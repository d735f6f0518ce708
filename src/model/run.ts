import type { TestRef } from './mutant.js';
import type { LeftOutTest, RunnerVersion } from './project.js';

/** What some stretch of the unmutated run touched. */
export interface Reach {
  /** Ids of functions entered. */
  functions: string[];
  /** Ids of sites taken. */
  sites: string[];
  /** Ids of checkpoints that ran. */
  checkpoints: string[];
  /** Whether any production code ran. */
  ranSource: boolean;
}

export interface TestRun extends TestRef {
  /** The `TestFacts.id` it came from; null when the source does not show it. */
  testId: string | null;
  state: 'passed' | 'failed' | 'skipped';
  error?: string;
  /** Includes its `beforeEach`, `afterEach` and fixtures. Null when the file could not run with probes. */
  reach: Reach | null;
  /** The hand-written sources that it, or code before it, read as text. `isAll` when it read some, and no output of the run. */
  sourcesRead?: { files: string[]; isAll: boolean };
}

export interface TestFileRun {
  file: string;
  /** The name of the framework's project; empty without `projects`. */
  project: string;
  tests: TestRun[];
  /** Reached outside any test: at import, in `describe`, `beforeAll` and `afterAll`. */
  reach: Reach | null;
  /** Source files that it loaded, in its own process or a child. */
  loaded: string[];
  /** Failures outside any test: import, hooks, unhandled rejections. */
  errors: string[];
}

export interface Ratio {
  covered: number;
  total: number;
}

export interface Coverage {
  source: 'v8' | 'istanbul' | 'custom' | 'estimate';
  lines: Ratio;
  branches: Ratio;
  files: Record<string, { lines: Ratio; branches: Ratio; uncoveredLines: number[] }>;
}

/** What holds mutated code: the operating system's namespaces, and the guard inside Node. */
export type ContainmentLayer = 'os' | 'guard';

export interface SuiteRun {
  runners: RunnerVersion[];
  containment: ContainmentLayer[];
  files: TestFileRun[];
  coverage: Coverage;
  /** The project has a coverage provider, whether or not `coverage` comes from it. */
  hasCoverageProvider?: boolean;
  /** For each boundary site that was evaluated with numbers, the operands that came closest. */
  closest: Record<string, { left: number; right: number }>;
  /** The tests that we cannot run. `reach` gives the index of one for each source file, or function id, that they may cover. */
  leftOut?: { tests: LeftOutTest[]; reach: Record<string, number> };
}

/** A test that we cannot run, and that may cover this code. */
export function leftOutTestOf(run: SuiteRun | null, file: string, functionId: string | null): LeftOutTest | undefined {
  const { tests = [], reach = {} } = run?.leftOut ?? {};
  return tests[reach[file] ?? reach[functionId ?? ''] ?? -1];
}

/** Why there is no run. */
export interface SuiteFailure {
  kind: 'no-tests' | 'will-not-run';
  message: string;
  /** The command or step likely to mend it. */
  fix: string;
  file: string;
  line: number;
}

export type FlakeCause = 'clock' | 'randomness' | 'network' | 'shared file' | 'unknown';

interface Observed {
  /** It is an old test, and the change made it fail by editing its hooks or variables. */
  passedAtBase?: true;
  test: TestRef;
  testId: string | null;
  error: string;
  /** Reproduces it with the test framework alone, from the project's folder. */
  command: string;
}

/** Each was shown twice, in fresh processes, on the untouched code. */
export type Instability =
  | (Observed & { kind: 'flaky'; cause: FlakeCause })
  | (Observed & { kind: 'always-fails' })
  /** It only ever failed by running out of time: a warning, not a flake. */
  | (Observed & { kind: 'slow' })
  /** `breaks`: it fails after `other`. `needs`: it fails unless `other` ran first. `unknown`: the budget left no time to tell. `other` may be in another file. */
  | (Observed & {
      kind: 'order';
      relation: 'breaks' | 'needs' | 'unknown';
      other: TestRef | null;
      otherId: string | null;
    })
  | (Observed & { kind: 'fails-alone' });

export interface Independence {
  findings: Instability[];
  /** Test files that were repeated and reordered. */
  filesChecked: string[];
  /** Tests that were run alone. */
  testsRunAlone: number;
}
