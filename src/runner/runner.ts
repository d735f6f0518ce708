import net from 'node:net';
import path from 'node:path';
import type { Overlay, TestFileRef } from '../model/project.js';
import { needsAllowing } from '../sandbox/acts.js';
import { openSandbox, StartError, UNTOUCHED } from '../sandbox/sandbox.js';
import { readCoverage } from './coverage.js';
import { openHost, type Host } from './host.js';
import { isIsolated, keepingCompany, sparingTests, unknownIsolation } from './isolation.js';
import { provingLoops } from './loops/endless.js';
import {
  joinInfo,
  joinSetup,
  nameParts,
  partOf,
  planParts,
  type NamedPart,
  type Part,
  type StartedPart,
} from './parts.js';
import type { HostReady } from './protocol.js';
import { stepsFor } from './script/builds.js';
import { showLaunches } from './script/shown-launch.js';
import { provingOverlay } from './stale-sources.js';
import type { FailedTest, Runner, RunnerOptions, Trial, WholeRun } from './trial.js';
import { runTrials } from './workers.js';

export async function openRunner(options: RunnerOptions): Promise<Runner> {
  const { signal, padding = 0, isolation = unknownIsolation() } = options;
  const sandbox = await openSandbox(options);
  const { containment } = sandbox;
  const { places, outbox, takeOutside, setLayout, switchTo } = sandbox.surroundings;
  containment.usesNamespaces &&= isolation.isOn !== false;
  const { launches, planned } = await planParts(sandbox, options).catch(async (error: unknown) => {
    await sandbox.close();
    throw error;
  });
  const host = openHost(sandbox, planned[0]!, options);
  const server = net.createServer().listen(places.socket);
  const isWarm = ({ warm, file }: Trial): boolean => {
    const { part, file: own } = partOf(parts, file);
    return warm === true && part.install.canWarm === true && !part.ready.coldProjects.includes(own.project);
  };
  const { run, wouldBorrow, endWorker, killWorker } = runTrials(
    sandbox,
    host,
    server,
    { isWarm, inHost: (file) => partOf(parts, file).file },
    {
      ...options,
      isolation,
    },
  );

  const isHeld = ({ launch }: Part): boolean => launch === host.part.launch;
  /** A sandbox has one host at a time, as the project's own command would have: the set-ups of two parts may clash. */
  const turnTo = async (part: Part): Promise<void> => {
    if (isHeld(part)) return;
    await endWorker();
    await host.close();
    host.part = part;
  };
  const useNamespaces = async (isOn: boolean): Promise<void> => {
    if (isOn === containment.usesNamespaces) return;
    await endWorker();
    await host.close();
    containment.usesNamespaces = isOn;
  };
  /** A bundler reads the config's imports in native code, and stumbles over those that are only stand-ins yet. */
  const startWithFiles = (): Promise<HostReady> =>
    host.start().catch((error: unknown) => {
      if (error instanceof StartError && sandbox.copy.fill((name) => error.message.includes(name)))
        return startWithFiles();
      throw error;
    });
  /** The set-up may need what namespaces hide, and only a start without them can tell. */
  const startFirst = async (): Promise<HostReady> => {
    const mayRetry = isolation.isOn === undefined && containment.hasNamespaces && !options.permit;
    const started = await startWithFiles().catch(async (error: unknown) => {
      if (!mayRetry || !(error instanceof StartError)) throw error;
      await useNamespaces(false);
      return startWithFiles();
    });
    isolation.isOn ??= containment.usesNamespaces;
    return started;
  };
  const startAll = async (): Promise<NamedPart[]> => {
    const started: StartedPart[] = [];
    for (const part of planned) {
      if (started.length === 0 || !part.ready) await turnTo(part);
      const ready = started.length === 0 ? await startFirst() : (part.ready ?? (await startWithFiles()));
      started.push({ ...part, ready });
    }
    const named = nameParts(started);
    if (!named.some(isHeld)) await turnTo(named[0]!);
    return named;
  };
  /** Starts anew each part whose config or global setup may run these files. */
  const restartOn = async (overlay: Overlay, isMutated?: boolean): Promise<void> => {
    const concerned = parts.filter(
      ({ ready: { setup } }) => setup.runs || setup.modules.some((file) => overlay.has(file)),
    );
    for (const part of concerned.length > 0 ? concerned : parts.filter(isHeld)) {
      await turnTo(part);
      await host.start(overlay, isMutated);
    }
  };
  /** Gives each part's files, as its host knows them, while the host is turned to that part. */
  async function* byPart(files: TestFileRef[]): AsyncGenerator<[NamedPart, TestFileRef[]]> {
    await endWorker();
    await useNamespaces(isIsolated(isolation, files));
    const shares = files.map((file) => partOf(parts, file));
    for (const part of new Set(shares.map(({ part }) => part))) {
      await turnTo(part);
      yield [part, shares.filter((share) => share.part === part).map(({ file }) => file)];
    }
  }
  const named = (test: FailedTest, { names }: NamedPart): FailedTest => ({
    ...test,
    project: names.get(test.project) ?? test.project,
  });
  const runPlainly: Host['runPlainly'] = async (request) => {
    const failed: FailedTest[] = [];
    for await (const [part, files] of byPart(request.files)) {
      const own = await host.runPlainly({ ...request, files });
      if (!own) return null;
      failed.push(...own.map((test) => named(test, part)));
    }
    return failed;
  };
  const runWhole: Runner['runWhole'] = async (all, edit) => {
    let whole: WholeRun = { isGreen: true, acts: [], ms: 0 };
    for await (const [part, files] of byPart(all)) {
      const { acts, ms, failed, ...own } = await host.runWhole(files, edit);
      whole = { ...own, failed: failed && named(failed, part), acts: [...whole.acts, ...acts], ms: whole.ms + ms };
      if (!own.isGreen || own.refused) break;
    }
    return whole;
  };
  const reset = async (): Promise<void> => {
    await endWorker();
    sandbox.undoWrites();
  };
  const sharesProcess = (file: TestFileRef): boolean => partOf(parts, file).part.ready.sharesProcess === true;
  const runSparing = sparingTests(
    {
      run: keepingCompany(provingLoops(provingOverlay(run, reset, isolation)), isolation, sharesProcess),
      useNamespaces,
    },
    isolation,
    !options.permit,
  );

  const stop = (): Promise<void> => {
    killWorker();
    return host.close();
  };
  // Whoever closes the runner hears of a failure.
  const onAbort = (): void => void stop().catch(() => {});
  let closing: Promise<void> | undefined;
  const close = async (hasTeardown: boolean): Promise<void> => {
    if (hasTeardown && !signal?.aborted) await endWorker();
    await stop();
    signal?.removeEventListener('abort', onAbort);
    server.close();
    await sandbox.close();
  };
  signal?.addEventListener('abort', onAbort);
  const parts: NamedPart[] = await startAll().catch(async (error: unknown) => {
    await close(false);
    throw error;
  });
  const longerBy = Math.max(...parts.map(({ ready }) => ready.longerBy ?? 0));
  if (longerBy > 0) {
    await close(false);
    return openRunner({ ...options, like: undefined, padding: padding + longerBy });
  }
  const info = joinInfo(parts);
  const setup = joinSetup(parts, launches.prepared.length > 0);
  // A provider sees neither the tests of another launch nor the files above its own.
  const canCover = info.coverage.provider !== null && parts.length === 1 && info.coverage.globs[0]?.dir === '';

  return {
    framework: parts[0]!.framework,
    info: {
      ...info,
      aliases: info.aliases.map((alias) => ({ ...alias, replacement: sandbox.copy.originalPath(alias.replacement) })),
    },
    padding,
    launches,
    parts,
    shownLaunches: showLaunches(parts, places, options.frameworks[0]!),
    canCover,
    setup,
    setupActs: () => host.acts,
    isolation,
    dir: places.dir,
    outbox,
    async run(trial) {
      await turnTo(partOf(parts, trial.file).part);
      return runSparing(trial);
    },
    wouldBorrow,
    isBuilt: () => sandbox.builds().length > 0,
    async buildFromNowOn(files) {
      const steps = stepsFor(files, launches.builds, sandbox, options.frameworks);
      if (steps.length === 0) return false;
      await endWorker();
      sandbox.buildWith(steps);
      // A build may read any file.
      setup.effects.push('reads');
      return true;
    },
    reset,
    async renew(edited) {
      await endWorker();
      sandbox.undoWrites();
      sandbox.update(edited);
      takeOutside();
      // A type checker goes on from the texts that it has seen.
      if (!host.isUntouched() || parts.some(({ ready }) => ready.checksTypes)) await host.start(UNTOUCHED, false);
    },
    async rest() {
      await endWorker();
      await host.close();
    },
    async restart(overlay, layout) {
      await endWorker();
      if (layout) {
        setLayout(layout);
        switchTo(-1);
      }
      await (overlay ? restartOn(overlay) : host.start());
      return takeOutside();
    },
    async restartMutated(overlay) {
      await endWorker();
      await useNamespaces(isIsolated(isolation, []));
      // Only a teardown that has run shows what it does.
      await host.close();
      const barring = host.acts.filter(needsAllowing);
      if (barring.length === 0) await restartOn(overlay, true);
      return barring;
    },
    runWhole,
    runTogether: (files) => runPlainly({ files }),
    async coverage(files, sources) {
      if (!canCover || !info.coverage.provider) return null;
      const folder = path.join(places.scratch, 'coverage');
      await runPlainly({
        files,
        coverage: {
          folder,
          provider: info.coverage.provider,
          include: sources.map((file) => file.replace(/[()[\]{}*?!+@]/g, '\\$&')),
        },
      });
      return readCoverage(folder, places.dir, sources, info.coverage.provider);
    },
    close: () => (closing ??= close(setup.runs)),
  };
}
