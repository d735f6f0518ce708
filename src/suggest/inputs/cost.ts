import { show } from '../scenario/print.js';
import { inputsOf, isNamed, type Check, type Scenario, type Step } from '../scenario/scenario.js';
import { arrayOf, isComposite, isPrimitive, type Value } from '../scenario/value.js';
import { callableOf, shapeAt, type Api } from './api.js';
import { isPlaceholder } from './placeholders.js';
import { misfit } from './shape.js';

/** What a good test for one mutant looks like. */
export interface Taste {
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
const PER_BLEMISH = 400;
const PER_STRANGE_VALUE = 8;
const PER_PLACEHOLDER = 20;
/** Results that are more likely an accident than a behaviour worth pinning. */
const ACCIDENTAL = /\bNaN\b|(?<![\w'])-0\b(?!\.)|\[object Object\]|'[^']*undefined[^']*'/;

/** How far the arguments are from their types. */
export function oddnessOf(scenario: Scenario, api: Api): number {
  return scenario
    .flatMap((step) => step.args.map((arg, index) => misfit(arg, shapeAt(api, step, index), true)))
    .reduce((sum, part) => sum + part, 0);
}

/** How much a test would make its reader frown: inputs outside their types, odd values, a detour to the mutated function. */
export function blemishes(scenario: Scenario, check: Check, { api, file, subject }: Taste): number {
  const frowns: [boolean, number][] = [
    [check.kind === 'equals' && ACCIDENTAL.test(show(check.expected)), 1],
    [inputsOf(scenario).some((part) => typeof part === 'number' && !Number.isFinite(part)), 0.5],
    [!scenario.some((step) => callableOf(api, step)?.file === file), 0.25],
    [subject !== undefined && !scenario.some(({ callee }) => isNamed(callee, subject)), 0.25],
  ];
  return frowns.reduce((sum, [holds, weight]) => sum + (holds ? weight : 0), oddnessOf(scenario, api));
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
export function costOf(scenario: Scenario, check: Check, taste: Taste): number {
  const parts = inputsOf(scenario);
  const strange = parts.filter(
    (part) => (typeof part === 'string' || typeof part === 'number') && !taste.familiar.has(part),
  );
  const farFetched = strange.filter((part) => !taste.nearby.has(part) || (typeof part === 'number' && part < 0));
  const placeholders = parts.flatMap((part) => (isComposite(part) ? (part.keys ?? []) : [part])).filter(isPlaceholder);
  const looking =
    check.kind === 'equals' ? check.path.length * 5 + (check.subject.kind === 'result' ? 0 : PER_STEP + 10) : 0;
  const oddities =
    blemishes(scenario, check, taste) * PER_BLEMISH +
    (strange.length + farFetched.length) * PER_STRANGE_VALUE +
    placeholders.length * PER_PLACEHOLDER;
  return sizeOf(scenario) + looking + oddities;
}
