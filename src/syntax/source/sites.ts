import { ts } from 'ts-morph';
import { oneLine } from '../../model/shorten.js';
import type { Site } from '../../model/source.js';
import { EQUALITY, guardOf, isAndOr, isNot, operatorOf, SHIFTED } from './conditions.js';
import { dottedName, isFunction, unwrap, withWrappers } from './nodes.js';

/** A site, with what a probe must watch to see it taken. */
export interface FoundSite extends Pick<Site, 'kind' | 'wanted'> {
  node: ts.Node;
  takenWhen: 'reached' | 'truthy' | 'falsy' | 'equal';
  /** The code to show, when that is more than `node`. */
  shown?: ts.Node;
}

function errorAt(node: ts.Node): FoundSite | undefined {
  const site = (watched: ts.Node, wanted: string, shown = node): FoundSite => ({
    kind: 'error',
    node: watched,
    shown,
    takenWhen: 'reached',
    wanted,
  });
  if (ts.isThrowStatement(node)) return site(node.expression, 'an input that reaches this `throw`');
  if (ts.isCatchClause(node)) return site(node.block, 'a failure that reaches this `catch`');
  if (!ts.isCallExpression(node)) return undefined;
  const callee = dottedName(node.expression);
  if (callee === 'reject' || callee === 'Promise.reject') return site(node, 'an input that reaches this rejection');
  const handler = node.arguments[0] && unwrap(node.arguments[0]);
  const handles = callee.endsWith('.catch') && handler && isFunction(handler);
  return handles ? site(handler.body, 'a rejection that reaches this `catch` handler', handler) : undefined;
}

function boundaryAt(node: ts.Node): FoundSite | undefined {
  if (!ts.isBinaryExpression(node) || !SHIFTED[operatorOf(node)]) return undefined;
  const [subject, limit] = ts.isLiteralExpression(node.left) ? [node.right, node.left] : [node.left, node.right];
  const wanted = `${quoted(subject)} equal to ${ts.isNumericLiteral(limit) ? limit.getText() : quoted(limit)}`;
  return { kind: 'boundary', node, takenWhen: 'equal', wanted };
}

function branchesAt(node: ts.Node): FoundSite[] {
  if (ts.isIfStatement(node) || ts.isConditionalExpression(node)) {
    const condition = ts.isIfStatement(node) ? node.expression : node.condition;
    return [
      { kind: 'branch', node: condition, takenWhen: 'truthy', wanted: `${quoted(condition)} true` },
      { kind: 'branch', node: condition, takenWhen: 'falsy', wanted: `${quoted(condition)} false` },
    ];
  }
  if (ts.isCaseClause(node))
    return [{ kind: 'branch', node, takenWhen: 'reached', wanted: `the case ${quoted(node.expression)}` }];
  if (ts.isDefaultClause(node)) return [{ kind: 'branch', node, takenWhen: 'reached', wanted: 'the `default` case' }];
  if (ts.isBinaryExpression(node) && ['&&', '||', '??'].includes(operatorOf(node))) {
    return [
      {
        kind: 'branch',
        node: node.right,
        takenWhen: 'reached',
        wanted: `an input that evaluates ${quoted(node.right)}`,
      },
    ];
  }
  return [];
}

export function sitesAt(node: ts.Node): FoundSite[] {
  const [edge, boundary] = [edgeCaseAt(node), boundaryAt(node)].map(
    (site) => site && { ...site, wanted: site.wanted + wayTo(node) },
  );
  return [edge, errorAt(node), boundary, ...branchesAt(node)].filter((site) => site !== undefined);
}

/** A test may have the very value, and never get past the operand before it. */
function wayTo(node: ts.Node): string {
  const operand = withWrappers(node);
  const { parent } = operand;
  if (!parent || !ts.isBinaryExpression(parent) || !isAndOr(parent) || parent.right !== operand) return '';
  return ` while ${quoted(parent.left)} is ${operatorOf(parent) === '&&' ? 'true' : 'false'}`;
}

function quoted(node: ts.Node): string {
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
function edgeCaseAt(node: ts.Node): FoundSite | undefined {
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
