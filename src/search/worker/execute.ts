import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';
import timerPromises, { setImmediate as untilNextTurn } from 'node:timers/promises';
import { types } from 'node:util';
import type { Api } from '../inputs/api.js';
import type { Observation, Thrown } from '../scenario/compare.js';
import {
  fileOfExport,
  isComposite,
  nameOfExport,
  UNKNOWN,
  type Handling,
  type Scenario,
  type Step,
  type Subject,
  type Value,
} from '../scenario/scenario.js';
import { showsFakeSecret } from './fake-secrets.js';
import type { Touch } from './job.js';
import { build, capture, follow, isObject, publicFields, type Builder } from './live-values.js';
import { noteChance, type Traps } from './traps.js';

/** The loaded source files, by path. */
export type Modules = Map<string, Record<string, unknown>>;

export interface Run extends Observation {
  /** Why no test can be made of it. `unsettled`: it left a timer or a rejection behind. */
  flaw?: 'never-ends' | 'unsettled' | 'malformed';
  touched?: { touches: Touch; step: Step };
  /** Whether a fake secret turned up. It is `unknown` in the observation. */
  isPrivate?: boolean;
  results: Map<number, unknown>;
}

interface Live {
  subject: Subject;
  live: unknown;
}

interface Executor {
  /** Call this from the loop guard. */
  onLoop(): void;
  /** `looks` says, once the calls are over, whether to observe what they did. */
  execute(scenario: Scenario, modules: Modules, looks?: () => boolean): Promise<Run>;
}

/** Of the loop guard, which reports every 4,096 rounds. */
const MAX_LOOP_REPORTS = 12;
const MAX_YIELDS = 500;
const MAX_SEEN = 400;
const { nextTick } = process;

/** Resolves once every promise that can settle without outside help has done so. */
const untilQuiet = (): Promise<void> => new Promise((resolve) => void Promise.resolve().then(() => nextTick(resolve)));

/** Makes this process a place where invented calls can run one after another, and leave nothing behind. */
export function openExecutor(global: typeof globalThis, api: Api, traps: Traps): Executor {
  noteChance(global, traps);
  const timers = holdTimers(global, () => traps.mode === 'calling');
  let flaw: Run['flaw'];
  let loopReports = 0;
  for (const event of ['unhandledRejection', 'uncaughtException'])
    process.removeAllListeners(event).on(event, () => (flaw ??= 'unsettled'));
  for (const [name, member] of Object.entries(global.console))
    if (typeof member === 'function') Object.assign(global.console, { [name]: () => {} });
  global.Error.stackTraceLimit = 0;

  async function settle(promise: PromiseLike<unknown>): Promise<unknown> {
    let end: (() => unknown) | undefined;
    promise.then(
      (value) => (end = () => value),
      (error: unknown) =>
        (end = () => {
          throw error;
        }),
    );
    do await untilQuiet();
    while (!end && timers.fireNext());
    if (!end) flaw = 'never-ends';
    return (end as (() => unknown) | undefined)?.();
  }

  /** Makes one call, and enters in the run what became of it. */
  async function call(step: Step, run: Run, builder: Builder, passed: Live[]): Promise<void> {
    let handling: Handling | undefined;
    try {
      const args = step.args.map((arg) => build(arg, builder));
      const receiver = follow(builder.rootOf(step.callee), step.callee.path.slice(0, -1));
      const callee = follow(receiver, step.callee.path.slice(-1));
      if (typeof callee !== 'function') throw new TypeError('The callee is not a function.');
      for (const [index, arg] of step.args.entries())
        if (isComposite(arg) && arg.kind !== 'spy')
          passed.push({ subject: { kind: 'argument', step: step.id, index }, live: args[index] });
      handling = 'plain';
      let result: unknown = step.construct
        ? Reflect.construct(callee, args)
        : Reflect.apply(callee, step.callee.path.length > 0 ? receiver : undefined, args);
      handling = handlingOf(result);
      if (handling === 'await') result = await settle(result as PromiseLike<unknown>);
      if (handling === 'spread') result = drain(result as Iterable<unknown>) ?? (flaw = 'never-ends');
      run.results.set(step.id, result);
    } catch (error) {
      if (handling) run.thrown = describeThrown(error);
      if (!run.thrown) flaw ??= 'malformed';
    }
    run.handling.push(handling ?? 'plain');
    if (traps.touched) run.touched = { touches: traps.touched, step };
  }

  async function execute(scenario: Scenario, modules: Modules, looks = (): boolean => true): Promise<Run> {
    const run: Run = { handling: [], seen: [], results: new Map() };
    const passed: Live[] = [];
    const builder: Builder = {
      global,
      spies: new Map(),
      rootOf: ({ root }) =>
        typeof root === 'number' ? run.results.get(root) : modules.get(fileOfExport(root))![nameOfExport(root)],
    };
    const hasStopped = (): boolean => Boolean(run.thrown || run.touched || flaw);
    flaw = traps.touched = undefined;
    loopReports = 0;
    traps.mode = 'calling';
    for (const [index, step] of scenario.entries()) {
      const settling = call(step, run, builder, passed);
      // A test awaits only promises, so no microtask may run between its other calls.
      if (run.handling.length === index) await settling;
      if (hasStopped()) break;
    }
    if (!hasStopped() && looks()) {
      const isHidden = (text: string): boolean => showsFakeSecret(text) && (run.isPrivate = true);
      run.seen = observe(subjectsOf(run, builder, passed), api, isHidden);
    }
    if (run.thrown && showsFakeSecret(run.thrown.message)) run.isPrivate = true;
    await untilQuiet();
    if (traps.touched) run.touched ??= { touches: traps.touched, step: scenario[run.handling.length - 1]! };
    if (timers.clear()) flaw ??= 'unsettled';
    traps.mode = 'sealed';
    // Node reports an unhandled rejection only after the current turn of the event loop.
    await untilNextTurn();
    return { ...run, flaw };
  }

  const onLoop = (): void => {
    if (++loopReports <= MAX_LOOP_REPORTS || traps.mode !== 'calling') return;
    flaw = 'never-ends';
    throw new Error('The loop does not end.');
  };
  return { onLoop, execute };
}

