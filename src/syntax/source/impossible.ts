// What no test could do: meet a boundary that the code rules out or that makes no difference, take a default that no caller leaves out,
// or reach a case that the types exclude.
import { ts } from 'ts-morph';
import type { Span } from '../../model/source.js';
import {
  assigns,
  EQUALITY,
  guardOf,
  isAndOr,
  isAssignedTo,
  isAssigning,
  isComparison,
  isNot,
  operatorOf,
  SHIFTED,
} from './conditions.js';
import {
  contains,
  dottedName,
  isFunction,
  isLoop,
  oncePer,
  spanOf,
  statementList,
  statementsIn,
  unwrap,
  withWrappers,
} from './nodes.js';
import { unusedDefaults } from './unused-defaults.js';

const RULED_OUT = 'an earlier condition rules out that both sides are equal';
const ALWAYS_GIVEN = 'every caller passes this argument';
const EXHAUSTED = 'the other cases cover every value of the type';

/** A condition, and the value that it had on the way here. */
type Fact = [condition: ts.Expression, value: boolean];

function partsOf([condition, value]: Fact): Fact[] {
  const node = unwrap(condition);
  if (isNot(node)) return partsOf([node.operand, !value]);
  const isSplit = ts.isBinaryExpression(node) && operatorOf(node) === (value ? '&&' : '||');
  return isSplit ? [node.left, node.right].flatMap((side) => partsOf([side, value])) : [[node, value]];
}

/** What must have held for the node to run, within its function and its round of a loop. */
function factsAt(node: ts.Node): Fact[] {
  const { parent } = node;
  if (!parent || isFunction(parent) || isLoop(parent)) return [];
  const own: Fact[] = [];
  if (ts.isBinaryExpression(parent) && isAndOr(parent) && parent.right === node)
    own.push([parent.left, operatorOf(parent) === '&&']);
  if (ts.isConditionalExpression(parent) && parent.condition !== node)
    own.push([parent.condition, parent.whenTrue === node]);
  if (ts.isIfStatement(parent) && parent.expression !== node)
    own.push([parent.expression, parent.thenStatement === node]);
  for (const earlier of statementList(parent)?.filter(({ end }) => end <= node.pos) ?? []) {
    const guard = guardOf(earlier);
    if (guard) own.push([(earlier as ts.IfStatement).expression, !guard.firesWhen]);
  }
  return [...own.flatMap(partsOf), ...factsAt(parent)];
}

function numberOf(node: ts.Expression): number {
  return /^-?[\d._]+$/.test(unwrap(node).getText()) ? Number(unwrap(node).getText().replaceAll('_', '')) : NaN;
}

const COMPARE: Record<string, (a: number, b: number) => boolean> = {
  ...{ '<': (a, b) => a < b, '<=': (a, b) => a <= b, '>': (a, b) => a > b, '>=': (a, b) => a >= b },
  ...{ '==': (a, b) => a === b, '===': (a, b) => a === b, '!=': (a, b) => a !== b, '!==': (a, b) => a !== b },
};

/** What a condition gives when both sides of the comparison are equal. Undefined when that does not settle it. */
function whenEqual(condition: ts.Expression, { left, right }: ts.BinaryExpression): boolean | undefined {
  const limit = [left, right].map(numberOf).find((value) => !Number.isNaN(value));
  const isSide = (node: ts.Expression): boolean =>
    [left, right].some((side) => unwrap(side).getText() === unwrap(node).getText());
  if (!ts.isBinaryExpression(condition) || !isComparison(condition))
    return isSide(condition) && limit === 0 ? false : undefined;
  const operands = [condition.left, condition.right];
  const [a, b] = operands.map((each) => (isSide(each) ? (limit ?? 0) : limit === undefined ? NaN : numberOf(each)));
  return Number.isNaN(a! + b!) ? undefined : COMPARE[operatorOf(condition)]!(a!, b!);
}

/** Whether a side may have changed since the condition: by an assignment, or for anything but a constant or a local, by a call. */
function mayChange(comparison: ts.BinaryExpression, since: ts.Node): boolean {
  const names = [comparison.left, comparison.right].filter((side) => Number.isNaN(numberOf(side))).map(dottedName);
  if (names.some((name) => name === '' || name.startsWith('.'))) return true;
  const roots = names.map((name) => name.split('.')[0]);
  const scope = ts.findAncestor(comparison, isFunction) ?? comparison.getSourceFile();
  const isParameter = (name: string): boolean =>
    isFunction(scope) && scope.parameters.some((each) => each.name.getText() === name) && !assigns(scope, name);
  const changes = (node: ts.Node): boolean => {
    if (node.end <= since.end || node.pos >= comparison.pos) return false;
    // What a guard does before it leaves never comes to the comparison.
    const isExit =
      guardOf(node.parent ?? node)?.exit === node &&
      !statementsIn(node as ts.Statement).some(ts.isBreakOrContinueStatement);
    if (isExit && !contains(spanOf(node), spanOf(comparison))) return false;
    const isPast = node.end <= comparison.pos;
    const acts = ts.isCallOrNewExpression(node) || ts.isAwaitExpression(node) || ts.isYieldExpression(node);
    if (isPast && acts && !names.every(isParameter)) return true;
    if ((ts.isVariableDeclaration(node) || ts.isBindingElement(node)) && roots.includes(node.name.getText()))
      return true;
    if (ts.isExpression(node) && isAssignedTo(node) && roots.includes(dottedName(node).split('.')[0])) return true;
    return ts.forEachChild(node, changes) ?? false;
  };
  return changes(scope);
}

