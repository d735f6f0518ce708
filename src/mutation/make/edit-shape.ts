import { ts } from 'ts-morph';
import type { Engine, Family } from '../../model/mutant.js';
import type { TextEdit } from '../../model/project.js';
import type { Span } from '../../model/source.js';
import { SHIFTED, guardOf, isAndOr, operatorOf } from '../../syntax/source/conditions.js';
import { armAlone, negate, swapOperator } from '../../syntax/source/edits.js';
import { isFunction, nodeAround } from '../../syntax/source/nodes.js';

type ChainLink = ts.PropertyAccessExpression | ts.ElementAccessExpression | ts.CallExpression;

/** What an edit does, whichever mutator made it. A removed guard is a constant in the place of its condition. */
export type EditShape =
  | { kind: 'constant'; node: ts.Expression; value: boolean }
  | { kind: 'negation'; node: ts.Expression }
  | { kind: 'shift' | 'swap'; node: ts.BinaryExpression }
  | { kind: 'required-link'; node: ChainLink }
  | { kind: 'emptied'; node: ts.Block | ts.CaseOrDefaultClause }
  | { kind: 'dropped'; node: ts.ExpressionStatement }
  | { kind: 'other'; node: ts.Node };

/** The edit that a mutant makes. With an id and links to its function and site, it is a `Mutant`. */
export interface MutantEdit extends TextEdit {
  engine: Engine;
  family: Family;
  mutator: string;
  shape: EditShape;
}

const OPPOSITE: Record<string, string | undefined> = {
  '===': '!==',
  '!==': '===',
  '==': '!=',
  '!=': '==',
  '<': '>=',
  '>=': '<',
  '>': '<=',
  '<=': '>',
};
const REMOVED = ['', ';', '{}'];

export function isOptionalLink(node: ts.Node): node is ChainLink & { questionDotToken: ts.Node } {
  return (node as ChainLink).questionDotToken !== undefined;
}

export function withoutQuestionDot(link: ChainLink & { questionDotToken: ts.Node }): string {
  const { text } = link.getSourceFile();
  const dot = ts.isPropertyAccessExpression(link) ? '.' : '';
  return (
    text.slice(link.getStart(), link.questionDotToken.getStart()) +
    dot +
    text.slice(link.questionDotToken.end, link.end)
  );
}

export function clauseLabel(clause: ts.CaseOrDefaultClause): string {
  return clause.getSourceFile().text.slice(clause.getStart(), clause.statements.pos);
}

function shapeAtIf(node: ts.IfStatement, replacement: string): EditShape | undefined {
  const guard = guardOf(node);
  const removesGuard = guard && (guard.rest ? replacement === armAlone(guard.rest) : REMOVED.includes(replacement));
  return removesGuard ? { kind: 'constant', node: node.expression, value: !guard.firesWhen } : undefined;
}

function shapeAtExpression(node: ts.Expression, replacement: string): EditShape | undefined {
  const bare = replacement.trim();
  if (bare === 'true' || bare === 'false') return { kind: 'constant', node, value: bare === 'true' };
  if (isOptionalLink(node) && replacement === withoutQuestionDot(node)) return { kind: 'required-link', node };
  if (ts.isBinaryExpression(node)) {
    const operator = operatorOf(node);
    const becomes = (other: string | undefined): boolean =>
      other !== undefined && swapOperator(node, other).replacement === replacement;
    if (becomes(SHIFTED[operator])) return { kind: 'shift', node };
    if (becomes(OPPOSITE[operator])) return { kind: 'negation', node };
    if (isAndOr(node) && becomes(operator === '&&' ? '||' : '&&')) return { kind: 'swap', node };
  }
  const mayNegate = ts.isPrefixUnaryExpression(node) || bare.includes('!');
  return mayNegate && negate(node).replacement === replacement ? { kind: 'negation', node } : undefined;
}

function shapeAt(node: ts.Node, replacement: string): EditShape | undefined {
  if (ts.isIfStatement(node)) return shapeAtIf(node, replacement);
  if (ts.isBlock(node))
    return replacement === '{}' && !ts.isClassStaticBlockDeclaration(node.parent)
      ? { kind: 'emptied', node }
      : undefined;
  if (ts.isCaseOrDefaultClause(node)) return replacement === clauseLabel(node) ? { kind: 'emptied', node } : undefined;
  if (
    ts.isThrowStatement(node) &&
    ts.isBlock(node.parent) &&
    node.parent.statements.length === 1 &&
    REMOVED.includes(replacement)
  ) {
    return shapeAt(node.parent, '{}');
  }
  if (ts.isExpressionStatement(node)) return REMOVED.includes(replacement) ? { kind: 'dropped', node } : undefined;
  return ts.isExpression(node) && !isFunction(node) ? shapeAtExpression(node, replacement) : undefined;
}

export function shapeOf(
  sourceFile: ts.SourceFile,
  { span, replacement }: { span: Span; replacement: string },
): EditShape {
  const deepest = nodeAround(sourceFile, span);
  // A statement without a semicolon has the same span as its expression.
  for (let node = deepest; node.parent && node.end === span.end && node.getStart() === span.start; node = node.parent) {
    const shape = shapeAt(node, replacement);
    if (shape) return shape;
  }
  return { kind: 'other', node: deepest };
}
