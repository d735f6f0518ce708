import { types } from 'node:util';
import type { ProbeOptions, ProbeReadings } from '../../model/probes.js';

type Key = string | number | symbol;
type Watch = <T>(probe: number, value: T, ...path: Key[]) => T;

/** The probes of one trial, across all files. */
export interface Probes extends ProbeReadings {
  /** The switch that is on. */
  readonly mutant: number;
  switchTo(mutant: number): void;
  tick(): void;
  of(fileKey: string): FileProbes;
}

/** What one file's instrumented code calls, with its own numbers. Each `Watch` counts something about a value and hands it back. */
interface FileProbes {
  /** The switch that is on, and the counts: short names, since they fill the instrumented text. */
  m: number;
  c: Int32Array;
  tick(): void;
  /** Counts in `probe` when the operands are equal, and in the next when one is an object. */
  compare(probe: number, operator: string, left: unknown, right: unknown): boolean;
  /** Counts in `probe` when truthy, in the next when falsy, and in a third when not a boolean. */
  test: Watch;
  /** `end(begin(probe), value)` leaves a count only when evaluating the value throws. */
  begin(probe: number): number;
  end: Watch;
  nullish: Watch;
  /** Counts for an object, whose conversion would run its methods. */
  plain: Watch;
  /** Counts unless `in` and `instanceof` run none of the value's own code. */
  ordinary: Watch;
  /** These follow a path from the value. Each counts when that meets a getter or a proxy… */
  read: Watch;
  /** …or ends in anything but a built-in function without side effects… */
  call: Watch;
  /** …or ends in null or undefined. */
  absent: Watch;
}

// Taken now, before a test can replace them.
const { getOwnPropertyDescriptor, getPrototypeOf, hasOwn } = Object;
const { apply } = Reflect;
const { isProxy } = types;
const { toPrimitive, hasInstance } = Symbol;
const [box, NativeMap, NativeInt32Array, NativeTypeError] = [Object, Map, Int32Array, TypeError];
const { subarray } = Int32Array.prototype;
const usualHasInstance = Function.prototype[Symbol.hasInstance];
const HARMLESS_GETTERS: unknown[] = [Map, Set].map(({ prototype }) => getOwnPropertyDescriptor(prototype, 'size')!.get);
const HARMLESS_CALLS: unknown[] = [
  ...[Array.isArray, Number.isNaN, Number.isFinite, Number.isInteger, Number.isSafeInteger, Object.is],
  ...[
    Map.prototype.has,
    Map.prototype.get,
    Set.prototype.has,
    WeakMap.prototype.has,
    WeakMap.prototype.get,
    WeakSet.prototype.has,
  ],
];
const HARMLESS_ON_TEXT: unknown[] = [''.includes, ''.startsWith, ''.endsWith, ''.indexOf, ''.trim, ''.toLowerCase];

export const UNKNOWN = Symbol('only running code would tell');
const ROUNDS_BETWEEN_CHECKS = 4096;

export function isObject(value: unknown): value is Record<Key, unknown> {
  return typeof value === 'function' || (typeof value === 'object' && value !== null);
}

function isAmong(list: unknown[], value: unknown): boolean {
  for (let index = 0; index < list.length; index++) if (list[index] === value) return true;
  return false;
}

/** The property's value, found without running a getter or a proxy's trap. */
export function peek(value: unknown, key: Key): unknown {
  if (value === UNKNOWN || isObject(key)) return UNKNOWN;
  if (value === null || value === undefined) return undefined;
  try {
    for (let owner: unknown = box(value); owner !== null; owner = getPrototypeOf(owner)) {
      if (isProxy(owner)) return UNKNOWN;
      const property = getOwnPropertyDescriptor(owner, key);
      if (property?.get) return isAmong(HARMLESS_GETTERS, property.get) ? apply(property.get, value, []) : UNKNOWN;
      if (property) return property.value;
    }
    return undefined;
  } catch {
    // A module's export that is not initialised yet.
    return UNKNOWN;
  }
}

function follow(root: unknown, path: Key[], length = path.length): unknown {
  let value = root;
  for (let index = 0; index < length; index++) value = peek(value, path[index]!);
  return value;
}

function isHarmlessCall(root: unknown, path: Key[]): boolean {
  const receiver = follow(root, path, path.length - 1);
  return isAmong(
    typeof receiver === 'string' ? HARMLESS_ON_TEXT : HARMLESS_CALLS,
    peek(receiver, path[path.length - 1]!),
  );
}

