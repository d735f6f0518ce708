import { types } from 'node:util';
import { isPublicMember, type Api } from '../inputs/api.js';
import type { Method } from '../inputs/mutate-scenario.js';
import { arrayOf, isPrimitive, UNKNOWN, type Primitive, type Ref, type Value } from '../scenario/scenario.js';

export interface Builder {
  global: typeof globalThis;
  rootOf(ref: Ref): unknown;
  /** The calls of each spy, by its name. */
  spies: Map<string, { calls: unknown[][]; spy: unknown }>;
}

const compiled = new Map<string, () => unknown>();

export function follow(live: unknown, path: string[]): unknown {
  return path.reduce((holder, key) => (holder as Record<string, unknown>)[key], live);
}

/** Makes the value that the test's source text would make. */
export function build(value: Value, builder: Builder): unknown {
  if (isPrimitive(value)) return value;
  const { global, spies } = builder;
  const inner = (item: Value): unknown => build(item, builder);
  switch (value.kind) {
    case 'array':
      return global.Array.from(value.items, inner);
    case 'object':
      return global.Object.fromEntries(value.keys!.map((key, index) => [key, inner(value.items[index])]));
    case 'date':
      return new global.Date(value.time);
    case 'new':
      if (value.name === 'Buffer') return Buffer.from(inner(value.items[0]) as number[]);
      return Reflect.construct(follow(global, [value.name!]) as () => void, value.items.map(inner));
    case 'ref':
      return follow(builder.rootOf(value), value.path);
    case 'function':
      if (!compiled.has(value.source))
        compiled.set(value.source, new global.Function(`'use strict'; return (${value.source});`) as () => unknown);
      return compiled.get(value.source)!();
    case 'spy': {
      const calls: unknown[][] = [];
      if (!spies.has(value.name!))
        spies.set(value.name!, { calls, spy: (...args: unknown[]) => (calls.push(args), inner(value.items[0])) });
      return spies.get(value.name!)!.spy;
    }
    default:
      throw new Error(`A value of the kind "${value.kind}" cannot be made.`);
  }
}

interface Member {
  name: string;
  descriptor: PropertyDescriptor;
}

const inherited = new WeakMap<object, Member[]>();

/** The public members that the project's own classes give an object. */
function inheritedMembers(live: object, api: Api): Member[] {
  const first = Object.getPrototypeOf(live) as object | null;
  if (!first) return [];
  let members = inherited.get(first);
  if (!members) {
    inherited.set(first, (members = []));
    for (
      let prototype: object = first;
      !isPlain(Object.create(prototype) as object);
      prototype = Object.getPrototypeOf(prototype) as object
    ) {
      const owner = prototype.constructor.name;
      const own = api.classes.has(owner) ? Object.entries(Object.getOwnPropertyDescriptors(prototype)) : [];
      members.push(
        ...own.filter(([name]) => isPublicMember(api, owner, name)).map(([name, descriptor]) => ({ name, descriptor })),
      );
    }
  }
  return members;
}

/** The fields and getters that a test may read. Null for the objects of packages, whose fields are their own business. */
export function publicFields(live: object, api: Api): string[] | null {
  const owner = classOf(live);
  if (!api.classes.has(owner)) return null;
  const own = Object.keys(live).filter(
    (key) => isPublicMember(api, owner, key) && typeof follow(live, [key]) !== 'function',
  );
  return [...own, ...inheritedMembers(live, api).flatMap(({ name, descriptor }) => (descriptor.get ? [name] : []))];
}

/** What a test could call on a result, and on the objects that it holds. */
export function methodsOf(live: unknown, ref: Ref, api: Api, depth = 1): Method[] {
  if (!isObject(live) || Array.isArray(live)) return [];
  const owner = classOf(live);
  if (owner !== '' && !api.classes.has(owner)) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(live))
    .filter(([name, descriptor]) => descriptor.enumerable && isPublicMember(api, owner, name))
    .map(([name, descriptor]) => ({ name, descriptor }));
  const members = [...own, ...inheritedMembers(live, api)].flatMap(({ name, descriptor: { value } }): Method[] => {
    const callee = { ...ref, path: [...ref.path, name] };
    return typeof value === 'function'
      ? [{ callee, owner }]
      : depth > 0 && isObject(value) && !isPlain(value)
        ? methodsOf(value, callee, api, depth - 1)
        : [];
  });
  return typeof live === 'function' ? [{ callee: ref, owner }, ...members] : members;
}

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
