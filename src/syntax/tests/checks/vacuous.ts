import { ts } from 'ts-morph';
import { chainOf } from '../chains.js';
import { valueOf } from '../declarations.js';
import { nameOf, numberOf, shapeOf, stringOf, unwrap } from '../nodes.js';
import { isProductionValue } from '../production.js';
import type { TracedTest } from '../traced-test.js';
import type { ValueAssertion } from './assertion.js';
import { EQUALITY } from './matchers.js';

export const BROAD_CLASSES = /^(Object|Array|Function|String|Number)$/;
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
export function fitsWholeType(
  traced: TracedTest,
  { actual, expected: [wanted], matcher, negated }: ValueAssertion,
): boolean {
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
