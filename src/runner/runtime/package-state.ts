// Packages stay loaded in a warm worker. This finds those of their functions that remember a call, and what they are handed.
import fs from 'node:fs';
import { Session, type Profiler } from 'node:inspector';
import { fileURLToPath } from 'node:url';
import { types } from 'node:util';
import { groupBy } from '../../model/collections.js';
import { stableHash } from '../../model/stable-hash.js';
import { assignsOnce, escaped, reachesNoState, takesValues, type PackageFunction } from './package-functions.js';

type Callable = (...args: unknown[]) => unknown;
type Run = Profiler.FunctionCoverage & { url: string };
/** A function has several counts when they were taken in parts. */
type Runs = Map<string, Run[]>;
type Suspects = Record<'found' | 'neighbours', PackageFunction[]>;

// Taken before tests or the effect watch can replace them.
const { readFileSync } = fs;
const { apply, construct, get, getOwnPropertyDescriptor, getPrototypeOf, ownKeys, set } = Reflect;
const { toString } = Function.prototype;
const { isMap, isProxy, isRegExp, isSet } = types;

/** A package, its default export, a class in that, the class's prototype and the one that it extends. */
const EXPORT_DEPTH = 4;
const VALUE_DEPTH = 6;
const MOST_VALUES = 2000;
/** Where a run takes no more of a package's functions than this, any of them may lead to the one that remembers. */
const FEW_FUNCTIONS = 40;

export interface PackageState {
  /** Call it before the project's first package loads: V8 counts the paths only of code that it compiles afterwards. */
  countPaths(): void;
  /** Imports a package, and gives what the project is to see of it. */
  imported(id: string, load: () => Promise<unknown>): Promise<unknown>;
  /** After each of two equal runs. The second answers with the exported functions that took another path the second time. */
  compareRuns(): string[] | undefined;
  stopCounting(): void;
  /** Starts a trial. The function that it returns lists the calls of these since then. */
  watchCalls(keepers: string[]): () => string[];
}

export function watchPackageState(isPackage: (file: string) => boolean): PackageState {
  const packages = new Set<object>();
  const standIns = new Map<Callable, Callable>();
  let session: Session | undefined;
  let firstRun: Runs | undefined;
  let counted: Run[] = [];
  const loaded = new Set<string>();
  let watched = '';
  let patched = new WeakMap<object, object>();
  let handed = new Set<string>();

  const standInFor = (original: Callable, id: string): Callable => {
    const note = (args: unknown[]): void => void (watched.includes(id) && handed.add(`${id} ${digest(args)}`));
    const standIn: Callable = new Proxy(original, {
      apply: (target, self, args) => (note(args), apply(target, self, args)),
      construct: (target, args, made) => (note(args), construct(target, args, made === standIn ? target : made)),
    });
    standIns.set(original, standIn);
    return standIn;
  };
  const patch = (exports: object): object => {
    for (const { owner, key, value } of functionsOf(exports)) {
      const id = stableHash(textOf(value));
      if (!watched.includes(id)) continue;
      const standIn = standIns.get(value) ?? standInFor(value, id);
      if (owner !== exports) set(owner, key, standIn);
    }
    // A module's own exports cannot be replaced.
    if (!exportedValues(exports).some(([, value]) => standIns.has(value as Callable))) return exports;
    return new Proxy(exports, { get: (target, key) => standIns.get(get(target, key)) ?? get(target, key) });
  };

  const count = (choose = (runs: Run[]): Run[] => runs): void => {
    if (session) counted = counted.concat(choose(takeRuns(session, isPackage)));
  };

  return {
    countPaths() {
      if (session) return;
      session = new Session();
      session.connect();
      session.post('Profiler.enable');
      session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
    },
    async imported(id, load) {
      const isNew = !firstRun && !loaded.has(id);
      loaded.add(id);
      if (isNew) count();
      const exports = await load();
      if (isNew) count(withoutLoading);
      if (!isObject(exports)) return exports;
      if (session && !firstRun) packages.add(exports);
      if (watched === '') return exports;
      if (!patched.has(exports)) patched.set(exports, patch(exports));
      return patched.get(exports);
    },
    compareRuns() {
      if (!session) return undefined;
      count();
      const run = groupBy(counted, keyOf);
      counted = [];
      if (firstRun) return keepersAmong(packages, differing(firstRun, run), session);
      firstRun = run;
      return undefined;
    },
    stopCounting() {
      session?.disconnect();
      session = firstRun = undefined;
      counted = [];
      packages.clear();
    },
    watchCalls(keepers) {
      if (keepers.join() !== watched) patched = new WeakMap();
      watched = keepers.join();
      const calls = (handed = new Set());
      return () => [...calls].map((call) => stableHash(call));
    },
  };
}

const keyOf = ({ url, ranges: [whole] }: Run): string => `${url}#${whole!.startOffset}-${whole!.endOffset}`;

/** A session in the same thread answers at once. */
function takeRuns(session: Session, isPackage: (file: string) => boolean): Run[] {
  const runs: Run[] = [];
  session.post('Profiler.takePreciseCoverage', (_, { result }) => {
    for (const { url, functions } of result)
      for (const each of url.startsWith('file:') && isPackage(url) ? functions : [])
        if (each.isBlockCoverage && each.ranges[0]!.count > 0) runs.push({ ...each, url });
  });
  return runs;
}

/** What a package runs as it loads, it has run in a new process too. That is no memory of the first run. */
function withoutLoading(runs: Run[]): Run[] {
  const loading = runs.filter(({ functionName, ranges: [whole] }) => functionName === '' && whole!.startOffset === 0);
  const urls = new Set(loading.map(({ url }) => url));
  return runs.filter(({ url }) => !urls.has(url));
}

