import { ts } from 'ts-morph';
import type { Span } from '../../model/source.js';

export type FunctionNode = ts.FunctionLikeDeclaration & { body: ts.ConciseBody };
type Wrapper = ts.ParenthesizedExpression | ts.AssertionExpression | ts.SatisfiesExpression | ts.NonNullExpression;

export function isFunction(node: ts.Node): node is FunctionNode {
  return ts.isFunctionLike(node) && (node as ts.FunctionLikeDeclaration).body !== undefined;
}

/** Parentheses and type syntax, which change nothing at run time. */
function isWrapper(node: ts.Node): node is Wrapper {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node)
  );
}

export function unwrap(node: ts.Expression): ts.Expression {
  return isWrapper(node) ? unwrap(node.expression) : node;
}

/** The node together with the wrappers around it. */
export function withWrappers(node: ts.Node): ts.Node {
  return isWrapper(node.parent) && node.parent.expression === node ? withWrappers(node.parent) : node;
}

export function isLoop(node: ts.Node): node is ts.IterationStatement {
  return ts.isIterationStatement(node, false);
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (node.modifiers?.some((modifier) => modifier.kind === kind) ?? false);
}

/** The statements of a file, block, namespace or `case`. */
export function statementList(node: ts.Node): readonly ts.Statement[] | undefined {
  return (node as { statements?: ts.NodeArray<ts.Statement> }).statements;
}

export function statementsIn(arm: ts.Statement): readonly ts.Statement[] {
  return ts.isBlock(arm) ? arm.statements : [arm];
}

/** `a.b.c` for a chain of names; a link that is no name leaves a gap, as in `.c`. */
export function dottedName(expression: ts.Expression): string {
  const node = unwrap(expression);
  if (ts.isPropertyAccessExpression(node)) return `${dottedName(node.expression)}.${node.name.text}`;
  if (ts.isElementAccessExpression(node) && ts.isStringLiteralLike(node.argumentExpression)) {
    return `${dottedName(node.expression)}.${node.argumentExpression.text}`;
  }
  if (ts.isIdentifier(node)) return node.text;
  if (ts.isMetaProperty(node) || node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.ImportKeyword)
    return node.getText();
  return '';
}

export function spanOf(node: ts.Node): Span {
  return { start: node.getStart(), end: node.end };
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function lineAt(sourceFile: ts.SourceFile, offset: number): number {
  return sourceFile.getLineAndCharacterOfPosition(offset).line + 1;
}

/** The deepest node that holds the whole span. */
export function nodeAround(within: ts.Node, span: Span): ts.Node {
  const child = ts.forEachChild(within, (node) =>
    node.pos <= span.start && span.end <= node.end && node.getStart() <= span.start ? node : undefined,
  );
  return child ? nodeAround(child, span) : within;
}

/** Derives a value once for each parsed file or reader, and lets it go with that. A watcher parses on every save. */
export function oncePer<T, Key extends object = ts.SourceFile>(derive: (key: Key) => T): (key: Key) => T {
  const known = new WeakMap<Key, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, derive(key));
    return known.get(key)!;
  };
}

/** Returns a function that counts how often it has seen a key before. */
export function occurrenceCounter(): (key: string) => number {
  const seen = new Map<string, number>();
  return (key) => {
    const count = seen.get(key) ?? 0;
    seen.set(key, count + 1);
    return count;
  };
}
