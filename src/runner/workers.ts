import fs from 'node:fs';
import type { Server } from 'node:net';
import path from 'node:path';
import { NO_PROBES, type ProbeLayout } from '../model/probes.js';
import type { Overlay, TestFileRef } from '../model/project.js';
import { distinctActs, permits, type Act, type Permit } from '../sandbox/acts.js';
import { BuildError, StartError, UNTOUCHED, type Sandbox } from '../sandbox/sandbox.js';
import type { Host } from './host.js';
import type { WorkerResult } from './protocol.js';
import { crash } from './trial-error.js';
import type { RunnerOptions, Trial, TrialResult } from './trial.js';
import { brokenOff, inProjectTerms, startWorker, type WorkerSession } from './worker-link.js';

const DEFAULT_PATIENCE_MS = 300_000;
/** A framework may keep every mock and module instance it has seen, so a worker is replaced once it has grown this much. */
const WORKER_GROWTH_MB = 350;

interface LiveWorker {
  session: WorkerSession;
  files: Set<string>;
  environment: string;
  overlay: Overlay;
  layout: ProbeLayout;
  firstMemoryMb?: number;
  /** What it has done beyond the copy, and so may still hold open. */
  acts: Act[];
  hasRunMutants: boolean;
  /** Its next trial would be as one in a new process. */
  isAsNew?: boolean;
}

export interface Trials {
  run(trial: Trial): Promise<TrialResult>;
  wouldBorrow(trial: Trial): boolean;
  endWorker(): Promise<TrialResult['errors']>;
  killWorker(): void;
}

