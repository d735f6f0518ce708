// What can be known of the test frameworks without running one. It loads nothing heavy, and every folder may import it.
import type { TestFileRef, TestSetup } from '../model/project.js';
import type { SuggestSupport } from './suggest-support.js';
import { VITEST } from './vitest/conventions.js';

/** The names by which a project and its tests show that they use a framework. */
export interface Conventions {
  /** Its package and its binary. */
  name: string;
  /** As a sentence names it. */
  title: string;
  /** A package script that runs it. */
  script: RegExp;
  /** A config file that is its alone. */
  ownConfig: RegExp;
  packages: string[];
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
}

/** Some tests of one file, to be run again by hand. */
export interface Reproduction {
  file: TestFileRef;
  /** The titles of each test of the file, those of its suites first. */
  titles: string[][];
  /** Indexes of the tests to run. All by default. */
  tests?: number[];
  shuffleSeed?: number;
}

/** What a framework that we run adds: its commands, its advice and its traces on the machine. */
export interface RunConventions extends Conventions {
  /** The plain command that runs these test files, or the whole suite. */
  runCommand(setup: TestSetup, files: string[]): string;
  reproduceCommand(setup: TestSetup, reproduction: Reproduction): string;
  /** Runs two files after each other, in both orders. */
  bothOrdersCommand(setup: TestSetup, files: TestFileRef[]): string;
  suggest: SuggestSupport;
  /** Calls and settings that advice names. */
  advice: Record<
    | 'spy'
    | 'fakeTimers'
    | 'setTime'
    | 'realTimers'
    | 'restoreSpies'
    | 'restoreEnv'
    | 'restoreGlobals'
    | 'include'
    | 'coverageProvider',
    string
  >;
  /** Modules through which a test can run code that it does not import. */
  loaders: string[];
  /** Package names start with these when they drive a real browser. */
  browserPackages: string[];
  /** Folders that it caches in. */
  cacheFolders: string[];
  /** The variables that it sets. */
  variables: string[];
  /** The one of them that tells a process that it runs tests. */
  marker: string;
  /** False for the arguments of its other commands, such as those that list tests or print its version. */
  runsTests(args: string[]): boolean;
  /** Whether this version lets a coverage glob match any part of a path. */
  coverageMatchesAnywhere(version: string): boolean;
}

const JEST: Conventions = {
  name: 'jest',
  title: 'Jest',
  script: /\bjest\b|\b(react-scripts|craco) test\b/,
  ownConfig: /^jest\.config\./,
  packages: ['jest', 'ts-jest', '@jest/globals'],
  configTools: ['jest'],
  modules: ['@jest/globals', '@fast-check/jest', '@effect/jest'],
  mockObjects: ['jest'],
  awaitsForgottenAssertions: false,
};

const MOCHA: Conventions = {
  name: 'mocha',
  title: 'Mocha',
  script: /mocha\b/,
  ownConfig: /^\.mocharc\./,
  packages: ['mocha'],
  configTools: [],
  modules: ['mocha'],
  mockObjects: [],
  awaitsForgottenAssertions: false,
};

/** The one that is offered to a project without any, and that examples are written for. */
export const DEFAULT_FRAMEWORK: RunConventions = VITEST;
export const RUN_FRAMEWORKS: RunConventions[] = [VITEST];
/** Those whose tests we read. A project with signs of several is taken to use the first. */
export const FRAMEWORKS: Conventions[] = [...RUN_FRAMEWORKS, JEST, MOCHA];

export const CONFIG_TOOLS = FRAMEWORKS.flatMap(({ configTools }) => configTools);
export const RUN_CONFIG_TOOLS = RUN_FRAMEWORKS.flatMap(({ configTools }) => configTools);
export const TEST_MODULES = FRAMEWORKS.flatMap(({ modules }) => modules);
/** The own module of each framework that brings assertions and mocks. */
export const EXPECT_MODULES = FRAMEWORKS.flatMap(({ modules, mockObjects }) =>
  mockObjects.length > 0 ? modules[0]! : [],
);
export const MOCK_OBJECTS = FRAMEWORKS.flatMap(({ mockObjects }) => mockObjects);
export const BROWSER_PACKAGES = RUN_FRAMEWORKS.flatMap(({ browserPackages }) => browserPackages);
export const FRAMEWORK_VARIABLES = RUN_FRAMEWORKS.flatMap(({ variables }) => variables);
export const IN_SOURCE_FLAGS = FRAMEWORKS.flatMap(({ inSourceFlag }) => inSourceFlag ?? []);

export function conventionsOf({ framework }: Pick<TestSetup, 'framework'>): RunConventions {
  return RUN_FRAMEWORKS.find(({ name }) => name === framework) ?? DEFAULT_FRAMEWORK;
}

export function runCommand(setup: TestSetup, files: string[] = []): string {
  return conventionsOf(setup).runCommand(setup, files);
}

/** The source of a regular expression that matches any one of these names. */
export function oneOf(names: string[]): string {
  return `(?:${names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`;
}
