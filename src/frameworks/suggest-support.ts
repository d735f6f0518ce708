/** Expressions to evaluate around the tests of a file. */
export type Hooks = Record<'beforeEach' | 'afterEach' | 'afterAll', string>;

/** What `suggest` needs of a test framework. It is also loaded beside the tests, so it imports nothing heavy. */
export interface SuggestSupport {
  /** The module that a written test takes `test`, `expect` and `mockObject` from. */
  module: string;
  mockObject: string;
  /** The function that makes a spy. */
  spy: string;
  /** The environment that a test file asks for, and the first line of a file that asks for one. */
  environmentIn(text: string): string | undefined;
  environmentComment(environment: string): string;

  /** The text of two tests that do nothing. */
  emptyTests: string;
  /** Text that adds these hooks to any test file that it is appended to. */
  hooks(hooks: Hooks): string;
  /** The text of `count` tests. They run in turn, once each, with real timers and no time limit, and await the call `body`. */
  driverTests(count: number, body: string): string;
  /** Beside the driver tests, a call that makes the next import load each module anew. */
  forgetModules: string;

  /** In a worker: an id of the test that is running, and the setup files in the order of their loading. */
  currentTest(global: object): string | undefined;
  setupFiles(global: object): string[];
  /** Its own globals and the environment variables that it needs, which must keep their values. */
  ownGlobal: RegExp;
  ownVariable: RegExp;
  /** The built modules, under `src`, through which its worker reports to the review. */
  reporters: string[];
}