/** The earlier conditions under which both sides of the comparison cannot be equal. */
function rulingOut(comparison: ts.BinaryExpression): ts.Expression[] {
  return factsAt(comparison).flatMap(([condition, value]) =>
    whenEqual(condition, comparison) === !value && !mayChange(comparison, condition) ? condition : [],
  );
}

/** Two dates can be equal under `<` and differ under `===`. */
function holdsForObjects(condition: ts.Expression, { left, right }: ts.BinaryExpression): boolean {
  return !EQUALITY.includes(operatorOf(condition)) || [left, right].some((side) => !Number.isNaN(numberOf(side)));
}

/** `a > b ? a : b` and `if (a > b) b = a` only pick one of the two sides. */
function picksASide(comparison: ts.BinaryExpression): boolean {
  const { parent } = withWrappers(comparison);
  const isPlain = (side: ts.Expression): boolean => !Number.isNaN(numberOf(side)) || /^[^.]/.test(dottedName(side));
  const textOf = (nodes: (ts.Expression | undefined)[]): string =>
    nodes
      .map((node) => node && unwrap(node).getText())
      .sort()
      .join();
  const areSides = (...nodes: (ts.Expression | undefined)[]): boolean =>
    textOf(nodes) === textOf([comparison.left, comparison.right]);
  if (!isPlain(comparison.left) || !isPlain(comparison.right)) return false;
  if (ts.isConditionalExpression(parent)) return areSides(parent.whenTrue, parent.whenFalse);
  const [only, ...others] = ts.isIfStatement(parent) && !parent.elseStatement ? statementsIn(parent.thenStatement) : [];
  const value = only && others.length === 0 && ts.isExpressionStatement(only) ? only.expression : undefined;
  return value !== undefined && isAssigning(value) && operatorOf(value) === '=' && areSides(value.left, value.right);
}

function hasBoundary(node: ts.Node): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && operatorOf(node) in SHIFTED;
}

/** Why no test can make both sides of this comparison equal. */
export function whyNoBoundary(node: ts.Node): string | undefined {
  return hasBoundary(node) && rulingOut(node).some((each) => holdsForObjects(each, node)) ? RULED_OUT : undefined;
}

/** Whether only objects could make both sides equal. A run has to tell whether the code compares any. */
export function needsObjectsForBoundary(node: ts.Node): node is ts.BinaryExpression {
  return hasBoundary(node) && rulingOut(node).length > 0;
}

/** Whether the code does the same at this comparison's boundary whichever way it goes. */
export function isSameAtBoundary(node: ts.Node): boolean {
  return hasBoundary(node) && picksASide(node);
}

/** The `default` clauses in which the compiler is made to check that no value is left. */
const exhaustedClauses = oncePer((sourceFile): Span[] => {
  const takesNever = new Set<string>();
  const clauses: ts.DefaultClause[] = [];
  const isNever = (type: ts.TypeNode | undefined): boolean => type?.kind === ts.SyntaxKind.NeverKeyword;
  const visit = (node: ts.Node): void => {
    if (ts.isDefaultClause(node)) clauses.push(node);
    if (ts.isFunctionDeclaration(node) && node.name && isNever(node.parameters[0]?.type))
      takesNever.add(node.name.text);
    ts.forEachChild(node, visit);
  };
  if (/never/i.test(sourceFile.text)) visit(sourceFile);
  const heldToNever = (node: ts.Node): ts.Expression | undefined => {
    if (ts.isSatisfiesExpression(node) && isNever(node.type)) return node.expression;
    if (ts.isVariableDeclaration(node) && isNever(node.type)) return node.initializer;
    const callee = ts.isCallExpression(node) ? dottedName(node.expression) : '';
    if (takesNever.has(callee) || (/(^|\.)assertNever$/.test(callee) && /\.[cm]?tsx?$/.test(sourceFile.fileName)))
      return (node as ts.CallExpression).arguments[0];
    // Behind a further choice, the check speaks only for what that choice leaves.
    const isPassedThrough = [
      ts.isExpressionStatement,
      ts.isReturnStatement,
      ts.isThrowStatement,
      ts.isVariableStatement,
      ts.isVariableDeclarationList,
      ts.isCallOrNewExpression,
      ts.isParenthesizedExpression,
      ts.isTemplateExpression,
      ts.isTemplateSpan,
    ].some((is) => is(node));
    return isPassedThrough ? ts.forEachChild(node, heldToNever) : undefined;
  };
  return clauses.flatMap((clause) => {
    const { clauses: all, parent: choice } = clause.parent;
    // A cast checks nothing, and a case above may fall into the clause.
    const [first] = clause.statements.flatMap(statementsIn);
    const held = first && heldToNever(first)?.getText();
    const last = all[all.indexOf(clause) - 1]?.statements.flatMap(statementsIn).at(-1);
    const isClosed = last && (ts.isReturnStatement(last) || ts.isThrowStatement(last) || ts.isBreakStatement(last));
    return held && isClosed && `${choice.expression.getText()}.`.startsWith(`${held}.`) ? spanOf(clause) : [];
  });
});

/** Why this code can never run. */
export function whyNeverRun(sourceFile: ts.SourceFile, span: Span): string | undefined {
  const isIn = (spans: Span[]): boolean => spans.some((each) => contains(each, span));
  if (isIn(unusedDefaults(sourceFile))) return ALWAYS_GIVEN;
  return isIn(exhaustedClauses(sourceFile)) ? EXHAUSTED : undefined;
}
