import {
  calleeKey,
  isComposite,
  isPrimitive,
  kindOf,
  type Composite,
  type Primitive,
  type Ref,
  type Step,
  type Value,
} from '../scenario/scenario.js';

export interface Parameter {
  name: string;
  /** Of one element, for a rest parameter. */
  shape: Shape;
  optional: boolean;
  rest: boolean;
}

export interface Callable {
  file: string;
  parameters: Parameter[];
  /** Set when a test can reach it through an import alone. */
  callee?: Ref;
  /** The class, for a constructor. */
  constructs?: string;
}

/** What a test may call and read. */
export interface Api {
  /** By `calleeKey`. A method is there with and without its class. */
  callables: Map<string, Callable>;
  /** The project's classes, each with the names of its members that are not public. */
  classes: Map<string, string[]>;
}

/** Values for inputs, taken from source text. */
export interface Literals {
  strings: string[];
  numbers: number[];
  /** Names of properties that the code reads. */
  keys: string[];
}

export function callableOf(api: Api, step: Step): Callable | undefined {
  return (
    api.callables.get(calleeKey(step)) ??
    (typeof step.callee.root === 'number' ? api.callables.get(`.${step.callee.path.at(-1)}`) : undefined)
  );
}

export function parameterAt(api: Api, step: Step, index: number): Parameter | undefined {
  const parameters = callableOf(api, step)?.parameters ?? [];
  return parameters[index] ?? (parameters.at(-1)?.rest ? parameters.at(-1) : undefined);
}

export function shapeAt(api: Api, step: Step, index: number): Shape {
  return parameterAt(api, step, index)?.shape ?? ANY;
}

export function isPublicMember(api: Pick<Api, 'classes'>, owner: string, name: string): boolean {
  return !name.startsWith('_') && name !== 'constructor' && !api.classes.get(owner)?.includes(name);
}

export interface Field {
  key: string;
  shape: Shape;
  optional: boolean;
}

/** What a parameter's type allows. Recursive types make cycles. */
export type Shape =
  /** `usual` is a guess from recorded calls or from how the code uses it. */
  | { kind: 'any'; usual?: Shape }
  | { kind: 'string' | 'number' | 'boolean' | 'bigint' | 'date' }
  | { kind: 'literal'; value: Primitive }
  | { kind: 'array' | 'record'; of: Shape }
  | { kind: 'tuple'; items: Shape[] }
  | { kind: 'new'; name: string; args: Shape[] }
  | { kind: 'object'; fields: Field[]; isGuess?: boolean }
  | { kind: 'union'; options: Shape[] }
  | { kind: 'function'; returns: Shape }
  | { kind: 'instance'; name: string };

export const ANY: Shape = { kind: 'any' };

const misfits = [new WeakMap<Composite, Map<Shape, number>>(), new WeakMap<Composite, Map<Shape, number>>()];

/** The shape with its unions opened. */
export function optionsOf(shape: Shape, seen: Shape[] = [], found: Shape[] = []): Shape[] {
  if (shape.kind !== 'union') found.push(shape);
  else if (!seen.includes(shape) && seen.push(shape))
    for (const option of shape.options) optionsOf(option, seen, found);
  return found;
}

/** How far a value is from its type: 0 when it fits. A missing value counts less than one of another kind. */
export function misfit(value: Value, shape: Shape, countGuesses: boolean): number {
  if (!isComposite(value)) return leastMisfit(value, shape, countGuesses);
  // Values never change and a mutated one shares most of its parts, while nested unions make the work grow fast.
  const cache = misfits[Number(countGuesses)]!;
  const known = cache.get(value) ?? cache.set(value, new Map()).get(value)!;
  return known.get(shape) ?? known.set(shape, leastMisfit(value, shape, countGuesses)).get(shape)!;
}

function leastMisfit(value: Value, shape: Shape, countGuesses: boolean): number {
  const options = optionsOf(shape);
  let least = options.length === 0 ? 0 : Infinity;
  for (let index = 0; index < options.length && least > 0; index++)
    least = Math.min(least, misfitOfOption(value, options[index]!, countGuesses));
  return least;
}

