/** Expressions to evaluate around the tests of a file. */
export type Hooks = Record<'beforeEach' | 'afterEach' | 'afterAll', string>;

/** What `suggest` needs of a test framework. It is also loaded beside the tests, so it imports nothing heavy. */
export interface SuggestSupport {
  /** The module that a written test takes `test` from, and `expect` where the framework has one. */
  module: string;
  /** How tests assert unless the project's own show otherwise. */
  assertions: 'expect' | 'assert';
  /** What has the `fn` that makes a spy, and what follows a spy to give the arguments of each call. */
  mockObject: { name: string; module: string; calls: string };
  /** The environment that a test file asks for, and the first line of a file that asks for one. */
  environmentIn?(text: string): string | undefined;
  environmentComment?(environment: string): string;
  /** Whether a warm worker's tests keep their global object, and with it the traps. */
  keepsGlobal?: boolean;

  /** The text of two tests that do nothing. */
  emptyTests: string;
  /** One line that adds these hooks to any test file that it stands at the top of. */
  hooks(hooks: Hooks): string;
  /** The text of `count` tests. They run in turn, once each, with real timers and no time limit, and await the call `body`. */
  driverTests(count: number, body: string): string;
  /** Beside the driver tests, a call that makes the next import load each module anew. */
  forgetModules: string;
  /** There too, a promise of the module that this quoted path names. */
  load(specifier: string): string;

  /** In a worker: an id of the test that is running, and the setup files in the order of their loading. */
  currentTest(global: object): string | undefined;
  setupFiles(global: object): string[];
  /** Its own globals and the environment variables that it needs, which must keep their values. */
  ownGlobal: RegExp;
  ownVariable: RegExp;
  /** The built modules, under `src`, through which its worker reports to the review. */
  reporters: string[];
}
