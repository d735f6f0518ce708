import type { WorkerTrial } from '../../../runner/protocol.js';
import { lineIn, readTree, selectTests, type TestTree, type TreeShape } from '../../../runner/runtime/test-tree.js';
import type { TestOutcome, TrialRecorder } from '../../../runner/runtime/trial-recorder.js';
import { toTrialError } from '../../../runner/trial-error.js';
import type { TrialError } from '../../../runner/trial.js';

/** A test or a describe block of jest-circus. */
interface Entry {
  name: string;
  parent?: Entry;
  children?: Entry[];
  mode?: string;
  status?: string | null;
  concurrent?: boolean;
  timeout?: number;
  invocations: number;
  /** Each is what was thrown, or that with an error from the place of the declaration. */
  errors: unknown[];
  asyncError: Error;
  fn(...args: unknown[]): unknown;
}

export interface CircusEvent {
  name: string;
  test: Entry;
  hook: { type: string };
  runtimeGlobals: Record<'test' | 'beforeEach' | 'afterEach' | 'afterAll', (...args: unknown[]) => unknown>;
}

export interface CircusState {
  rootDescribeBlock: Entry;
  testTimeout: number;
  unhandledErrors: unknown[];
  describeRetryOptions?: { has(block: Entry): boolean };
}

export interface CircusFollower {
  onEvent(event: CircusEvent, state: CircusState): void;
  currentTest(): number | undefined;
  /** Whether every test that Jest would run has run and passed. */
  isWholeAndGreen(): boolean;
  outcome(): { tests: TestOutcome[]; errors: TrialError[] };
}

const SHAPE: TreeShape<Entry> = { listsOf: ({ children }) => children && [children], titleOf: ({ name }) => name };

/** Steers jest-circus through one trial, and tells the recorder what it does. `retries` is what `jest.retryTimes` has set. */
export function followCircus(
  trial: WorkerTrial,
  recorder: TrialRecorder,
  wantsLines: boolean,
  retries: () => number,
): CircusFollower {
  let tree: TestTree<Entry> = readTree(undefined, SHAPE);
  let outcome: ReturnType<CircusFollower['outcome']> = { tests: [], errors: [] };
  let current: number | undefined;
  let next: Entry | undefined;
  const running = new Set<Entry>();
  const firstErrors = new Map<Entry, TrialError>();
  const errorOf = (raw: unknown): TrialError => {
    const [thrown, declared] = Array.isArray(raw) ? raw : [raw];
    return toTrialError(thrown ?? declared, recorder.wantsStacks);
  };
  const mayRetry = (test: Entry, { describeRetryOptions: blocks }: CircusState): boolean => {
    for (let block = test.parent; block; block = block.parent) if (blocks?.has(block)) return true;
    return test.invocations <= retries();
  };
  /** Jest would send each skipped test through its events, which takes longer than running a few. */
  const drop = (isDropped: (entry: Entry) => boolean): void => {
    for (const { children } of tree.suites)
      children!.splice(0, Infinity, ...children!.filter((entry) => !isDropped(entry)));
  };

  const handlers: Record<string, CircusFollower['onEvent']> = {
    run_start(_, state) {
      tree = readTree(state.rootDescribeBlock, SHAPE);
      // A shuffle has to start from the declared order to come out as Jest's own would.
      const sorts = trial.shuffleSeed === undefined;
      if (trial.tests) selectTests(tree, SHAPE, { order: trial.tests, sorts }, (entry) => (entry.mode = 'skip'));
      if (trial.tests && sorts) drop(({ mode }) => mode === 'skip');
      for (const test of tree.indexes.keys()) {
        if (!test.concurrent || test.mode === 'skip') continue;
        // Jest 29 starts these long before their events.
        const { fn } = test;
        test.fn = Object.defineProperty((...args: unknown[]) => (start(test, state), fn(...args)), 'length', {
          value: fn.length,
        });
      }
    },
    // Before 29.6, no event tells that a test is not skipped.
    test_start: ({ test }) => (next = test),
    hook_start: ({ hook }, state) => hook.type === 'beforeEach' && start(next!, state),
    test_fn_start: ({ test }, state) => start(test, state),
    test_done({ test }, state) {
      const hasFailed = test.errors.length > 0;
      if (hasFailed && !firstErrors.has(test)) firstErrors.set(test, errorOf(test.errors[0]));
      recorder.endTest(tree.indexes.get(test)!, hasFailed && !mayRetry(test, state));
      running.delete(test);
      current = undefined;
      if (recorder.hasBailed()) drop(() => true);
    },
    run_finish(_, state) {
      outcome = { tests: tree.tests.map((test) => outcomeOf(test, state)), errors: state.unhandledErrors.map(errorOf) };
      // Jest would go on to map and print each stack, which takes longer than most tests.
      for (const test of tree.indexes.keys()) test.errors = [];
      state.unhandledErrors.length = 0;
    },
  };
  const start = (test: Entry, state: CircusState): void => {
    current = tree.indexes.get(test)!;
    if (!running.has(test)) recorder.startTest(current, test.timeout || state.testTimeout);
    running.add(test);
  };
  const outcomeOf = (
    { node: test, path, suites }: TestTree<Entry>['tests'][number],
    state: CircusState,
  ): TestOutcome => {
    const hasRun = recorder.hasStarted(tree.indexes.get(test)!);
    const hasFailed = hasRun && test.errors.length > 0;
    return {
      path,
      suites,
      line: wantsLines ? lineIn(trial.file, test.asyncError.stack) : 0,
      state: hasFailed ? 'failed' : hasRun ? 'passed' : 'skipped',
      error: hasFailed ? (firstErrors.get(test) ?? errorOf(test.errors[0])) : undefined,
      retried: hasFailed ? undefined : firstErrors.get(test),
      limitMs: (test.timeout || state.testTimeout) * (1 + retries()),
    };
  };

  return {
    onEvent: (event, state) => void handlers[event.name]?.(event, state),
    currentTest: () => current,
    isWholeAndGreen: () => !trial.tests && firstErrors.size === 0 && outcome.errors.length === 0,
    outcome: () => outcome,
  };
}
