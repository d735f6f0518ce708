import { ts } from 'ts-morph';
import { operatorOf } from './conditions.js';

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