function handlingOf(result: unknown): Handling {
  if (!isObject(result)) return 'plain';
  if (types.isPromise(result)) return 'await';
  return Symbol.iterator in result && typeof (result as { next?: unknown }).next === 'function' ? 'spread' : 'plain';
}

function drain(iterable: Iterable<unknown>): unknown[] | undefined {
  const items: unknown[] = [];
  for (const item of iterable) if (items.push(item) > MAX_YIELDS) return undefined;
  return items;
}

function describeThrown(error: unknown): Thrown | undefined {
  if (typeof error === 'string') return { name: 'string', message: error };
  const { message, constructor } = (error ?? {}) as { message?: unknown; constructor?: { name?: string } };
  return typeof message === 'string' ? { name: constructor?.name ?? 'Error', message } : undefined;
}

/** All that a test could look at, the latest result first. */
function subjectsOf({ results }: Run, { spies }: Builder, passed: Live[]): Live[] {
  return [
    ...[...results].reverse().map(([step, live]): Live => ({ subject: { kind: 'result', step }, live })),
    ...[...spies].map(([name, { calls }]): Live => ({ subject: { kind: 'spy', name }, live: calls })),
    ...passed.toReversed(),
  ];
}

function observe(subjects: Live[], api: Api, isHidden: (text: string) => boolean): Observation['seen'] {
  // An instance is looked at once: under its own name if it has one, since that makes the shortest assertion.
  const instances = new Set(subjects.map(({ live }) => live));
  return subjects.map(({ subject, live: root }) => {
    const identify = (live: object): Value | undefined => {
      if (live === root || !api.classes.has(live.constructor?.name)) return undefined;
      return instances.has(live) ? UNKNOWN : void instances.add(live);
    };
    return {
      subject,
      value: capture(root, { limit: MAX_SEEN, identify, isHidden, fieldsOf: (live) => publicFields(live, api) }),
    };
  });
}

/** A suggested test really waits, so it may not wait long. */
const MAX_WAIT_MS = 250;

interface HeldTimers {
  /** Runs the next timer at once. False when there is none, or a test would have waited too long for it. */
  fireNext(): boolean;
  /** Forgets every timer, and tells whether there was one. */
  clear(): boolean;
}

/** While `isOn`, timers wait in a list and not on the clock: thousands of calls take no time and leave nothing running. */
function holdTimers(global: typeof globalThis, isOn: () => boolean): HeldTimers {
  const waiting = new Map<object, { at: number; fire(): void }>();
  let now = 0;

  const hold = (callback: (...args: unknown[]) => void, delay: unknown, args: unknown[], repeats = false): object => {
    const handle = { ref: () => handle, unref: () => handle, hasRef: () => true };
    const wait = Math.max(1, Number(delay) || 0);
    const fire = (): void => {
      if (repeats) waiting.set(handle, { at: now + wait, fire });
      callback(...args);
    };
    waiting.set(handle, { at: now + wait, fire });
    return handle;
  };
  const replace = (owner: object, name: string, held: (...args: never[]) => unknown): void => {
    const members = owner as Record<string, (...args: unknown[]) => unknown>;
    if (!members[name]) return;
    members[name] = new Proxy(members[name], {
      apply: (real, self, args) => Reflect.apply(isOn() ? held : real, self, args),
    });
  };

  for (const owner of [global, timers]) {
    replace(owner, 'setTimeout', (callback, delay, ...args) => hold(callback, delay, args));
    replace(owner, 'setInterval', (callback, delay, ...args) => hold(callback, delay, args, true));
    replace(owner, 'setImmediate', (callback, ...args) => hold(callback, 0, args));
    replace(owner, 'requestAnimationFrame', (callback) => hold(callback, 16, [now]));
    for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate', 'cancelAnimationFrame'])
      replace(owner, name, (handle) => void waiting.delete(handle));
  }
  replace(timerPromises, 'setTimeout', (delay, value) => new Promise((resolve) => hold(resolve, delay, [value])));
  syncBuiltinESMExports();

  return {
    fireNext() {
      const [next] = [...waiting].sort((a, b) => a[1].at - b[1].at);
      if (!next || next[1].at > MAX_WAIT_MS) return false;
      waiting.delete(next[0]);
      now = next[1].at;
      next[1].fire();
      return true;
    },
    clear() {
      const hadOne = waiting.size > 0;
      waiting.clear();
      now = 0;
      return hadOne;
    },
  };
}
