import { ts } from 'ts-morph';
import type { TextEdit } from '../../model/project.js';
import { parseExpression } from '../syntax-errors.js';
import { isNot, operatorOf } from './conditions.js';
import { spanOf, statementList } from './nodes.js';

/** After a line with no semicolon, these would continue it. */
const CONTINUES_LINE = /^[([`+\-/<]/;

function followsOpenStatement(statement: ts.Node): boolean {
  const siblings = statementList(statement.parent) ?? [];
  const previous = siblings[siblings.indexOf(statement as ts.Statement) - 1];
  return previous !== undefined && statement.getSourceFile().text[previous.end - 1] !== ';';
}

function wouldFuse(before: string, after: string): boolean {
  return /^([\w$]{2}|\+\+|--|\/\/)$/.test(before.slice(-1) + after.slice(0, 1));
}

/** The statement or arrow function whose body begins with this node. */
function openedBy(node: ts.Node): ts.Node | undefined {
  const { parent } = node;
  if (ts.isExpressionStatement(parent) || (ts.isArrowFunction(parent) && parent.body === node)) return parent;
  return ts.isExpression(parent) && parent.getStart() === node.getStart() ? openedBy(parent) : undefined;
}

/** Whether this expression, in the node's place, would be taken for a block or a declaration. */
export function readsAsStatement(text: string, node: ts.Node): boolean {
  const opened = openedBy(node);
  return opened !== undefined && (ts.isArrowFunction(opened) ? /^\{/ : /^(\{|(function|class)\b)/).test(text);
}

/** Puts an expression in a node's place, with the parentheses, spaces and semicolon that the place needs. */
export function replaceExpression(node: ts.Node, text: string): TextEdit {
  const span = spanOf(node);
  const source = node.getSourceFile().text;
  const parsed = parseExpression(text, node);
  const opened = openedBy(node);
  let replacement = parsed && (readsAsStatement(text, node) || !fitsPlace(parsed, node)) ? `(${text})` : text;
  if (wouldFuse(source.charAt(span.start - 1), replacement)) replacement = ` ${replacement}`;
  if (wouldFuse(replacement, source.charAt(span.end))) replacement = `${replacement} `;
  if (opened && CONTINUES_LINE.test(replacement) && followsOpenStatement(opened)) replacement = `;${replacement}`;
  return { ...span, replacement };
}

export function swapOperator(node: ts.BinaryExpression, operator: string): TextEdit {
  const { left, operatorToken, right } = node;
  const source = node.getSourceFile().text;
  const operand = (side: 'left' | 'right'): string =>
    fitsOperator(node[side], operator, side) ? node[side].getText() : `(${node[side].getText()})`;
  const before = operand('left') + source.slice(left.end, operatorToken.getStart());
  const after = source.slice(operatorToken.end, right.getStart()) + operand('right');
  return replaceExpression(
    node,
    `${before}${wouldFuse(before, operator) ? ' ' : ''}${operator}${wouldFuse(operator, after) ? ' ' : ''}${after}`,
  );
}

/** For a condition or a comparison, where dropping a `!` is as good as adding one. */
export function negate(node: ts.Expression): TextEdit {
  if (isNot(node)) return replaceExpression(node, node.operand.getText());
  return replaceExpression(node, ts.isLeftHandSideExpression(node) ? `!${node.getText()}` : `!(${node.getText()})`);
}

/** The text that leaves one arm of an `if` in the place of the whole. */
export function armAlone(arm: ts.Statement): string {
  const isClosed = ts.isBlock(arm) || (ts.isIfStatement(arm) && (arm.parent as ts.IfStatement).elseStatement === arm);
  return isClosed ? arm.getText() : `{ ${arm.getText()} }`;
}

export function removeStatement(statement: ts.Statement): TextEdit {
  const siblings = statementList(statement.parent);
  if (!siblings) return { ...spanOf(statement), replacement: '{}' };
  const next = siblings[siblings.indexOf(statement) + 1];
  const joinsNeighbours = next && followsOpenStatement(statement) && CONTINUES_LINE.test(next.getText());
  // In code without semicolons, the one that opens the next line belongs to this statement and must stay.
  const endsOnNextLine = /\n\s*;$/.test(statement.getText());
  return { ...spanOf(statement), replacement: joinsNeighbours || endsOnNextLine ? ';' : '' };
}

const LEVELS = [
  ',',
  '=',
  '??',
  '||',
  '&&',
  '|',
  '^',
  '&',
  '== != === !==',
  '< > <= >= in instanceof',
  '<< >> >>>',
  '+ -',
  '* / %',
  '**',
];
const BY_OPERATOR = new Map(
  LEVELS.flatMap((operators, level) => operators.split(' ').map((operator) => [operator, level] as const)),
);
const ASSIGNMENT = 1;
const UNARY = LEVELS.length;
const MEMBER = UNARY + 1;

function levelOf(operator: string): number {
  return BY_OPERATOR.get(operator) ?? ASSIGNMENT;
}

function precedenceOf(node: ts.Node): number {
  if (ts.isBinaryExpression(node)) return levelOf(operatorOf(node));
  if (ts.isConditionalExpression(node) || ts.isArrowFunction(node) || ts.isYieldExpression(node)) return ASSIGNMENT;
  if (ts.isAsExpression(node) || ts.isSatisfiesExpression(node)) return levelOf('<');
  if (ts.isNumericLiteral(node) || (ts.isNewExpression(node) && !node.arguments)) return UNARY;
  return ts.isLeftHandSideExpression(node) ? MEMBER : UNARY;
}

/** Whether an expression can be this operator's operand without parentheses. */
export function fitsOperator(operand: ts.Node, operator: string, side: 'left' | 'right'): boolean {
  const [own, needed] = [precedenceOf(operand), levelOf(operator)];
  if (operator === '??' && ['&&', '||'].includes(operatorOf(operand))) return false;
  if (operator === '**' && side === 'left') return own === MEMBER || ts.isNumericLiteral(operand);
  const groupsThisWay = needed === ASSIGNMENT || operator === '**' ? 'right' : 'left';
  return own > needed || (own === needed && side === groupsThisWay);
}

/** Whether an expression can stand where `place` stands without parentheses. */
export function fitsPlace(expression: ts.Node, place: ts.Node): boolean {
  const { parent } = place;
  const own = precedenceOf(expression);
  if (ts.isBinaryExpression(parent))
    return fitsOperator(expression, operatorOf(parent), parent.left === place ? 'left' : 'right');
  if (ts.isConditionalExpression(parent) && parent.condition === place) return own > ASSIGNMENT;
  if (ts.isParenthesizedExpression(parent)) return true;
  const isOperand = ['expression', 'operand', 'tag'].some(
    (key) => (parent as unknown as Record<string, unknown>)[key] === place,
  );
  const binds = isOperand && ts.isExpression(parent) && !ts.isSpreadElement(parent) && !ts.isJsxExpression(parent);
  return own >= (binds ? Math.max(precedenceOf(parent), ASSIGNMENT) : ASSIGNMENT);
}
