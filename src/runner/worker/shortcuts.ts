import vm from 'node:vm';
import type { Rpc, WorkerState } from './vitest-internals.js';

/** Reports that only Vitest's reporters would read. */
const UNREAD = new Set(['onQueued', 'onCollected', 'onTaskUpdate', 'onUserConsoleLog', 'snapshotSaved', 'onTestModuleDependencies']);
/** Questions whose answers hold for as long as the worker lives, since a change of files ends it. */
const SETTLED = new Set(['resolve', 'resolveId', 'fetch', 'resolveSnapshotPath']);

/** Spares a trial its round trips to the host. `onError` says whether it has dealt with an unhandled error. */
export function shortenRpc(state: WorkerState, onError: (error: unknown) => boolean): void {
  const { stringify } = JSON;
  const answers = new Map<string, unknown>();
  state.rpc = new Proxy(state.rpc, {
    get(rpc: Rpc, name: string) {
      if (UNREAD.has(name)) return () => Promise.resolve();
      const call = rpc[name];
      if (name === 'onUnhandledError') return (...args: unknown[]) => onError(args[0]) || call?.(...args);
      if (!SETTLED.has(name)) return call;
      return async (...args: unknown[]) => {
        const key = name + stringify(args);
        if (!answers.has(key)) answers.set(key, await call?.(...args));
        const answer = answers.get(key);
        return typeof answer === 'object' && answer !== null ? { ...answer } : answer;
      };
    },
  });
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
