import { performance } from 'node:perf_hooks';
import { LOOPS_GLOBAL, PROBES_GLOBAL, type ProbeLayout, type SampledLoop } from '../../model/probes.js';
import type { WorkerResult, WorkerTrial } from '../protocol.js';
import { LONGEST_WAIT_MS, type TestResult, type TrialError } from '../trial.js';
import type { EffectWatch } from './effects.js';
import { sampleLoops } from './loop-samples.js';
import { createProbes, type Probes } from './probes.js';
import { tallyByTest } from './tally.js';

// Tests may fake the clock.
const now = performance.now.bind(performance);
const loopUse = performance.eventLoopUtilization.bind(performance);
const { defineProperty } = Object;
/** For loops that spin outside any test. No framework gives a hook longer by default. */
const SPIN_LIMIT_MS = 10_000;

export type Recorded = Pick<
  WorkerResult,
  | 'end'
  | 'tests'
  | 'ran'
  | 'errors'
  | 'stoppedIn'
  | 'counts'
  | 'texts'
  | 'closest'
  | 'watched'
  | 'loopRounds'
  | 'sampledLoop'
  | 'ms'
  | 'idleMs'
>;

/** What only the framework knows of a test. */
export type TestOutcome = Omit<TestResult, 'index' | 'ms' | 'idleMs' | 'counts' | 'outside' | 'texts'>;

export interface TrialRecorder {
  probes: Probes;
  /** Lets instrumented code find this trial's probes. */
  install(global: object): void;
  /** No mutant is switched on, so somebody may read the stacks of errors. */
  wantsStacks: boolean;
  /** Whether the tests that have not started are to be skipped. */
  hasBailed(): boolean;
  /** `limitMs` is 0 for none. */
  startTest(index: number, limitMs: number): void;
  endTest(index: number, hasFailed: boolean): void;
  hasStarted(index: number): boolean;
  testsStarted(): number;
  /** Counts time that the running test would have spent waiting. */
  addTime(ms: number): void;
  /** Holds the watchdog off, unless the limit that is being waited for is too long to sit out. */
  waitFor(limitMs: number): void;
  /** Takes the tests as declared, and the failures outside them. */
  finish(tests: TestOutcome[], errors: TrialError[]): Recorded;
}

let isFirstTrial = true;

/** Writes down one run of a test file, whatever framework makes it. */
export function recordTrial(
  trial: Omit<WorkerTrial, 'file' | 'last'>,
  layout: ProbeLayout,
  beat: (test: number) => void,
  takeOutside: () => number[],
  { followTexts }: Pick<EffectWatch, 'followTexts'>,
): TrialRecorder {
  const started = now();
  const { mutant = -1, observe = false, watch, usualLoopRounds, endsLoops, unproved } = trial.probes ?? {};
  const tolerated = trial.bailExcept && new Set(trial.bailExcept);
  const timings = new Map<number, { started: number; ms: number; outside?: number[]; texts?: string[] }>();
  const takeTexts = mutant === -1 ? followTexts() : undefined;
  const textsOutsideTests: string[] = [];
  const running = new Set<number>();
  let current: { index?: number; since: number; limit: number } = { since: started, limit: SPIN_LIMIT_MS };
  let endless: { index?: number } | null = null;
  let bailed = false;
  let addedMs = 0;
  // Until its first test, a new worker waits for the host to compile.
  let idleBefore = isFirstTrial ? undefined : loopUse().idle;
  isFirstTrial = false;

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
  const probes = createProbes({ layout, mutant, observe, onLoop });
  let longestLoop = 0;
  let sampledLoop: SampledLoop | undefined;
  const loops = sampleLoops({
    isSuspect(key, round) {
      if (round > longestLoop) longestLoop = round;
      return endsLoops === true && round > 10 * (usualLoopRounds ?? Infinity) && !unproved?.includes(key);
    },
    onEnded(loop) {
      if (!endless) sampledLoop = loop;
      endless ??= { index: current.index };
    },
  });
  const tally = observe ? tallyByTest(probes.counts) : null;

  return {
    probes,
    install(global) {
      defineProperty(global, PROBES_GLOBAL, { value: probes, configurable: true });
      defineProperty(global, LOOPS_GLOBAL, { value: loops, configurable: true });
    },
    wantsStacks: mutant === -1,
    hasBailed: () => bailed,
    startTest(index, limitMs) {
      current = { index, since: now(), limit: limitMs || Number.POSITIVE_INFINITY };
      timings.set(index, { started: current.since, ms: 0 });
      idleBefore ??= loopUse().idle;
      tally?.open(index);
      if (running.size === 0) textsOutsideTests.push(...(takeTexts?.() ?? []));
      running.add(index);
      beat(index);
    },
    endTest(index, hasFailed) {
      if (running.delete(index)) {
        const timing = timings.get(index)!;
        Object.assign(timing, { ms: now() - timing.started, outside: observe ? takeOutside() : undefined });
        timing.texts = takeTexts?.();
        tally?.close(index);
        // A worker that stops in a suite's hook must not name the test before it.
        beat([...running].at(-1) ?? -1);
      }
      current = { since: now(), limit: SPIN_LIMIT_MS };
      if (endless || (hasFailed && tolerated && !tolerated.has(index))) bailed = true;
    },
    hasStarted: (index) => timings.has(index),
    testsStarted: () => timings.size,
    addTime(ms) {
      const timing = timings.get(current.index ?? -1);
      if (timing) timing.started -= ms;
      addedMs += ms;
    },
    waitFor(limitMs) {
      if (limitMs <= LONGEST_WAIT_MS) beat(current.index ?? -1);
    },
    finish: (tests, errors) => ({
      end: endless ? 'endless-loop' : 'done',
      stoppedIn: endless?.index,
      tests: tests.map((test, index) => {
        const { ms = 0, outside, texts } = timings.get(index) ?? {};
        return {
          index,
          ...test,
          ms,
          counts: tally?.countsOf(index),
          outside,
          ...(texts?.[0] !== undefined && { texts }),
        };
      }),
      ran: [...timings.keys()],
      errors,
      counts: tally?.countsOutsideTests(),
      ...(textsOutsideTests.length > 0 && { texts: textsOutsideTests }),
      closest: observe ? [...probes.closest].map(([probe, { left, right }]) => [probe, left, right]) : undefined,
      watched: watch === undefined ? 0 : (probes.counts[watch] ?? 0),
      loopRounds: probes.loopRounds > longestLoop ? probes.loopRounds : longestLoop,
      sampledLoop,
      ms: now() - started + addedMs,
      idleMs: idleBefore === undefined ? 0 : loopUse().idle - idleBefore,
    }),
  };
}
