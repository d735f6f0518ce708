import { types } from 'node:util';
import { arrayOf, UNKNOWN, type Primitive, type Value } from './value.js';

const MAX_DEPTH = 9;
const MAX_TEXT = 5000;

interface CaptureOptions {
  /** How many values to take before the rest is `unknown`. */
  limit: number;
  /** Asked first about each object and function. */
  identify?(live: object): Value | undefined;
  /** Whether a string is to be taken as `unknown`. */
  isHidden?(text: string): boolean;
  /** The fields of a class instance that may be read; null when none may. */
  fieldsOf?(live: object): string[] | null;
}

/** Turns a live value into plain data. */
export function capture(root: unknown, options: CaptureOptions): Value {
  const ancestors: object[] = [];
  let left = options.limit;

  function visit(live: unknown): Value {
    if (left-- <= 0) return UNKNOWN;
    if (typeof live === 'symbol') return { kind: 'opaque', name: 'symbol' };
    if (typeof live === 'string' && (live.length > MAX_TEXT || options.isHidden?.(live))) return UNKNOWN;
    if (!isObject(live)) return live as Primitive;
    if (ancestors.length >= MAX_DEPTH || ancestors.includes(live)) return UNKNOWN;
    ancestors.push(live);
    try {
      return options.identify?.(live) ?? open(live);
    } catch {
      return UNKNOWN;
    } finally {
      ancestors.pop();
    }
  }

  function fields(live: object, keys: string[]): { keys: string[]; items: Value[] } {
    return { keys, items: keys.map((key) => visit((live as Record<string, unknown>)[key])) };
  }

  function open(live: object): Value {
    if (typeof live === 'function') return { kind: 'opaque', name: 'function' };
    if (Array.isArray(live)) return live.length > left ? UNKNOWN : arrayOf(Array.from(live, visit));
    if (isPlain(live)) return { kind: 'object', ...fields(live, Object.keys(live)) };
    if (types.isDate(live)) return { kind: 'date', time: live.getTime() };
    const name = classOf(live);
    const args = BUILT_INS.get(name)?.(live as never);
    if (args && !options.fieldsOf?.(live)) return { kind: 'new', name, items: args.map(visit) };
    const keys = types.isNativeError(live) ? ['message', ...Object.keys(live)] : options.fieldsOf?.(live);
    return keys ? { kind: 'instance', name, ...fields(live, keys) } : { kind: 'opaque', name };
  }

  return visit(root);
}

const elements = (live: Iterable<unknown>): unknown[] => [[...live]];
const message = (live: Error): unknown[] | null =>
  Object.keys(live).length === 0 && !('cause' in live) ? [live.message] : null;

/** The arguments that construct each built-in anew. */
const BUILT_INS = new Map<string, (live: never) => unknown[] | null>([
  ['RegExp', (live: RegExp) => [live.source, live.flags]],
  ...['URL', 'URLSearchParams'].map(
    (name) => [name, (live: object) => [String(live)]] as [string, (live: object) => unknown[]],
  ),
  ...['Set', 'Map', 'Uint8Array', 'Uint16Array', 'Uint32Array', 'Int32Array', 'Float64Array', 'Buffer'].map(
    (name) => [name, elements] as const,
  ),
  ...['Error', 'TypeError', 'RangeError', 'SyntaxError'].map((name) => [name, message] as const),
]);

export function isObject(live: unknown): live is object {
  return (typeof live === 'object' && live !== null) || typeof live === 'function';
}

/** By the length of the prototype chain, since tests may run in another realm. */
export function isPlain(live: object): boolean {
  const prototype = Object.getPrototypeOf(live) as object | null;
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function classOf(live: object): string {
  const name: unknown = (typeof live === 'function' || isPlain(live) ? undefined : live.constructor)?.name;
  return typeof name === 'string' ? name : '';
}
