import fs from 'node:fs';
import type { Server } from 'node:net';
import path from 'node:path';
import type { Overlay } from '../model/project.js';
import { inProjectTerms } from './project-terms.js';
import type { RunnerOptions, Trial, TrialResult } from './runner.js';
import { UNTOUCHED, type Stage } from './stage.js';
import type { VitestHost } from './vitest-host.js';
import { brokenOff, startWorker, type WorkerSession } from './worker-session.js';

const DEFAULT_PATIENCE_MS = 300_000;
/** Vitest keeps every mock and module instance it has seen, so a worker is replaced once it has grown this much. */
const WORKER_GROWTH_MB = 350;

interface LiveWorker {
  session: WorkerSession;
  files: Set<string>;
  environment: string;
  overlay: Overlay;
  firstMemoryMb?: number;
}

export interface Trials {
  run(trial: Trial): Promise<TrialResult>;
  wouldBorrow(trial: Trial): boolean;
  endWorker(): Promise<TrialResult['errors']>;
}

/** Decides for each trial whether the live worker can take it, and cleans up after it. */
export function runTrials(stage: Stage, host: VitestHost, server: Server, isWarm: (trial: Trial) => boolean, { config, signal }: RunnerOptions): Trials {
  const { places, takeOutside, tellOutside } = stage.surroundings;
  let worker: LiveWorker | null = null;

  const keyOf = ({ file }: Trial): string => `${file.project}\0${file.file}`;
  /** A worker is set up for one project and for the environment that its first file's comments ask for. */
  const environmentOf = ({ file }: Trial): string => {
    const pragmas = fs.readFileSync(path.join(places.dir, file.file), 'utf8').match(/@(vitest-|jest-environment|module-tag).*/g);
    return JSON.stringify([file.project, pragmas]);
  };
  const canReuse = (trial: Trial): boolean => {
    if (!isWarm(trial) || worker?.overlay !== (trial.overlay ?? UNTOUCHED)) return false;
    const hasRunIt = worker.files.has(keyOf(trial));
    return trial.borrow ? hasRunIt || worker.environment === environmentOf(trial) : hasRunIt && worker.files.size === 1;
  };

  const endWorker: Trials['endWorker'] = async () => {
    const ending = worker;
    worker = null;
    const errors = ending ? await ending.session.end() : [];
    if (!errors) await host.kill();
    return errors ?? [];
  };

  const run: Trials['run'] = async (trial) => {
    signal?.throwIfAborted();
    const { file, overlay = UNTOUCHED, tests, shuffleSeed, probes, bailExcept } = trial;
    const warm = isWarm(trial);
    if (!canReuse(trial)) await endWorker();
    if (!worker) {
      const running = await host.running();
      await stage.set(overlay);
      const session = await startWorker(running, server, places, { file, invalidate: stage.takeChanged() });
      signal?.throwIfAborted();
      if (Array.isArray(session)) {
        await host.kill();
        return { ...inProjectTerms(brokenOff('died', session), places), outside: [] };
      }
      worker = { session, files: new Set(), environment: warm ? environmentOf(trial) : '', overlay };
    }

    const own = worker;
    own.files.add(keyOf(trial));
    if (probes) tellOutside(probes.size, probes.mutant ?? -1);
    const filepath = path.join(places.dir, file.file).split(path.sep).join('/');
    const limits = { patienceMs: trial.patienceMs ?? DEFAULT_PATIENCE_MS, memoryMb: config.memoryLimitMb + (trial.extraMemoryMb ?? 0) };
    const result = await own.session.run({ file: filepath, tests, shuffleSeed, probes, bailExcept, last: !warm }, limits);
    signal?.throwIfAborted();

    const finished = result.end === 'done' || result.end === 'endless-loop';
    const spawned = result.effects.includes('spawns');
    own.firstMemoryMb ??= result.memoryMb;
    // Only the end of the host's whole group takes with it the processes that a hung test has started.
    if (!finished || (spawned && result.tests.some((test) => test.error?.kind === 'timeout'))) {
      await endWorker();
      await host.close();
    } else if (!warm) result.errors.push(...(await endWorker()));
    else if (result.memoryMb > own.firstMemoryMb + WORKER_GROWTH_MB) await endWorker();
    if (!finished || spawned || result.fresh || result.effects.includes('writes')) stage.undoWrites(trial.keepScratch);
    return { ...inProjectTerms(result, places), outside: takeOutside() };
  };

  return { run, endWorker, wouldBorrow: (trial) => canReuse(trial) && !worker?.files.has(keyOf(trial)) };
}
