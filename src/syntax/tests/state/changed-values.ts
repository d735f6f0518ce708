import { ts } from 'ts-morph';
import { declaredFunction, functionIn, functionOf, valueOf } from '../declarations.js';
import {
  contains,
  has,
  holderOf,
  isAccess,
  isAssignment,
  isDiscarded,
  nameOf,
  unwrap,
  writtenBy,
  type FunctionNode,
} from '../nodes.js';
import type { Reader } from '../reader.js';

const BUILT_IN_MUTATORS =
  /^(push|pop|shift|unshift|splice|sort|reverse|fill|add|set|delete|clear|set(UTC)?(FullYear|Month|Date|Hours|Minutes|Seconds|Time))$/;
const COMMANDS =
  /^(add|push|put|insert|append|remove|delete|set|update|register|save|increment|decrement|enqueue|dequeue|dispatch)([A-Z]|$)/;
/** Filling a cache changes no result. */
const CACHE = /cache|memo|lazy/i;

function isLazyFill(node: ts.Node): boolean {
  return isAssignment(node) && /^(\?\?|\|\|)=$/.test(node.operatorToken.getText());
}

/** What the node changes in place by syntax alone: the target of a write, or the receiver of `push` and the like. */
function changedBy(node: ts.Node): ts.Node | undefined {
  if (!ts.isCallExpression(node)) return isLazyFill(node) ? undefined : writtenBy(node);
  const callee = unwrap(node.expression);
  if (!isAccess(callee)) return undefined;
  if (nameOf(callee) === 'assign' && nameOf(callee.expression) === 'Object') return node.arguments[0];
  return BUILT_IN_MUTATORS.test(nameOf(callee)) ? callee.expression : undefined;
}

/** Whether a method changes its object, or the variables that it closes over. */
function changesOwnState(reader: Reader, method: FunctionNode, seen = new Set<ts.Node>()): boolean {
  if (seen.has(method) || seen.size > 12) return false;
  seen.add(method);
  const outlivesCall = (target: ts.Node, hops = 0): boolean => {
    const holder = holderOf(target);
    if (holder.kind === ts.SyntaxKind.ThisKeyword) return true;
    const binding = ts.isIdentifier(holder) ? reader.bindings.of(holder) : undefined;
    const declaration = binding && 'node' in binding ? binding.node : undefined;
    if (!declaration || !contains(method, declaration)) return declaration !== undefined;
    // `const item = this.items.get(id); item.count++`
    const source = ts.isVariableDeclaration(declaration) && declaration.initializer && unwrap(declaration.initializer);
    const looksUp = source && ts.isCallExpression(source) && /^(get|find|at)$/.test(nameOf(source.expression));
    return (
      hops < 2 &&
      holder !== unwrap(target) &&
      !!source &&
      (looksUp ? outlivesCall(source.expression, hops + 1) : isAccess(source) && outlivesCall(source, hops + 1))
    );
  };
  return has(method.body, (node) => {
    const target = changedBy(node);
    if (target) return outlivesCall(target) && !CACHE.test(target.getText());
    if (
      !ts.isCallExpression(node) ||
      !isAccess(node.expression) ||
      node.expression.expression.kind !== ts.SyntaxKind.ThisKeyword
    )
      return false;
    const owner = ts.findAncestor(method, (each) => ts.isClassLike(each) || ts.isObjectLiteralExpression(each));
    const sibling = reader
      .declaredInProduction(nameOf(node.expression))
      .map(functionIn)
      .find((each) => each && contains(owner, each));
    return sibling !== undefined && changesOwnState(reader, sibling, seen);
  });
}

function changesParameter(target: FunctionNode, index: number): boolean {
  const name = target.parameters[index]?.name.getText();
  const isCopiedFirst = has(target.body, (node) => isAssignment(node) && node.left.getText() === name);
  return (
    !isCopiedFirst &&
    has(target.body, (node) => {
      const changed = changedBy(node);
      return (
        changed !== undefined && nameOf(holderOf(changed)) === name && (ts.isCallExpression(node) || isAccess(changed))
      );
    })
  );
}

function changesReceiver(reader: Reader, call: ts.CallExpression, callee: ts.AccessExpression): boolean {
  const name = nameOf(callee);
  const namesakes = reader.declaredInProduction(name);
  const isOwnMethod = namesakes.length > 0;
  // Inferring which method it is takes long, and is needless when none of that name changes anything.
  const mayChange = (method: FunctionNode | undefined): boolean =>
    method !== undefined && changesOwnState(reader, method);
  if (!BUILT_IN_MUTATORS.test(name) && !COMMANDS.test(name) && !namesakes.map(functionIn).some(mayChange)) return false;
  const method = isOwnMethod ? functionOf(reader, callee) : undefined;
  if (method) return changesOwnState(reader, method);
  const made = valueOf(reader, holderOf(callee));
  // An interface hides the body: look in the factory that made the object.
  const factory = isOwnMethod && ts.isCallExpression(made) ? functionOf(reader, made.expression) : undefined;
  const inFactory =
    factory &&
    reader
      .declaredInProduction(name)
      .map(functionIn)
      .find((each) => each && contains(factory, each));
  if (inFactory) return changesOwnState(reader, inFactory);
  const isBuiltIn =
    ts.isArrayLiteralExpression(made) ||
    ts.isObjectLiteralExpression(made) ||
    (ts.isNewExpression(made) && /^(Map|Set|Date|Array)$/.test(nameOf(made.expression)));
  return (
    (BUILT_IN_MUTATORS.test(name) && (isBuiltIn || isDiscarded(call))) ||
    (isOwnMethod && COMMANDS.test(name) && isDiscarded(call))
  );
}

/** The expressions whose value the node changes, of those that `matters` accepts. */
export function changedValuesOf(reader: Reader, node: ts.Node, matters: (target: ts.Node) => boolean): ts.Node[] {
  if (!ts.isCallExpression(node)) return [writtenBy(node) ?? []].flat().filter(matters);
  const callee = unwrap(node.expression);
  if (isAccess(callee) && nameOf(callee.expression) === 'Object') return [changedBy(node) ?? []].flat().filter(matters);
  if (isAccess(callee) && matters(callee.expression))
    return changesReceiver(reader, node, callee) ? [callee.expression] : [];
  const target = declaredFunction(reader, callee);
  return target ? node.arguments.filter((given, index) => matters(given) && changesParameter(target, index)) : [];
}
