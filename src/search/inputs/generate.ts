import { arrayOf, objectOf, type Scenario, type Step, type Value } from '../scenario/scenario.js';
import { ANY, optionsOf, type Api, type Callable, type Literals, type Shape } from './api.js';

/** What inputs are made from. */
export interface InputContext {
  random: Random;
  api: Api;
  /** Those of the mutated line, of its function and of its file. */
  literals: Literals[];
  /** Values that the suite's own calls passed. */
  recorded: Value[];
  /** The operands of the mutant's comparison, in the run of the input that is being mutated. */
  operands?: { left: number; right: number };
  /** The steps before the one being made. Making a value may add to them. */
  before: Scenario;
  newId(): number;
}

const MAX_DEPTH = 4;
const WORDS = ['apple', 'pear', 'Plum', 'red apple', 'apple-pie', '', ' ', '7', '42'];
const NUMBERS = [0, 1, 2, 3, 5, 10, 100, -1, -2, 0.5, 1.5];
const DATES = ['2024-03-15T12:00:00Z', '2024-03-16T12:00:00Z', '2024-02-29T12:00:00Z', '2023-12-31T12:00:00Z'].map(
  Date.parse,
);
const FUNCTIONS = [
  '(value) => value',
  '(first, second) => first === second',
  "() => { throw new Error('unavailable'); }",
];
const LOOSE: Shape[] = [
  ...(['string', 'string', 'number', 'number', 'boolean'] as const).map((kind) => ({ kind })),
  { kind: 'literal', value: null },
  { kind: 'literal', value: undefined },
  { kind: 'array', of: ANY },
  { kind: 'record', of: ANY },
  { kind: 'record', of: ANY },
];

/** One of the literals, more often a near one. */
function literal<K extends keyof Literals>(
  { random, literals }: InputContext,
  kind: K,
): Literals[K][number] | undefined {
  const found = literals.find(
    (level, index) => level[kind].length > 0 && (index === literals.length - 1 || random.chance(0.55)),
  );
  return found && random.pick<string | number>(found[kind]);
}

export function someString(context: InputContext): string {
  return (context.random.chance(0.7) ? literal(context, 'strings') : undefined) ?? context.random.pick(WORDS);
}

export function someNumber(context: InputContext): number {
  const found = context.random.chance(0.6) ? literal(context, 'numbers') : undefined;
  return found === undefined ? context.random.pick(NUMBERS) : found + context.random.pick([0, 0, 0, 1, -1]);
}

export function someKey(context: InputContext): string {
  return (
    (context.random.chance(0.7) ? literal(context, 'keys') : undefined) ?? context.random.pick(['name', 'id', 'size'])
  );
}

export function generate(wanted: Shape, context: InputContext, depth = 0): Value {
  const { random } = context;
  const options = optionsOf(wanted);
  const shape = options.length > 0 ? random.pick(options) : ANY;
  const inner = (part: Shape): Value => (depth > 2 * MAX_DEPTH ? undefined : generate(part, context, depth + 1));
  const several = <T>(make: () => T): T[] =>
    Array.from({ length: depth >= MAX_DEPTH ? 0 : random.pick([0, 1, 1, 2, 2, 3]) }, make);
  switch (shape.kind) {
    case 'any':
      if (shape.usual && random.chance(0.85)) return inner(shape.usual);
      return context.recorded.length > 0 && random.chance(0.3)
        ? random.pick(context.recorded)
        : inner(random.pick(LOOSE));
    case 'string':
      return someString(context);
    case 'number':
      return someNumber(context);
    case 'bigint':
      return BigInt(Math.trunc(someNumber(context)));
    case 'boolean':
      return random.chance(0.5);
    case 'date':
      return { kind: 'date', time: random.pick(DATES) };
    case 'literal':
      return shape.value;
    case 'array':
      return arrayOf(several(() => inner(shape.of)));
    case 'tuple':
      return arrayOf(shape.items.map(inner));
    case 'new':
      return { kind: 'new', name: shape.name, items: shape.args.map(inner) };
    case 'record':
      return objectOf([...new Map(several(() => [someKey(context), inner(shape.of)] as const))]);
    case 'object': {
      const share = depth >= MAX_DEPTH ? 0 : Math.min(0.5, 2 / shape.fields.length);
      return objectOf(
        shape.fields
          .filter((field) => !field.optional || random.chance(share))
          .map((field) => [field.key, inner(field.shape)]),
      );
    }
    case 'function':
      if (random.chance(0.25)) return { kind: 'function', source: random.pick(FUNCTIONS) };
      return { kind: 'spy', name: `spy${context.newId()}`, items: [inner(shape.returns)] };
    default:
      return shape.kind === 'instance' && depth < MAX_DEPTH ? instanceOf(shape.name, context, depth) : undefined;
  }
}

function instanceOf(name: string, context: InputContext, depth: number): Value {
  const maker = [...context.api.callables.values()].find((callable) => callable.constructs === name);
  if (!maker?.callee) return undefined;
  const made = context.before.filter((step) => step.construct && step.callee.root === maker.callee!.root);
  if (made.length > 0 && context.random.chance(0.7))
    return { kind: 'ref', root: context.random.pick(made).id, path: [] };
  const step = generateCall(maker, context, depth + 1);
  context.before.push(step);
  return { kind: 'ref', root: step.id, path: [] };
}

export function generateArguments(
  { parameters }: Pick<Callable, 'parameters'>,
  context: InputContext,
  depth = 0,
): Value[] {
  const args: Value[] = [];
  for (const { shape, optional, rest } of parameters) {
    if (optional && context.random.chance(0.4)) break;
    for (let count = rest ? context.random.below(4) : 1; count > 0; count--) args.push(generate(shape, context, depth));
  }
  return args;
}

/** A call of something that a test can import. */
export function generateCall(callable: Callable, context: InputContext, depth = 0): Step {
  const args = generateArguments(callable, context, depth);
  return { id: context.newId(), callee: callable.callee!, construct: callable.constructs !== undefined, args };
}

export interface Random {
  /** A whole number from 0 up to, but not including, the limit. */
  below(limit: number): number;
  chance(probability: number): boolean;
  pick<T>(items: readonly T[]): T;
}

/** A linear congruential generator: only its high bits are used, and those are even enough for fuzzing. */
export function seededRandom(seed: number): Random {
  let state = seed >>> 0;
  const next = (): number => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const below = (limit: number): number => Math.floor(next() * limit);
  return { below, chance: (probability) => next() < probability, pick: (items) => items[below(items.length)]! };
}
