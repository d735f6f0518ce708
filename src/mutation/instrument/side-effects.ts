import { ts } from 'ts-morph';
import { SHIFTED, isNot, operatorOf } from '../../syntax/source/conditions.js';
import { unwrap } from '../../syntax/source/nodes.js';
import { declaredNames } from './bindings.js';
import { canWrap } from './placement.js';
import type { ProbePlan } from './plan.js';

const { SyntaxKind } = ts;

const INERT = [
  SyntaxKind.Identifier,
  SyntaxKind.ThisKeyword,
  SyntaxKind.NullKeyword,
  SyntaxKind.TrueKeyword,
  SyntaxKind.FalseKeyword,
];
const NEVER_COERCE = ['===', '!==', '&&', '||', '??', ','];
const COERCE = ['==', '!=', '+', '-', '*', '/', '%', '**', '&', '|', '^', '<<', '>>', '>>>'];

/** Names worth checking at run time, where the function itself must prove to be the built-in one. */
const QUERIES = ['isArray', 'isNaN', 'isFinite', 'isInteger', 'isSafeInteger', 'is', 'has', 'get'];
const TEXT_QUERIES = ['includes', 'startsWith', 'endsWith', 'indexOf', 'trim', 'toLowerCase'];

function isPrivateField(node: ts.Node): boolean {
  if (
    !ts.isPropertyAccessExpression(node) ||
    !ts.isPrivateIdentifier(node.name) ||
    node.expression.kind !== SyntaxKind.ThisKeyword
  )
    return false;
  const member = ts.findAncestor(node, ts.isClassLike)?.members.find(({ name }) => name?.getText() === node.name.text);
  return member !== undefined && ts.isPropertyDeclaration(member);
}

/** `a.b[i]` as its root `a` and the arguments `,"b",i`, with which the runtime follows the path without setting off a getter. */
export function memberPath(chain: ts.Expression): { root: ts.Expression; keys: string } | null {
  let root = unwrap(chain);
  let keys = '';
  while ((ts.isPropertyAccessExpression(root) || ts.isElementAccessExpression(root)) && !isPrivateField(root)) {
    const key = ts.isPropertyAccessExpression(root) ? root.name : root.argumentExpression;
    const isVariable = ts.isElementAccessExpression(root) && ts.isIdentifier(key);
    // A variable is read a second time, which is harmless unless `?.` would have skipped it.
    if (
      isVariable
        ? ts.isOptionalChain(root)
        : !ts.isIdentifier(key) && !ts.isStringLiteral(key) && !ts.isNumericLiteral(key)
    )
      return null;
    keys = `,${isVariable ? key.getText() : JSON.stringify((key as ts.Identifier).text)}${keys}`;
    root = unwrap(root.expression);
  }
  const isKnown = !ts.isIdentifier(root) || declaredNames(root.getSourceFile()).has(root.text);
  return isKnown && !ts.isMetaProperty(root) && canWrap(root) ? { root, keys } : null;
}

function ofBinary(plan: ProbePlan, node: ts.BinaryExpression): number[] | null {
  const operator = operatorOf(node);
  const { left, right } = node;
  const withNull =
    ['==', '!='].includes(operator) && [left, right].some((side) => side.kind === SyntaxKind.NullKeyword);
  if (withNull || NEVER_COERCE.includes(operator)) return [left, right].flatMap((side) => sideEffects(plan, side));
  if (COERCE.includes(operator)) return [...coerced(plan, left), ...coerced(plan, right)];
  if (!canWrap(node) || !canWrap(left) || !canWrap(right)) return null;
  if (SHIFTED[operator])
    return [plan.comparison(node).coerced, ...sideEffects(plan, left), ...sideEffects(plan, right)];
  const inspected = (side: ts.Expression): number[] => [plan.watch(side, 'ordinary'), ...sideEffects(plan, side)];
  if (operator === 'in') return [...coerced(plan, left), ...inspected(right)];
  return operator === 'instanceof' ? [...inspected(left), ...inspected(right)] : null;
}

function ofCall(plan: ProbePlan, { expression: callee, arguments: args }: ts.CallExpression): number[] | null {
  const name = ts.isPropertyAccessExpression(callee) ? callee.name.text : '';
  const path = QUERIES.includes(name) || TEXT_QUERIES.includes(name) ? memberPath(callee) : null;
  if (!path) return null;
  const ofArgument = TEXT_QUERIES.includes(name) ? coerced : sideEffects;
  return [
    plan.watch(path.root, 'call', path.keys),
    ...sideEffects(plan, path.root),
    ...args.flatMap((argument) => ofArgument(plan, argument)),
  ];
}

/** For a value that is turned into a primitive, which runs the methods of an object. */
function coerced(plan: ProbePlan, node: ts.Expression): number[] {
  if (ts.isNumericLiteral(node) || ts.isStringLiteralLike(node)) return [];
  return canWrap(node) ? [plan.watch(node, 'plain'), ...sideEffects(plan, node)] : [plan.reached(node)];
}

function ofKnownForm(plan: ProbePlan, node: ts.Expression): number[] | null {
  if (INERT.includes(node.kind) || ts.isLiteralExpression(node) || isPrivateField(node)) return [];
  if (isNot(node)) return sideEffects(plan, node.operand);
  if (ts.isTypeOfExpression(node) || ts.isVoidExpression(node)) return sideEffects(plan, node.expression);
  if (ts.isConditionalExpression(node))
    return [node.condition, node.whenTrue, node.whenFalse].flatMap((part) => sideEffects(plan, part));
  if (ts.isBinaryExpression(node)) return ofBinary(plan, node);
  if (ts.isCallExpression(node)) return ofCall(plan, node);
  if (ts.isPrefixUnaryExpression(node))
    return node.operator === SyntaxKind.MinusToken ? coerced(plan, node.operand) : null;
  const path = ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node) ? memberPath(node) : null;
  return path && [plan.watch(path.root, 'read', path.keys), ...sideEffects(plan, path.root)];
}

/**
 * Probes of which one counts whenever evaluating the expression did more than give a value or throw.
 * Any form not known to be harmless counts each time it runs. Reading a variable is taken as harmless.
 */
export function sideEffects(plan: ProbePlan, expression: ts.Expression): number[] {
  return ofKnownForm(plan, unwrap(expression)) ?? [plan.reached(expression)];
}
