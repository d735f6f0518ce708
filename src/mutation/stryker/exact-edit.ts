import { ts } from 'ts-morph';
import type { TextEdit } from '../../model/project.js';
import { isNot, operatorOf } from '../../syntax/source/conditions.js';
import { negate, replaceExpression, swapOperator } from '../../syntax/source/edits.js';
import { parseExpression } from '../../syntax/source/fragments.js';
import { spanOf, unwrap } from '../../syntax/source/nodes.js';
import { clauseLabel, isOptionalLink, withoutQuestionDot } from '../make/edit-shape.js';

function chainLength(expression: ts.Expression): number {
  const node = unwrap(expression);
  return ts.isCallExpression(node) || ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)
    ? 1 + chainLength(node.expression)
    : 0;
}

/** Stryker either drops the method call or calls another method. */
function methodEdit(node: ts.CallExpression, mutated: ts.Expression): string | undefined {
  const callee = node.expression;
  if (!ts.isPropertyAccessExpression(callee)) return undefined;
  if (chainLength(mutated) < chainLength(node)) return callee.expression.getText();
  if (!ts.isCallExpression(mutated) || !ts.isPropertyAccessExpression(mutated.expression)) return undefined;
  const { text } = node.getSourceFile();
  return (
    text.slice(node.getStart(), callee.name.getStart()) +
    mutated.expression.name.text +
    text.slice(callee.end, node.end)
  );
}

function isValidRegExp(literal: string): boolean {
  const end = literal.lastIndexOf('/');
  try {
    return new RegExp(literal.slice(1, end), literal.slice(end + 1)) instanceof RegExp;
  } catch {
    return false;
  }
}

function expressionEdit(node: ts.Node, mutatorName: string, printed: string): TextEdit | null {
  if (mutatorName === 'OptionalChaining' && isOptionalLink(node))
    return { ...spanOf(node), replacement: withoutQuestionDot(node) };
  if (mutatorName === 'BooleanLiteral' && isNot(node)) return negate(node);
  const mutated = parseExpression(printed, node);
  if (!mutated || (ts.isRegularExpressionLiteral(mutated) && !isValidRegExp(mutated.text))) return null;
  if (mutatorName.endsWith('Operator') && ts.isBinaryExpression(node) && ts.isBinaryExpression(mutated))
    return swapOperator(node, operatorOf(mutated));
  const fromSource =
    mutatorName === 'MethodExpression' && ts.isCallExpression(node) ? methodEdit(node, mutated) : undefined;
  return replaceExpression(node, fromSource ?? mutated.getText());
}

/**
 * Stryker prints a replacement from its syntax tree, reformatted and without the parentheses that its place needs.
 * This gives the same change as an edit of the user's own text, or null where it would not be valid code.
 */
export function exactEdit(node: ts.Node, mutatorName: string, printed: string): TextEdit | null {
  const span = spanOf(node);
  if (ts.isCaseOrDefaultClause(node)) return { ...span, replacement: clauseLabel(node) };
  if (printed === ';') return { ...span, replacement: printed };
  if (ts.isForStatement(node)) {
    const { text } = node.getSourceFile();
    const gap = node.getChildren().find(({ kind }) => kind === ts.SyntaxKind.SemicolonToken)!.end;
    return { ...span, replacement: `${text.slice(span.start, gap)} false${text.slice(gap, span.end)}` };
  }
  return ts.isExpression(node) ? expressionEdit(node, mutatorName, printed) : { ...span, replacement: printed };
}
