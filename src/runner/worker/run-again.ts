import { createRequire } from 'node:module';
import path from 'node:path';
import type { VitestInstall } from '../protocol.js';
import type { VitestRunner, WorkerScope } from './vitest-internals.js';

/** Returns a function that has the worker run its test file once more, with the project's modules and mocks reset. */
export function fileRepeater(runner: VitestRunner, { global, vi }: WorkerScope, vitest: VitestInstall): () => Promise<void> {
  const state = global.__vitest_worker__;
  const [file] = state.ctx.files;
  // The worker loops over this list and resets itself before each entry.
  if (state.evaluatedModules) return async () => void state.ctx.files.push(file);

  // Vitest 3 loops over a copy of the list, so the first call stays to do the looping.
  const { startTests } = createRequire(path.join(vitest.packageDir, 'package.json'))('@vitest/runner') as {
    startTests(files: unknown[], runner: VitestRunner): Promise<unknown>;
  };
  let owed = 0;
  return async () => {
    if (owed++ > 0) return;
    for (; owed > 0; owed--) {
      vi.resetConfig();
      global.__vitest_mocker__?.reset();
      for (const [id, module] of state.moduleCache ?? []) if (!/\/(vitest|vite-node)\/dist\//.test(id)) state.moduleCache?.invalidateModule(module);
      await startTests([file], runner);
    }
  };
}