function isOrdinary(value: unknown): boolean {
  for (let owner = value; isObject(owner); owner = getPrototypeOf(owner)) if (isProxy(owner)) return false;
  return typeof value !== 'function' || (peek(value, hasInstance) === usualHasInstance && hasOwn(value, 'prototype'));
}

/** The conversion that `<` makes, done here so that it happens once however often the result is compared. */
function primitiveOf(value: unknown): unknown {
  if (!isObject(value)) return value;
  const convert = value[toPrimitive];
  const hasOwnWay = convert !== undefined && convert !== null;
  let result: unknown = hasOwnWay ? apply(convert as () => unknown, value, ['number']) : value;
  for (let step = 0; !hasOwnWay && step < 2 && isObject(result); step++) {
    const method = value[step === 0 ? 'valueOf' : 'toString'];
    if (typeof method === 'function') result = apply(method, value, []);
  }
  if (isObject(result)) throw new NativeTypeError('Cannot convert object to primitive value');
  return result;
}

function distance(left: number, right: number): number {
  return left < right ? right - left : left - right;
}

export function createProbes({ layout, mutant, observe, watchCounts, onLoop }: ProbeOptions): Probes {
  const files = new NativeMap<string, { own: FileProbes; firstSwitch: number }>();
  const probes = {
    mutant,
    counts: new NativeInt32Array(layout.size),
    closest: new NativeMap<number, { left: number; right: number }>(),
    loopRounds: 0,
    tick(): void {
      if (++probes.loopRounds % ROUNDS_BETWEEN_CHECKS === 0) onLoop?.(probes.loopRounds);
    },
    switchTo(next: number): void {
      probes.mutant = next;
      files.forEach(({ own, firstSwitch }) => (own.m = next - firstSwitch));
    },
    of(fileKey: string): FileProbes {
      const known = files.get(fileKey);
      if (known) return known.own;
      // Code that another instrumenting left behind counts nothing and holds no mutant.
      const { firstProbe, firstSwitch } = layout.files[fileKey] ?? { firstProbe: layout.size, firstSwitch: Infinity };
      const counts: Int32Array = apply(subarray, probes.counts, [firstProbe]);
      const own = fileProbes(probes, watchCounts?.(counts, firstProbe) ?? counts, firstProbe, observe);
      own.m = probes.mutant - firstSwitch;
      files.set(fileKey, { own, firstSwitch });
      return own;
    },
  };
  return probes;
}

function fileProbes({ closest, tick }: Probes, counts: Int32Array, firstProbe: number, observe: boolean): FileProbes {
  const countIf =
    (holds: (value: unknown) => boolean): Watch =>
    (probe, value) => {
      if (holds(value)) counts[probe]!++;
      return value;
    };
  /** Looking costs time, so a run that does not observe assumes the worst. */
  const countUnless =
    (isHarmless: (value: unknown, path: Key[]) => boolean): Watch =>
    (probe, value, ...path) => {
      if (!observe || !isHarmless(value, path)) counts[probe]!++;
      return value;
    };

  function noteCloseness(probe: number, left: number, right: number): void {
    const best = closest.get(probe);
    if (distance(left, right) < (best ? distance(best.left, best.right) : Infinity))
      closest.set(probe, { left, right });
  }

  return {
    m: -1,
    c: counts,
    tick,
    compare(probe, operator, leftOperand, rightOperand) {
      if (isObject(leftOperand) || isObject(rightOperand)) counts[probe + 1]!++;
      const left = primitiveOf(leftOperand) as number;
      const right = primitiveOf(rightOperand) as number;
      if (left <= right && left >= right) counts[probe]!++;
      if (observe && typeof leftOperand === 'number' && typeof rightOperand === 'number')
        noteCloseness(firstProbe + probe, left, right);
      return operator === '<'
        ? left < right
        : operator === '<='
          ? left <= right
          : operator === '>'
            ? left > right
            : left >= right;
    },
    test(probe, value) {
      counts[value ? probe : probe + 1]!++;
      if (typeof value !== 'boolean') counts[probe + 2]!++;
      return value;
    },
    begin(probe) {
      counts[probe]!++;
      return probe;
    },
    end(probe, value) {
      counts[probe]!--;
      return value;
    },
    nullish: countIf((value) => value === null || value === undefined),
    plain: countIf(isObject),
    ordinary: countUnless(isOrdinary),
    read: countUnless((root, path) => follow(root, path) !== UNKNOWN),
    call: countUnless(isHarmlessCall),
    absent: countUnless((root, path) => (follow(root, path) ?? UNKNOWN) !== UNKNOWN),
  };
}
