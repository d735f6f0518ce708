// Loads first in a run of Mocha's own command line, and steers it through one trial.
import path from 'node:path';
import type { WorkerLoan } from '../../runner/protocol.js';
import { receiveStart } from '../../runner/runtime/host-pipe.js';
import { takeOneTrial } from '../../runner/runtime/piped-worker.js';
import { declaringLine, readTree, selectTests, shuffle } from '../../runner/runtime/test-tree.js';
import type { TestOutcome } from '../../runner/runtime/trial-recorder.js';
import type { TrialError } from '../../runner/trial.js';
import type { Job } from './commands.js';
import { loadMocha, SHAPE, type Entry, type Runner } from './internals.js';

/** A file may leave open what a later one closes. */
const LINGER_MS = 1000;

const start = receiveStart<Job>();
const { job } = start;
const Mocha = loadMocha(start.install);
const lines = new Map<Entry, number>();
const outcomes = new Map<Entry, Partial<TestOutcome>>();
const errors: TrialError[] = [];
let tree = readTree<Entry>(undefined, SHAPE);
/** A test lasts until its `afterEach` hooks have run, of which Mocha tells nothing. */
let current: Entry | undefined;

const api: WorkerLoan['api'] = () => ({
  test: (title, body) => Mocha.it(title, body).timeout(0),
  ...{ beforeEach: Mocha.beforeEach, afterEach: Mocha.afterEach, afterAll: Mocha.after },
});
const currentTest = (): number | undefined => current && tree.indexes.get(current);
const { trial, recorder, errorOf, endWithin } = takeOneTrial(
  start,
  { setupFiles: job.setupFiles, api, currentTest },
  () => ({
    tests: tree.tests.map(({ node, path, suites }) => ({
      ...{ path, suites, line: lines.get(node) ?? 0, state: 'skipped' },
      limitMs: node.timeout() * (1 + Math.max(node.retries(), 0)),
      ...outcomes.get(node),
      ...(job.plain && { file: node.file }),
    })),
    errors,
  }),
);

const { loadFilesAsync } = Mocha.prototype;
Mocha.prototype.loadFilesAsync = function (...args) {
  this.files = job.load;
  this.reporter(class {});
  return loadFilesAsync.apply(this, args).catch((error: unknown) => {
    errors.push(errorOf(error));
    throw error;
  });
};

const { addTest } = Mocha.Suite.prototype;
Mocha.Suite.prototype.addTest = function (test) {
  if (!trial.bailExcept) lines.set(test, declaringLine(trial.file));
  return addTest.call(this, test);
};

const { run } = Mocha.Runner.prototype;
Mocha.Runner.prototype.run = function (...args) {
  // A test may run a Mocha of its own.
  Mocha.Runner.prototype.run = run;
  Mocha.prototype.loadFilesAsync = loadFilesAsync;
  this.once('start', () => arrange(this.suite));
  follow(this);
  return run.apply(this, args);
};

/** Leaves the tests of the job's files, in the job's and the trial's order. */
function arrange(root: Entry): void {
  const fileOf = (entry: Entry): string => path.resolve(entry.file ?? readTree(entry, SHAPE).tests[0]?.node.file ?? '');
  const lists = SHAPE.listsOf(root)!;
  const byFile = (files: string[]): Entry[][] =>
    lists.map((list) => files.flatMap((file) => list.filter((entry) => fileOf(entry) === file)));
  const [tests, suites] = byFile(job.record);
  const earlier = byFile(job.run.filter((file) => !job.record.includes(file)));
  const own = { ...root, tests, suites };
  tree = readTree(own, SHAPE);
  const unchosen = new Set<Entry>();
  const { tests: order, shuffleSeed } = trial;
  if (order) selectTests(tree, SHAPE, { order, sorts: true }, (entry) => unchosen.add(entry));
  for (const list of tree.suites.flatMap((suite) => SHAPE.listsOf(suite)!)) {
    if (shuffleSeed !== undefined) shuffle(list, SHAPE.titleOf, shuffleSeed);
    list.splice(0, Infinity, ...list.filter((entry) => !unchosen.has(entry)));
  }
  lists.forEach((list, at) => list.splice(0, Infinity, ...earlier[at]!, ...SHAPE.listsOf(own)![at]!));
}

function follow(runner: Runner): void {
  const declared = (test: Entry): Entry => test.retriedTest?.() ?? test;
  const note = (test: Entry, outcome: Partial<TestOutcome>): unknown =>
    outcomes.set(test, { ...outcomes.get(test), ...outcome });
  const isForEach = (hook: Entry): boolean => /^"(before|after) each"/.test(hook.title);
  const endCurrent = (): void => {
    const index = currentTest();
    if (index !== undefined) recorder.endTest(index, outcomes.get(current!)?.state === 'failed');
    current = undefined;
  };
  let hasBailed = false;

  runner.on('test', (test: Entry) => {
    endCurrent();
    current = declared(test);
    const index = currentTest();
    if (index !== undefined) recorder.startTest(index, test.timeout());
    // The tests of earlier files take their time too.
    else recorder.waitFor(0);
  });
  runner.on('hook', (hook: Entry) => isForEach(hook) || endCurrent());
  runner.on('pass', (test: Entry) => note(declared(test), { state: 'passed' }));
  runner.on('retry', (test: Entry, error: unknown) => note(declared(test), { retried: errorOf(error) }));
  runner.on('fail', (entry: Entry, error: unknown) => {
    const test = entry.type === 'test' ? declared(entry) : isForEach(entry) ? current : undefined;
    const index = test && tree.indexes.get(test);
    // An earlier file's failure is its own, unless it is in a hook that keeps ours from running.
    const isOurs =
      index !== undefined ||
      (entry.type !== 'test' && (entry.parent === runner.suite || !entry.file || job.record.includes(entry.file)));
    if (index !== undefined && outcomes.get(test!)?.state !== 'failed')
      note(test!, { state: 'failed', error: errorOf(error), retried: undefined });
    if (index === undefined && isOurs) errors.push(errorOf(error));
    if (job.plain?.bails || (index !== undefined && trial.bailExcept?.includes(index) === false)) {
      hasBailed = true;
      runner.abort();
    }
  });
  runner.prependOnceListener('end', () => {
    endCurrent();
    // The result tells of these, so that the exit code tells only of what happens later.
    runner.failures = 0;
    if (hasBailed || !trial.waitsForExit) endWithin(hasBailed ? 0 : LINGER_MS);
  });
}
