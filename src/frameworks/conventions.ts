// What can be known of the test frameworks without running one. It loads nothing heavy, and every folder may import it.
import type { TestFileRef, TestSetup } from '../model/project.js';
import { JEST } from './jest/conventions.js';
import { shareOut, scriptCommand, type Share } from './launch-command.js';
import { MOCHA } from './mocha/conventions.js';
import { NODE_TEST } from './node/conventions.js';
import type { SuggestSupport } from './suggest-support.js';
import { VITEST } from './vitest/conventions.js';

export const RUNNER_NAMES = ['vitest', 'jest', 'node', 'mocha'] as const;
export type RunnerName = (typeof RUNNER_NAMES)[number];

/** The names by which a project and its tests show that they use a framework, and its commands, advice and traces. */
export interface Conventions {
  /** Its binary, and its package if it has one. */
  name: RunnerName;
  /** As a sentence names it. */
  title: string;
  /** A package script that runs it. */
  script: RegExp;
  /** A config file that is its alone. */
  ownConfig?: RegExp;
  /** The setting of ours that names its config file. */
  configSetting?: 'vitestConfig' | 'jestConfig';
  /** Packages that only its users have. */
  packages: string[];
  /** Those whose binary starts it. */
  binaries: string[];
  /** Tools whose `<tool>.config.*` it reads, the preferred one first. */
  configTools: string[];
  /** Modules that give `test` and `expect`, its own first. */
  modules: string[];
  /** The names of its mocking object, the usual one first. */
  mockObjects: string[];
  /** Whether it waits for a forgotten `resolves` or `rejects` when the test ends. */
  awaitsForgottenAssertions: boolean;
  /** The property of `import.meta` that guards tests written inside a source. */
  inSourceFlag?: string;

  /** The command that runs the files of one launch, or all of them when the share has none. */
  command(setup: TestSetup, share: Share, order?: ShownOrder): string;
  /** Runs the share's two files after each other, in both orders. */
  bothOrdersCommand(setup: TestSetup, share: Share): string;
  suggest: SuggestSupport;
  advice: Advice;
  /** Modules through which a test can run code that it does not import. */
  loaders: string[];
  /** Package names start with these when they drive a real browser. */
  browserPackages: string[];
  /** Folders that it caches in. */
  cacheFolders: string[];
  /** The variables that it sets. */
  variables: string[];
  /** The one of them that only its workers have. */
  marker?: string;
  api?: Api;
  /** False for the arguments of its other commands, such as those that list tests or print its version. */
  runsTests(args: string[]): boolean;
  /** Whether this version lets a coverage glob match any part of a path. */
  coverageMatchesAnywhere?(version: string): boolean;
}

/** How a program starts a framework without its binary. */
export interface Api {
  /** `file` is a path in `node_modules`. One with a `specifier` is an ES module, and a method is one of the class that the file exports. */
  entries: { file: string; name: string; specifier?: string; isMethod?: true }[];
  /** The command line that does the same as such a call, if there is one. `args` are the program's own. */
  argumentsOf(entry: string, values: unknown[], args: string[]): string[] | undefined;
}

/** Some tests of a file, by their titles with those of their suites, and a seed to shuffle them by. */
export interface ShownOrder {
  /** Every test of the file. */
  titles: string[][];
  /** Indexes of the tests to run. All by default. */
  tests?: number[];
  shuffleSeed?: number;
}

/** What advice names in a framework's own terms. Code stands in backticks. */
export interface Advice {
  /** A noun. */
  spy: string;
  /** Complete "Fix the time with …", "To undo it, …" and "Add those files to …". */
  fakeClock: string;
  undo: Record<'timers' | 'spy' | 'env' | 'global', string>;
  testList: string;
  /** Where a case of a table goes, and where else than in `afterEach` a test can clean up. */
  tableRow: string;
  cleanUp?: string;
  typeAssertion?: string;
  /** Takes code that is written for the default framework. */
  inOwnTerms(code: string): string;
  /** Makes a test fail when too few of its assertions ran. */
  countAssertions: string;
  /** The package that gives exact coverage, where one can be added. */
  coverageProvider?: string;
}

/** The one that is offered to a project without any, and that the catalogue of rules is written for. */
export const DEFAULT_FRAMEWORK: Conventions = VITEST;
/** A project with equal signs of several is taken to use the first. */
export const FRAMEWORKS: Conventions[] = [VITEST, JEST, MOCHA, NODE_TEST];
/** The commands of test runners that we do not run. */
export const OTHER_RUNNERS =
  /(?<![\w:./-])(?:(ava|karma|jasmine|tap|tape|uvu|qunit|lab|wtr|web-test-runner)(?![\w:./-])|(bun|deno|ng|react-scripts|craco) test\b)/;

/** The options with which a framework undoes mocks between tests. */
export const RESET_OPTIONS = ['clearMocks', 'restoreMocks', 'mockReset', 'resetMocks', 'unstubEnvs', 'unstubGlobals'];

export function resetsIn(config: object): string[] {
  return RESET_OPTIONS.filter((option) => Reflect.get(config, option));
}

export const CONFIG_TOOLS = FRAMEWORKS.flatMap(({ configTools }) => configTools);
export const TEST_MODULES = FRAMEWORKS.flatMap(({ modules }) => modules);
/** The own module of each framework that brings assertions and mocks. */
export const EXPECT_MODULES = FRAMEWORKS.flatMap(({ modules, mockObjects }) =>
  mockObjects.length > 0 ? modules[0]! : [],
);
export const MOCK_OBJECTS = FRAMEWORKS.flatMap(({ mockObjects }) => mockObjects);
export const BROWSER_PACKAGES = FRAMEWORKS.flatMap(({ browserPackages }) => browserPackages);
export const FRAMEWORK_VARIABLES = FRAMEWORKS.flatMap(({ variables }) => variables);
export const IN_SOURCE_FLAGS = FRAMEWORKS.flatMap(({ inSourceFlag }) => inSourceFlag ?? []);

export function conventionsOf({ framework }: Pick<TestSetup, 'framework'>): Conventions {
  return FRAMEWORKS.find(({ name }) => name === framework) ?? DEFAULT_FRAMEWORK;
}

/** Those of the launch that runs a test file, or that would run one in the place of any other file. */
export function conventionsFor(setup: TestSetup, file: { file: string; project?: string }): Conventions {
  return conventionsOf(shareOut(setup, [file])[0]!.launch ?? setup);
}

/** The plain command that runs these test files, or the whole suite. */
export function runCommand(setup: TestSetup, files: string[] = []): string {
  if (files.length === 0 && setup.script) return scriptCommand(setup.exec, setup.script);
  return shareOut(
    setup,
    files.map((file) => ({ file })),
  )
    .map((share) => conventionsOf(share.launch ?? setup).command(setup, share))
    .join(' && ');
}

export function reproduceCommand(setup: TestSetup, file: TestFileRef, order: ShownOrder): string {
  return conventionsFor(setup, file).command(setup, shareOut(setup, [file])[0]!, order);
}

export function bothOrdersCommand(setup: TestSetup, files: TestFileRef[]): string {
  const shares = shareOut(setup, files);
  if (shares.length === 1) return conventionsFor(setup, files[0]!).bothOrdersCommand(setup, shares[0]!);
  return runCommand(
    setup,
    files.map(({ file }) => file),
  );
}

/** The source of a regular expression that matches any one of these names. */
export function oneOf(names: string[]): string {
  return `(?:${names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`;
}
