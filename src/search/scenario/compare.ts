import { show } from './print.js';
import {
  isComposite,
  isData,
  isPrimitive,
  kindOf,
  UNKNOWN,
  type Check,
  type Composite,
  type Handling,
  type Subject,
  type Value,
} from './scenario.js';

export interface Thrown {
  name: string;
  message: string;
}

/** What a scenario did. */
export interface Observation {
  /** One for each step that ran. A step that throws is the last. */
  handling: Handling[];
  thrown?: Thrown;
  /** Everything a test could look at afterwards, the last step's result first. */
  seen: { subject: Subject; value: Value }[];
}

/** A value is asserted whole up to the first length, and in part if that will do up to the second. */
const SHORT = 160;
const LONG = 600;

/** What the engine says when code trips over its input. No test should pin that. */
const ACCIDENT =
  /Cannot (read|set|destructure|convert|use 'in'|create property|assign to read|add property|delete property|mix BigInt|define property|access ')|is not (a function|iterable|async iterable|a constructor|defined|an object|an entry object)|Maximum call stack|Invalid (array|string|typed array) length|Invalid (count|time) value|called on (null|non-object|incompatible)|Reduce of empty|Invalid value used|Spread syntax|argument must be|Right-hand side of|cannot be invoked without|circular structure/;
const BUILT_IN_ERRORS = ['TypeError', 'RangeError', 'SyntaxError'];

export const isAccident = ({ name, message }: Thrown): boolean =>
  /^(Type|Range|Reference)Error$/.test(name) && ACCIDENT.test(message);

/** An assertion that holds for the first observation and fails for the second, if there is one. */
export function findCheck(original: Observation, mutated: Observation): Check | null {
  if (original.thrown) return isAccident(original.thrown) ? null : errorCheck(original.thrown, mutated.thrown);
  if (mutated.thrown) {
    // Any assertion fails when the call throws; the result says the most about the behaviour.
    const { subject, value } = original.seen[0]!;
    const isTelling = value !== undefined && isData(value) && show(value).length <= LONG;
    return isTelling ? { kind: 'equals', subject, path: [], expected: value, strict: false } : { kind: 'completes' };
  }
  for (const { subject, value } of original.seen) {
    const found = narrow(value, valueOf(mutated, subject), []);
    if (found) return { kind: 'equals', subject, ...found };
  }
  return null;
}

/** Whether anything at all differs, be it something that no assertion could name. */
export function observationsDiffer(original: Observation, mutated: Observation): boolean {
  return (
    original.thrown?.message !== mutated.thrown?.message ||
    original.seen.some(({ subject, value }) => differs(value, valueOf(mutated, subject), true))
  );
}

function errorCheck(original: Thrown, mutated: Thrown | undefined): Check | null {
  if (original.message.length > LONG) return null;
  if (!mutated?.message.includes(original.message)) return { kind: 'throws', ...original, by: 'part' };
  if (mutated.message !== original.message) return { kind: 'throws', ...original, by: 'whole' };
  return mutated.name !== original.name && BUILT_IN_ERRORS.includes(original.name)
    ? { kind: 'throws', ...original, by: 'class' }
    : null;
}

type Path = (string | number)[];

function narrow(original: Value, mutated: Value, path: Path): { path: Path; expected: Value; strict: boolean } | null {
  if (!differs(original, mutated, true)) return null;
  const length = isData(original) ? show(original).length : Infinity;
  const whole = { path, expected: original, strict: !differs(original, mutated, false) };
  if (length <= SHORT) return whole;
  if (isComposite(original)) {
    for (const key of keysToCompare(original, mutated)) {
      const found = narrow(childOf(original, key), childOf(mutated, key), [...path, key]);
      if (found) return found;
    }
  }
  return length <= LONG ? whole : null;
}

function keysToCompare(original: Composite, mutated: Value): Path {
  if (original.kind === 'array') return ['length', ...original.items.keys()];
  if (original.kind === 'new') return original.name === 'Set' || original.name === 'Map' ? ['size'] : [];
  return [...new Set([...(original.keys ?? []), ...((isComposite(mutated) && mutated.keys) || [])])];
}

function childOf(value: Value, key: string | number): Value {
  if (isPrimitive(value)) return undefined;
  if (!isComposite(value)) return UNKNOWN;
  if (value.kind === 'array') return key === 'length' ? value.items.length : value.items[key as number];
  if (value.kind === 'new') return key === 'size' ? childOf(value.items[0], 'length') : UNKNOWN;
  return value.items[value.keys!.indexOf(String(key))];
}

/** As `toEqual` sees it or, when strict, `toStrictEqual`. What is unknown on either side does not count. */
function differs(a: Value, b: Value, strict: boolean): boolean {
  if (kindOf(a) === 'unknown' || kindOf(b) === 'unknown') return false;
  if (isPrimitive(a) || isPrimitive(b)) return !Object.is(a, b);
  if (a.kind !== b.kind) return true;
  if (!isComposite(a) || !isComposite(b)) return show(a) !== show(b);
  if (a.name !== b.name) return true;
  if (a.keys && b.keys) {
    const inA = a.keys;
    const inB = b.keys;
    const lacks = (item: Value): boolean => strict || differs(item, undefined, false);
    const other = (key: string, index: number): number => (inB[index] === key ? index : inB.indexOf(key));
    return (
      inA.some((key, index) =>
        other(key, index) < 0 ? lacks(a.items[index]) : differs(a.items[index], b.items[other(key, index)], strict),
      ) || inB.some((key, index) => inA[index] !== key && !inA.includes(key) && lacks(b.items[index]))
    );
  }
  const [left, right] =
    a.name === 'Set' || a.name === 'Map' ? [sortedEntries(a), sortedEntries(b)] : [a.items, b.items];
  return left.length !== right.length || left.some((item, index) => differs(item, right[index], strict));
}

function sortedEntries({ items: [entries] }: Composite): Value[] {
  if (!isComposite(entries) || entries.items.length < 2) return [entries];
  const sorted = entries.items.map((item) => ({ item, text: show(item) })).sort((a, b) => (a.text < b.text ? -1 : 1));
  return [{ ...entries, items: sorted.map(({ item }) => item) }];
}

function valueOf(observation: Observation, subject: Subject): Value {
  const found = observation.seen.find((entry) => sameSubject(entry.subject, subject));
  return found ? found.value : UNKNOWN;
}

function sameSubject(a: Subject, b: Subject): boolean {
  if (a.kind === 'spy' || b.kind === 'spy') return a.kind === 'spy' && b.kind === 'spy' && a.name === b.name;
  return a.step === b.step && (a.kind === 'argument' ? a.index : -1) === (b.kind === 'argument' ? b.index : -1);
}

/** What two runs of the same code agree on; null when they do not even end alike. */
export function agreed(first: Observation, second: Observation): Observation | null {
  if (first.handling.join() !== second.handling.join() || first.thrown?.message !== second.thrown?.message) return null;
  return {
    ...first,
    seen: first.seen.map(({ subject, value }) => ({ subject, value: common(value, valueOf(second, subject)) })),
  };
}

function common(a: Value, b: Value): Value {
  if (!differs(a, b, true)) return a;
  if (!isComposite(a) || !isComposite(b) || a.items.length !== b.items.length || a.keys?.join() !== b.keys?.join())
    return UNKNOWN;
  return { ...a, items: a.items.map((item, index) => common(item, b.items[index])) };
}

export function fails(check: Check, observation: Observation): boolean {
  const { thrown } = observation;
  if (check.kind === 'throws') {
    if (!thrown) return true;
    return {
      part: !thrown.message.includes(check.message),
      whole: thrown.message !== check.message,
      class: thrown.name !== check.name,
    }[check.by];
  }
  return (
    thrown !== undefined ||
    (check.kind === 'equals' && differs(check.expected, actualValue(check, observation), check.strict))
  );
}

function actualValue(check: Check & { kind: 'equals' }, observation: Observation): Value {
  return check.path.reduce(childOf, valueOf(observation, check.subject));
}

/** What the check looks at, in a few words. */
export function describeObserved(check: Check, observation: Observation): string {
  if (observation.thrown) return `throws ${observation.thrown.name}: ${observation.thrown.message}`;
  if (check.kind === 'completes') return 'does not throw';
  return show(check.kind === 'equals' ? actualValue(check, observation) : observation.seen[0]?.value);
}
