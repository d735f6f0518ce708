import net from 'node:net';
import path from 'node:path';
import { findVitest, isTestedVersion } from './find-vitest.js';
import type { HostReady } from './protocol.js';
import { readCoverage } from './read-coverage.js';
import { runTrials } from './run-trials.js';
import type { Runner, RunnerOptions, Trial } from './runner.js';
import { prepareStage } from './stage.js';
import { vitestHost } from './vitest-host.js';

export async function openRunner(options: RunnerOptions): Promise<Runner> {
  const { config, signal, strykerSwitches = false } = options;
  const vitest = findVitest(options.root);
  const stage = await prepareStage(options);
  const { places, outbox, takeOutside, tellOutside } = stage.surroundings;
  const host = vitestHost(stage, { places, vitest, configFile: config.vitestConfig, strykerSwitches }, signal);
  const server = net.createServer().listen(places.socket);
  const canWarm = isTestedVersion(vitest.version);
  const isWarm = ({ warm, file }: Trial): boolean => warm === true && canWarm && !ready.coldProjects.includes(file.project);
  const { run, wouldBorrow, endWorker } = runTrials(stage, host, server, isWarm, options);

  const onAbort = (): void => void host.kill();
  const close = async (hasTeardown: boolean): Promise<void> => {
    if (hasTeardown && !signal?.aborted) await endWorker();
    await host.close();
    signal?.removeEventListener('abort', onAbort);
    server.close();
    stage.copy.remove();
  };
  signal?.addEventListener('abort', onAbort);
  const ready: HostReady = await host.start().catch(async (error: unknown) => {
    await close(false);
    throw error;
  });
  const { info, setup } = ready;

  return {
    info: { ...info, aliases: info.aliases.map((alias) => ({ ...alias, replacement: stage.copy.originalPath(alias.replacement) })) },
    canWarm,
    setup,
    dir: places.dir,
    outbox,
    run,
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
    async runTogether(files) {
      await endWorker();
      return host.runPlainly({ files });
    },
    async coverage(files, sources) {
      if (!info.coverage.provider) return null;
      const folder = path.join(places.scratch, 'coverage');
      await endWorker();
      await host.runPlainly({ files, coverage: { folder, include: sources.map((file) => file.replace(/[()[\]{}*?!+@]/g, '\\$&')) } });
      return readCoverage(folder, places.dir, sources, info.coverage.provider);
    },
    close: () => close(setup.runs),
  };
}
