import { ts } from 'ts-morph';
import type { Site } from '../../model/source.js';
import { SHIFTED, operatorOf } from './conditions.js';
import { edgeCaseAt, quoted } from './edge-cases.js';
import { dottedName, isFunction, unwrap } from './nodes.js';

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
  return [edgeCaseAt(node), errorAt(node), boundaryAt(node), ...branchesAt(node)].filter((site) => site !== undefined);
}
