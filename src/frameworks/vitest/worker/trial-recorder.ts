import type { ProbeLayout } from '../../../model/probes.js';
import type { WorkerResult, WorkerTrial } from '../../../runner/protocol.js';
import { createProbes, type Probes } from '../../../runner/runtime/probes.js';
import { tallyByTest } from '../../../runner/runtime/tally.js';
import { LONGEST_WAIT_MS, type TestResult, type TrialError } from '../../../runner/trial.js';
import { toTrialError } from '../trial-error.js';
import type { Task } from './internals.js';

// Tests may fake the clock.
const now = performance.now.bind(performance);
/** Vitest's default limit for a hook, which also serves for loops that spin outside any test. */
const SPIN_LIMIT_MS = 10_000;

type Recorded = Pick<
  WorkerResult,
  'end' | 'tests' | 'ran' | 'errors' | 'stoppedIn' | 'counts' | 'closest' | 'watched' | 'loopRounds' | 'ms'
>;

export interface TrialRecorder {
  probes: Probes;
  collected(file: Task): void;
  beforeSuite(suite: Task): void;
  beforeTest(test: Task): void;
  afterTest(test: Task): void;
  unhandled(error: unknown): void;
  testsStarted(): number;
  /** Counts time that the running test would have spent waiting. */
  addTime(ms: number): void;
  /** Holds the watchdog off, unless the limit that is being waited for is too long to sit out. */
  waitFor(limitMs: number): void;
  finish(): Recorded;
}

