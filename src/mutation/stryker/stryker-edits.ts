import { ts } from 'ts-morph';
import { fitToComponent } from '../make/component-edits.js';
import type { Family } from '../../model/mutant.js';
import type { TextEdit } from '../../model/project.js';
import { guardOf, isNot, operatorOf } from '../../syntax/source/conditions.js';
import { negate, replaceExpression, swapOperator } from '../../syntax/source/edits.js';
import { contains, nodeAround, spanOf, unwrap, withWrappers } from '../../syntax/source/nodes.js';
import { isProductionCode } from '../../syntax/source/production-code.js';
import { parseExpression } from '../../syntax/syntax-errors.js';
import {
  clauseLabel,
  isOptionalLink,
  shapeOf,
  withoutQuestionDot,
  type MutantEdit,
  type EditShape,
} from '../make/edit-shape.js';
import type { DiscoveredMutant } from './discovery.js';

function emptiesGuard({ kind, node }: EditShape): boolean {
  return (kind === 'emptied' || ts.isThrowStatement(node)) && guardOf(node.parent)?.exit === node;
}

/** A negation may die by a crash in the arm that no test takes. Forcing the condition or an operand asks for each arm. */
function forcesCondition({ kind, node }: EditShape, mutator: string): boolean {
  // `while (true)` decides nothing.
  const isFixed = node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword;
  return kind === 'constant' && mutator === 'ConditionalExpression' && !isFixed;
}

function familyOf(shape: EditShape, mutator: string): Family {
  if (shape.kind === 'negation' || shape.kind === 'swap' || forcesCondition(shape, mutator)) return 'logic';
  if (shape.kind === 'shift') return 'boundary';
  return emptiesGuard(shape) ? 'guard' : 'other';
}

function callsSomething(node: ts.Node): boolean {
  return ts.isCallLikeExpression(node) && !ts.isBinaryExpression(node)
    ? true
    : (ts.forEachChild(node, callsSomething) ?? false);
}

/** Negating `a` in `!(a)` negates the whole. */
function negatedWhole(node: ts.Node): ts.Node {
  const outer = withWrappers(node);
  return isNot(outer.parent) ? negatedWhole(outer.parent) : outer;
}

/** Equal for two edits that change the program in the same way. */
function changeKey({ shape, family, mutator, start, end, replacement }: MutantEdit): string {
  const key = (kind: string, node: ts.Node): string => `${kind} ${node.getStart()} ${node.end}`;
  const { node } = shape;
  if (shape.kind === 'negation') return key('negation', negatedWhole(node));
  if (shape.kind === 'constant') return key(String(shape.value), withWrappers(node));
  if (shape.kind === 'dropped') return key('dropped', node);
  if (family === 'body') return `body ${start} ${end}`;
  if (mutator === 'ArrowFunction' && ts.isArrowFunction(node)) return key('body', node.body);
  if (
    emptiesGuard(shape) &&
    ts.isIfStatement(node.parent) &&
    !node.parent.elseStatement &&
    !callsSomething(node.parent.expression)
  ) {
    return key('false', node.parent.expression);
  }
  return shape.kind === 'emptied' ? key('body', node) : `${start} ${end} ${replacement}`;
}

/** Stryker's mutants of one file as exact edits, without those that a ts-morph mutator already makes. */
export function strykerEdits(
  sourceFile: ts.SourceFile,
  discovered: DiscoveredMutant[],
  own: MutantEdit[],
): MutantEdit[] {
  const lineStarts = sourceFile.getLineStarts();
  const known = new Set(own.map(changeKey));
  const offset = ({ line, column }: DiscoveredMutant['location']['start']): number =>
    lineStarts[line - 1]! + column - 1;
  const placed = discovered.map((mutant) => ({
    ...mutant,
    start: offset(mutant.location.start),
    end: offset(mutant.location.end),
  }));
  const edits = placed.flatMap((mutant) => {
    const { start, end, mutatorName, replacement } = mutant;
    // Stryker 10 removes a statement only when it holds no other mutant, but skips that check for mutants it merely lists.
    if (mutatorName === 'CallExpression' && placed.some((other) => other !== mutant && contains(mutant, other)))
      return [];
    const node = nodeAround(sourceFile, { start, end });
    const exact =
      node.getStart() === start && node.end === end && isProductionCode(node)
        ? exactEdit(node, mutatorName, replacement)
        : null;
    if (!exact) return [];
    const shape = shapeOf(sourceFile, { span: exact, replacement: exact.replacement });
    const edit: MutantEdit = {
      ...exact,
      shape,
      engine: 'stryker',
      family: familyOf(shape, mutatorName),
      mutator: mutatorName,
    };
    const key = changeKey(edit);
    if (known.has(key)) return [];
    // A guard must not count twice under its criterion.
    if (edit.family === 'guard') known.add(key);
    return [edit];
  });
  return fitToComponent(sourceFile, edits);
}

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
