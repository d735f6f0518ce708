// What the workers of `piped-workers.ts` have in common.
import { createRequire } from 'node:module';
import process from 'node:process';
import { WORKER_GLOBAL, type PipedStart, type WorkerLoan, type WorkerResult, type WorkerTrial } from '../protocol.js';
import { toTrialError } from '../trial-error.js';
import type { TrialError } from '../trial.js';
import { isTool } from './callers.js';
import { watchEffects, type EffectWatch } from './effects.js';
import { receive, send } from './host-pipe.js';
import { loadedFiles } from './loaded-files.js';
import { watchRandomness } from './randomness.js';
import { followOutsideLog, openHeartbeat, readProbeLayout } from './side-files.js';
import { driveStrykerSwitches } from './stryker-switches.js';
import { recordTrial, type Recorded, type TestOutcome, type TrialRecorder } from './trial-recorder.js';

// Taken before tests can replace them.
const { defineProperty } = Object;
const { setTimeout } = globalThis;
const { exit } = process;
const residentBytes = process.memoryUsage.rss;
const require = createRequire(import.meta.url);

export interface Worker {
  effects: EffectWatch;
  /** Starts the record of a trial. */
  record(trial: WorkerTrial): TrialRecorder;
  /** Whether that is the first trial of its file since another's. */
  isFilesFirst(): boolean;
  /** Gives the tests' global object the probes of that trial. */
  lend(global: typeof globalThis, loan: Omit<WorkerLoan, 'require'>): void;
  report(recorded: Recorded, rest: Partial<WorkerResult>): void;
}

export function openWorker({ places, strykerSwitches }: PipedStart): Worker {
  const layout = readProbeLayout(places);
  const beat = openHeartbeat(places);
  const takeOutside = followOutsideLog(places);
  const effects = watchEffects(places, { ignoresTools: true });
  let current: { file: string; recorder: TrialRecorder };
  const randomness = watchRandomness(isTool, () => current.file);
  let trialsRun = 0;
  let isFilesFirst = true;
  return {
    effects,
    isFilesFirst: () => isFilesFirst,
    record(trial) {
      effects.seen.clear();
      isFilesFirst = trialsRun === 0 || trial.file !== current.file;
      if (isFilesFirst && trialsRun > 0) effects.forgetInputs();
      if (isFilesFirst) effects.readFiles.clear();
      beat(-1);
      current = { file: trial.file, recorder: recordTrial(trial, layout, beat, takeOutside, effects) };
      return current.recorder;
    },
    lend(global, loan) {
      randomness.watch(global);
      if (strykerSwitches) driveStrykerSwitches(global, current.recorder.probes);
      current.recorder.install(global);
      defineProperty(global, WORKER_GLOBAL, { value: { ...loan, require }, configurable: true });
    },
    report(recorded, rest) {
      const fresh = trialsRun++ === 0;
      const result: WorkerResult = {
        ...recorded,
        fresh,
        drawers: randomness.takeDrawers(),
        effects: [...effects.seen],
        seesProcesses: effects.seesProcesses(),
        staleCode: false,
        memoryMb: residentBytes() / 2 ** 20,
        ...(isFilesFirst && { readFiles: [...effects.readFiles] }),
        ...rest,
      };
      send({ result });
    },
  };
}

/** A worker that takes one trial, and whose tests run on Node's own loader. */
export interface OneTrial {
  trial: WorkerTrial;
  recorder: TrialRecorder;
  errorOf(raw: unknown): TrialError;
  /** Ends the process soon, if something that the tests left open keeps it from ending. */
  endWithin(ms: number): void;
}

/** Reports as the process exits, which is when its framework has had the last word. `outcome` gets the exit code so far. */
export function takeOneTrial(
  start: PipedStart,
  loan: Pick<WorkerLoan, 'setupFiles' | 'api' | 'currentTest'>,
  outcome: (exitCode: number) => { tests: TestOutcome[]; errors: TrialError[] },
): OneTrial {
  const worker = openWorker(start);
  const trial = receive<WorkerTrial>() ?? exit();
  const recorder = worker.record(trial);
  const errorOf = (raw: unknown): TrialError => toTrialError(raw, recorder.wantsStacks);
  const forgetModules = (): void => {
    for (const file of Object.keys(require.cache))
      if (file.startsWith(start.places.dir) && !file.includes('node_modules')) delete require.cache[file];
  };
  worker.lend(globalThis, { ...loan, forgetModules });

  let uncaught: TrialError | undefined;
  let lingers: true | undefined;
  process.on('uncaughtExceptionMonitor', (error) => (uncaught = errorOf(error)));
  process.once('exit', (code) => {
    const { tests, errors } = outcome(code);
    if (code !== 0 && uncaught && errors.length === 0 && !tests.some(({ error }) => error)) errors.push(uncaught);
    const recorded = recorder.finish(tests, errors);
    const modules = trial.bailExcept ? undefined : [...loadedFiles(), ...worker.effects.readByTools];
    worker.report(recorded, { modules, lingers });
  });
  return {
    trial,
    recorder,
    errorOf,
    endWithin: (ms) => void setTimeout(() => ((lingers = true), exit()), ms).unref(),
  };
}
