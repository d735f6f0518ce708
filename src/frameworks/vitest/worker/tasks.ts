import type { WorkerTrial } from '../../../runner/protocol.js';
import { readTree, selectTests, type TestTree, type TreeShape } from '../../../runner/runtime/test-tree.js';
import type { Recorded, TestOutcome, TrialRecorder } from '../../../runner/runtime/trial-recorder.js';
import { toTrialError } from '../../../runner/trial-error.js';
import type { TrialError } from '../../../runner/trial.js';
import { isPackage } from '../packages.js';
import type { Task } from './internals.js';

const SHAPE: TreeShape<Task> = {
  listsOf: ({ type, tasks = [] }) => (type === 'suite' ? [tasks] : undefined),
  titleOf: ({ name }) => name,
};

export interface TaskFollower {
  recorder: TrialRecorder;
  collected(file: Task): void;
  beforeSuite(suite: Task): void;
  beforeTest(test: Task): void;
  afterTest(test: Task): void;
  unhandled(error: unknown): void;
  finish(): Recorded;
}

/** Steers Vitest's tasks through one trial, and tells the recorder what they do. */
export function followTasks(trial: WorkerTrial, recorder: TrialRecorder): TaskFollower {
  const unhandled: TrialError[] = [];
  let tree = readTree(undefined, SHAPE);
  const errorOf = (raw: unknown): TrialError => toTrialError(raw, recorder.wantsStacks, isPackage);

  const outcomeOf = ({ node: task, path, suites }: TestTree<Task>['tests'][number]): TestOutcome => {
    const state = task.result?.state === 'pass' ? 'passed' : task.result?.state === 'fail' ? 'failed' : 'skipped';
    const retries = (typeof task.retry === 'object' ? task.retry.count : task.retry) ?? 0;
    const isRetried = state === 'passed' && !task.fails && (task.result?.retryCount ?? 0) > 0;
    return {
      path,
      suites,
      line: task.location?.line ?? 0,
      state,
      error: state === 'failed' ? errorOf(task.result?.errors?.[0]) : undefined,
      retried: isRetried ? errorOf(task.result?.errors?.[0]) : undefined,
      limitMs: (task.timeout ?? 0) * (1 + retries),
    };
  };

  return {
    recorder,
    collected(file) {
      tree = readTree(file, SHAPE);
      for (const suite of tree.suites) suite.shuffle = trial.shuffleSeed !== undefined;
      if (!trial.tests) return;
      // A shuffle has to start from the declared order to come out as Vitest's own would.
      selectTests(tree, SHAPE, { order: trial.tests, sorts: trial.shuffleSeed === undefined }, (task) => {
        if (task.mode === 'run') task.mode = 'skip';
      });
    },
    beforeSuite(suite) {
      if (recorder.hasBailed()) suite.mode = 'skip';
    },
    beforeTest(test) {
      if (recorder.hasBailed()) test.mode = 'skip';
      const index = tree.indexes.get(test);
      if (index !== undefined && test.mode === 'run') recorder.startTest(index, test.timeout ?? 0);
    },
    afterTest: (test) => recorder.endTest(tree.indexes.get(test) ?? -1, test.result?.state === 'fail'),
    unhandled: (error) => void unhandled.push(errorOf(error)),
    finish: () =>
      recorder.finish(tree.tests.map(outcomeOf), [
        ...tree.suites.flatMap((suite) => suite.result?.errors ?? []).map(errorOf),
        ...unhandled,
      ]),
  };
}