/** Decides for each trial whether the live worker can take it, and cleans up after it. */
export function runTrials(
  sandbox: Sandbox,
  host: Host,
  server: Server,
  { isWarm, inHost }: { isWarm(trial: Trial): boolean; inHost(file: TestFileRef): TestFileRef },
  options: RunnerOptions,
): Trials {
  const { config, signal, isolation } = options;
  const { containment } = sandbox;
  const { places, takeOutside, setLayout, switchTo } = sandbox.surroundings;
  let worker: LiveWorker | null = null;

  const keyOf = ({ file }: Trial): string => `${file.project}\0${file.file}`;
  /** A worker is set up for one project and for the environment that its first file's comments ask for. */
  const environmentOf = ({ file }: Trial): string =>
    `${file.project}\0${host.part.framework.environmentOf?.(fs.readFileSync(path.join(places.dir, file.file), 'utf8'))}`;
  const permitOf = ({ permit = [] }: Trial): Permit => {
    if (permit === 'unmutated') return options.permit ?? 'anything';
    // A service that global setup starts may have another port each time.
    const services = host.acts.filter(({ kind }) => kind === 'service');
    return services.some((service) => permits(permit, service)) ? [...permit, ...services] : permit;
  };
  const canReuse = (trial: Trial): boolean => {
    const { overlay = UNTOUCHED, probes } = trial;
    if (!isWarm(trial) || !worker || (probes && probes.layout !== worker.layout)) return false;
    // Such a worker reads each module again, so one of them may be a real edit.
    const canSwap = worker.isAsNew && probes && overlay.size === worker.overlay.size && sandbox.builds().length === 0;
    if (worker.overlay !== overlay && !canSwap) return false;
    const permit = permitOf(trial);
    if (trial.permit === 'unmutated' ? worker.hasRunMutants : !worker.acts.every((act) => permits(permit, act)))
      return false;
    const hasRunIt = worker.files.has(keyOf(trial));
    return trial.borrow || worker.isAsNew
      ? hasRunIt || worker.environment === environmentOf(trial)
      : hasRunIt && worker.files.size === 1;
  };

  const endWorker: Trials['endWorker'] = async () => {
    const ending = worker;
    worker = null;
    const errors = ending ? await ending.session.end() : [];
    if (!errors) await host.close();
    return errors ?? [];
  };

  const holdTo = async (trial: Trial): Promise<void> => {
    signal?.throwIfAborted();
    if (!(await sandbox.permit(permitOf(trial), { ownPermit: host.ownPermit() })))
      isolation?.unsealed.add(trial.file.file);
    signal?.throwIfAborted();
  };

  /** Resolves to the errors when no worker came up. */
  const startFor = async (trial: Trial): Promise<LiveWorker | TrialResult['errors']> => {
    const { file, overlay = UNTOUCHED, checksTypes = overlay.size === 0, company } = trial;
    const layout = trial.probes?.layout ?? NO_PROBES;
    // What an earlier worker did as it ended is no act of this trial's.
    if (containment.takeConduct().isSoiled) await host.close();
    if (trial.probes) setLayout(layout);
    if (trial.startsHost) await host.startOn(overlay, trial.permit !== 'unmutated');
    const running = await host.running();
    await sandbox.set(overlay, permitOf(trial));
    await holdTo(trial);
    const session = await startWorker(
      running,
      server,
      { places, pidOf: containment.pidOf, title: host.part.framework.conventions.title },
      { file: inHost(file), invalidate: sandbox.takeChanged(), checksTypes, company },
    );
    if (Array.isArray(session)) return session;
    return {
      session,
      files: new Set(),
      environment: isWarm(trial) ? environmentOf(trial) : '',
      overlay,
      layout,
      acts: [],
      hasRunMutants: false,
    };
  };

  const inWorker = async (own: LiveWorker, trial: Trial): Promise<WorkerResult> => {
    const { file, tests, shuffleSeed, bailExcept, keepers, waitsForExit } = trial;
    const probes = trial.probes && { ...trial.probes, layout: undefined };
    const warm = isWarm(trial);
    own.files.add(keyOf(trial));
    own.hasRunMutants ||= trial.permit !== 'unmutated';
    if (probes) switchTo(probes.mutant ?? -1);
    const filepath = path.join(places.dir, file.file).split(path.sep).join('/');
    const limits = {
      patienceMs: trial.patienceMs ?? DEFAULT_PATIENCE_MS,
      memoryMb: config.memoryLimitMb + (trial.extraMemoryMb ?? 0),
    };
    const stopWatching = own.hasRunMutants ? undefined : containment.watchPrograms();
    const result = await own.session.run(
      { file: filepath, tests, shuffleSeed, probes, bailExcept, keepers, waitsForExit, last: !warm },
      limits,
    );
    own.acts.push(...((await stopWatching?.()) ?? []));
    signal?.throwIfAborted();

    own.isAsNew = result.isAsNew && !result.staleCode;
    own.firstMemoryMb ??= result.memoryMb;
    if (!hasFinished(result)) await endWorker();
    else if (!warm) result.errors.push(...(await endWorker()));
    else if (result.memoryMb > own.firstMemoryMb + WORKER_GROWTH_MB) await endWorker();
    return result;
  };

  const run: Trials['run'] = async (trial) => {
    signal?.throwIfAborted();
    if (canReuse(trial)) {
      await sandbox.set((worker!.overlay = trial.overlay ?? UNTOUCHED), permitOf(trial));
      await holdTo(trial);
    } else await endWorker();
    let refusedAtStart: Act | undefined;
    const own =
      worker ??
      (await startFor(trial).catch((error: unknown) => {
        // A compiler that refuses the overlay would end a plain run as well.
        if (!trial.startsHost || !(error instanceof StartError) || error instanceof BuildError) throw error;
        refusedAtStart = error.refused;
        return [crash(error.message)];
      }));
    worker = Array.isArray(own) ? null : own;
    signal?.throwIfAborted();
    const result = Array.isArray(own) ? brokenOff('died', own) : await inWorker(own, trial);

    sandbox.noteInputs(keyOf(trial));
    const conduct = containment.takeConduct();
    const done = Array.isArray(own) ? conduct.others : (own.acts = distinctActs([...own.acts, ...conduct.others]));
    if (worker && done.length > 0) worker.isAsNew = false;
    const refused =
      refusedAtStart ?? conduct.refused[0] ?? (containment.isSealed() ? readOnlyFailure(result) : undefined);
    if (trial.permit === 'unmutated') host.acts = distinctActs([...host.acts, ...conduct.own]);
    const spawned = result.effects.includes('spawns');
    // Only the end of the whole sandbox takes with it the processes that a hung test has started.
    const endsHost =
      !hasFinished(result) ||
      conduct.isSoiled ||
      (spawned && result.tests.some((test) => test.error?.kind === 'timeout'));
    if (endsHost || refused) await endWorker();
    if (endsHost) await host.close();
    if (!hasFinished(result) || spawned || result.fresh || result.effects.includes('writes'))
      sandbox.undoWrites(trial.keepScratch);
    // A server inside the host connects on behalf of the tests.
    const acts =
      trial.permit === 'unmutated'
        ? distinctActs([...done, ...conduct.own.filter(({ kind }) => kind === 'host' || kind === 'service')])
        : undefined;
    return { ...inProjectTerms(result, places), outside: takeOutside(), acts, refused };
  };

  return {
    run,
    endWorker,
    killWorker: () => worker?.session.kill(),
    wouldBorrow: (trial) => canReuse(trial) && !worker?.files.has(keyOf(trial)),
  };
}

/** Outside the copy-on-write views, a program's write leaves no trace but its error. */
function readOnlyFailure({ tests, errors }: WorkerResult): Act | undefined {
  const isRefusal = [...errors, ...tests.flatMap(({ error }) => error ?? [])].some(({ message }) =>
    /read-only file ?system/i.test(message),
  );
  return isRefusal ? { kind: 'write', target: 'a file outside its copy' } : undefined;
}

function hasFinished({ end }: WorkerResult): boolean {
  return end === 'done' || end === 'endless-loop';
}
