import net from 'node:net';
import path from 'node:path';
import { needsAllowing } from '../sandbox/acts.js';
import { openSandbox, StartError, UNTOUCHED } from '../sandbox/sandbox.js';
import { readCoverage } from './coverage.js';
import { openHost, type Host } from './host.js';
import { isIsolated, sparingTests, unknownIsolation } from './isolation.js';
import type { HostReady } from './protocol.js';
import type { Runner, RunnerOptions, Trial } from './trial.js';
import { runTrials } from './workers.js';

export async function openRunner(options: RunnerOptions): Promise<Runner> {
  const { framework, configFile, signal, strykerSwitches = false, isolation = unknownIsolation() } = options;
  const install = framework.find(options.root);
  const sandbox = await openSandbox(options);
  const { containment } = sandbox;
  const { places, outbox, takeOutside, setLayout, switchTo } = sandbox.surroundings;
  const host = openHost(
    framework,
    sandbox,
    { places, install, configFile, strykerSwitches },
    options.permit ?? 'anything',
    signal,
  );
  const server = net.createServer().listen(places.socket);
  const { canWarm } = install;
  const isWarm = ({ warm, file }: Trial): boolean =>
    warm === true && canWarm && !ready.coldProjects.includes(file.project);
  const { run, wouldBorrow, endWorker, killWorker } = runTrials(sandbox, host, server, isWarm, {
    ...options,
    isolation,
  });

  const useNamespaces = async (isOn: boolean): Promise<void> => {
    if (isOn === containment.usesNamespaces) return;
    await endWorker();
    await host.close();
    containment.usesNamespaces = isOn;
  };
  /** A bundler reads the config's imports in native code, and stumbles over those that are only stand-ins yet. */
  const startWithFiles = (): Promise<HostReady> =>
    host.start().catch((error: unknown) => {
      if (error instanceof StartError && sandbox.copy.fillNamedIn(error.message)) return startWithFiles();
      throw error;
    });
  /** The set-up may need what namespaces hide, and only a start without them can tell. */
  const startFirst = async (): Promise<HostReady> => {
    const mayRetry = isolation.isOn === undefined && containment.hasNamespaces && !options.permit;
    await useNamespaces(containment.hasNamespaces && isolation.isOn !== false);
    const started = await startWithFiles().catch(async (error: unknown) => {
      if (!mayRetry || !(error instanceof StartError)) throw error;
      await useNamespaces(false);
      return startWithFiles();
    });
    isolation.isOn ??= containment.usesNamespaces;
    return started;
  };
  const runPlainly: Host['runPlainly'] = async (request) => {
    await endWorker();
    await useNamespaces(isIsolated(isolation, request.files));
    return host.runPlainly(request);
  };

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
  const ready: HostReady = await startFirst().catch(async (error: unknown) => {
    await close(false);
    throw error;
  });
  const { info, setup } = ready;

  return {
    framework,
    info: {
      ...info,
      aliases: info.aliases.map((alias) => ({ ...alias, replacement: sandbox.copy.originalPath(alias.replacement) })),
    },
    canWarm,
    setup,
    setupActs: () => host.acts,
    isolation,
    dir: places.dir,
    outbox,
    run: sparingTests({ run, useNamespaces }, isolation, !options.permit),
    wouldBorrow,
    async reset() {
      await endWorker();
      sandbox.undoWrites();
    },
    async renew(edited) {
      await endWorker();
      sandbox.undoWrites();
      sandbox.update(edited);
      takeOutside();
      if (!host.isUntouched()) await host.start(UNTOUCHED, false);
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
      await host.start(overlay);
      return takeOutside();
    },
    async restartMutated(overlay) {
      await endWorker();
      await useNamespaces(isIsolated(isolation, []));
      // Only a teardown that has run shows what it does.
      await host.close();
      const barring = host.acts.filter(needsAllowing);
      if (barring.length === 0) await host.start(overlay, true);
      return barring;
    },
    runTogether: (files) => runPlainly({ files }),
    async coverage(files, sources) {
      if (!info.coverage.provider) return null;
      const folder = path.join(places.scratch, 'coverage');
      await runPlainly({
        files,
        coverage: { folder, include: sources.map((file) => file.replace(/[()[\]{}*?!+@]/g, '\\$&')) },
      });
      return readCoverage(folder, places.dir, sources, info.coverage.provider);
    },
    close: () => (closing ??= close(setup.runs)),
  };
}
