import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import type { Overlay } from '../model/project.js';
import { startChild, type Child } from './child.js';
import { findVitest, isTestedVersion } from './find-vitest.js';
import type { PlainRunRequest } from './host/plain-run.js';
import { inProjectTerms, withoutCopyPath } from './project-terms.js';
import type { HostOptions, HostReady, HostReply } from './protocol.js';
import { readCoverage } from './read-coverage.js';
import { StartError, type FailedTest, type Runner, type RunnerOptions, type Trial, type TrialResult } from './runner.js';
import { prepareStage, UNTOUCHED } from './stage.js';
import { within } from './within.js';
import { brokenOff, startWorker, type WorkerSession } from './worker-session.js';

const DEFAULT_PATIENCE_MS = 300_000;
const START_LIMIT_MS = 600_000;
const TEARDOWN_LIMIT_MS = 30_000;
const PLAIN_RUN_LIMIT_MS = 3_600_000;
/** Vitest keeps every mock and module instance it has seen, so a worker is replaced once it has grown this much. */
const WORKER_GROWTH_MB = 350;

export async function openRunner(options: RunnerOptions): Promise<Runner> {
  const { config, signal } = options;
  const vitest = findVitest(options.root);
  const stage = await prepareStage(options);
  const { places, env } = stage.surroundings;
  const hostOptions: HostOptions = { places, vitest, configFile: config.vitestConfig, strykerSwitches: options.strykerSwitches ?? false };
  const server = net.createServer().listen(places.socket);
  const canWarm = isTestedVersion(vitest.version);

  let host: Child<HostReply> | null = null;
  let plainRun: Child<FailedTest[] | null> | null = null;
  let hostOverlay = UNTOUCHED;
  let worker: { session: WorkerSession; files: Set<string>; environment: string; overlay: Overlay; firstMemoryMb?: number } | null = null;
  let outsideRead = 0;

  const killHost = async (): Promise<void> => {
    const doomed = [host, plainRun];
    host = plainRun = worker = null;
    await Promise.all(doomed.map((child) => child?.kill()));
  };
  const onAbort = (): void => void killHost();

  const startHost = async (): Promise<{ started: Child<HostReply>; ready: HostReady }> => {
    await stage.set(hostOverlay);
    signal?.throwIfAborted();
    const started = (host = startChild<HostReply>('trial-host', hostOptions, env));
    const reply = await within(START_LIMIT_MS, started.reply());
    signal?.throwIfAborted();
    if (reply && 'ready' in reply) {
      stage.adopt();
      stage.takeChanged();
      return { started, ready: reply.ready };
    }
    await killHost();
    throw new StartError(withoutCopyPath(reply && 'failed' in reply ? reply.failed : `Vitest did not start. ${started.lastOutput()}`, places));
  };

  const endWorker = async (): Promise<TrialResult['errors']> => {
    const ending = worker;
    worker = null;
    const errors = ending ? await ending.session.end() : [];
    if (!errors) await killHost();
    return errors ?? [];
  };

  /** Lets global setup undo what it did, which may lie outside the copy. */
  const closeHost = async (): Promise<void> => {
    if (host && hasGlobalSetup && !signal?.aborted) {
      await endWorker();
      host?.send('close');
      if (host) await within(TEARDOWN_LIMIT_MS, host.reply());
    }
    await killHost();
  };

  const takeOutside = (): number[] => {
    if (fs.statSync(places.outsideLog).size === outsideRead) return [];
    const log = fs.readFileSync(places.outsideLog, 'latin1');
    const probes = log.slice(outsideRead).split('\n').filter(Boolean).map(Number);
    outsideRead = log.length;
    return [...new Set(probes)];
  };

  const isWarm = ({ warm, file }: Trial): boolean => warm === true && canWarm && !ready.coldProjects.includes(file.project);
  const keyOf = ({ file }: Trial): string => `${file.project}\0${file.file}`;
  /** A worker is set up for one project and for the environment that its first file's comments ask for. */
  const environmentOf = ({ file }: Trial): string => {
    const pragmas = fs.readFileSync(path.join(places.dir, file.file), 'utf8').match(/@(vitest-|jest-environment|module-tag).*/g);
    return JSON.stringify([file.project, pragmas]);
  };
  const canReuse = (trial: Trial): boolean =>
    isWarm(trial) &&
    worker?.overlay === (trial.overlay ?? UNTOUCHED) &&
    (trial.borrow ? worker.files.has(keyOf(trial)) || worker.environment === environmentOf(trial) : worker.files.size === 1 && worker.files.has(keyOf(trial)));

  const run = async (trial: Trial): Promise<TrialResult> => {
    signal?.throwIfAborted();
    const { file, overlay = UNTOUCHED, tests, shuffleSeed, probes, bailExcept } = trial;
    const warm = isWarm(trial);
    if (!canReuse(trial)) await endWorker();
    if (probes) stage.surroundings.tellOutside(probes.size, probes.mutant ?? -1);
    if (!worker) {
      const running = host ?? (await startHost()).started;
      await stage.set(overlay);
      const session = await startWorker(running, server, places, { file, invalidate: stage.takeChanged() });
      signal?.throwIfAborted();
      if (Array.isArray(session)) {
        await killHost();
        return { ...inProjectTerms(brokenOff('done', session), places), outside: [] };
      }
      worker = { session, files: new Set(), environment: warm ? environmentOf(trial) : '', overlay };
    }

    const own = worker;
    own.files.add(keyOf(trial));
    const filepath = path.join(places.dir, file.file).split(path.sep).join('/');
    const limits = { patienceMs: trial.patienceMs ?? DEFAULT_PATIENCE_MS, memoryMb: config.memoryLimitMb + (trial.extraMemoryMb ?? 0) };
    const result = await own.session.run({ file: filepath, tests, shuffleSeed, probes, bailExcept, last: !warm }, limits);
    signal?.throwIfAborted();
    const finished = result.end === 'done' || result.end === 'endless-loop';
    const spawned = result.effects.includes('spawns');
    own.firstMemoryMb ??= result.memoryMb;
    // A test that timed out may have left a grandchild running.
    if (!finished || (spawned && result.tests.some((test) => test.error?.kind === 'timeout'))) await killHost();
    else if (!warm) result.errors.push(...(await endWorker()));
    else if (result.memoryMb > own.firstMemoryMb + WORKER_GROWTH_MB) await endWorker();
    if (!finished || spawned || result.fresh || result.effects.includes('writes')) stage.undoWrites(trial.keepScratch);
    return { ...inProjectTerms(result, places), outside: takeOutside() };
  };

  const runPlainly = async (request: PlainRunRequest): Promise<FailedTest[] | null> => {
    await closeHost();
    await stage.set(UNTOUCHED);
    signal?.throwIfAborted();
    plainRun = startChild('plain-run', hostOptions, env);
    plainRun.send(request);
    const failed = await within(PLAIN_RUN_LIMIT_MS, plainRun.reply());
    await killHost();
    signal?.throwIfAborted();
    stage.undoWrites();
    return failed?.map((test) => ({ ...test, error: withoutCopyPath(test.error, places) })) ?? null;
  };

  const close = async (): Promise<void> => {
    await closeHost();
    signal?.removeEventListener('abort', onAbort);
    server.close();
    stage.copy.remove();
  };

  let hasGlobalSetup = false;
  signal?.addEventListener('abort', onAbort);
  const { ready } = await startHost().catch(async (error: unknown) => {
    await close();
    throw error;
  });
  hasGlobalSetup = ready.hasGlobalSetup;
  const { info } = ready;

  return {
    info: { ...info, aliases: info.aliases.map((alias) => ({ ...alias, replacement: stage.copy.originalPath(alias.replacement) })) },
    canWarm,
    setup: ready.setup,
    dir: places.dir,
    outbox: stage.surroundings.outbox,
    run,
    wouldBorrow: (trial) => canReuse(trial) && !worker?.files.has(keyOf(trial)),
    async reset() {
      await endWorker();
      stage.undoWrites();
    },
    async restart(overlay, probeCount = 0) {
      await closeHost();
      stage.undoWrites();
      stage.surroundings.tellOutside(probeCount, -1);
      hostOverlay = overlay;
      await startHost();
    },
    runTogether: (files) => runPlainly({ files }),
    async coverage(files, sources) {
      if (!info.coverage.provider) return null;
      const folder = path.join(places.scratch, 'coverage');
      await runPlainly({ files, coverage: { folder, include: sources.map((file) => file.replace(/[()[\]{}*?!+@]/g, '\\$&')) } });
      return readCoverage(folder, places.dir, sources, info.coverage.provider);
    },
    close,
  };
}
