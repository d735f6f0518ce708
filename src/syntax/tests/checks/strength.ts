import { ts } from 'ts-morph';
import { chainOf } from '../chains.js';
import { functionOf, valueOf } from '../declarations.js';
import { has, isAccess, isFunction, nameOf, numberOf, shapeOf, stringOf, unwrap } from '../nodes.js';
import { isProductionValue } from '../production.js';
import type { TracedTest } from '../traced-test.js';
import { EQUALITY, looksAtValue, type Assertion, type ValueAssertion } from './assertion.js';

const ELEMENT_QUERY = /^((get|find|query)(All)?By[A-Z].*|querySelector(All)?|getElementById|closest)$/;
const BOOLEAN_NAME =
  /^((is|has|can|should|was|did)([A-Z].*)?|includes|some|every|test|startsWith|endsWith|equals|contains|ok|success|valid|called.*|exists.*)$/;
const { SyntaxKind: Kind } = ts;
const SAME = [Kind.EqualsEqualsToken, Kind.EqualsEqualsEqualsToken];
const DIFFERENT = [Kind.ExclamationEqualsToken, Kind.ExclamationEqualsEqualsToken];

function isNothing(node: ts.Node | undefined): boolean {
  return node !== undefined && /^(null|undefined)$/.test(unwrap(node).getText());
}

/** `typeof x === 'string'`, `x !== undefined`, `!!x`, `x instanceof Object` and `Array.isArray(x)`, alone or together. */
function asksOnlyForType(node: ts.Node): boolean {
  if (ts.isCallExpression(node)) return /^(Array\.isArray|Boolean)$/.test(node.expression.getText());
  if (ts.isPrefixUnaryExpression(node)) return node.getText().startsWith('!!');
  if (!ts.isBinaryExpression(node)) return false;
  const operator = node.operatorToken.kind;
  if (operator === Kind.AmpersandAmpersandToken) return [node.left, node.right].map(unwrap).every(asksOnlyForType);
  if (operator === Kind.InstanceOfKeyword) return BROAD_CLASSES.test(node.right.getText());
  if (SAME.includes(operator)) return ts.isTypeOfExpression(node.left) && stringOf(node.right) !== 'undefined';
  return DIFFERENT.includes(operator) && isNothing(node.right);
}

