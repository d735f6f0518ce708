import net from 'node:net';
import process from 'node:process';
import { isMainThread, parentPort } from 'node:worker_threads';
import {
  jsonLines,
  type HostOptions,
  type WorkerMessage,
  type WorkerResult,
  type WorkerTrial,
} from '../../../runner/protocol.js';
import { watchDeadlocks } from '../../../runner/runtime/deadlock.js';
import { watchEffects } from '../../../runner/runtime/effects.js';
import { watchRandomness } from '../../../runner/runtime/randomness.js';
import { followOutsideLog, openHeartbeat, readProbeLayout } from '../../../runner/runtime/side-files.js';
import { driveStrykerSwitches } from '../../../runner/runtime/stryker-switches.js';
import { watchStaleCode } from '../../../runner/runtime/tally.js';
import { recordTrial } from '../../../runner/runtime/trial-recorder.js';
import { isFramework } from '../packages.js';
import {
  compiledModules,
  fileRepeater,
  importedModules,
  prepend,
  type VitestRunner,
  type WorkerScope,
} from './internals.js';
import { watchLeftovers, type Leftovers } from './leftovers.js';
import { repeatPackageHooks } from './package-hooks.js';
import { watchPackages, type PackageWatch } from './packages.js';
import { keepCompiledModules, shortenRpc } from './shortcuts.js';
import { followTasks, type TaskFollower } from './tasks.js';

const { setImmediate } = globalThis;
const { nextTick } = process;
const residentBytes = process.memoryUsage.rss;

export interface WorkerOptions extends HostOptions {
  /** The config ignores or filters unhandled errors, so Vitest has to see them. */
  hostJudgesErrors: boolean;
  /** The config has a hook for console output, which may fail the run. */
  hostReadsLogs: boolean;
}

/** Turns a Vitest test runner into one that takes trials from a socket until it is told to stop. */
export function attach(
  runner: VitestRunner,
  scope: WorkerScope,
  { places, install, strykerSwitches, hostJudgesErrors, hostReadsLogs }: WorkerOptions,
): void {
  const state = scope.global.__vitest_worker__;
  const socket = net.connect(places.socket);
  const link = jsonLines<WorkerTrial, WorkerMessage>(socket);
  const layout = readProbeLayout(places);
  const beat = openHeartbeat(places);
  const takeOutside = followOutsideLog(places);
  const watchDeadlock = watchDeadlocks([socket, isMainThread ? process.channel : parentPort], (timer) =>
    String(timer._onTimeout).includes('rejectTimeoutError'),
  );
  const effects = watchEffects(places);
  const staleCode = watchStaleCode();
  const { takeDrawers, watch } = watchRandomness(isFramework, () => state.filepath);
  watch(scope.global);
  let packages: PackageWatch | undefined;
  let aboutPackages: ReturnType<PackageWatch['start']> | undefined;
  let trial: WorkerTrial | null = null;
  let tasks: TaskFollower | null = null;
  let warm: (Leftovers & { runAgain(file: string): Promise<void> }) | null = null;
  let trialsRun = 0;
  let strayError = false;
  let reachedOut = false;
  let stopWatching = (): void => {};

  const reachesOut = (): boolean => reachedOut || effects.seen.has('network') || effects.seen.has('spawns');

  link.send({ pid: process.pid, endsWithHost: !isMainThread });
  const host = shortenRpc(state, hostReadsLogs, (error) => {
    if (hostJudgesErrors) return false;
    tasks?.unhandled(error);
    strayError ||= !tasks;
    return tasks !== null || warm !== null;
  });

  prepend(runner, 'onBeforeCollect', async () => {
    trial ??= await link.receive();
    if (!trial) throw new Error('The review has ended.');
    if (!trial.last && !warm) {
      keepCompiledModules();
      repeatPackageHooks(runner, scope);
      warm = { ...watchLeftovers(runner, scope), runAgain: fileRepeater(runner, scope, install) };
      packages = watchPackages(runner, scope);
    }
    aboutPackages = packages?.start(trial);
    takeDrawers();
    // Finding a test's line costs a stack trace each.
    runner.config.includeTaskLocation = trialsRun === 0 && (trial.probes?.mutant ?? -1) === -1;
    runner.config.sequence.seed = trial.shuffleSeed ?? 0;
    reachedOut = reachesOut();
    effects.seen.clear();
    const recorder = recordTrial(trial, layout, beat, takeOutside, effects);
    tasks = followTasks(trial, recorder);
    recorder.install(scope.global);
    if (strykerSwitches) driveStrykerSwitches(scope.global, recorder.probes);
    beat(-1);
    // Only a trial that knows how the file usually runs is one that may go wrong.
    if (trial.probes?.usualLoopRounds === undefined) return;
    const { testsStarted, addTime, waitFor } = recorder;
    stopWatching = watchDeadlock({
      progress: testsStarted,
      mayBeWoken: () => reachesOut() || host.isAwaited(),
      onWaiting: waitFor,
      onSkipped: addTime,
      onStuck: () => link.send({ stuck: true }),
    });
  });
  prepend(runner, 'onBeforeRunFiles', ([file]) => file && tasks?.collected(file));
  prepend(runner, 'onBeforeRunSuite', (suite) => tasks?.beforeSuite(suite));
  prepend(runner, 'onBeforeRunTask', (test) => tasks?.beforeTest(test));
  prepend(runner, 'onAfterRunTask', (test) => tasks?.afterTest(test));

  const report = async (finished: TaskFollower): Promise<void> => {
    stopWatching();
    await warm?.settle();
    await host.answered();
    // Node reports an unhandled rejection only after the current turn of the event loop.
    await new Promise((resolve) => setImmediate(resolve));
    const first = trialsRun++ === 0;
    const result: WorkerResult = {
      ...finished.finish(),
      ...aboutPackages?.(),
      drawers: takeDrawers(),
      fresh: first,
      effects: [...effects.seen],
      seesProcesses: effects.seesProcesses(),
      staleCode: staleCode.hasRun() || strayError,
      memoryMb: residentBytes() / 2 ** 20,
      ...(first
        ? { modules: importedModules(state), compiled: compiledModules(state), readFiles: [...effects.readFiles] }
        : {}),
    };
    tasks = null;
    effects.endChildren();
    effects.forgetInputs();
    process.nextTick = nextTick;
    // Whatever could not be undone shows in the next unmutated trial.
    await warm?.tidy().catch(() => {});
    strayError = false;
    staleCode.retire(finished.recorder.probes.counts);
    link.send({ result });
  };

  const afterFiles = runner.onAfterRunFiles?.bind(runner);
  runner.onAfterRunFiles = async (files) => {
    await afterFiles?.(files);
    if (tasks) await report(tasks);
    trial = trial?.last ? null : await link.receive();
    if (trial && trial.file !== state.filepath) warm?.handOver();
    if (trial) await warm?.runAgain(trial.file);
    else await new Promise<void>((resolve) => (socket.destroyed ? resolve() : socket.end(resolve)));
  };
}
