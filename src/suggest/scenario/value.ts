export type Primitive = string | number | boolean | bigint | null | undefined;

/** An export (`file#name`) or the result of an earlier step (its id), and the properties to follow from there. */
export interface Ref {
  kind: 'ref';
  root: string | number;
  path: string[];
}

/**
 * `new` is a built-in such as `Set`, with its constructor's arguments. `instance` holds the public fields of an object
 * that cannot be written as a literal. `spy` is a callback that notes its calls and returns its one item.
 */
export interface Composite {
  kind: 'array' | 'object' | 'new' | 'instance' | 'spy';
  items: Value[];
  /** For `object` and `instance`, one for each item. */
  keys?: string[];
  /** The class of a `new` or an `instance`; what tells a `spy` from the others. */
  name?: string;
}

/** A value as plain data, so that it can be stored, nudged, compared and written as source text. */
export type Value =
  | Primitive
  | Composite
  | Ref
  | { kind: 'date'; time: number }
  | { kind: 'function'; source: string }
  /** Known only by its type. */
  | { kind: 'opaque'; name: string }
  /** Too deep, too large or different from run to run: it tells nothing apart. */
  | { kind: 'unknown' };

export const UNKNOWN: Value = { kind: 'unknown' };

export const isPrimitive = (value: Value): value is Primitive => typeof value !== 'object' || value === null;
export const isComposite = (value: Value): value is Composite => !isPrimitive(value) && 'items' in value;
export const isRef = (value: Value): value is Ref => !isPrimitive(value) && value.kind === 'ref';
export const kindOf = (value: Value): string =>
  value === null ? 'null' : isPrimitive(value) ? typeof value : value.kind;

export const arrayOf = (items: Value[]): Composite => ({ kind: 'array', items });
export const objectOf = (entries: [string, Value][]): Composite => ({
  kind: 'object',
  keys: entries.map(([key]) => key),
  items: entries.map(([, item]) => item),
});

export function withoutItem(value: Composite, index: number): Composite {
  return {
    ...value,
    items: value.items.toSpliced(index, 1),
    ...(value.keys && { keys: value.keys.toSpliced(index, 1) }),
  };
}

/** The value and everything inside it. */
export function partsOf(value: Value, parts: Value[] = []): Value[] {
  parts.push(value);
  if (isComposite(value)) for (const item of value.items) partsOf(item, parts);
  return parts;
}

/** Rebuilds a value from the inside out. */
export function mapValue(value: Value, change: (part: Value) => Value): Value {
  return change(isComposite(value) ? { ...value, items: value.items.map((item) => mapValue(item, change)) } : value);
}

/** Whether a literal can stand for it in an equality assertion. */
export function isData(value: Value): boolean {
  if (isPrimitive(value) || value.kind === 'date') return true;
  return (value.kind === 'array' || value.kind === 'object' || value.kind === 'new') && value.items.every(isData);
}