/** False when the type is unknown. */
function isSurelyNotBoolean(traced: TracedTest, actual: ts.Node, value: ts.Node): boolean {
  const name = nameOf(ts.isCallExpression(value) ? value.expression : value);
  if (ts.isBinaryExpression(value) || ts.isPrefixUnaryExpression(value) || BOOLEAN_NAME.test(name)) return false;
  if (ts.isNewExpression(value)) return true;
  const type = traced.reader.checker.getTypeAtLocation(unwrap(actual));
  const parts = type.isUnion() ? type.types : [type];
  if (parts.some((part) => part.flags & ts.TypeFlags.BooleanLike)) return false;
  const isPromise = ts.isCallExpression(value) && ts.isAwaitExpression(value.parent);
  if (!(type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) && !isPromise) return true;
  // Without the standard library a promise or a map has no type, but its annotation can still be read.
  const target = ts.isCallExpression(value) ? functionOf(traced.reader, value.expression) : undefined;
  if (target?.type) return !/\b(boolean|any|unknown|is|true|T)\b/.test(target.type.getText());
  const isRecord = (node: ts.Node): boolean =>
    ts.isReturnStatement(node) && !!node.expression && /^([[{`'"]|new )/.test(node.expression.getText());
  return target !== undefined && has(target.body, isRecord);
}

/** A search that can come back empty-handed, so that finding anything is the result. */
function isSpecificQuery(value: ts.Node): boolean {
  if (!ts.isCallExpression(value)) return false;
  const name = nameOf(value.expression);
  return (
    ELEMENT_QUERY.test(name) ||
    /^(match|exec)$/.test(name) ||
    (/^find(Last)?$/.test(name) && isFunction(value.arguments[0]))
  );
}

function asksOnlyForExistence({ matcher, negated, expected }: Assertion): boolean {
  if (!negated) return matcher === 'toBeDefined';
  return matcher === 'toBeNull' || matcher === 'toBeUndefined' || (EQUALITY.has(matcher) && isNothing(expected[0]));
}

/** Whether nearly any result would pass. */
export function isWeak(traced: TracedTest, assertion: Assertion): boolean {
  if (!looksAtValue(assertion) || assertion.promise === 'rejects') return false;
  const { actual, matcher, negated, expected } = assertion;
  const value = valueOf(traced.reader, actual);
  const wanted = expected[0] ? unwrap(expected[0]).getText() : '';
  if (asksOnlyForExistence(assertion)) return !isSpecificQuery(value) && !isCaughtError(traced, actual);
  const asksForTruth = matcher === (negated ? 'toBeFalsy' : 'toBeTruthy');
  if (asksForTruth || (!negated && (matcher === 'true' || (EQUALITY.has(matcher) && wanted === 'true')))) {
    if (asksOnlyForType(value)) return !has(value, isSpecificQuery);
    return (
      asksForTruth && !isSpecificQuery(value) && (isRenderRoot(value) || isSurelyNotBoolean(traced, actual, value))
    );
  }
  if (negated) return false;
  if (fitsWholeType(traced, assertion)) return true;
  if (matcher === 'toBeInTheDocument') return isRenderRoot(value);
  if (matcher === 'toBeInstanceOf') return BROAD_CLASSES.test(wanted);
  if (matcher === 'toBeTypeOf') return wanted.slice(1, -1) !== 'undefined';
  return EQUALITY.has(matcher) && ts.isTypeOfExpression(value) && stringOf(expected[0]) !== 'undefined';
}

/** An error saved by a `catch`: that it exists means that the call threw. */
function isCaughtError(traced: TracedTest, actual: ts.Node): boolean {
  const value = valueOf(traced.reader, actual);
  return value !== unwrap(actual) && ts.findAncestor(value, ts.isCatchClause) !== undefined;
}

/** What every render gives, whatever the component does. */
export function isRenderRoot(value: ts.Node): boolean {
  if (ts.isCallExpression(value)) return /^(render|mount|shallow|shallowMount)$/.test(nameOf(value.expression));
  if (isAccess(value) && /^first(Element)?Child$/.test(nameOf(value))) return isRenderRoot(unwrap(value.expression));
  return /^(container|baseElement)$/.test(nameOf(value)) || value.getText() === 'document.body';
}

const BROAD_CLASSES = /^(Object|Array|Function|String|Number)$/;
const NULL_WHEN_MISSING = /^(queryBy[A-Z].*|querySelector|getElementById)$/;
const LIST_WHEN_MISSING = /^(queryAllBy[A-Z].*|querySelectorAll)$/;

/** `{}`, `[]`, `''` and a pattern for any text: every value of the type holds them. */
function isBlank(node: ts.Node | undefined): boolean {
  return (
    node !== undefined &&
    (stringOf(node) === '' || /^(\{\s*\}|\[\s*\]|\/\^?\.\*\$?\/\w*)$/.test(unwrap(node).getText()))
  );
}

function isWildcard(traced: TracedTest, node: ts.Node): boolean {
  const [entry, link, ...more] = chainOf(traced.reader.bindings, node).links;
  if (entry?.name !== 'expect' || !link?.args || more.length > 0) return false;
  if (link.name === 'any') return BROAD_CLASSES.test(link.args[0]?.getText() ?? '');
  return link.name === 'anything' || (/(Containing|Matching)$/.test(link.name) && isBlank(link.args[0]));
}

/** An expectation that looks like a value, but that every result of the right type meets. */
function fitsWholeType(traced: TracedTest, { actual, expected: [wanted], matcher, negated }: ValueAssertion): boolean {
  if (!wanted || negated) return false;
  if (EQUALITY.has(matcher) && isWildcard(traced, wanted)) return true;
  const value = valueOf(traced.reader, actual);
  if (matcher === 'toBeInstanceOf') {
    // A compiled subclass of Error can lose its prototype, so there the check is real.
    return (
      ts.isNewExpression(value) &&
      shapeOf(value.expression) === shapeOf(wanted) &&
      !/Error$|Exception$/.test(nameOf(wanted))
    );
  }
  if (matcher === 'toMatchObject') return ts.isObjectLiteralExpression(unwrap(wanted)) && isBlank(wanted);
  if (matcher === 'toMatch') return isBlank(wanted);
  if (matcher !== 'toContain') return false;
  if (ts.isArrayLiteralExpression(value))
    return /^\[(true,false|false,true)\]$/.test(value.getText().replace(/\s/g, ''));
  // A list may really hold an empty string.
  return (
    stringOf(wanted) === '' && (traced.reader.checker.getTypeAtLocation(actual).flags & ts.TypeFlags.StringLike) !== 0
  );
}

/** A query that finds nothing gives null, which is defined, or an empty list, which is truthy too. */
function holdsForFailedQuery(traced: TracedTest, { node, actual, matcher, negated }: ValueAssertion): boolean {
  const asksForDefined = matcher === (negated ? 'toBeUndefined' : 'toBeDefined');
  if (!asksForDefined && matcher !== (negated ? 'toBeNull' : 'toBeTruthy')) return false;
  const query = valueOf(traced.reader, actual);
  if (!ts.isCallExpression(query) || ts.isOptionalChain(query)) return false;
  const name = nameOf(query.expression);
  // chai's `exist` stands as `toBeDefined` too, but refuses null.
  const acceptsNull =
    asksForDefined && !chainOf(traced.reader.bindings, node).links.some((link) => /^exists?$/.test(link.name));
  if (!LIST_WHEN_MISSING.test(name) && !(acceptsNull && NULL_WHEN_MISSING.test(name))) return false;
  return !traced.followed.has(query) && !isProductionValue(traced, query.expression);
}

/** Whether no result of production code can fail the assertion, though it names one. */
export function holdsForAnyResult(traced: TracedTest, assertion: ValueAssertion): boolean {
  const { actual, matcher, negated, expected } = assertion;
  const inner = unwrap(actual);
  // `expect(() => save).not.toThrow()` never calls `save`.
  if (matcher === 'toThrow') return negated && ts.isArrowFunction(inner) && ts.isIdentifier(inner.body);
  if (holdsForFailedQuery(traced, assertion)) return true;
  if (negated || !/^(length|size)$/.test(nameOf(actual))) return false;
  const bound = numberOf(expected[0]) ?? Infinity;
  return (matcher === 'toBeGreaterThanOrEqual' && bound <= 0) || (matcher === 'toBeGreaterThan' && bound < 0);
}
