import { createRequire } from 'node:module';
import path from 'node:path';
import type { VitestInstall } from '../protocol.js';
import type { VitestRunner, WorkerScope } from './vitest-internals.js';

/** Returns a function that has the worker run a test file next, with the project's modules and mocks reset. */
export function fileRepeater(
  runner: VitestRunner,
  { global, vi }: WorkerScope,
  vitest: VitestInstall,
): (filepath: string) => Promise<void> {
  const state = global.__vitest_worker__;
  const [first] = state.ctx.files;
  const specification = (filepath: string): object => ({ ...(typeof first === 'object' ? first : {}), filepath });
  // The worker loops over this list and resets itself before each entry.
  if (state.evaluatedModules) return async (filepath) => void state.ctx.files.push(specification(filepath));

  // Vitest 3 loops over a copy of the list, so the first call stays to do the looping.
  const { startTests } = createRequire(path.join(vitest.packageDir, 'package.json'))('@vitest/runner') as {
    startTests(files: unknown[], runner: VitestRunner): Promise<unknown>;
  };
  let owed = 0;
  return async (filepath) => {
    state.filepath = filepath;
    if (owed++ > 0) return;
    for (; owed > 0; owed--) {
      vi.resetConfig();
      global.__vitest_mocker__?.reset();
      for (const [id, module] of state.moduleCache ?? [])
        if (!/\/(vitest|vite-node)\/dist\//.test(id)) state.moduleCache?.invalidateModule(module);
      await startTests([specification(state.filepath)], runner);
    }
  };
}