/** Steers one run of a test file and writes down what happened. */
export function recordTrial(
  trial: WorkerTrial,
  layout: ProbeLayout,
  beat: (test: number) => void,
  takeOutside: () => number[],
): TrialRecorder {
  const started = now();
  const { mutant = -1, alsoOn, observe = false, watch, usualLoopRounds } = trial.probes ?? {};
  const tolerated = trial.bailExcept && new Set(trial.bailExcept);
  const indexes = new Map<Task, number>();
  const timings = new Map<number, { started: number; ms: number; outside?: number[] }>();
  const running = new Set<number>();
  const errors: TrialError[] = [];
  let tree: TaskTree = { tests: [], suites: [] };
  let current: { index?: number; since: number; limit: number } = { since: started, limit: SPIN_LIMIT_MS };
  let endless: { index?: number } | null = null;
  let bailed = false;
  let addedMs = 0;

  const onLoop = (rounds: number): void => {
    if (usualLoopRounds === undefined || rounds < 100 * usualLoopRounds) return;
    if (!endless && now() - current.since < current.limit) {
      // Ending the loop from here keeps the worker, so the watchdog is held off until then.
      if (current.limit <= LONGEST_WAIT_MS) beat(current.index ?? -1);
      return;
    }
    endless ??= { index: current.index };
    throw new Error('The loop did not end within the time limit of the test.');
  };
  const probes = createProbes({ layout, mutant, alsoOn, observe, onLoop });
  const tally = observe ? tallyByTest(probes.counts) : null;
  const withStack = mutant === -1;

  const resultOf = ({ task, path, suites }: TaskTree['tests'][number], index: number): TestResult => {
    const state = task.result?.state === 'pass' ? 'passed' : task.result?.state === 'fail' ? 'failed' : 'skipped';
    const { ms = 0, outside } = timings.get(index) ?? {};
    const error = state === 'failed' ? toTrialError(task.result?.errors?.[0], withStack) : undefined;
    const retries = (typeof task.retry === 'object' ? task.retry.count : task.retry) ?? 0;
    const isRetried = state === 'passed' && !task.fails && (task.result?.retryCount ?? 0) > 0;
    return {
      index,
      path,
      suites,
      line: task.location?.line ?? 0,
      state,
      error,
      retried: isRetried ? toTrialError(task.result?.errors?.[0], withStack) : undefined,
      ms,
      limitMs: (task.timeout ?? 0) * (1 + retries),
      counts: tally?.countsOf(index),
      outside,
    };
  };

  return {
    probes,
    collected(file) {
      tree = readTaskTree(file);
      tree.tests.forEach(({ task }, index) => indexes.set(task, index));
      for (const suite of tree.suites) suite.shuffle = trial.shuffleSeed !== undefined;
      // A shuffle has to start from the declared order to come out as Vitest's own would.
      if (trial.tests) selectTests(tree, trial.tests, trial.shuffleSeed === undefined);
    },
    beforeSuite(suite) {
      if (bailed) suite.mode = 'skip';
    },
    beforeTest(test) {
      if (bailed) test.mode = 'skip';
      const index = indexes.get(test);
      if (index === undefined || test.mode !== 'run') return;
      current = { index, since: now(), limit: test.timeout || Number.POSITIVE_INFINITY };
      timings.set(index, { started: current.since, ms: 0 });
      tally?.open(index);
      running.add(index);
      beat(index);
    },
    afterTest(test) {
      const index = indexes.get(test) ?? -1;
      const timing = timings.get(index);
      if (timing) Object.assign(timing, { ms: now() - timing.started, outside: observe ? takeOutside() : undefined });
      tally?.close(index);
      // A worker that stops in a suite's hook must not name the test before it.
      if (running.delete(index)) beat([...running].at(-1) ?? -1);
      current = { since: now(), limit: SPIN_LIMIT_MS };
      if (endless || (test.result?.state === 'fail' && tolerated && !tolerated.has(index))) bailed = true;
    },
    unhandled: (error) => void errors.push(toTrialError(error, withStack)),
    testsStarted: () => timings.size,
    addTime(ms) {
      const timing = timings.get(current.index ?? -1);
      if (timing) timing.started -= ms;
      addedMs += ms;
    },
    waitFor(limitMs) {
      if (limitMs <= LONGEST_WAIT_MS) beat(current.index ?? -1);
    },
    finish: () => ({
      end: endless ? 'endless-loop' : 'done',
      stoppedIn: endless?.index,
      tests: tree.tests.map(resultOf),
      ran: [...timings.keys()],
      errors: [
        ...tree.suites.flatMap((suite) => suite.result?.errors ?? []).map((error) => toTrialError(error, withStack)),
        ...errors,
      ],
      counts: tally?.countsOutsideTests(),
      closest: observe ? [...probes.closest].map(([probe, { left, right }]) => [probe, left, right]) : undefined,
      watched: watch === undefined ? 0 : (probes.counts[watch] ?? 0),
      loopRounds: probes.loopRounds,
      ms: now() - started + addedMs,
    }),
  };
}

export interface DeclaredTest {
  task: Task;
  path: string[];
  suites: number[];
}

export interface TaskTree {
  tests: DeclaredTest[];
  /** The file comes first. */
  suites: Task[];
}

function readTaskTree(file: Task): TaskTree {
  const tree: TaskTree = { tests: [], suites: [file] };
  const visit = (suite: Task, path: string[], suites: number[]): void => {
    for (const task of suite.tasks ?? []) {
      if (task.type === 'suite') visit(task, [...path, task.name], [...suites, tree.suites.push(task) - 1]);
      else tree.tests.push({ task, path: [...path, task.name], suites });
    }
  };
  visit(file, [], []);
  return tree;
}

/** Skips the tests that are not named and may sort the rest. A suite's tests stay together, as Vitest needs them to. */
function selectTests(tree: TaskTree, order: number[], sorts: boolean): void {
  const positions = new Map(order.map((index, position) => [tree.tests[index]?.task, position]));
  const arrange = (task: Task): number => {
    let first = positions.get(task) ?? order.length;
    if (task.tasks) {
      const ranks = new Map(task.tasks.map((child) => [child, arrange(child)]));
      if (sorts) task.tasks.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
      for (const rank of ranks.values()) first = Math.min(first, rank);
    }
    if (first === order.length && task.mode === 'run') task.mode = 'skip';
    return first;
  };
  if (tree.suites[0]) arrange(tree.suites[0]);
}