function misfitOfOption(value: Value, shape: Shape, countGuesses: boolean): number {
  const kind = kindOf(value);
  if (shape.kind === 'any') return countGuesses && shape.usual ? misfit(value, shape.usual, true) / 2 : 0;
  if (shape.kind === 'literal' && Object.is(value, shape.value)) return 0;
  if (value === null || value === undefined) return 1;
  if (kind === 'ref') return /^(string|number|boolean|bigint|literal)$/.test(shape.kind) ? 3 : 0;
  if (shape.kind === 'function') return kind === 'function' || kind === 'spy' ? 0 : 3;
  if (shape.kind === 'literal') return kind === kindOf(shape.value) ? 2 : 3;
  if (kind !== (shape.kind === 'tuple' ? 'array' : shape.kind === 'record' ? 'object' : shape.kind)) return 3;
  if (!isComposite(value)) return 0;
  if (shape.kind === 'new' && shape.name !== value.name && !(shape.name === 'Error' && value.name?.endsWith('Error')))
    return 3;
  const inside = value.items.reduce<number>(
    (sum, item, index) => sum + misfit(item, itemShape(value, index, shape), countGuesses),
    0,
  );
  if (shape.kind === 'tuple') return inside + Math.abs(shape.items.length - value.items.length);
  if (shape.kind !== 'object') return inside;
  const missing = shape.fields.filter((field) => !field.optional && !value.keys!.includes(field.key));
  const excess = shape.isGuess ? [] : value.keys!.filter((key) => !shape.fields.some((field) => field.key === key));
  return inside + missing.length + excess.length;
}

/** The option of the shape that the value comes closest to. */
export function closestOption(value: Value, shape: Shape): Shape {
  const options = optionsOf(shape).flatMap((option) =>
    option.kind === 'any' && option.usual ? optionsOf(option.usual) : [option],
  );
  if (options.length < 2 || isPrimitive(value))
    return options.find((option) => misfit(value, option, true) === 0) ?? options[0] ?? ANY;
  const scores = options.map((option) => misfit(value, option, true));
  return options[scores.indexOf(Math.min(...scores))]!;
}

export function itemShape(value: Composite, index: number, shape: Shape): Shape {
  switch (shape.kind) {
    case 'array':
    case 'record':
      return shape.of;
    case 'tuple':
      return shape.items[index] ?? ANY;
    case 'new':
      return shape.args[index] ?? ANY;
    case 'object':
      return shape.fields.find((field) => field.key === value.keys?.[index])?.shape ?? ANY;
    case 'function':
      return shape.returns;
    default:
      return ANY;
  }
}

/** A shape that all the values fit. */
export function shapeOfValues(values: Value[]): Shape {
  const kinds = [...new Set(values.map(kindOf))];
  const options = kinds.map((kind): Shape => {
    const alike = values.filter((value) => kindOf(value) === kind);
    const composites = alike.filter(isComposite);
    if (kind === 'null' || kind === 'undefined') return { kind: 'literal', value: alike[0] as Primitive };
    if (kind === 'array') return { kind, of: shapeOfValues(composites.flatMap(({ items }) => items)) };
    if (kind === 'object') return { kind, fields: fieldsOf(composites), isGuess: true };
    if (kind === 'spy' || kind === 'function') return { kind: 'function', returns: ANY };
    return /^(string|number|boolean|bigint|date)$/.test(kind) ? ({ kind } as Shape) : ANY;
  });
  return options.length === 0 ? ANY : { kind: 'union', options };
}

function fieldsOf(objects: Composite[]): Field[] {
  return [...new Set(objects.flatMap(({ keys }) => keys!))].map((key) => {
    const values = objects
      .filter(({ keys }) => keys!.includes(key))
      .map(({ keys, items }) => items[keys!.indexOf(key)]);
    return { key, shape: shapeOfValues(values), optional: values.length < objects.length };
  });
}
