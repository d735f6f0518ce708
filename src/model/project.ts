import type { Node, SyntaxKind } from 'ts-morph';
import type { RunnerName } from '../frameworks/conventions.js';
import type { RuleSetting, WorkspacePackage } from './evidence.js';
import type { Family } from './mutant.js';

export interface TextEdit {
  start: number;
  end: number;
  replacement: string;
}

/** Node in, text edits out. Each edit is one mutant. */
export interface Mutator {
  name: string;
  family: Family;
  /** The kinds of node it wants. Without them it sees every node, which is slower. */
  kinds?: SyntaxKind[];
  mutate(node: Node): Iterable<TextEdit>;
}

/** The config with its defaults filled in. */
export interface Config {
  /** Globs. Null means every source file of the project. */
  sources: string[] | null;
  exclude: string[];
  core: string[];
  threshold: number;
  rules: Record<string, RuleSetting>;
  /** Names of functions that assert, beyond those that can be followed. */
  assertionHelpers: string[];
  mutators: Mutator[];
  /** Builds the output that the tests run. */
  buildCommand: string | null;
  /** The one test framework to run. Null means those that the project's script and config show. */
  runner: RunnerName | null;
  /** The Vitest config file, when Vitest would not find it by itself. */
  vitestConfig: string | null;
  /** The same for Jest. */
  jestConfig: string | null;
  /** The package.json script whose flags and environment the tests run with. */
  testScript: string;
  memoryLimitMb: number;
  /** Outside paths that mutated code may change, and hosts that it may reach. */
  allow: { paths: string[]; hosts: string[] };
}

/** Files that differ from the disk: new text, or null for a file that is absent. */
export type Overlay = ReadonlyMap<string, string | null>;

export interface TestFileRef {
  file: string;
  /** The name of the framework's project; empty without `projects`. */
  project: string;
}

/** How the user runs the project's tests, for the commands that we offer. */
export interface TestSetup {
  /** The test framework's name. */
  framework: string;
  /** Its config file, when it would not find that by itself. */
  configFile: string | null;
  /** The words that start one of the project's tools, from the project's folder. */
  exec: string;
  /** The script that runs the whole suite, when it does more than start the framework. */
  script?: string;
  /** For a framework that cannot shuffle tests: how the project reaches our module that does. */
  shuffler?: string;
  /** Absent until the tests have run, and when the framework's bare command runs them as the project does. */
  launches?: ShownLaunch[];
}

/** How the project starts its framework once, as far as a command may show it. */
export interface ShownLaunch {
  framework: string;
  dir: string;
  flags: string[];
  variables: [name: string, value: string][];
  /** The script to call, since it sets variables whose values are not for showing. */
  script?: string;
  /** A command that names a test file runs others too. */
  namesFiles?: true;
  projects: [ours: string, theFrameworks: string][];
  /** Its test files, when there are other launches. */
  files?: string[];
}

/** A test file that the project runs and we cannot. */
export interface LeftOutTest {
  file: string;
  /** Completes "It runs …". */
  how: string;
  /** It checks the types of what it names, and runs nothing. */
  checksTypes?: true;
}

/** The globs by which a framework's own coverage picks the files of a folder. */
export interface CoverageGlobs {
  dir: string;
  include: string[];
  exclude: string[];
  /** A glob may match any part of a path, and not only the whole of it. */
  matchAnywhere: boolean;
}

/** A test framework that ran. */
export interface RunnerVersion {
  name: string;
  version: string;
}

/** What the project's own test framework says about itself. */
export interface SuiteInfo {
  runners: RunnerVersion[];
  testFiles: TestFileRef[];
  /** Config, setup and global setup files. */
  supportFiles: string[];
  /** `find` is a string, or the source of a regular expression. `replacement` is an absolute path in the user's tree, or a package. One with `within` serves the files of that folder. */
  aliases: { find: string; isRegExp: boolean; replacement: string; within?: string }[];
  /** The globs of the project's own `coverage` settings, and the provider if it is installed. */
  coverage: { provider: 'v8' | 'istanbul' | 'custom' | null; globs: CoverageGlobs[] };
  /** For each test file, the options that are on, of those that undo mocks between tests. */
  resets: Record<string, string[]>;
  /** These are not in `testFiles`. */
  leftOut: LeftOutTest[];
  /** False when the config runs one file at a time. */
  fileParallelism: boolean;
  /** False when test files share a process and its modules. */
  isolate: boolean;
}

/** What a review takes from the project's own Stryker config. */
export interface StrykerConfig {
  mutate?: string[];
  excludedMutations: string[];
}

/** What the merge base would have reviewed, and a change's own settings leave out. */
export interface Held {
  /** Reviewed whatever their name, place or header says. */
  sources: string[];
  core: string[];
  /** The base's, when it may differ from today's. */
  stryker?: StrykerConfig;
  /** A sentence for each way in which the change leaves code out. */
  loosenings: string[];
}

export interface Project {
  /** Absolute, with links resolved. */
  root: string;
  config: Config;
  testSetup: TestSetup;
  /** A file with in-source tests is in both `sources` and `tests`. */
  sources: string[];
  tests: string[];
  /** Helpers, fixtures, mocks and setup files: code that is neither source nor test. */
  support: string[];
  /** The text of every file in the three lists. */
  texts: Record<string, string>;
  packages: WorkspacePackage[];
  /** Files with logic that cannot be analysed, such as Astro components. */
  unmeasured: { file: string; why: string; text: string }[];
  /** `sources` are those that a test may reach. A test of types has `names`, the words of its text. */
  leftOutTests: (LeftOutTest & { sources: string[]; names?: string[] })[];
  held?: Held;
  /** Absent when the test framework was not asked. */
  resets?: SuiteInfo['resets'];
  /** The project file that an import names, or null for a package or an unknown file. */
  resolveImport(fromFile: string, specifier: string): string | null;
}
