import {
  arrayOf,
  isComposite,
  isPrimitive,
  objectOf,
  partsOf,
  withoutItem,
  type Composite,
  type Value,
} from '../scenario/scenario.js';
import { ANY, closestOption, itemShape, type Shape } from './api.js';
import { generate, someKey, someNumber, someString, type InputContext } from './generate.js';

/** What makes guards fire. */
const GUARD_VALUES: Value[] = [
  null,
  null,
  undefined,
  undefined,
  '',
  0,
  -1,
  false,
  true,
  'apple',
  42,
  arrayOf([]),
  objectOf([]),
];
const MAX_ITEMS = 120;

/** The value with one small change somewhere inside it. */
export function mutateValue(value: Value, declared: Shape, context: InputContext): Value {
  const { random } = context;
  const shape = closestOption(value, declared);
  if (isComposite(value) && value.items.length > 0 && random.chance(value.kind === 'new' ? 0.9 : 0.6)) {
    const index = random.below(value.items.length);
    return {
      ...value,
      items: value.items.with(index, mutateValue(value.items[index], itemShape(value, index, shape), context)),
    };
  }
  if (random.chance(0.1)) return random.pick(GUARD_VALUES);
  if (shape.kind === 'literal' ? random.chance(0.85) : random.chance(0.15)) return generate(declared, context);
  if (typeof value === 'string') return mutateString(value, context);
  if (typeof value === 'number') return mutateNumber(value, context);
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'bigint') return value + BigInt(random.pick([1, -1]));
  if (isPrimitive(value)) return generate(declared, context);
  if (value.kind === 'date') return { kind: 'date', time: mutateTime(value.time, context) };
  if (value.kind === 'array') return arrayOf(mutateItems(value, shape, context));
  if (value.kind === 'object') return mutateFields(value, shape, context);
  return generate(
    shape.kind === 'any' && value.kind !== 'ref' ? { kind: 'function', returns: ANY } : declared,
    context,
  );
}

function mutateItems(value: Composite, shape: Shape, context: InputContext): Value[] {
  const { random } = context;
  const { items } = value;
  const of = itemShape(value, 0, shape);
  const another = (): Value => {
    if (items.length === 0 || random.chance(0.3)) return generate(of, context, 1);
    return random.chance(0.4) ? random.pick(items) : mutateValue(random.pick(items), of, context);
  };
  const resized = (): Value[] => {
    const filler = another();
    const length = Math.min(aimedLength(items.length, context), Math.floor(MAX_ITEMS / partsOf(filler).length));
    return Array.from({ length }, (_, index) => (index < items.length ? items[index] : filler));
  };
  if (context.operands && random.chance(0.4)) return resized();
  return random.pick([
    () => [],
    () => [...items, another()],
    () => items.toSpliced(random.below(items.length + 1), 0, another()),
    () => items.toSpliced(random.below(items.length), 1),
    () => items.slice(0, 1),
    () => items.toReversed(),
  ])();
}

function mutateFields(value: Composite, shape: Shape, context: InputContext): Value {
  const { random } = context;
  if (value.items.length > 0 && random.chance(0.35)) return withoutItem(value, random.below(value.items.length));
  const fields = shape.kind === 'object' ? shape.fields : [];
  const named = someKey(context);
  const field =
    fields.length > 0 && random.chance(0.9)
      ? (fields.find(({ key }) => key === named) ?? random.pick(fields))
      : undefined;
  const sibling = !field && value.items.length > 0 && random.chance(0.4);
  const item = sibling
    ? random.pick(value.items)
    : generate(field?.shape ?? (shape.kind === 'record' ? shape.of : ANY), context, 1);
  return objectOf([
    ...new Map(value.keys!.map((key, index) => [key, value.items[index]])).set(field?.key ?? named, item),
  ]);
}

/** Longer inputs make tests that nobody reads. */
const MAX_LENGTH = 300;
const MAX_NUMBER = 2 ** 53;
const CHARACTERS = [...' .,:/-_#?=!<>*+%$|&@"\'\\[]()0179azAZ\n\té'];

