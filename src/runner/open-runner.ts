import net from 'node:net';
import path from 'node:path';
import { findVitest, isTestedVersion } from './find-vitest.js';
import { isIsolated, sparingTests, unknownIsolation } from './isolation.js';
import type { HostReady } from './protocol.js';
import { readCoverage } from './read-coverage.js';
import { runTrials } from './run-trials.js';
import { StartError, type Runner, type RunnerOptions, type Trial } from './runner.js';
import { needsAllowing } from './sandbox/acts.js';
import { prepareStage } from './stage.js';
import { vitestHost, type VitestHost } from './vitest-host.js';

export async function openRunner(options: RunnerOptions): Promise<Runner> {
  const { config, signal, strykerSwitches = false, isolation = unknownIsolation() } = options;
  const vitest = findVitest(options.root);
  const stage = await prepareStage(options);
  const { sandbox } = stage;
  const { places, outbox, takeOutside, tellOutside } = stage.surroundings;
  const host = vitestHost(
    stage,
    { places, vitest, configFile: config.vitestConfig, strykerSwitches },
    options.permit ?? 'anything',
    signal,
  );
  const server = net.createServer().listen(places.socket);
  const canWarm = isTestedVersion(vitest.version);
  const isWarm = ({ warm, file }: Trial): boolean =>
    warm === true && canWarm && !ready.coldProjects.includes(file.project);
  const { run, wouldBorrow, endWorker, killWorker } = runTrials(stage, host, server, isWarm, { ...options, isolation });

  const useNamespaces = async (isOn: boolean): Promise<void> => {
    if (isOn === sandbox.usesNamespaces) return;
    await endWorker();
    await host.close();
    sandbox.usesNamespaces = isOn;
  };
  /** The set-up may need what namespaces hide, and only a start without them can tell. */
  const startFirst = async (): Promise<HostReady> => {
    const mayRetry = isolation.isOn === undefined && sandbox.hasNamespaces && !options.permit;
    await useNamespaces(sandbox.hasNamespaces && isolation.isOn !== false);
    const started = await host.start().catch(async (error: unknown) => {
      if (!mayRetry || !(error instanceof StartError)) throw error;
      await useNamespaces(false);
      return host.start();
    });
    isolation.isOn ??= sandbox.usesNamespaces;
    return started;
  };
  const runPlainly: VitestHost['runPlainly'] = async (request) => {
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
    await stage.close();
  };
  signal?.addEventListener('abort', onAbort);
  const ready: HostReady = await startFirst().catch(async (error: unknown) => {
    await close(false);
    throw error;
  });
  const { info, setup } = ready;

  return {
    info: {
      ...info,
      aliases: info.aliases.map((alias) => ({ ...alias, replacement: stage.copy.originalPath(alias.replacement) })),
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
      stage.undoWrites();
    },
    async restart(overlay, probeCount) {
      await endWorker();
      if (probeCount !== undefined) tellOutside(probeCount, -1);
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
