/** One call of the project's code. */
export interface Step {
  id: number;
  callee: Ref;
  /** The class of the object whose method this is, when it has one. */
  owner?: string;
  construct?: boolean;
  args: Value[];
}

/** Calls in order; later ones may use the results of earlier ones. */
export type Scenario = Step[];

export const MAX_STEPS = 24;

/** What a test does with a call's result before it looks at it. */
export type Handling = 'plain' | 'await' | 'spread';

export type Subject =
  { kind: 'result'; step: number } | { kind: 'argument'; step: number; index: number } | { kind: 'spy'; name: string };

/** The one assertion of a test. `throws` and `completes` are about the last step. */
export type Check =
  | { kind: 'equals'; subject: Subject; path: (string | number)[]; expected: Value; strict: boolean }
  | { kind: 'throws'; name: string; message: string; by: 'part' | 'whole' | 'class' }
  | { kind: 'completes' };

/** Every argument, and everything inside them. */
export function inputsOf(scenario: Scenario): Value[] {
  return scenario.flatMap(({ args }) => args.flatMap((arg) => partsOf(arg)));
}

export function refsOf(step: Step): Ref[] {
  return [step.callee, ...inputsOf([step]).filter(isRef)];
}

/** Whether it is an export or a member of this name. */
export const isNamed = ({ root, path }: Ref, name: string): boolean => [root, ...path].join('#').endsWith(`#${name}`);

/** Leaves out the steps that use the result of a step that is not there. */
export function withoutOrphans(scenario: Scenario): Scenario {
  const ids = new Set<number>();
  return scenario.filter(
    (step) => refsOf(step).every(({ root }) => typeof root === 'string' || ids.has(root)) && ids.add(step.id),
  );
}

export const exportKey = (file: string, name: string): string => `${file}#${name}`;
export const fileOfExport = (key: string): string => key.slice(0, key.lastIndexOf('#'));
export const nameOfExport = (key: string): string => key.slice(key.lastIndexOf('#') + 1);

export function exportsUsedBy(scenario: Scenario): string[] {
  return [...new Set(scenario.flatMap(refsOf).flatMap(({ root }) => (typeof root === 'string' ? [root] : [])))];
}

/** The same for every call of one function or method. */
export function calleeKey({ callee, owner }: Step): string {
  return typeof callee.root === 'string'
    ? [callee.root, ...callee.path].join('.')
    : `${owner ?? ''}.${callee.path.at(-1) ?? ''}`;
}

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

/** A value as plain data, so that it can be stored, mutated, compared and written as source text. */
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
