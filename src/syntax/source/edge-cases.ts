import { ts } from 'ts-morph';
import { oneLine } from '../../model/shorten.js';
import { EQUALITY, guardOf, isAndOr, isNot, operatorOf } from './conditions.js';
import { dottedName, unwrap, withWrappers } from './nodes.js';
import type { FoundSite } from './sites.js';

export function quoted(node: ts.Node): string {
  return `\`${oneLine(node.getText(), 50)}\``;
}

/** The `list` of `list.length` or `list.size`. */
function measured(expression: ts.Expression): ts.Expression | undefined {
  const node = unwrap(expression);
  return ts.isPropertyAccessExpression(node) && ['length', 'size'].includes(node.name.text)
    ? node.expression
    : undefined;
}

/** For a length compared with a number, the result that an empty collection gives. */
const WHEN_EMPTY: Record<string, boolean | undefined> = {
  '=== 0': true,
  '== 0': true,
  '<= 0': true,
  '< 1': true,
  '!== 0': false,
  '!= 0': false,
  '> 0': false,
  '>= 1': false,
};

function absenceTested(subject: ts.Expression, other: ts.Expression, loose: boolean): string | undefined {
  const value = other.getText();
  if (ts.isTypeOfExpression(subject))
    return /^.undefined.$/.test(value) ? `${quoted(subject.expression)} undefined` : undefined;
  if (['null', 'undefined', 'void 0'].includes(value))
    return `${quoted(subject)} ${loose ? 'null or undefined' : value === 'null' ? value : 'undefined'}`;
  return ts.isStringLiteralLike(other) && other.text === '' ? `${quoted(subject)} empty` : undefined;
}

function comparedEdge(node: ts.BinaryExpression): FoundSite | undefined {
  const operator = operatorOf(node);
  const [left, right] = [unwrap(node.left), unwrap(node.right)];
  const collection = measured(left);
  const whenEmpty = collection && ts.isNumericLiteral(right) ? WHEN_EMPTY[`${operator} ${right.text}`] : undefined;
  if (whenEmpty !== undefined)
    return { kind: 'edge', node, takenWhen: whenEmpty ? 'truthy' : 'falsy', wanted: `${quoted(collection!)} empty` };
  if (!EQUALITY.includes(operator)) return undefined;
  const wanted = absenceTested(left, right, operator.length === 2) ?? absenceTested(right, left, operator.length === 2);
  return wanted ? { kind: 'edge', node, takenWhen: operator.startsWith('=') ? 'truthy' : 'falsy', wanted } : undefined;
}

function decidesGuard(node: ts.Node): boolean {
  const { parent } = withWrappers(node);
  return isAndOr(parent) ? decidesGuard(parent) : guardOf(parent) !== null;
}

/** `!enabled` and `!isOpen` test a flag, not an absence. */
const FLAG_NAME =
  /(^|\.)[_#]?((is|has|can|should|was|did|allow)[A-Z]\w*|ok|success|valid|enabled|disabled|done|active|ready)$/;

function negatedEdge(node: ts.PrefixUnaryExpression): FoundSite | undefined {
  const collection = measured(node.operand);
  if (collection) return { kind: 'edge', node, takenWhen: 'truthy', wanted: `${quoted(collection)} empty` };
  const name = dottedName(node.operand);
  if (name === '' || FLAG_NAME.test(name) || !decidesGuard(node)) return undefined;
  return { kind: 'edge', node, takenWhen: 'truthy', wanted: `${quoted(node.operand)} missing or empty` };
}

function isFallbackValue(expression: ts.Expression): boolean {
  const node = unwrap(expression);
  return ts.isLiteralExpression(node) || ts.isArrayLiteralExpression(node) || ts.isObjectLiteralExpression(node);
}

/** The null, empty or default case that this node tells apart, if any. */
export function edgeCaseAt(node: ts.Node): FoundSite | undefined {
  if ((ts.isParameter(node) || ts.isBindingElement(node)) && node.initializer) {
    return {
      kind: 'edge',
      node: node.initializer,
      shown: node,
      takenWhen: 'reached',
      wanted: `${quoted(node.name)} left to its default`,
    };
  }
  if (isNot(node)) return negatedEdge(node);
  if (!ts.isBinaryExpression(node)) return undefined;
  const operator = operatorOf(node);
  const isNullish = operator === '??' || operator === '??=';
  if (!isNullish && !(['||', '||='].includes(operator) && isFallbackValue(node.right))) return comparedEdge(node);
  const wanted = `${quoted(node.left)} ${isNullish ? 'null or undefined' : 'missing or empty'}`;
  return { kind: 'edge', node: node.right, shown: node, takenWhen: 'reached', wanted };
}
