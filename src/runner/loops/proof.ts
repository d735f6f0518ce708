// A loop cannot end when all that decides its course repeats, apart from counters that move away from all that they meet.
import type { Node } from 'oxc-parser';
import type { LoopSample, SampledValue } from '../../model/probes.js';
import { BUILT_INS, localsOf, partsOf, pathOf, rootOf, type Loop } from './paths.js';
import { isReadingCall, nameOf, readRound, type Round, type Write } from './round.js';

const COMPARISONS = ['<', '<=', '>', '>=', '==', '===', '!=', '!=='];
const READS_AT_INDEX = ['charAt', 'charCodeAt', 'codePointAt'];
const OPERATIONS = ['BinaryExpression', 'LogicalExpression', 'ConditionalExpression', 'SequenceExpression'];
const CONSTANTS = ['undefined', 'NaN', 'Infinity'];
const ARITHMETIC: Record<string, ((a: number, b: number) => number) | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

export interface Surroundings {
  /** No code outside the loop's function can assign to this variable. */
  isPrivate(name: string): boolean;
  /** A caller has a `catch` that lets our error pass, and may keep one by which other code ends the loop. */
  rethrows: boolean;
}

interface Known extends Pick<Surroundings, 'isPrivate'> {
  round: Round;
  samples: LoopSample[];
  locals: Set<string>;
}

/** A number that only ever moves one way, and where it stood in the first sampled round. */
interface Counter {
  direction: number;
  value: number;
}

/** `samples` are of rounds that followed each other. */
export function cannotEnd(loop: Loop, samples: LoopSample[], { isPrivate, rethrows }: Surroundings): boolean {
  const writes = readRound(loop, () => undefined)?.writes;
  if (!writes) return false;
  // A sample says nothing of the objects that a variable comes to hold later in the round.
  const isMoved = (path: string): boolean => writes.has(nameOf(path)) && !isPrimitive(samples[0]![path]);
  const round = readRound(loop, (node) => {
    const path = pathOf(node) ?? '';
    const value = samples[0]![path];
    return value?.kind !== 'unknown' && prefixesOf(path).some(isMoved) ? undefined : value;
  })!;
  if (round.runsOtherCode && rethrows) return false;
  const state = stateOf({ round, samples, isPrivate, locals: localsOf(loop) });
  if (!state) return false;
  const states = samples.map((sample) => state.map((path) => sample[path]!.id).join());
  return new Set(states).size < states.length;
}

const prefixesOf = (path: string): string[] => path.split('.').map((_, last, all) => all.slice(0, last + 1).join('.'));
const isPrimitive = (value?: SampledValue): boolean => ['number', 'string', 'primitive'].includes(value?.kind ?? '');

/** The paths whose values at the start of a round settle its course and their own next values. Null when more than those does. */
function stateOf(known: Known): string[] | null {
  const { round, samples, locals } = known;
  const state = new Set<string>();
  const followed = new Set<string>();
  const look = (node: Node): SampledValue | undefined => samples[0]![pathOf(node) ?? ''];
  const keepsObjects =
    !round.runsOtherCode &&
    round.changed.size === 0 &&
    [...round.writes.values()].flat().every(({ target }) => target.type === 'Identifier');

  const follows = (name: string): boolean =>
    followed.has(name) ||
    (followed.add(name), round.writes.get(name) ?? []).every(({ by, guards }) => [by, ...guards].every(isSettled));

  const isSettledPath = (path: string): boolean => {
    const [root, ...properties] = path.split('.');
    const isReachedAnew = prefixesOf(path)
      .slice(0, -1)
      .some((prefix) => round.writes.has(nameOf(prefix)));
    if (isReachedAnew && !keepsObjects && !samples.every((sample) => isPrimitive(sample[root!]))) return false;
    if (!locals.has(root!)) {
      if (!isOurs(path, known)) return CONSTANTS.includes(path);
      for (const prefix of prefixesOf(path)) state.add(prefix);
    }
    return [root!, ...properties].every(follows);
  };

  /** The comparison or the read gives the same for ever, wherever its counter goes. */
  const isLeftBehind = (node: Node): boolean => {
    if (node.type === 'BinaryExpression' && COMPARISONS.includes(node.operator))
      return hasPassed(node.left, node.right) || hasPassed(node.right, node.left);
    const isCall = node.type === 'CallExpression' && READS_AT_INDEX.includes(look(node.callee)?.native ?? '');
    const access = isCall ? node.callee : node;
    if (access.type !== 'MemberExpression' || access.computed === isCall) return false;
    const counter = counterIn(isCall ? node.arguments[0] : access.property, known);
    const length = lengthOf(access.object, known);
    if (!counter || length === undefined) return false;
    return counter.direction < 0 ? counter.value <= -1 : counter.value >= length && isSettled(access.object);
  };
  const hasPassed = (side: Node, bound: Node): boolean => {
    const counter = counterIn(side, known);
    if (!counter) return false;
    if (counter.direction < 0 && counter.value < leastOf(bound, known)) return true;
    return counter.direction * (counter.value - constantOf(bound, known)) > 0;
  };

  function isSettled(node: Node): boolean {
    const path = pathOf(node);
    if (path) return isSettledPath(path);
    if (isLeftBehind(node)) return true;
    switch (node.type) {
      case 'Literal':
        return !('regex' in node);
      case 'MemberExpression': {
        const isOfKnownList = node.computed && lengthOf(node.object, known) !== undefined;
        return (
          (keepsObjects || isOfKnownList) && isSettled(node.object) && (!node.computed || isSettled(node.property))
        );
      }
      case 'CallExpression':
        return isReadingCall(node, look) && partsOf(node).every(isSettled);
      case 'VariableDeclarator':
        return node.id.type === 'Identifier' && (!node.init || isSettled(node.init));
      case 'UnaryExpression':
        return node.operator !== 'delete' && isSettled(node.argument);
      default:
        return (
          [...OPERATIONS, 'AssignmentExpression', 'UpdateExpression'].includes(node.type) &&
          partsOf(node).every(isSettled)
        );
    }
  }

  return round.deciding.every(isSettled) ? [...state] : null;
}

