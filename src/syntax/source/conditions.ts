import { ts } from 'ts-morph';
import { dottedName, statementsIn, unwrap, withWrappers } from './nodes.js';

/** Each ordering operator with the one that differs from it only when the operands are equal. */
export const SHIFTED: Record<string, string | undefined> = { '<': '<=', '<=': '<', '>': '>=', '>=': '>' };
export const EQUALITY = ['===', '!==', '==', '!='];

/** The operator of a binary expression; empty for any other node. */
export function operatorOf(node: ts.Node): string {
  return ts.isBinaryExpression(node) ? ts.tokenToString(node.operatorToken.kind)! : '';
}

export function isComparison(node: ts.Node): boolean {
  const operator = operatorOf(node);
  return EQUALITY.includes(operator) || SHIFTED[operator] !== undefined;
}

export function isAndOr(node: ts.Node): boolean {
  return ['&&', '||'].includes(operatorOf(node));
}

export function isNot(node: ts.Node): node is ts.PrefixUnaryExpression & { operator: ts.SyntaxKind.ExclamationToken } {
  return ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken;
}

/** The condition of an `if`, a ternary or a loop. */
export function conditionOf(node: ts.Node): ts.Expression | undefined {
  if (ts.isIfStatement(node) || ts.isWhileStatement(node) || ts.isDoStatement(node)) return node.expression;
  return ts.isConditionalExpression(node) || ts.isForStatement(node) ? node.condition : undefined;
}

/** Whether nothing but its truth is taken from the value. */
export function isOnlyTested(node: ts.Node): boolean {
  const outer = withWrappers(node);
  const { parent } = outer;
  return (
    conditionOf(parent) === outer ||
    isNot(parent) ||
    ts.isExpressionStatement(parent) ||
    (isAndOr(parent) && isOnlyTested(parent))
  );
}

/** Whether the value is only one of the things that settle a choice: an operand of a condition or a comparison, or the label of a case. */
export function isPartOfDecision(node: ts.Node): boolean {
  const { parent } = node;
  if (!parent || !ts.isExpression(node)) return false;
  const isOperand = isComparison(parent) || (isAndOr(parent) && isOnlyTested(parent));
  return isOperand || ts.isCaseClause(parent) || isPartOfDecision(parent);
}

/** Built-in methods whose arguments matter only for some receivers, as a separator does for two items or more. */
const STEERED =
  /^(join|split|replace|replaceAll|padStart|padEnd|(last)?[iI]ndexOf|includes|startsWith|endsWith|slice|substring)$/;

/** Whether the value only steers such a method. */
export function steersBuiltIn(node: ts.Node): boolean {
  const { parent } = node;
  if (!parent || !ts.isCallExpression(parent) || parent.expression === node) return false;
  return ts.isPropertyAccessExpression(parent.expression) && STEERED.test(parent.expression.name.text);
}

/** A flag that is handed to a function matters only on the paths that ask for it. */
export function isFlagArgument(node: ts.Node): boolean {
  const { parent } = node;
  if (parent && isNot(parent)) return isFlagArgument(parent);
  const isFlag = isNot(node) || node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword;
  return isFlag && parent !== undefined && ts.isCallExpression(parent) && parent.expression !== node;
}

export function isAssigning(node: ts.Node): node is ts.BinaryExpression {
  return (
    ts.isBinaryExpression(node) &&
    node.operatorToken.kind >= ts.SyntaxKind.FirstAssignment &&
    node.operatorToken.kind <= ts.SyntaxKind.LastAssignment
  );
}

export function isAssignedTo(node: ts.Node): boolean {
  const outer = withWrappers(node);
  const { parent } = outer;
  if (isAssigning(parent)) return parent.left === outer;
  if (ts.isForInStatement(parent) || ts.isForOfStatement(parent)) return parent.initializer === outer;
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent)) {
    return parent.operator === ts.SyntaxKind.PlusPlusToken || parent.operator === ts.SyntaxKind.MinusMinusToken;
  }
  if (ts.isShorthandPropertyAssignment(parent)) return parent.name === outer && isAssignedTo(parent.parent);
  if (ts.isPropertyAssignment(parent) || ts.isSpreadAssignment(parent)) return isAssignedTo(parent.parent);
  return (ts.isArrayLiteralExpression(parent) || ts.isSpreadElement(parent)) && isAssignedTo(parent);
}

/** The call that a statement consists of, awaited or not. */
export function callIn(statement: ts.Node): ts.CallExpression | undefined {
  if (!ts.isExpressionStatement(statement)) return undefined;
  const outer = unwrap(statement.expression);
  const call = ts.isAwaitExpression(outer) || ts.isVoidExpression(outer) ? unwrap(outer.expression) : outer;
  return ts.isCallExpression(call) ? call : undefined;
}

export function isAssertCall(statement: ts.Node): boolean {
  const call = callIn(statement);
  const name = call ? dottedName(call.expression) : '';
  return !name.startsWith('console.') && /(^|\.)[_#]?(assert|invariant)([A-Z_]\w*)?$|^assert\.\w+$/.test(name);
}

function exitOf(arm: ts.Statement): 'throws' | 'leaves' | null {
  const last = statementsIn(arm).at(-1);
  if (!last) return null;
  if (ts.isThrowStatement(last)) return 'throws';
  if (ts.isReturnStatement(last) || ts.isBreakOrContinueStatement(last)) return 'leaves';
  const call = callIn(last);
  return call && dottedName(call.expression) === 'process.exit' ? 'leaves' : null;
}

export interface Guard {
  /** The value of the condition that fires the guard. */
  firesWhen: boolean;
  exit: ts.Statement;
  /** The other arm, which stays when the guard goes. */
  rest: ts.Statement | undefined;
  throws: boolean;
}

/** An `if` that throws or leaves early, or whose `else` throws. */
export function guardOf(node: ts.Node): Guard | null {
  if (!ts.isIfStatement(node)) return null;
  const { thenStatement, elseStatement } = node;
  const exit = exitOf(thenStatement);
  if (exit) return { firesWhen: true, exit: thenStatement, rest: elseStatement, throws: exit === 'throws' };
  if (elseStatement && exitOf(elseStatement) === 'throws')
    return { firesWhen: false, exit: elseStatement, rest: thenStatement, throws: true };
  return null;
}

export function assigns(node: ts.Node, name: string): boolean {
  if (ts.isIdentifier(node)) return node.text === name && isAssignedTo(node);
  return ts.forEachChild(node, (child) => assigns(child, name)) ?? false;
}
