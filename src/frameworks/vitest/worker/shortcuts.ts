import vm from 'node:vm';
import type { Rpc, WorkerState } from './internals.js';

/** Reports that only Vitest's reporters would read. */
const UNREAD = new Set([
  'onQueued',
  'onCollected',
  'onTaskUpdate',
  'onUserConsoleLog',
  'snapshotSaved',
  'onTestModuleDependencies',
]);
/** Questions whose answers hold for as long as the worker lives, since a change of files ends it. */
const SETTLED = new Set(['resolve', 'resolveId', 'fetch', 'resolveSnapshotPath']);

/**
 * Spares a trial its round trips to the host. `onError` says whether it has dealt with an unhandled error.
 */
export function shortenRpc(
  state: WorkerState,
  hostReadsLogs: boolean,
  onError: (error: unknown) => boolean,
): { isAwaited(): boolean; answered(): Promise<unknown> } {
  const { stringify } = JSON;
  const answers = new Map<string, unknown>();
  const logs = new Set<unknown>();
  let awaited = 0;
  const ask = async (call: Rpc[string] | undefined, args: unknown[]): Promise<unknown> => {
    awaited++;
    try {
      return await call?.(...args);
    } finally {
      awaited--;
    }
  };
  /** Nobody waits for a log, so a hook that throws becomes an unhandled rejection, as in a plain run. */
  const log = async (call: Rpc[string] | undefined, args: unknown[]): Promise<void> => {
    const answer = ask(call, args);
    logs.add(answer);
    await answer.finally(() => logs.delete(answer));
  };
  state.rpc = new Proxy(state.rpc, {
    get(rpc: Rpc, name: string) {
      const call = rpc[name];
      if (hostReadsLogs && name === 'onUserConsoleLog') return (...args: unknown[]) => log(call, args);
      // The hook is told which test wrote.
      if (UNREAD.has(name) && !(hostReadsLogs && name === 'onCollected')) return () => Promise.resolve();
      if (name === 'onUnhandledError') return (...args: unknown[]) => onError(args[0]) || call?.(...args);
      if (typeof name !== 'string' || name.startsWith('$')) return call;
      if (!SETTLED.has(name)) return (...args: unknown[]) => ask(call, args);
      return async (...args: unknown[]) => {
        const key = name + stringify(args);
        if (!answers.has(key)) answers.set(key, await ask(call, args));
        const answer = answers.get(key);
        return typeof answer === 'object' && answer !== null ? { ...answer } : answer;
      };
    },
  });
  return { isAwaited: () => awaited > 0, answered: () => Promise.allSettled(logs) };
}

/** Vitest compiles a module to a function and calls it. Keeping the function keeps its optimised code, and none of its state. */
export function keepCompiledModules(): void {
  const compiled = new Map<string, { code: string; run: unknown }>();
  vm.runInThisContext = new Proxy(vm.runInThisContext, {
    apply(compile, self, args: [string, { filename?: string }?]) {
      const [code, options] = args;
      if (!options?.filename || !code.startsWith("'use strict';async (")) return Reflect.apply(compile, self, args);
      const known = compiled.get(options.filename);
      if (known?.code === code) return known.run;
      const run: unknown = Reflect.apply(compile, self, args);
      compiled.set(options.filename, { code, run });
      return run;
    },
  });
}
