import { show } from '../scenario/print.js';
import {
  arrayOf,
  calleeKey,
  inputsOf,
  isComposite,
  isData,
  isNamed,
  isPrimitive,
  isRef,
  mapValue,
  refsOf,
  withoutItem,
  withoutOrphans,
  type Check,
  type Ref,
  type Scenario,
  type Step,
  type Value,
} from '../scenario/scenario.js';
import { callableOf, misfit, parameterAt, shapeAt, type Api } from './api.js';

/** What a good test for one mutant looks like. */
export interface Preferences {
  api: Api;
  /** The mutant's file, and the name of its function when a test can call that directly. */
  file: string;
  subject?: string;
  /** The suite's own calls, by `calleeKey`. Their values mean something to the reader. */
  examples: Map<string, Step[]>;
  /** The strings and numbers of those calls. Next best are those at or next to a literal of the mutated line. */
  familiar: Set<Value>;
  nearby: Set<Value>;
}

const PER_STEP = 30;
const PER_PENALTY = 400;
const PER_STRANGE_VALUE = 8;
const PER_PLACEHOLDER = 20;
/** A whole text of the suite's says more than a shorter piece of it, as a line of a protocol does. */
const PER_MADE_UP_TEXT = 40;
/** More than a short text costs, so that a value is emptied or doubled only where the mutant needs it. */
const PER_DEGENERATE = PER_MADE_UP_TEXT + 45;
/** Results that are more likely an accident than a behaviour worth pinning. */
const ACCIDENTAL = /\bNaN\b|(?<![\w'])-0\b(?!\.)|\[object Object\]|'[^']*undefined[^']*'/;

/** How far the arguments are from their types. */
export function argumentMisfit(scenario: Scenario, api: Api): number {
  return scenario
    .flatMap((step) => step.args.map((arg, index) => misfit(arg, shapeAt(api, step, index), true)))
    .reduce((sum, part) => sum + part, 0);
}

/** A call without an argument that its type asks for does not compile, and says less than one with a wrong value. */
function lacksArgument(step: Step, api: Api): boolean {
  const next = parameterAt(api, step, step.args.length);
  return next !== undefined && !next.optional && !next.rest && misfit(undefined, next.shape, false) > 0;
}

function isAccidental(check: Check): boolean {
  return check.kind === 'equals' && ACCIDENTAL.test(show(check.expected));
}

const SIGNS = /[^\p{L}\p{N}]+/gu;

/** A text is odd when it has signs in a row, or only signs, as none of the suite's has and the mutated line does not name. */
function hasOddText(scenario: Scenario, { familiar, nearby }: Preferences): boolean {
  const isKnown = (signs: string): boolean =>
    [...familiar].some((each) => typeof each === 'string' && each.includes(signs));
  return inputsOf(scenario).some((part) => {
    if (typeof part !== 'string' || familiar.has(part) || nearby.has(part)) return false;
    return (part.match(SIGNS) ?? []).some(
      (signs) =>
        (signs === part && signs.length > 1) || (signs.trim().length > 1 && !isKnown(signs) && !nearby.has(signs)),
    );
  });
}

/** Whether it expects a field such as `_id` that the code keeps for itself: no input has brought it in. */
function pinsInternalField(scenario: Scenario, check: Check): boolean {
  if (check.kind !== 'equals') return false;
  const keysIn = (parts: Value[]): string[] => parts.flatMap((part) => (isComposite(part) ? (part.keys ?? []) : []));
  const inputs = inputsOf(scenario);
  const given = new Set<unknown>([...inputs, ...keysIn(inputs)]);
  const expected = inputsOf([{ ...scenario[0]!, args: [check.expected] }]);
  return [...check.path, ...keysIn(expected)].some((key) => /^_[a-z]/.test(String(key)) && !given.has(key));
}

function isMadeUp(part: Value, { familiar, nearby }: Preferences): boolean {
  return typeof part === 'string' && !familiar.has(part) && !nearby.has(part) && !REAL_WORDS.includes(part);
}

/** That a made-up text sets off no callback says little: most such texts do nothing. */
function expectsSilenceOnJunk(scenario: Scenario, check: Check, preferences: Preferences): boolean {
  const isSilence =
    check.kind === 'equals' && check.subject.kind === 'spy' && check.path.length === 0 && show(check.expected) === '[]';
  return isSilence && inputsOf(scenario).some((part) => part !== '' && isMadeUp(part, preferences));
}

const isWordless = (text: string): boolean => !/[\p{L}\p{N}]/u.test(text);

/** A text without a letter or digit, an empty list, or a list that has one item twice. */
function isDegenerate(value: Value): boolean {
  if (typeof value === 'string') return isWordless(value);
  if (!isComposite(value) || value.kind !== 'array') return false;
  return value.items.length === 0 || twinAt(value.items) >= 0;
}

/** The index of the first item with a word in it that repeats an earlier item. */
function twinAt(items: Value[]): number {
  const texts = items.map((item) => (isData(item) ? show(item) : ''));
  return texts.findIndex((text, index) => /'\p{L}+'/u.test(text) && texts.indexOf(text) < index);
}

/** Its test would more likely pin an accident than a promise of the code. */
export function isOdd(scenario: Scenario, check: Check, preferences: Preferences): boolean {
  return (
    isAccidental(check) ||
    pinsInternalField(scenario, check) ||
    hasOddText(scenario, preferences) ||
    expectsSilenceOnJunk(scenario, check, preferences)
  );
}

/** What makes a test a poor one, however short: inputs outside their types, odd values, a detour to the mutated function. */
export function penaltyOf(scenario: Scenario, check: Check, preferences: Preferences): number {
  const { api, file, subject } = preferences;
  const weights: [boolean, number][] = [
    [isAccidental(check), 1],
    [scenario.some((step) => lacksArgument(step, api)), 4],
    [hasOddText(scenario, preferences), 0.5],
    [pinsInternalField(scenario, check) || expectsSilenceOnJunk(scenario, check, preferences), 0.5],
    [inputsOf(scenario).some((part) => typeof part === 'number' && !Number.isFinite(part)), 0.5],
    [!scenario.some((step) => callableOf(api, step)?.file === file), 0.25],
    [subject !== undefined && !scenario.some(({ callee }) => isNamed(callee, subject)), 0.25],
  ];
  return weights.reduce((sum, [holds, weight]) => sum + (holds ? weight : 0), argumentMisfit(scenario, api));
}

/** About the length of its text, without the cost of writing it. */
function lengthOf(value: Value): number {
  if (isPrimitive(value)) return String(value).length + 2;
  if (!isComposite(value)) return value.kind === 'function' ? value.source.length : 12;
  return value.items.reduce<number>((sum, item) => sum + lengthOf(item), 4 + (value.keys?.join(': ').length ?? 0));
}

export function sizeOf(scenario: Scenario): number {
  return scenario.reduce((sum, { args }) => sum + PER_STEP + lengthOf(arrayOf(args)), 0);
}

/** Lower is better. */
export function costOf(scenario: Scenario, check: Check, preferences: Preferences): number {
  const parts = inputsOf(scenario);
  const strange = parts.filter(
    (part) => (typeof part === 'string' || typeof part === 'number') && !preferences.familiar.has(part),
  );
  const farFetched = strange.filter((part) => !preferences.nearby.has(part) || (typeof part === 'number' && part < 0));
  const placeholders = parts.flatMap((part) => (isComposite(part) ? (part.keys ?? []) : [part])).filter(isPlaceholder);
  const looking =
    check.kind === 'equals' ? check.path.length * 5 + (check.subject.kind === 'result' ? 0 : PER_STEP + 10) : 0;
  const oddities =
    penaltyOf(scenario, check, preferences) * PER_PENALTY +
    (strange.length + farFetched.length) * PER_STRANGE_VALUE +
    placeholders.length * PER_PLACEHOLDER +
    parts.filter((part) => isMadeUp(part, preferences)).length * PER_MADE_UP_TEXT +
    parts.filter(isDegenerate).length * PER_DEGENERATE;
  return sizeOf(scenario) + looking + oddities;
}

const MAX_EXAMPLES = 4;
/** Few texts take the same way through a parser, so more of them are tried. */
const MAX_TEXT_EXAMPLES = 16;

/** Takes a call out of a chain: what used its result uses its receiver. Nothing when it has no such place. */
function bypassing(scenario: Scenario, index: number): Scenario[] {
  const { id, callee } = scenario[index]!;
  const isUsed = scenario.some((step) => refsOf(step).some(({ root }) => root === id));
  if (!isUsed || typeof callee.root !== 'number' || callee.path.length === 0) return [];
  const rerouted = (ref: Ref): Ref =>
    ref.root === id ? { ...callee, path: [...callee.path.slice(0, -1), ...ref.path] } : ref;
  const reroute = (step: Step): Step => ({
    ...step,
    callee: rerouted(step.callee),
    args: step.args.map((arg) => mapValue(arg, (part) => (isRef(part) ? rerouted(part) : part))),
  });
  return [scenario.toSpliced(index, 1).map(reroute)];
}

/** A recorded callback may throw only after a detour that its own test needed. */
function plainThrower(source: string): Value[] {
  const [statement] = /\bthrow new (?:Type|Range|Syntax)?Error\((?:'[^'\\]*'|"[^"\\]*")?\)/.exec(source) ?? [];
  const plain = `${source.startsWith('async') ? 'async ' : ''}() => { ${statement}; }`;
  return statement && plain.length < source.length ? [{ kind: 'function', source: plain }] : [];
}

/** Simpler and more familiar versions of a scenario, the boldest first. `numbers` are those of the mutated line. */
export function* smallerScenarios(
  scenario: Scenario,
  { api, examples }: Preferences,
  numbers: number[],
): Generator<Scenario> {
  for (let length = 1; length < scenario.length; length++) yield scenario.slice(0, length);
  for (let index = scenario.length - 2; index >= 0; index--) yield withoutOrphans(scenario.toSpliced(index, 1));
  for (let index = scenario.length - 2; index > 0; index--) yield* bypassing(scenario, index);
  for (const [at, step] of scenario.entries()) {
    const last = parameterAt(api, step, step.args.length - 1);
    if (step.args.length > 0 && (!last || last.optional || last.rest))
      yield scenario.with(at, { ...step, args: step.args.slice(0, -1) });
    for (const [index, arg] of step.args.entries()) {
      const recorded = new Set(
        examples.get(calleeKey(step))?.flatMap(({ args }) => args.slice(index, index + 1).filter(isData)),
      );
      const own =
        typeof arg === 'string'
          ? [...recorded].sort((a, b) => lengthOf(a) - lengthOf(b)).slice(0, MAX_TEXT_EXAMPLES)
          : [...recorded].slice(0, MAX_EXAMPLES);
      const others = [...own, ...(typeof arg === 'number' ? numbers : [])];
      for (const values of [others, smallerValues(arg)])
        for (const other of values) yield scenario.with(at, { ...step, args: step.args.with(index, other) });
    }
  }
  yield scenario.map((step) => ({
    ...step,
    args: step.args.map((arg) => mapValue(arg, (part) => (typeof part === 'number' ? Math.abs(part) : part))),
  }));
  yield* withRealWords(scenario);
}

function* smallerValues(value: Value): Generator<Value> {
  if (typeof value === 'string') yield* shorterStrings(value);
  if (typeof value === 'number')
    yield* [Math.round(value), Number(value.toPrecision(2)), Math.abs(value), 1].filter((other) =>
      isRounder(other, value),
    );
  if (value === null || value === undefined) yield* [1, 'apple', true];
  if (isPrimitive(value)) return;
  if (value.kind === 'function') yield* plainThrower(value.source);
  if (!isComposite(value)) return;
  const twin = value.kind === 'array' ? twinAt(value.items) : -1;
  for (const word of twin < 0 ? [] : REAL_WORDS.slice(0, 3)) {
    const other = mapValue(value.items[twin], (part) => (typeof part === 'string' ? word : part));
    yield { ...value, items: value.items.with(twin, other) };
  }
  if (value.kind === 'array' && value.items.length > 3) {
    const half = value.items.length >> 1;
    yield { ...value, items: value.items.slice(0, half) };
    yield { ...value, items: value.items.slice(half) };
  }
  if (value.kind === 'array' || value.kind === 'object') {
    for (const index of value.items.keys()) yield withoutItem(value, index);
    // A nested structure is often no better than the same kind of thing inside it.
    yield* value.items.filter((item) => isComposite(item) && item.kind === value.kind);
  }
  for (const [index, item] of value.items.entries()) {
    for (const smaller of smallerValues(item)) yield { ...value, items: value.items.with(index, smaller) };
  }
}

/** Whole numbers of the suite's own are left alone: 1 would be shorter than a price of 250, but says less. */
function isRounder(other: number, value: number): boolean {
  return other !== value && (!Number.isInteger(value) || value < 0 || value > 1e6);
}

/** Drops whole words and marks, so that what is left still reads as it did. */
function* shorterStrings(text: string): Generator<string> {
  const tokens = text.match(/[A-Za-z]{1,12}|\d+|[^]/gu) ?? [];
  if (tokens.length === 1 && /^[A-Za-z\d]/.test(text)) return;
  for (let size = Math.ceil(tokens.length / 2); size >= 1; size = size > 3 ? Math.ceil(size / 2) : size - 1) {
    for (let at = 0; at + size <= tokens.length && size < tokens.length; at += size > 3 ? size : 1)
      yield tokens.toSpliced(at, size).join('');
  }
  yield 'apple';
}

const PLACEHOLDER = /^(foo|bar|baz|qux|foobar|asdf|blah|lorem|dummy|stuff|test|abc|xyz|temp|tmp|[a-z]|([a-z])\2{2,})$/i;
const REAL_WORDS = ['apple', 'pear', 'plum', 'cherry', 'lemon', 'mango'];

const isPlaceholder = (value: Value): value is string => typeof value === 'string' && PLACEHOLDER.test(value);

/** The scenario with one placeholder turned into a real word, wherever it stands as a value, a key or a part of a path. */
export function* withRealWords(scenario: Scenario): Generator<Scenario> {
  const texts = inputsOf(scenario).flatMap((part) => (isComposite(part) ? (part.keys ?? []) : [part]));
  const word = REAL_WORDS.find((each) => !texts.includes(each));
  for (const placeholder of word ? new Set(texts.filter(isPlaceholder)) : []) {
    const renamed = (text: string): string => text.replace(new RegExp(`\\b${placeholder}\\b`, 'g'), word!);
    const rename = (part: Value): Value =>
      typeof part === 'string'
        ? renamed(part)
        : isComposite(part) && part.keys
          ? { ...part, keys: part.keys.map(renamed) }
          : part;
    yield scenario.map((step) => ({ ...step, args: step.args.map((arg) => mapValue(arg, rename)) }));
  }
}
