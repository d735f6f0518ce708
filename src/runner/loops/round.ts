// What one round of a loop does: which expressions decide whether there is another, and what it may change.
import type { Node } from 'oxc-parser';
import type { SampledValue } from '../../model/probes.js';
import { isLoop, partsOf, pathOf, targetsOf, type Loop } from './paths.js';

/** Built-in functions that only read their receiver and their arguments. */
const READING = new Set(
  `abs ceil floor max min pow round sign sqrt trunc isArray isFinite isInteger isNaN has get
  at charAt charCodeAt codePointAt endsWith includes indexOf lastIndexOf slice startsWith substring trim`.split(/\s+/),
);
/** Those that change their receiver and nothing else. */
const CHANGING = new Set(['push', 'unshift', 'pop', 'shift', 'add', 'set']);
const JUMPS = ['BreakStatement', 'ContinueStatement', 'ReturnStatement', 'ThrowStatement'];
const RUN_OTHER_CODE = ['NewExpression', 'TaggedTemplateExpression', 'SpreadElement', 'ImportExpression', 'JSXElement'];

export interface Write {
  target: Node;
  /** The assignment, or whatever else gives the value. */
  by: Node;
  /** The conditions under which it happens. */
  guards: Node[];
}

export interface Round {
  /** The loop's condition, and each condition around a jump. */
  deciding: Node[];
  /** By the name of the variable or the property, since two paths may lead to one property. */
  writes: Map<string, Write[]>;
  /** The ids of the objects whose elements it may change. */
  changed: Set<number>;
  /** It runs code that we cannot see into, which may change any object. */
  runsOtherCode: boolean;
}

/** A path's value in a sampled round. Undefined where none was taken. */
export type Look = (node: Node) => SampledValue | undefined;

export const nameOf = (path: string): string => path.split('.').at(-1)!;

export function isReadingCall(node: Node, look: Look): boolean {
  return node.type === 'CallExpression' && READING.has(look(node.callee)?.native ?? '');
}

/** Null for a loop that catches errors, since then any statement may be a jump. */
export function readRound(loop: Loop, look: Look): Round | null {
  const round: Round = {
    deciding: loop.test ? [loop.test] : [],
    writes: new Map(),
    changed: new Set(),
    runsOtherCode: false,
  };
  let catches = false;

  const change = (object: Node): void => {
    const value = look(object);
    if (value) round.changed.add(value.id);
    else round.runsOtherCode = true;
  };
  const write = (pattern: Node, by: Node, guards: Node[]): void => {
    for (const target of targetsOf(pattern)) {
      const path = pathOf(target);
      if (path) round.writes.set(nameOf(path), [...(round.writes.get(nameOf(path)) ?? []), { target, by, guards }]);
      if (target.type !== 'MemberExpression') continue;
      if (target.computed || nameOf(path ?? '') === 'length') change(target.object);
      else round.runsOtherCode ||= !look(target);
    }
  };
  const note = (node: Node, guards: Node[]): void => {
    if (node.type === 'AssignmentExpression') write(node.left, node, guards);
    else if (node.type === 'UpdateExpression') write(node.argument, node, guards);
    else if (node.type === 'VariableDeclarator') write(node.id, node, guards);
    else if (node.type === 'ForInStatement' || node.type === 'ForOfStatement') write(node.left, node, guards);
    else if (JUMPS.includes(node.type)) round.deciding.push(...guards);
    if (node.type === 'CallExpression' && !isReadingCall(node, look)) {
      if (node.callee.type === 'MemberExpression' && CHANGING.has(look(node.callee)?.native ?? ''))
        change(node.callee.object);
      else round.runsOtherCode = true;
    }
    catches ||= node.type === 'TryStatement';
    round.runsOtherCode ||=
      RUN_OTHER_CODE.includes(node.type) ||
      node.type === 'ForOfStatement' ||
      (node.type === 'UnaryExpression' && node.operator === 'delete') ||
      look(node)?.kind === 'unknown';
  };
  const visit = (node: Node, guards: Node[]): void => {
    note(node, guards);
    const own = conditionsOf(node);
    for (const child of partsOf(node))
      visit(child, own.includes(child) && !isLoop(node) ? guards : [...guards, ...own]);
  };

  for (const part of [loop.test, 'update' in loop ? loop.update : null, loop.body]) if (part) visit(part, []);
  return catches ? null : round;
}

/** What decides whether, or how often, the node's other parts run. */
function conditionsOf(node: Node): Node[] {
  if (node.type === 'SwitchStatement') return [node.discriminant, ...node.cases.flatMap(({ test }) => test ?? [])];
  if (node.type === 'ForInStatement' || node.type === 'ForOfStatement') return [node];
  if (node.type === 'LogicalExpression') return [node.left];
  if (node.type === 'AssignmentExpression' && /^(&&|\|\||\?\?)=$/.test(node.operator)) return [node.left];
  if (node.type === 'MemberExpression' && node.optional) return [node.object];
  if (node.type === 'CallExpression' && (node.optional || ('optional' in node.callee && node.callee.optional)))
    return [node.callee];
  return 'test' in node && node.test ? [node.test] : [];
}
