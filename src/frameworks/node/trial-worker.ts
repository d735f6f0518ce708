// Loads first in the process of a test file, and steers node:test through one trial.
import path from 'node:path';
import process from 'node:process';
import type { WorkerLoan } from '../../runner/protocol.js';
import { receiveStart } from '../../runner/runtime/host-pipe.js';
import { takeOneTrial } from '../../runner/runtime/piped-worker.js';
import { declaringLine, shuffle } from '../../runner/runtime/test-tree.js';
import type { TestOutcome } from '../../runner/runtime/trial-recorder.js';
import type { TrialError } from '../../runner/trial.js';
import type { Job } from './commands.js';
import { arrangeTests, before, isHook, isSuite, onEachTest, type NodeTest } from './test-objects.js';

/** After a failure, for the hooks that come last. */
const LAST_HOOKS_MS = 250;
/** By default a test has no limit, so a stalled one is waited for as long as other frameworks would. */
const USUAL_LIMIT_MS = 5000;
/** These only pass on the failure of another. */
const PASSED_ON = ['subtestsFailed', 'cancelledByParent'];

const start = receiveStart<Job>();
/** Each with the line that declares it. */
const made = new Map<NodeTest, number>();
const indexes = new Map<NodeTest, number>();
let unsorted: NodeTest[] = [];
let current: number | undefined;

const api: WorkerLoan['api'] = () => {
  const { test, beforeEach, afterEach, after } = process.getBuiltinModule('node:test');
  return { test: (title, body) => test(title, { timeout: Infinity }, body), beforeEach, afterEach, afterAll: after };
};
const { trial, recorder, errorOf, endWithin } = takeOneTrial(
  start,
  { ...start.job, api, currentTest: () => current },
  outcome,
);

const aboveOf = ({ parent }: NodeTest): NodeTest[] => (parent?.parent ? [...aboveOf(parent), parent] : []);
const failureOf = (test: NodeTest): NodeTest | undefined =>
  test.isTodo ? undefined : (test.subtests.map(failureOf).find(Boolean) ?? (test.passed ? undefined : test));
const limitOf = ({ timeout }: NodeTest): number => (Number.isFinite(timeout) ? timeout! : USUAL_LIMIT_MS);

/** A test that another test starts is a part of that one. */
function indexOf(test: NodeTest): number | undefined {
  for (const each of unsorted)
    if (each.parent && !isSuite(each) && aboveOf(each).every(isSuite)) indexes.set(each, indexes.size);
  unsorted = [];
  return indexes.get(test);
}

/** The place of its first test in the trial's order, or Infinity when it has none there. */
function rankOf(test: NodeTest): number {
  if (isSuite(test)) return Math.min(...test.subtests.map(rankOf));
  const index = indexOf(test);
  const rank = index === undefined ? 0 : (trial.tests?.indexOf(index) ?? index);
  return rank < 0 ? Infinity : rank;
}

function dropHooks({ hooks }: NodeTest): void {
  Object.assign(hooks, { before: [], after: [] });
}

onEachTest((test) => {
  made.set(test, isHook(test) || isSuite(test) || trial.bailExcept ? 0 : declaringLine(trial.file));
  if (isHook(test)) return;
  unsorted.push(test);
  before(test, 'run', () => {
    const index = indexOf(test);
    if (isSuite(test) && recorder.hasBailed()) dropHooks(test);
    if (index === undefined) return;
    if (recorder.hasBailed() || rankOf(test) === Infinity)
      Object.assign(test, { skipped: true, fn() {}, expectedAssertions: undefined });
    if (!test.skipped) recorder.startTest((current = index), limitOf(test));
  });
  before(test, 'postRun', () => {
    const index = indexOf(test);
    if (index === undefined || !recorder.hasStarted(index)) return;
    const hasFailed = failureOf(test) !== undefined;
    recorder.endTest(index, hasFailed);
    current = undefined;
    // A test that fails often leaves a server open, which it would have closed.
    if (hasFailed && recorder.hasBailed()) endWithin(LAST_HOOKS_MS);
  });
});

const { tests: order, shuffleSeed } = trial;
if (order || shuffleSeed !== undefined)
  arrangeTests((members, suite) => {
    if (suite && rankOf(suite) === Infinity) dropHooks(suite);
    if (shuffleSeed !== undefined) shuffle(members, ({ name }) => name, shuffleSeed);
    else members.sort((a, b) => rankOf(a) - rankOf(b) || 0);
  });

function causeOf({ error }: NodeTest): TrialError {
  return errorOf(typeof error?.cause === 'object' ? error.cause : (error ?? 'Promise resolution is still pending.'));
}

function outcome(exitCode: number): { tests: TestOutcome[]; errors: TrialError[] } {
  const suites = [...made.keys()].filter(isSuite);
  indexOf(suites[0]!);
  const tests = [...indexes].map(([test, index]): TestOutcome => {
    const counts = recorder.hasStarted(index) && !test.isTodo;
    // A test that ends the process well has failed nothing.
    const failure = counts && (test.error || exitCode !== 0) ? failureOf(test) : undefined;
    return {
      path: [...aboveOf(test), test].map(({ name }) => name),
      suites: aboveOf(test).map((suite) => suites.indexOf(suite) + 1),
      line: made.get(test)!,
      state: failure ? 'failed' : counts && !test.skipped ? 'passed' : 'skipped',
      error: failure && causeOf(failure),
      limitMs: limitOf(test),
    };
  });
  const hasFailedTest = tests.some(({ error }) => error);
  const others = [...made.keys()].filter(
    (each) =>
      (isSuite(each) || (isHook(each) && !hasFailedTest)) &&
      each.error &&
      !each.isTodo &&
      !PASSED_ON.includes(each.error.failureType ?? ''),
  );
  // Node takes a file that declares nothing for one test, which passes by its exit code.
  const whole: TestOutcome = { path: [path.basename(trial.file)], suites: [], line: 1, state: 'passed', limitMs: 0 };
  if (made.size === 0 && exitCode === 0) {
    recorder.startTest(0, 0);
    return { tests: [whole], errors: [] };
  }
  return { tests, errors: others.map(causeOf) };
}