/** The functions that ran both times, and not through the same blocks, with those around them in a small package. */
function differing(first: Runs, second: Runs): Suspects {
  const texts = new Map<string, string>();
  const read = ({ url, functionName, ranges: [whole] }: Run): PackageFunction => {
    if (!texts.has(url)) texts.set(url, readFileSync(fileURLToPath(url), 'utf8'));
    return { name: functionName, text: texts.get(url)!.slice(whole!.startOffset, whole!.endOffset) };
  };
  const ranAt = (runs: Run[], at: number): boolean =>
    runs.some(
      ({ ranges }) => ranges.findLast(({ startOffset, endOffset }) => startOffset <= at && at < endOffset)!.count > 0,
    );
  const differs = (run: Run): boolean => {
    const [before, now] = [first.get(keyOf(run)), second.get(keyOf(run))!];
    const blocks = before ? [...before, ...now].flatMap(({ ranges }) => ranges) : [];
    return blocks.some(({ startOffset }) => ranAt(before!, startOffset) !== ranAt(now, startOffset));
  };
  const packageOf = ({ url }: Run): string | undefined => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(url)?.[0];
  const all = [...second.values()].map(([run]) => run!);
  const found = all.filter((run) => differs(run) && takesValues(read(run)));
  const neighbours = [...new Set(found.map(packageOf))].flatMap((name) => {
    const own = all.filter((run) => packageOf(run) === name);
    return own.length <= FEW_FUNCTIONS ? own.map(read).filter(takesValues) : [];
  });
  return { found: found.map(read), neighbours };
}

/** The exported functions that are, hold or call one that differs, and their neighbours that can reach any state. */
function keepersAmong(packages: Set<object>, { found, neighbours }: Suspects, session: Session): string[] {
  const names = found.map(({ name }) => name).filter((name) => /^#?[\w$]+$/.test(name));
  const oneOf = names.map(escaped).join('|') || '(?!)';
  const calls = new RegExp(String.raw`(?:this\.|[^.\w$])(?:${oneOf})\)?\(`);
  const holds = (text: string, some: PackageFunction[]): boolean => some.some((each) => text.includes(each.text));
  const exported = new Set([...packages].flatMap(functionsOf).map(({ value }) => value));
  const keepers = [...groupBy([...exported], textOf)].filter(
    ([text, values]) =>
      calls.test(text.slice(text.indexOf('('))) ||
      holds(text, found) ||
      assignsOnce(text) ||
      (holds(text, neighbours) && !values.every((value) => reachesNoState(value, found, session))),
  );
  return keepers.map(([text]) => stableHash(text));
}

const textOf = (value: Callable): string => apply(toString, value, []);

function isObject(value: unknown): value is object {
  return typeof value === 'function' || (typeof value === 'object' && value !== null);
}

/** Without running a getter or a proxy's trap. */
function ownValues(owner: object): [string | symbol, unknown][] {
  return isProxy(owner) ? [] : ownKeys(owner).map((key) => [key, getOwnPropertyDescriptor(owner, key)!.value]);
}

function exportedValues(exports: object): [string | symbol, unknown][] {
  return [...new Set([...ownKeys(exports), 'default'])].map((key) => {
    try {
      return [key, get(exports, key)];
    } catch {
      return [key, undefined];
    }
  });
}

const SHARED: unknown[] = [Object.prototype, Function.prototype, Array.prototype, Error.prototype, Error, globalThis];

/** The functions that a package exports, with the methods of its objects and classes. */
function functionsOf(exports: object): { owner: object; key: string | symbol; value: Callable }[] {
  const found = [];
  const depths = new Map([[exports, 0]]);
  for (const [owner, depth] of depths) {
    const values = owner === exports ? exportedValues(owner) : ownValues(owner);
    for (const [key, value] of values)
      if (typeof value === 'function' && key !== 'constructor') found.push({ owner, key, value: value as Callable });
    if (depth === EXPORT_DEPTH || depths.size > 10 * MOST_VALUES) continue;
    for (const next of [...values.map(([, value]) => value), isProxy(owner) ? null : getPrototypeOf(owner)])
      if (isObject(next) && !depths.has(next) && !SHARED.includes(next) && !ArrayBuffer.isView(next))
        depths.set(next, depth + 1);
  }
  return found;
}

/** A function counts as any other: one that a package keeps shows as code of an earlier trial when it runs. */
function digest(args: unknown[]): string {
  const seen = new Set<object>();
  const describe = (value: unknown, depth: number): string => {
    if (!isObject(value)) return `${typeof value} ${String(value)}`;
    if (typeof value === 'function' || seen.has(value) || depth > VALUE_DEPTH || seen.size > MOST_VALUES) return '?';
    seen.add(value);
    if (isRegExp(value) || ArrayBuffer.isView(value)) return String(value);
    const entries = isMap(value) || isSet(value) ? [...value.entries()] : ownValues(value);
    return `{${entries.map((entry) => entry.map((part) => describe(part, depth + 1)).join(':')).join()}}`;
  };
  return describe(args, 0);
}

const BUILT_INS = [Object, Array, String, Number, BigInt, Function, Promise, Date, RegExp, Map, Set, Error, JSON, Math]
  .flatMap((each): unknown[] => [each, (each as { prototype?: object }).prototype])
  .filter(isObject);

/** Returns a function that tells whether a method of a built-in object has been added or replaced. Nothing puts those back. */
export function watchBuiltIns(): () => boolean {
  const methods = (): unknown[] =>
    BUILT_INS.flatMap(ownValues).flatMap(([key, value]) =>
      typeof value === 'function' && key !== 'prepareStackTrace' ? [value] : [],
    );
  const before = methods();
  return () => {
    const now = methods();
    return now.length !== before.length || now.some((method, position) => method !== before[position]);
  };
}
