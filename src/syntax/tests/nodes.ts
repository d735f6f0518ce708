import { ts } from 'ts-morph';
import { shorten } from '../../model/shorten.js';
import type { Quote } from '../../model/test-facts.js';

const QUOTE_LENGTH = 140;

export type FunctionNode = ts.FunctionLikeDeclaration & { body: ts.Node };

export function isFunction(node: ts.Node | undefined): node is FunctionNode {
  return node !== undefined && ts.isFunctionLike(node) && 'body' in node && node.body !== undefined;
}

function isWrapper(node: ts.Node): node is ts.Node & { expression: ts.Expression } {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isAwaitExpression(node)
  );
}

/** The expression inside brackets, casts and `await`. */
export function unwrap(node: ts.Node): ts.Node {
  return isWrapper(node) ? unwrap(node.expression) : node;
}

/** The expression with the brackets, casts and `await` around it. */
export function wrapped(node: ts.Node): ts.Node {
  return isWrapper(node.parent) ? wrapped(node.parent) : node;
}

/** Visits the tree top down. Returning false skips a node's children. */
export function walk(node: ts.Node, visit: (node: ts.Node) => boolean | void): void {
  if (visit(node) !== false) ts.forEachChild(node, (child) => walk(child, visit));
}

export function findAll<T extends ts.Node>(root: ts.Node, matches: (node: ts.Node) => node is T): T[] {
  const found: T[] = [];
  walk(root, (node) => void (matches(node) && found.push(node)));
  return found;
}

export function has(root: ts.Node, matches: (node: ts.Node) => boolean): boolean {
  return matches(root) || ts.forEachChild(root, (child) => has(child, matches)) === true;
}

export function contains(outer: ts.Node | undefined, inner: ts.Node): boolean {
  return (
    outer !== undefined &&
    outer.pos <= inner.pos &&
    inner.end <= outer.end &&
    outer.getSourceFile() === inner.getSourceFile()
  );
}

export function lineOf(node: ts.Node, position = node.getStart()): number {
  return node.getSourceFile().getLineAndCharacterOfPosition(position).line + 1;
}

export function oneLine(node: ts.Node): string {
  const text = node
    .getText()
    .replace(/\s*\n\s*(?=\.\w)/g, '')
    .replace(/\s*\n\s*/g, ' ')
    .replace(/;$/, '');
  return shorten(text, QUOTE_LENGTH);
}

export function quote(node: ts.Node): Quote {
  return { line: lineOf(node), text: oneLine(node) };
}

/** The code without its layout, comments and choice of quotes. */
export function shapeOf(root: ts.Node): string {
  const parts: (string | number)[] = [];
  const add = (node: ts.Node): void => {
    if (ts.isParenthesizedExpression(node)) return add(node.expression);
    parts.push(node.kind);
    if (ts.isJsxText(node)) parts.push(node.text.trim());
    else if (ts.isMemberName(node) || ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node))
      parts.push(JSON.stringify(node.text));
    else if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) parts.push(node.operator);
    ts.forEachChild(node, add);
    parts.push(')');
  };
  add(root);
  return parts.join(' ');
}

export function stringOf(node: ts.Node | undefined): string | undefined {
  const inner = node && unwrap(node);
  return inner && ts.isStringLiteralLike(inner) ? inner.text : undefined;
}

export function numberOf(node: ts.Node | undefined): number | undefined {
  const inner = node && unwrap(node);
  if (inner && ts.isNumericLiteral(inner)) return Number(inner.text);
  const isNegative = inner && ts.isPrefixUnaryExpression(inner) && inner.operator === ts.SyntaxKind.MinusToken;
  return isNegative && ts.isNumericLiteral(inner.operand) ? -Number(inner.operand.text) : undefined;
}

export function isAccess(node: ts.Node): node is ts.AccessExpression {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

/** `b` for `b`, `a.b` and `a['b']`; otherwise empty. */
export function nameOf(node: ts.Node): string {
  const inner = unwrap(node);
  if (ts.isPropertyAccessExpression(inner)) return inner.name.text;
  if (ts.isElementAccessExpression(inner)) return stringOf(inner.argumentExpression) ?? '';
  return ts.isMemberName(inner) || ts.isStringLiteralLike(inner) ? inner.text : '';
}

/** `a` for `a.b[0].c`. */
export function holderOf(node: ts.Node): ts.Node {
  const inner = unwrap(node);
  return isAccess(inner) ? holderOf(inner.expression) : inner;
}

/** The variable or parameter that a destructured name is a part of; any other declaration stands for itself. */
export function wholeOf(declaration: ts.Declaration): ts.Declaration {
  return ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  if (!ts.isBinaryExpression(node)) return false;
  return (
    node.operatorToken.kind >= ts.SyntaxKind.FirstAssignment && node.operatorToken.kind <= ts.SyntaxKind.LastAssignment
  );
}

/** What an assignment, `++`, `--` or `delete` changes. */
export function writtenBy(node: ts.Node): ts.Node | undefined {
  if (isAssignment(node)) return unwrap(node.left);
  if (ts.isDeleteExpression(node)) return unwrap(node.expression);
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return undefined;
  return node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken
    ? unwrap(node.operand)
    : undefined;
}

/** Whether the node reads or writes a variable, as opposed to naming a property, a declaration or an HTML tag. */
export function isReference(node: ts.Node): node is ts.Identifier {
  if (!ts.isIdentifier(node)) return false;
  const parent = node.parent as ts.Node & {
    name?: ts.Node;
    propertyName?: ts.Node;
    tagName?: ts.Node;
    label?: ts.Node;
  };
  if (parent.tagName === node) return !/^[a-z]/.test(node.text);
  return (
    ts.isShorthandPropertyAssignment(parent) ||
    (parent.name !== node && parent.propertyName !== node && parent.label !== node)
  );
}

/** Whether the node is a type, and so never runs. */
export function isType(node: ts.Node): boolean {
  return (
    (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isInterfaceDeclaration(node)
  );
}

export function isDiscarded(node: ts.Node): boolean {
  const { parent } = wrapped(node);
  return ts.isExpressionStatement(parent) || ts.isVoidExpression(parent);
}

/** The statement that holds the node, or the body of the arrow function that does. */
export function statementOf(node: ts.Node): ts.Node {
  if (ts.isBlock(node.parent) || ts.isSourceFile(node.parent) || ts.isExpressionStatement(node)) return node;
  return ts.isArrowFunction(node.parent) && node.parent.body === node ? node : statementOf(node.parent);
}

export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as V;
  };
}
