// The entry of a worker, which runs one trial after another until it is told to stop.
import process from 'node:process';
import { PROBES_GLOBAL } from '../../../model/probes.js';
import { stableHash } from '../../../model/stable-hash.js';
import type { WorkerLoan, WorkerTrial } from '../../../runner/protocol.js';
import { watchDeadlocks } from '../../../runner/runtime/deadlock.js';
import { receive, receiveStart, send } from '../../../runner/runtime/host-pipe.js';
import { openWorker } from '../../../runner/runtime/piped-worker.js';
import { watchStaleCode } from '../../../runner/runtime/tally.js';
import type { Timer } from '../../../runner/runtime/timers.js';
import { crash, toTrialError } from '../../../runner/trial-error.js';
import { LONGEST_WAIT_MS, type TrialError } from '../../../runner/trial.js';
import { WATCH_VARIABLES } from '../../../sandbox/bounds.js';
import { followCircus, type CircusEvent } from './circus.js';
import { openJest, type Environment, type Job, type Runtime } from './jest-runs.js';
import { watchLeftovers } from './leftovers.js';

const { setImmediate, setInterval } = globalThis;
const start = receiveStart<Job>();
const runFile = openJest(start);
const worker = openWorker(start);
const staleCode = watchStaleCode();
const timeLimits = watchTimeLimits();
const watchDeadlock = watchDeadlocks([setInterval(() => {}, LONGEST_WAIT_MS)], timeLimits.has);
const leftovers = watchLeftovers();
let strays: unknown[] = [];
let hasReachedOut = false;
/** An add-on, a server or a file outlasts the globals. */
let keepsState = false;
const variables = { watched: process.env, plain: { ...process.env } };
const onStray = (error: unknown): unknown => strays.push(error);
/** jest-circus takes all listeners away while it has its own in place. */
const catchStrays = (): void =>
  ['uncaughtException', 'unhandledRejection'].forEach((event) => process.off(event, onStray).on(event, onStray));
catchStrays();

for (let trial = receive<WorkerTrial>(); trial; trial = trial.last ? null : receive<WorkerTrial>())
  await runTrial(trial);
process.exit(0);

async function runTrial(trial: WorkerTrial): Promise<void> {
  const recorder = worker.record(trial);
  const isFirst = worker.isFilesFirst();
  const modules = new Map<string, string | undefined>();
  let tests: typeof globalThis | undefined;
  const retries = (): number => Number(tests && Reflect.get(tests, Symbol.for('RETRY_TIMES'))) || 0;
  const circus = followCircus(trial, recorder, isFirst && recorder.wantsStacks, retries);
  const reachesOut = (): boolean =>
    hasReachedOut || worker.effects.seen.has('network') || worker.effects.seen.has('spawns');

  const onStart = (environment: Environment, runtime: Runtime): void => {
    const ownHandler = environment.handleTestEvent?.bind(environment);
    let globals: CircusEvent['runtimeGlobals'];
    environment.handleTestEvent = (event, state) => {
      if (event.name === 'setup') globals = event.runtimeGlobals;
      if (event.name === 'teardown') catchStrays();
      const handled = ownHandler?.(event, state) as Promise<void> | undefined;
      // An environment may skip or fail a test, so it has the first word. Jest waits for it only once the tests run.
      const follow = (): void => {
        circus.onEvent(event, state);
        if (event.name === 'test_fn_start' || event.name === 'hook_start') timeLimits.expect();
        else timeLimits.expect(false);
      };
      return handled?.then && !/^(add_|error|\w+_definition)/.test(event.name) ? handled.then(follow) : follow();
    };
    tests = environment.global;
    process.env = variables.watched;
    // Jest has given the tests a copy of the variables.
    tests.process.env = Reflect.get(process, WATCH_VARIABLES)(tests.process.env);
    const api: WorkerLoan['api'] = () => ({
      ...globals,
      test: (title, body) => globals.test(title, body, 5 * LONGEST_WAIT_MS),
    });
    worker.lend(tests, {
      api,
      setupFiles: [...start.job.config.setupFiles, ...start.job.config.setupFilesAfterEnv],
      currentTest: circus.currentTest,
      forgetModules: () => runtime.resetModules(),
    });
  };
  // Only a trial that knows how the file usually runs is one that may go wrong.
  const stopWatching =
    trial.probes?.usualLoopRounds === undefined
      ? undefined
      : watchDeadlock({
          progress: recorder.testsStarted,
          mayBeWoken: reachesOut,
          onWaiting: recorder.waitFor,
          onSkipped: recorder.addTime,
          onStuck: () => send({ stuck: true }),
        });

  const errors: TrialError[] = [];
  const onModule = (file: string, code?: string): void => void (isFirst && modules.set(file, code));
  // The guard would take a stack for each variable that Jest copies, and the first run has shown what an environment reads.
  if (!isFirst && !trial.probes?.observe) process.env = variables.plain;
  try {
    const { snapshot } = await runFile(trial.file, trial.shuffleSeed, { onStart, onModule });
    if (circus.outcome().tests.length === 0) errors.push(crash('Your test suite must contain at least one test.'));
    if (snapshot.unchecked > 0 && circus.isWholeAndGreen())
      errors.push({ ...crash('A snapshot was never compared.'), kind: 'assertion' });
  } catch (error) {
    errors.push(toTrialError(error, recorder.wantsStacks));
  }
  catchStrays();
  process.env = variables.watched;
  stopWatching?.();
  await leftovers.settle();
  // Node reports an unhandled rejection only after the current turn of the event loop.
  await new Promise((resolve) => setImmediate(resolve));
  const outcome = circus.outcome();
  errors.push(...outcome.errors, ...strays.map((error) => toTrialError(error, recorder.wantsStacks)));
  const recorded = recorder.finish(outcome.tests, errors);
  const hasStaleCode = staleCode.hasRun();
  hasReachedOut = reachesOut();
  keepsState ||= [...worker.effects.seen].some((effect) => effect !== 'reads');
  worker.effects.endChildren();
  if (!trial.last) await leftovers.tidy();
  strays = [];
  staleCode.retire(recorder.probes.counts);
  worker.report(recorded, {
    staleCode: hasStaleCode,
    keepsState,
    isAsNew: !keepsState,
    ...(isFirst && {
      modules: [...modules.keys()],
      compiled: [...modules].flatMap(([file, code]) =>
        code === undefined ? [] : { file, hasProbes: code.includes(PROBES_GLOBAL), hash: stableHash(code) },
      ),
    }),
  });
}

/** The first timer after `expect` is the time limit of a test or a hook. It is kept from holding the process open. */
function watchTimeLimits(): { expect(isDue?: boolean): void; has(timer: Timer): boolean } {
  const limits = new WeakSet<object>();
  let isNext = false;
  globalThis.setTimeout = new Proxy(setTimeout, {
    apply(start, self, args) {
      const timer = Reflect.apply(start, self, args) as Timer;
      if (isNext) limits.add(timer.unref());
      isNext = false;
      return timer;
    },
  });
  return { expect: (isDue = true) => void (isNext = isDue), has: (timer) => limits.has(timer) };
}
