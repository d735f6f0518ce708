import { ts } from 'ts-morph';
import type { Check } from '../../../model/test-facts.js';
import { valueOf } from '../declarations.js';
import { contains, has, isAccess, nameOf, shapeOf, statementOf, unwrap } from '../nodes.js';
import { siteOf } from '../steps.js';
import type { TracedTest } from '../traced-test.js';
import { EQUALITY, type Assertion } from './assertion.js';

function sidesOf({ actual, expected: [expected], matcher, negated }: Assertion): [ts.Node, ts.Node] | undefined {
  if (!actual || negated) return undefined;
  const inner = unwrap(actual);
  const holds = matcher === 'toBeTruthy' || (EQUALITY.has(matcher) && expected?.getText() === 'true');
  if (holds && ts.isBinaryExpression(inner) && /^={2,3}$/.test(inner.operatorToken.getText()))
    return [inner.left, inner.right];
  return expected && (EQUALITY.has(matcher) || matcher === 'toBeCloseTo') ? [actual, expected] : undefined;
}

/** The expression behind a variable, or behind the parameter of a helper that is called once. */
function behind(traced: TracedTest, node: ts.Node): ts.Node {
  const value = valueOf(traced.reader, node);
  const binding = traced.reader.bindings.ofPath(value);
  const [given, ...others] = (binding?.kind === 'local' && traced.args.get(binding.node)) || [];
  return given && others.length === 0 ? valueOf(traced.reader, given) : value;
}

/** The two calls behind `first.total` and `second.total`, if they are written alike. */
function twinCalls(traced: TracedTest, one: ts.Node, other: ts.Node, hops = 0): [ts.Node, ts.Node] | undefined {
  const [left, right] = [behind(traced, one), behind(traced, other)];
  const isCall = (node: ts.Node): boolean => ts.isCallExpression(node) || ts.isNewExpression(node);
  if (shapeOf(left) === shapeOf(right) && has(left, isCall)) return [left, right];
  const isSamePart = isAccess(left) && isAccess(right) && nameOf(left) !== '' && nameOf(left) === nameOf(right);
  return isSamePart && hops < 8 ? twinCalls(traced, left.expression, right.expression, hops + 1) : undefined;
}

type Found = TracedTest['assertions'][number];

/** With an act between the two calls, the comparison checks that the act changed nothing. */
function hasActBetween(traced: TracedTest, found: Found, twins: ts.Node[]): boolean {
  const site = siteOf(found);
  if (twins.every((call) => contains(site, call) || contains(found.node, call))) return false;
  const last = statementOf(site);
  if (!ts.isBlock(last.parent) || !twins.every((call) => contains(last.parent, call))) return true;
  const start = Math.min(...twins.map(({ pos }) => pos));
  const harmless = [...twins, ...traced.assertions.map(siteOf)];
  return last.parent.statements
    .filter(({ end }) => start < end && end <= last.pos)
    .some((statement) => !harmless.some((node) => contains(statement, node)));
}

/** Two calls give one object only if the code keeps it, whereas any pure function gives equal values. */
function whatIsCompared(traced: TracedTest, { matcher }: Assertion, side: ts.Node, isOperand: boolean) {
  if (matcher !== 'toBe' && !isOperand) return 'value';
  const type = traced.reader.checker.getTypeAtLocation(behind(traced, side));
  const parts = type.isUnion() ? type.types : [type];
  if (parts.some(({ flags }) => flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown))) return 'either';
  return parts.some(({ flags }) => flags & (ts.TypeFlags.Object | ts.TypeFlags.NonPrimitive)) ? 'identity' : 'value';
}

/** A call compared with the same call can check memoisation or determinism, or nothing at all. Mutants tell which. */
export function selfComparisonIn(traced: TracedTest, found: Found): Check['selfComparison'] {
  const { assertion } = found;
  const sides = sidesOf(assertion);
  const twins = sides && twinCalls(traced, ...sides);
  if (!twins || hasActBetween(traced, found, twins)) return undefined;
  return whatIsCompared(traced, assertion, sides[0], sides[0] !== assertion.actual);
}
