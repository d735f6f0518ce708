import {
  arrayOf,
  isComposite,
  isPrimitive,
  objectOf,
  partsOf,
  withoutItem,
  type Composite,
  type Value,
} from '../scenario/value.js';
import { generate, someKey, type Supply } from './generate.js';
import { aimedLength, nudgeNumber, nudgeString, nudgeTime } from './nudge-primitive.js';
import { ANY, closestOption, itemShape, type Shape } from './shape.js';

/** What makes guards fire. */
const GUARD_FOOD: Value[] = [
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
export function nudgeValue(value: Value, declared: Shape, supply: Supply): Value {
  const { random } = supply;
  const shape = closestOption(value, declared);
  if (isComposite(value) && value.items.length > 0 && random.chance(value.kind === 'new' ? 0.9 : 0.6)) {
    const index = random.below(value.items.length);
    return {
      ...value,
      items: value.items.with(index, nudgeValue(value.items[index], itemShape(value, index, shape), supply)),
    };
  }
  if (random.chance(0.1)) return random.pick(GUARD_FOOD);
  if (shape.kind === 'literal' ? random.chance(0.85) : random.chance(0.15)) return generate(declared, supply);
  if (typeof value === 'string') return nudgeString(value, supply);
  if (typeof value === 'number') return nudgeNumber(value, supply);
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'bigint') return value + BigInt(random.pick([1, -1]));
  if (isPrimitive(value)) return generate(declared, supply);
  if (value.kind === 'date') return { kind: 'date', time: nudgeTime(value.time, supply) };
  if (value.kind === 'array') return arrayOf(nudgeItems(value, shape, supply));
  if (value.kind === 'object') return nudgeFields(value, shape, supply);
  return generate(shape.kind === 'any' && value.kind !== 'ref' ? { kind: 'function', returns: ANY } : declared, supply);
}

function nudgeItems(value: Composite, shape: Shape, supply: Supply): Value[] {
  const { random } = supply;
  const { items } = value;
  const of = itemShape(value, 0, shape);
  const another = (): Value => {
    if (items.length === 0 || random.chance(0.3)) return generate(of, supply, 1);
    return random.chance(0.4) ? random.pick(items) : nudgeValue(random.pick(items), of, supply);
  };
  const resized = (): Value[] => {
    const filler = another();
    const length = Math.min(aimedLength(items.length, supply), Math.floor(MAX_ITEMS / partsOf(filler).length));
    return Array.from({ length }, (_, index) => (index < items.length ? items[index] : filler));
  };
  if (supply.operands && random.chance(0.4)) return resized();
  return random.pick([
    () => [],
    () => [...items, another()],
    () => items.toSpliced(random.below(items.length + 1), 0, another()),
    () => items.toSpliced(random.below(items.length), 1),
    () => items.slice(0, 1),
    () => items.toReversed(),
  ])();
}

function nudgeFields(value: Composite, shape: Shape, supply: Supply): Value {
  const { random } = supply;
  if (value.items.length > 0 && random.chance(0.35)) return withoutItem(value, random.below(value.items.length));
  const fields = shape.kind === 'object' ? shape.fields : [];
  const named = someKey(supply);
  const field =
    fields.length > 0 && random.chance(0.9)
      ? (fields.find(({ key }) => key === named) ?? random.pick(fields))
      : undefined;
  const sibling = !field && value.items.length > 0 && random.chance(0.4);
  const item = sibling
    ? random.pick(value.items)
    : generate(field?.shape ?? (shape.kind === 'record' ? shape.of : ANY), supply, 1);
  return objectOf([
    ...new Map(value.keys!.map((key, index) => [key, value.items[index]])).set(field?.key ?? named, item),
  ]);
}