export function mutateNumber(value: number, context: InputContext): number {
  const { random, operands } = context;
  let next: number;
  if (operands && random.chance(0.6)) {
    const { left, right } = operands;
    // The value may be an operand, a term of one or a factor of one, on either side.
    next = random.pick([
      left,
      right,
      value + right - left,
      value + left - right,
      (value * right) / left,
      (value * left) / right,
    ]);
  } else if (random.chance(0.03)) {
    return random.pick([NaN, Infinity]);
  } else {
    next = random.chance(0.45)
      ? someNumber(context)
      : random.pick([0, 1, -1, -value, value + 1, value - 1, value * 2, value / 2, value + 0.5]);
  }
  // Adding 0 turns -0 into 0.
  return Math.abs(next) <= MAX_NUMBER ? next + 0 : 0;
}

/** A length that may put a comparison of lengths on its boundary. */
export function aimedLength(length: number, context: InputContext): number {
  const aimed = Math.round(mutateNumber(length, context));
  return aimed >= 0 && aimed <= MAX_LENGTH ? aimed : length + 1;
}

const tokensOf = (text: string): string[] => text.match(/[A-Za-z_]+|\d+(?:\.\d+)?|[=!<>&|]+|[^]/gu) ?? [''];

export function mutateString(text: string, context: InputContext): string {
  const { random } = context;
  const piece = (): string => (random.chance(0.65) ? someString(context) : random.pick(CHARACTERS));
  const recorded = (): string => {
    const found = context.recorded.length > 0 ? random.pick(context.recorded) : undefined;
    return typeof found === 'string' ? found : piece();
  };
  // The suite's own strings are a dictionary of the syntax that the code reads.
  const recordedTokens = (): string => {
    const others = tokensOf(recorded());
    const from = random.below(others.length);
    return others.slice(from, from + random.pick([1, 1, 2, 3, 5])).join('');
  };
  const at = random.below(text.length + 1);
  const end = Math.min(text.length, at + 1 + random.below(4));
  const tokens = tokensOf(text);
  const withToken = (change: (token: string) => string): string => {
    const index = random.below(tokens.length);
    return tokens.with(index, change(tokens[index]!)).join('');
  };
  const resized = (): string => {
    const length = aimedLength(text.length, context);
    return text.slice(0, length).padEnd(length, random.pick([text || 'apple', text.at(-1) ?? '7', 'apple']));
  };
  const withNumber = (): string => {
    const numbers = [...text.matchAll(/-?\d+(?:\.\d+)?/g)];
    if (numbers.length === 0) return withToken(() => String(someNumber(context)));
    const { 0: digits, index } = random.pick(numbers);
    return text.slice(0, index) + mutateNumber(Number(digits), context) + text.slice(index + digits.length);
  };
  if (context.operands && random.chance(0.4)) return random.pick([resized, withNumber])();
  return random
    .pick([
      piece,
      recorded,
      resized,
      withNumber,
      () => '',
      () => text + piece(),
      () => piece() + text,
      () => text + recorded(),
      () => text.slice(0, at) + piece() + text.slice(at),
      () => text.slice(0, at) + piece() + text.slice(end),
      () => text.slice(0, at) + text.slice(end),
      () => text.slice(0, at),
      () => text.slice(at),
      () => text.slice(0, end) + text.slice(at),
      () => withToken(piece),
      () => withToken(piece),
      () => withToken(recordedTokens),
      () => withToken(recordedTokens),
      () => withToken((token) => recordedTokens() + token),
      () => withToken(() => ''),
      () => withToken((token) => token + piece()),
      () => random.pick([text.toUpperCase(), text.toLowerCase(), text + text, ` ${text} `]),
    ])()
    .slice(0, Math.max(MAX_LENGTH, text.length));
}

const DAY = 86_400_000;

export function mutateTime(time: number, context: InputContext): number {
  const { random, operands } = context;
  if (operands && random.chance(0.5)) return Math.round(mutateNumber(time, context));
  return random.chance(0.05)
    ? NaN
    : time + random.pick([1, -1]) * random.pick([1, DAY, DAY, 7 * DAY, 31 * DAY, 365 * DAY, someNumber(context) * DAY]);
}
