import { isMainThread } from 'node:worker_threads';
import type { WorkerScope } from './vitest-internals.js';

/** Packages keep queues behind short timers, such as animation frames, and would stall if those never fired. */
const SHORT_TIMER_MS = 20;
const IMMINENT_MS = 3;
const now = performance.now.bind(performance);

interface Page {
  document?: { body: { replaceChildren(): void; getAttributeNames(): string[]; removeAttribute(name: string): void } };
  localStorage?: { clear(): void };
  sessionStorage?: { clear(): void };
}

export interface Leftovers {
  /** Waits for timers that are about to fire. A worker that shuts down takes long enough for them to. */
  settle(): Promise<void>;
  /** Undoes what a test file commonly leaves in its worker. What it misses, the checks on warm trials catch. */
  tidy(): void;
  /** Before another file takes the worker: puts back the globals and the meaning of `toEqual` that it started with. */
  handOver(): void;
}

export function watchLeftovers({ global, vi }: WorkerScope): Leftovers {
  const env = { ...process.env };
  const cwd = process.cwd();
  const timers = watchTimers(global);
  const page = global as Page;
  const globals = Object.entries(Object.getOwnPropertyDescriptors(global)).filter(([, { writable }]) => writable);
  const equality = (global as unknown as Record<symbol, { customEqualityTesters?: unknown[] } | undefined>)[Symbol.for('$$jest-matchers-object')];
  const emptyBody = page.document?.body;
  const listeners = new Map((['uncaughtException', 'unhandledRejection'] as const).map((event) => [event, process.rawListeners(event)]));

  const tidy = (): void => {
    vi.useRealTimers();
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
    vi.unstubAllEnvs();
    timers.stop();
    for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
    for (const [name, value] of Object.entries(env)) if (process.env[name] !== value) process.env[name] = value;
    if (isMainThread && process.cwd() !== cwd) process.chdir(cwd);
    // While another listener is there, Vitest does not report the error.
    for (const [event, own] of listeners) {
      for (const listener of process.rawListeners(event)) if (!own.includes(listener)) process.off(event, listener as () => void);
    }
    if (emptyBody) {
      emptyBody.replaceChildren();
      for (const name of emptyBody.getAttributeNames()) emptyBody.removeAttribute(name);
      page.localStorage?.clear();
      page.sessionStorage?.clear();
    }
  };
  const handOver = (): void => {
    for (const [name, descriptor] of globals) Reflect.defineProperty(global, name, descriptor);
    equality?.customEqualityTesters?.splice(0);
  };
  return { settle: timers.settle, tidy, handOver };
}

function watchTimers(global: typeof globalThis): { settle(): Promise<void>; stop(): void } {
  const started: NodeJS.Timeout[] = [];
  const { clearTimeout, setTimeout } = global;
  let imminentUntil = 0;
  for (const name of ['setTimeout', 'setInterval'] as const) {
    (global[name] as unknown) = new Proxy(global[name], {
      apply(start, self, args) {
        const timer = Reflect.apply(start, self, args) as NodeJS.Timeout;
        if (name === 'setInterval' || Number(args[1]) > SHORT_TIMER_MS) started.push(timer);
        else if (!(Number(args[1]) > IMMINENT_MS)) imminentUntil = now() + IMMINENT_MS;
        return timer;
      },
    });
  }
  return {
    settle: () => new Promise((resolve) => (now() < imminentUntil ? setTimeout(resolve, IMMINENT_MS) : resolve())),
    stop: () => started.splice(0).forEach((timer) => clearTimeout(timer)),
  };
}
