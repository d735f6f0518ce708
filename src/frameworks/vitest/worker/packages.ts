import { createRequire } from 'node:module';
import { watchBuiltIns, watchPackageState } from '../../../runner/runtime/package-state.js';
import type { WorkerResult, WorkerTrial } from '../../../runner/protocol.js';
import { isPackage } from '../packages.js';
import { aroundPackageImports, importedModules, type VitestRunner, type WorkerScope } from './internals.js';

const { cache } = createRequire(import.meta.url);

export interface PackageWatch {
  /** Returns a function to call when the trial has ended. */
  start(trial: WorkerTrial): () => Pick<WorkerResult, 'keepsState' | 'keepers' | 'handed'>;
}

/** Reports on what a warm worker cannot load anew. Its first two trials are compared when both are dry runs. */
export function watchPackages(runner: VitestRunner, { global }: WorkerScope): PackageWatch {
  const state = watchPackageState(isPackage);
  const changedBuiltIns = watchBuiltIns();
  const requiredPackages = (): number => Object.keys(cache).filter(isPackage).length;
  const requiredAtFirst = requiredPackages();
  let trials = 0;
  let isComparing = true;
  aroundPackageImports(runner, async (id, load) => {
    if (!isPackage(id)) return load();
    if (isComparing && trials === 1) state.countPaths();
    return state.imported(id, load);
  });
  const keepsState = (): boolean =>
    Reflect.has(global, 'document') ||
    importedModules(global.__vitest_worker__).some(isPackage) ||
    requiredPackages() > requiredAtFirst ||
    changedBuiltIns();

  return {
    start({ probes, last, keepers = [] }) {
      const isDryRun = probes?.observe === true && (probes.mutant ?? -1) === -1;
      isComparing &&= ++trials <= 2 && isDryRun && !last;
      if (!isComparing) state.stopCounting();
      const handed = state.watchCalls(keepers);
      return () => ({
        keepsState: isDryRun ? keepsState() : undefined,
        keepers: state.compareRuns(),
        handed: handed(),
      });
    },
  };
}
