// What no test could do: meet a boundary that the code rules out or that makes no difference, take a default that no caller leaves out,
// or reach a case that the types exclude.
import { ts } from 'ts-morph';
import type { Span } from '../../model/source.js';
import { componentOf } from './components.js';
import {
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
  hasModifier,
  isFunction,
  isLoop,
  perFile,
  spanOf,
  statementList,
  statementsIn,
  unwrap,
  withWrappers,
} from './nodes.js';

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

function assigns(node: ts.Node, name: string): boolean {
  if (ts.isIdentifier(node)) return node.text === name && isAssignedTo(node);
  return ts.forEachChild(node, (child) => assigns(child, name)) ?? false;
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

/** The declarations of a name within a node, whatever their scope. */
function declarationsOf(name: string, node: ts.Node, found: ts.Node[] = []): ts.Node[] {
  const isNamed = !ts.isPropertyAccessExpression(node) && !ts.isObjectLiteralElementLike(node);
  if (isNamed && (node as ts.NamedDeclaration).name?.getText() === name) found.push(node);
  ts.forEachChild(node, (child) => void declarationsOf(name, child, found));
  return found;
}

/** What a name stands for at worst: its parameter's default or its constant's value. Nothing where it may mean something else. */
function defaultOf(name: ts.Identifier, from: ts.Node = name): ts.Expression | undefined {
  const scope = ts.findAncestor(from.parent, isFunction);
  if (!scope) return undefined;
  const [only, ...others] = declarationsOf(name.text, scope);
  if (!only) return defaultOf(name, scope);
  if (others.length > 0 || only.end > name.pos || assigns(scope, name.text)) return undefined;
  if (ts.isParameter(only)) return only.parent === scope ? only.initializer : undefined;
  if (!ts.isVariableDeclaration(only) || !(only.parent.flags & ts.NodeFlags.Const)) return undefined;
  const statement = only.parent.parent;
  const isInScope = ts.isVariableStatement(statement) && contains(spanOf(statement.parent), spanOf(name));
  return isInScope ? only.initializer : undefined;
}

function isNeverUndefined(argument: ts.Expression | undefined): boolean {
  if (!argument) return false;
  const value = unwrap(argument);
  if (ts.isIdentifier(value)) return isNeverUndefined(defaultOf(value));
  if (ts.isConditionalExpression(value)) return [value.whenTrue, value.whenFalse].every(isNeverUndefined);
  if (ts.isBinaryExpression(value) && ['+', '-', '*', '/', '%'].includes(operatorOf(value))) return true;
  if (ts.isBinaryExpression(value) && ['??', '||'].includes(operatorOf(value))) return isNeverUndefined(value.right);
  const forms = [
    ts.isLiteralExpression,
    ts.isTemplateExpression,
    ts.isObjectLiteralExpression,
    ts.isArrayLiteralExpression,
    ts.isNewExpression,
    ts.isPrefixUnaryExpression,
    isFunction,
    isComparison,
  ];
  return forms.some((is) => is(value)) || ['true', 'false', 'null'].includes(value.getText());
}

interface Defaulted {
  name: ts.Identifier;
  parameters: readonly ts.ParameterDeclaration[];
  statement: ts.Statement;
}

/** Every use of every name, and the named functions that have defaults. Markup may call any function, so a component has none. */
const namesIn = perFile((sourceFile) => {
  const uses = new Map<string, ts.Identifier[]>();
  const defaulted: Defaulted[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node)) (uses.get(node.text) ?? uses.set(node.text, []).get(node.text)!).push(node);
    if (isFunction(node) && node.parameters.some(({ initializer }) => initializer)) {
      const owner = ts.isFunctionDeclaration(node)
        ? node
        : ts.isVariableDeclaration(node.parent) && !node.name
          ? node.parent
          : undefined;
      if (owner?.name && ts.isIdentifier(owner.name))
        defaulted.push({
          name: owner.name,
          parameters: node.parameters.filter(({ name }) => name.getText() !== 'this'),
          statement: ts.findAncestor(owner, ts.isStatement)!,
        });
    }
    ts.forEachChild(node, visit);
  };
  if (!componentOf(sourceFile)) visit(sourceFile);
  return { uses, defaulted };
});

/** The defaults that every use of the function in these files overrides. */
function overriddenIn(files: ts.SourceFile[], { name, parameters }: Defaulted): Span[] {
  const isPlainImport = ({ parent }: ts.Identifier): boolean => ts.isImportSpecifier(parent) && !parent.propertyName;
  const others = files
    .flatMap((file) => namesIn(file).uses.get(name.text) ?? [])
    .filter((use) => use !== name && !isPlainImport(use));
  const calls = others.flatMap((use) =>
    ts.isCallExpression(use.parent) && use.parent.expression === use ? use.parent : [],
  );
  const isGiven = (index: number): boolean =>
    calls.every(
      ({ arguments: given }) => !given.slice(0, index).some(ts.isSpreadElement) && isNeverUndefined(given[index]),
    );
  if (calls.length === 0 || calls.length < others.length) return [];
  return parameters.flatMap(({ initializer }, index) => (initializer && isGiven(index) ? spanOf(initializer) : []));
}

const isExported = ({ statement }: Defaulted): boolean => hasModifier(statement, ts.SyntaxKind.ExportKeyword);

/** The defaults of functions that only their own file calls, and always with a value. */
const unusedDefaults = perFile((sourceFile): Span[] =>
  namesIn(sourceFile).defaulted.flatMap((each) => (isExported(each) ? [] : overriddenIn([sourceFile], each))),
);

/** The same for named exports that `importers` call. A test can still import such a function and take its default. */
export function defaultsThatImportersGive(sourceFile: ts.SourceFile, importers: ts.SourceFile[]): Span[] {
  if (importers.some(componentOf)) return [];
  return namesIn(sourceFile)
    .defaulted.filter((each) => isExported(each) && !hasModifier(each.statement, ts.SyntaxKind.DefaultKeyword))
    .filter(({ name }) => importers.some((file) => namesIn(file).uses.has(name.text)))
    .flatMap((each) => overriddenIn([sourceFile, ...importers], each));
}

/** The `default` clauses in which the compiler is made to check that no value is left. */
const exhaustedClauses = perFile((sourceFile): Span[] => {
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
