import { types } from 'node:util';
import { conventionsOf } from '../../frameworks/conventions.js';
import { isData, type Ref, type Step, type Value } from '../scenario/scenario.js';
import { capture, classOf, isObject, isPlain } from './live-values.js';
import { openLog } from './log.js';

export interface RecordedCall {
  step: Step;
  /** Names the test that made it; null for a call from one source file to another. */
  test: string | null;
}

type Live = (...args: unknown[]) => unknown;

/** What rewritten call sites call. Each returns something that behaves as what it was given. */
interface Recorder {
  exported(callee: unknown, root: string, isTest: boolean): unknown;
  /** `callee` may be the result of an earlier call, or have come with one. */
  local(callee: unknown): unknown;
  /** `root` is empty unless the receiver is an export. */
  member(receiver: unknown, name: string, root: string): unknown;
  imports(values: Record<string, () => unknown>): void;
}

const MAX_CALLS = 6000;
const MAX_INNER_CALLS_EACH = 60;
const RECENT_RESULTS = 12;

export function createRecorder(logFile: string, framework: string, global: object): Recorder {
  const { currentTest } = conventionsOf({ framework }).suggest;
  const write = openLog<RecordedCall>(logFile);
  const origins = new WeakMap<object, Ref>();
  const recent: object[] = [];
  const imported = new Map<string, () => unknown>();
  const innerCalls = new Map<string, number>();
  let count = 0;
  let depth = 0;
  let isCapturing = false;

  const originOf = (live: unknown): Ref | undefined => {
    if (!isObject(live)) return undefined;
    const known = origins.get(live);
    if (
      known ||
      Array.isArray(live) ||
      (isPlain(live) && typeof live !== 'function' && !Object.values(live).some((field) => typeof field === 'function'))
    )
      return known;
    for (const [root, get] of imported) if (attempt(get) === live) return { kind: 'ref', root, path: [] };
    for (const holder of recent) {
      const path = pathTo(live, holder, 2);
      if (path) return { ...origins.get(holder)!, path };
    }
    return undefined;
  };

  const remember = (result: unknown, id: number): void => {
    if (!isObject(result) || origins.has(result)) return;
    origins.set(result, { kind: 'ref', root: id, path: [] });
    recent.unshift(result);
    recent.length = Math.min(recent.length, RECENT_RESULTS);
  };

  const note = (step: Omit<Step, 'args'>, args: unknown[], isTest: boolean): void => {
    const identify = (live: object): Value | undefined =>
      (isTest ? originOf(live) : undefined) ?? (typeof live === 'function' ? callbackOf(live) : undefined);
    isCapturing = true;
    const captured = args.map((arg) => capture(arg, { limit: 250, identify }));
    isCapturing = false;
    write({ step: { ...step, args: captured }, test: isTest ? (currentTest(global) ?? '') : null });
  };

  const watch = (live: unknown, callee: Ref | undefined, isTest: boolean, receiver?: object): unknown => {
    if (typeof live !== 'function' || !callee) return live;
    const call = (args: unknown[], construct: boolean): unknown => {
      const invoke = (): unknown =>
        construct ? Reflect.construct(live, args) : Reflect.apply(live as Live, receiver, args);
      const key = String(callee.root);
      if (!isTest) innerCalls.set(key, (innerCalls.get(key) ?? 0) + 1);
      // What a test's callback does while the project's code runs is no step of its own.
      if (isCapturing || count >= MAX_CALLS || (isTest ? depth > 0 : innerCalls.get(key)! > MAX_INNER_CALLS_EACH))
        return invoke();
      const id = count++;
      note({ id, callee, construct, owner: receiver && classOf(receiver) }, args, isTest);
      if (!isTest) return invoke();
      depth++;
      try {
        const result = invoke();
        if (types.isPromise(result))
          result.then(
            (settled) => remember(settled, id),
            () => {},
          );
        else remember(result, id);
        return result;
      } finally {
        depth--;
      }
    };
    return new Proxy(live, {
      apply: (_, __, args) => call(args, false),
      construct: (_, args) => call(args, true) as object,
    });
  };

  return {
    exported: (callee, root, isTest) => watch(callee, { kind: 'ref', root, path: [] }, isTest),
    local: (callee) => watch(callee, depth === 0 ? attempt(() => originOf(callee)) : undefined, true),
    member(receiver, name, root) {
      const origin = root
        ? { kind: 'ref' as const, root, path: [] }
        : depth === 0
          ? attempt(() => originOf(receiver))
          : undefined;
      if (!origin || !isObject(receiver) || Array.isArray(receiver)) return receiver;
      const method = (receiver as Record<string, unknown>)[name];
      return { [name]: watch(method, { ...origin, path: [...origin.path, name] }, true, receiver) };
    },
    imports: (values) => Object.entries(values).forEach(([root, get]) => imported.set(root, get)),
  };
}

function callbackOf(live: object): Value {
  const implementation = (live as { getMockImplementation?(): object | undefined }).getMockImplementation;
  if (!implementation) return { kind: 'function', source: Function.prototype.toString.call(live) };
  const last = (live as { mock?: { results: { value: unknown }[] } }).mock?.results.at(-1);
  const returned = capture(last?.value, { limit: 30 });
  return { kind: 'spy', items: [isData(returned) ? returned : undefined] };
}

/** Reads no getter, so the search changes nothing. */
function pathTo(wanted: object, holder: object, depth: number): string[] | undefined {
  for (const key of Array.isArray(holder) || ArrayBuffer.isView(holder) ? [] : Object.keys(holder).slice(0, 60)) {
    const value: unknown = Object.getOwnPropertyDescriptor(holder, key)?.value;
    if (value === wanted) return [key];
    const rest =
      depth > 1 && typeof value === 'object' && value !== null ? pathTo(wanted, value, depth - 1) : undefined;
    if (rest) return [key, ...rest];
  }
  return undefined;
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
