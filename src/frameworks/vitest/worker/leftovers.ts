import process from 'node:process';
import { isMainThread } from 'node:worker_threads';
import { watchTimers } from '../../../runner/runtime/timers.js';
import { unobserved } from '../../../sandbox/guard/spy.js';
import { watchGlobals } from './globals.js';
import type { VitestRunner, WorkerScope } from './internals.js';
import { watchMocks } from './old-mocks.js';

interface PageElement {
  replaceChildren(): void;
  getAttributeNames(): string[];
  removeAttribute(name: string): void;
}

interface Page {
  document?: { body: PageElement | null; documentElement: PageElement; title: string };
  localStorage?: { clear?(): void };
  sessionStorage?: { clear?(): void };
}

export interface Leftovers {
  settle(): Promise<void>;
  /** Undoes what a test file commonly leaves in its worker. What it misses, the checks on warm trials catch. */
  tidy(): Promise<void>;
  /** Before another file takes the worker: puts back the meaning of `toEqual`. */
  handOver(): void;
}

export function watchLeftovers(runner: VitestRunner, scope: WorkerScope): Leftovers {
  const { global, vi } = scope;
  const timers = watchTimers(global);
  const restoreGlobals = watchGlobals(runner, scope);
  // Watched, each read of a variable would cost a stack trace.
  const restoreProcess = unobserved(watchProcess());
  const forgetMocks = watchMocks(scope);
  const equality = (global as unknown as Record<symbol, { customEqualityTesters?: unknown[] } | undefined>)[
    Symbol.for('$$jest-matchers-object')
  ];
  return {
    settle: timers.settle,
    async tidy() {
      vi.useRealTimers();
      await timers.drain();
      vi.restoreAllMocks();
      forgetMocks(global.__vitest_worker__.filepath);
      vi.unstubAllGlobals();
      vi.unstubAllEnvs();
      restoreGlobals();
      restoreProcess();
      emptyPage(global as Page);
    },
    handOver: () => void equality?.customEqualityTesters?.splice(0),
  };
}

function watchProcess(): () => void {
  const env = { ...process.env };
  const cwd = process.cwd();
  const listeners = new Map(
    (['uncaughtException', 'unhandledRejection'] as const).map((event) => [event, process.rawListeners(event)]),
  );
  return () => {
    for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
    for (const [name, value] of Object.entries(env)) if (process.env[name] !== value) process.env[name] = value;
    if (isMainThread && process.cwd() !== cwd) process.chdir(cwd);
    // While another listener is there, Vitest does not report the error.
    for (const [event, own] of listeners) {
      for (const listener of process.rawListeners(event))
        if (!own.includes(listener)) process.off(event, listener as () => void);
    }
  };
}

function emptyPage(page: Page): void {
  const { document } = page;
  if (!document?.body) return;
  document.body.replaceChildren();
  for (const element of [document.body, document.documentElement])
    for (const name of element.getAttributeNames()) element.removeAttribute(name);
  if (document.title !== '') document.title = '';
  page.localStorage?.clear?.();
  page.sessionStorage?.clear?.();
}
