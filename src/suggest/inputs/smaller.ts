import { calleeKey, withoutOrphans, type Scenario } from '../scenario/scenario.js';
import { isComposite, isData, isPrimitive, mapValue, withoutItem, type Value } from '../scenario/value.js';
import { parameterAt } from './api.js';
import type { Taste } from './cost.js';
import { withRealWords } from './placeholders.js';

const MAX_EXAMPLES = 4;

/** Simpler and more familiar versions of a scenario, the boldest first. `numbers` are those of the mutated line. */
export function* smallerScenarios(
  scenario: Scenario,
  { api, examples }: Taste,
  numbers: number[],
): Generator<Scenario> {
  for (let length = 1; length < scenario.length; length++) yield scenario.slice(0, length);
  for (let index = scenario.length - 2; index >= 0; index--) yield withoutOrphans(scenario.toSpliced(index, 1));
  for (const [at, step] of scenario.entries()) {
    const last = parameterAt(api, step, step.args.length - 1);
    if (step.args.length > 0 && (!last || last.optional || last.rest))
      yield scenario.with(at, { ...step, args: step.args.slice(0, -1) });
    for (const [index, arg] of step.args.entries()) {
      const recorded = new Set(
        examples.get(calleeKey(step))?.flatMap(({ args }) => args.slice(index, index + 1).filter(isData)),
      );
      const others = [...[...recorded].slice(0, MAX_EXAMPLES), ...(typeof arg === 'number' ? numbers : [])];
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
  if (isPrimitive(value) || !isComposite(value)) return;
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
  if (text !== '') yield 'apple';
}