/** The path was sampled, and only the loop's own assignments can change what it leads to. */
function isOurs(path: string, { round, samples, isPrivate }: Known): boolean {
  const values = samples.flatMap((sample) => prefixesOf(path).map((prefix) => sample[prefix]));
  if (values.some((value) => !value || value.kind === 'unknown' || round.changed.has(value.id))) return false;
  if (!round.runsOtherCode || BUILT_INS.includes(rootOf(path))) return true;
  return isPrivate(rootOf(path)) && samples.every((sample) => isPrimitive(sample[rootOf(path)]));
}

function isWritten(path: string, { writes }: Round): boolean {
  return path.split('.').some((name) => writes.has(name));
}

/** Of a text or an array that the loop does not replace. */
function lengthOf(node: Node, { round, samples }: Known): number | undefined {
  const path = pathOf(node) ?? '';
  return isWritten(path, round) ? undefined : samples[0]![path]?.length;
}

/** NaN unless it is a number that the loop cannot change. */
function constantOf(node: Node, known: Known): number {
  const path = pathOf(node);
  if (path)
    return isWritten(path, known.round) || !isOurs(path, known) ? NaN : (known.samples[0]![path]!.number ?? NaN);
  if (node.type === 'Literal') return typeof node.value === 'number' ? node.value : NaN;
  if (node.type === 'UnaryExpression' && node.operator === '-') return -constantOf(node.argument, known);
  if (node.type !== 'BinaryExpression') return NaN;
  return ARITHMETIC[node.operator]?.(constantOf(node.left, known), constantOf(node.right, known)) ?? NaN;
}

/** A length may change, and never falls below zero. */
function leastOf(node: Node, known: Known): number {
  if (node.type === 'BinaryExpression' && (node.operator === '+' || node.operator === '-'))
    return ARITHMETIC[node.operator]!(leastOf(node.left, known), constantOf(node.right, known));
  const isLength = node.type === 'MemberExpression' && nameOf(pathOf(node) ?? '') === 'length';
  return isLength && lengthOf(node.object, known) !== undefined ? 0 : NaN;
}

function stepOf({ by }: Write, known: Known): number {
  if (by.type === 'UpdateExpression') return by.operator === '++' ? 1 : -1;
  if (by.type !== 'AssignmentExpression') return NaN;
  const { left, right, operator } = by;
  if (operator === '+=' || operator === '-=') return ARITHMETIC[operator[0]!]!(0, constantOf(right, known));
  const isSpeltOut = operator === '=' && right.type === 'BinaryExpression' && pathOf(right.left) === pathOf(left);
  return isSpeltOut && /^[+-]$/.test(right.operator)
    ? ARITHMETIC[right.operator]!(0, constantOf(right.right, known))
    : NaN;
}

/** `i`, `i++` or `i + 1`. */
function counterIn(node: Node | undefined, known: Known): Counter | undefined {
  if (node?.type === 'UpdateExpression') return counterIn(node.argument, known);
  if (node?.type === 'BinaryExpression' && /^[+-]$/.test(node.operator)) {
    const inner = counterIn(node.left, known);
    return inner && { ...inner, value: ARITHMETIC[node.operator]!(inner.value, constantOf(node.right, known)) };
  }
  const path = node && pathOf(node);
  if (!path || !isOurs(path, known) || isWritten(path.replace(/\.?[^.]+$/, ''), known.round)) return undefined;
  const writes = known.round.writes.get(nameOf(path)) ?? [];
  const [direction, ...others] = new Set(
    writes.map((write) => (pathOf(write.target) === path ? Math.sign(stepOf(write, known)) : NaN)),
  );
  return direction && others.length === 0 ? { direction, value: known.samples[0]![path]!.number ?? NaN } : undefined;
}
