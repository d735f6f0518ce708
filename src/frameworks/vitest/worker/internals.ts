import { createRequire } from 'node:module';
import path from 'node:path';
import type { vi } from 'vitest';
import { PROBES_GLOBAL } from '../../../model/probes.js';
import { stableHash } from '../../../model/stable-hash.js';
import type { Install } from '../../../runner/framework.js';
import type { TrialResult } from '../../../runner/trial.js';

/** The parts of a Vitest worker that trials use, as they are in Vitest 3.2, 4 and 5. */

export interface Task {
  type: 'test' | 'suite';
  name: string;
  mode: string;
  tasks?: Task[];
  shuffle?: boolean;
  timeout?: number;
  retry?: number | { count?: number };
  location?: { line: number };
  /** It is meant to fail. */
  fails?: boolean;
  result?: { state: string; errors?: unknown[]; retryCount?: number };
}

type Loader = Record<string, ((id: string) => Promise<unknown>) | undefined>;

export interface VitestRunner {
  /** What imports packages: the first in Vitest 4 and later, the second in Vitest 3. */
  moduleRunner?: { evaluator?: Loader };
  __vitest_executor?: Loader;
  config: { includeTaskLocation?: boolean; sequence: { seed: number } };
  importFile(file: string, source: string): unknown;
  onBeforeCollect?(): unknown;
  onBeforeRunFiles?(files: Task[]): unknown;
  onBeforeRunSuite?(suite: Task): unknown;
  onBeforeRunTask?(test: Task): unknown;
  onAfterRunTask?(test: Task): unknown;
  onAfterRunFiles?(files: Task[]): unknown;
}

export type Rpc = Record<string, (...args: unknown[]) => unknown>;

export interface WorkerState {
  ctx: { files: unknown[] };
  filepath: string;
  rpc: Rpc;
  /** Vitest 4 and later. */
  evaluatedModules?: { idToModuleMap: Map<string, { evaluated: boolean; meta?: { code?: string } }> };
  /** Vitest 3. */
  moduleCache?: Map<string, { evaluated?: boolean; code?: string }> & { invalidateModule(module: object): void };
}

/** The worker's own global object and `vi`. Under a `vm` pool they are not the ones this code would see. */
export interface WorkerScope {
  global: typeof globalThis & { __vitest_worker__: WorkerState; __vitest_mocker__?: { reset(): void } };
  vi: typeof vi;
}

/** Runs `before` ahead of whatever the runner already does in that hook. */
export function prepend<K extends Extract<keyof VitestRunner, `on${string}` | 'importFile'>>(
  runner: VitestRunner,
  hook: K,
  before: NonNullable<VitestRunner[K]>,
): void {
  const hooks = runner as unknown as Record<K, ((...args: unknown[]) => unknown) | undefined>;
  const original = hooks[hook];
  hooks[hook] = (...args) => {
    const pending = (before as (...args: unknown[]) => unknown)(...args);
    return pending instanceof Promise
      ? pending.then(() => original?.apply(runner, args))
      : original?.apply(runner, args);
  };
}

export function importedModules(state: WorkerState): string[] {
  const modules = state.evaluatedModules?.idToModuleMap ?? state.moduleCache ?? new Map<string, never>();
  return [...modules.keys()];
}

/** What Vite made of each file of the project that was imported as code. */
export function compiledModules({ evaluatedModules, moduleCache }: WorkerState): TrialResult['compiled'] {
  const codes = evaluatedModules
    ? [...evaluatedModules.idToModuleMap].map(([file, { meta }]) => ({ file, code: meta?.code }))
    : [...(moduleCache ?? [])].map(([file, { code }]) => ({ file, code }));
  return codes.flatMap(({ file, code }) =>
    code && !/^mock:|\?|node_modules/.test(file)
      ? [{ file, hasProbes: code.includes(PROBES_GLOBAL), hash: stableHash(code) }]
      : [],
  );
}

/** Has `around` stand in for each import that Vitest leaves to Node. */
export function aroundPackageImports(
  runner: VitestRunner,
  around: (id: string, load: () => Promise<unknown>) => Promise<unknown>,
): void {
  const [loader, method] = runner.moduleRunner
    ? [runner.moduleRunner.evaluator, 'runExternalModule']
    : [runner.__vitest_executor, 'importExternalModule'];
  const load = loader?.[method];
  if (loader && load) loader[method] = (id) => around(id, () => load.call(loader, id));
}

/** Returns a function that has the worker run a test file next, with the project's modules and mocks reset. */
export function fileRepeater(
  runner: VitestRunner,
  { global, vi }: WorkerScope,
  vitest: Install,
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
