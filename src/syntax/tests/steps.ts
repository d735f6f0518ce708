import { ts } from 'ts-morph';
import { functionIn, functionOf } from './declarations.js';
import { isFunction, isReference, isType, unwrap, walk, wrapped, type FunctionNode } from './nodes.js';
import type { Reader } from './reader.js';

/** A node that may run as part of a test or hook. */
export interface Step {
  node: ts.Node;
  /** The calls that lead to its helper, outermost first; empty in the test's own body. */
  via: ts.Node[];
}

export interface Trace {
  steps: Step[];
  /** What the helpers' parameters were given. */
  args: Map<ts.Node, ts.Node[]>;
  /** The calls whose helper was followed. */
  followed: Set<ts.Node>;
}

const MAX_HELPER_DEPTH = 8;

/** Where the test's own body leads to the step. */
export function siteOf(step: Step): ts.Node {
  return step.via[0] ?? step.node;
}

function isNamedFunction(node: ts.Node): boolean {
  return ts.isFunctionDeclaration(node) || (isFunction(node) && ts.isVariableDeclaration(wrapped(node).parent));
}

function helperNamedBy(reader: Reader, node: ts.Node): FunctionNode | undefined {
  const isMember = ts.isPropertyAccessExpression(node);
  if (!isMember && !isReference(node)) return undefined;
  const binding = reader.bindings.ofPath(node);
  const direct = binding?.kind === 'local' && !ts.isParameter(binding.node) ? functionIn(binding.node) : undefined;
  if (direct || !ts.isCallExpression(node.parent) || node.parent.expression !== node) return direct;
  // A method of a helper object, or a function that a helper made.
  const worthInferring = isMember
    ? reader.isHelperMethod(node.name.text)
    : binding?.kind === 'local' && !ts.isParameter(binding.node);
  const inferred = worthInferring ? functionOf(reader, node) : undefined;
  return inferred && !reader.bindings.isProduction(inferred) ? inferred : undefined;
}

/** Everything that a body may run. A helper's code stands where it is first named, so one that nothing names is left out. */
export function traceOf(reader: Reader, body: ts.Node): Trace {
  const trace: Trace = { steps: [], args: new Map(), followed: new Set() };
  const entered = new Set<ts.Node>([body]);

  function enter(root: ts.Node, via: ts.Node[]): void {
    walk(root, (node) => {
      if (isType(node) || (node !== root && isNamedFunction(node))) return false;
      if (!ts.isToken(node) || ts.isIdentifier(node) || ts.isLiteralExpression(node)) trace.steps.push({ node, via });
      const helper = helperNamedBy(reader, node);
      if (!helper || via.length >= MAX_HELPER_DEPTH) return true;
      const { parent } = wrapped(node);
      const call = ts.isCallExpression(parent) && unwrap(parent.expression) === node ? parent : undefined;
      helper.parameters.forEach((parameter, index) => {
        const given = call ? call.arguments.slice(index, parameter.dotDotDotToken ? undefined : index + 1) : [parent];
        trace.args.set(parameter, [...(trace.args.get(parameter) ?? []), ...given]);
      });
      if (call) trace.followed.add(call);
      if (entered.has(helper)) return true;
      entered.add(helper);
      enter(helper, node === body ? via : [...via, call ?? node]);
      return true;
    });
  }

  enter(body, []);
  return trace;
}
