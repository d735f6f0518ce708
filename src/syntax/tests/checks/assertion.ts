import { ts } from 'ts-morph';
import { chainOf, endsChain, isFramework, type Chain, type Link } from '../chains.js';
import { isDiscarded, isFunction, nameOf, wrapped } from '../nodes.js';
import type { Reader } from '../reader.js';

/** An assertion of any library, in one shape. */
export interface Assertion {
  node: ts.Node;
  actual: ts.Node | undefined;
  expected: readonly ts.Node[];
  /** In Vitest's words; `fail` always fails, `type` is for the compiler, `none` was never called and `opaque` cannot be read. */
  matcher: string;
  negated: boolean;
  /** Set when it gives a promise. */
  promise?: 'resolves' | 'rejects' | 'other';
  /** It comes with a message of its own. */
  hasMessage?: boolean;
}

/** One that looks at a value, as `expect.fail()` does not. */
export type ValueAssertion = Assertion & { actual: ts.Node };

export function looksAtValue(assertion: Assertion): assertion is ValueAssertion {
  return assertion.actual !== undefined;
}

const TYPE_ASSERTIONS = /^(expectTypeOf|assertType|expectType|expectAssignable|expectNotAssignable|attest)$/;
const FOLLOWS_SHOULD = /^(to|be|been|is|have|has|not|eventually|always|still|deep|exist)$/;
const EXPECT_VARIANTS = new Set(['soft', 'poll', 'element']);

function fromMatchers(node: ts.Node, actual: ts.Node | undefined, links: Link[]): Assertion {
  const names = links.map((link) => link.name);
  // A chain of chai's that ends by asking for the type is as strong as the matcher before that.
  const stronger = ['a', 'an'].some((name) => name === names.at(-1))
    ? links.slice(0, -1).findLast((link) => link.args)
    : undefined;
  const last = links.find((link) => /^to[A-Z]/.test(link.name)) ?? stronger ?? links.at(-1);
  const { matcher, negates } = canonicalMatcher(last?.name ?? 'expect');
  const isCalled = last !== undefined && (last.args !== undefined || !NEEDS_CALL.test(last.name));
  const promise = names.includes('rejects')
    ? 'rejects'
    : names.includes('resolves')
      ? 'resolves'
      : names.includes('eventually')
        ? 'other'
        : undefined;
  return {
    node,
    actual,
    expected: last?.args ?? [],
    matcher: isCalled ? matcher : 'none',
    negated: names.includes('not') !== negates,
    promise,
  };
}

function fromExpect(node: ts.Node, [head, ...rest]: Link[]): Assertion | undefined {
  const [start, ...matchers] = head?.args ? [head, ...rest] : rest;
  if (!start?.args) return undefined;
  if (['fail', 'unreachable'].includes(start.name))
    return { node, actual: undefined, expected: [], matcher: 'fail', negated: false };
  if (start !== head && !EXPECT_VARIANTS.has(start.name)) return undefined;
  const assertion = {
    ...fromMatchers(node, start.args[0], matchers),
    hasMessage: start.name !== 'poll' && start.args.length > 1,
  };
  if (start.name === 'poll' || start.name === 'element') assertion.promise = 'other';
  if (assertion.matcher !== 'none' || isDiscarded(node)) return assertion;
  // The matcher may follow elsewhere: on the variable that holds this, or on the result of the helper that returns it.
  const { parent } = wrapped(node);
  if (ts.isVariableDeclaration(parent)) return undefined;
  const isTestBody = isFunction(parent) && ts.isCallExpression(parent.parent);
  return isTestBody || matchers.some((link) => /^to[A-Z]/.test(link.name))
    ? assertion
    : { ...assertion, matcher: 'opaque' };
}

function fromAssert(node: ts.Node, links: Link[]): Assertion | undefined {
  const call = links.find((link) => link.args);
  if (!call?.args) return undefined;
  const { matcher, negates } = canonicalMatcher(call.name);
  const [actual, ...rest] = call.args;
  const promise = /^(rejects|doesNotReject|isRejected)$/.test(call.name) ? 'other' : undefined;
  const operands = ['toBeTruthy', 'toBeDefined', 'fail'].includes(matcher) ? 0 : 1;
  return {
    node,
    actual,
    expected: rest.slice(0, operands),
    matcher,
    negated: negates,
    promise,
    hasMessage: rest.length > operands,
  };
}

/** The links from `expect` or `assert` on, when the chain starts at a test library or at the test's context. */
function libraryLinks(chain: Chain): Link[] {
  if (isFramework(chain) || chain.module === 'sinon')
    return chain.links[0]?.name === 'sinon' ? chain.links.slice(1) : chain.links;
  // fast-check's `assert` only runs a property: the checks are in its predicate.
  if (chain.module === 'other' || chain.module === 'fast-check') return [];
  if (chain.module !== 'parameter') return /^(expect|assert)$/.test(chain.links[0]?.name ?? '') ? chain.links : [];
  const start = chain.links.findIndex((link) => link.name === 'expect' || link.name === 'assert');
  return start === 0 || (start === 1 && !chain.links[0]?.args) ? chain.links.slice(start) : [];
}

/** chai's `value.should.equal(1)`. */
function fromShould(node: ts.Node, links: Link[]): Assertion | undefined {
  const start = links.findIndex((link) => link.name === 'should');
  if (start < 1 || (start === links.length - 1 && !links[start]?.args)) return undefined;
  // Data may have a field of that name: `query.should[0].match`.
  const standsAlone = isDiscarded(node) || isFunction(node.parent) || ts.isReturnStatement(node.parent);
  if (!links.at(-1)!.args && !standsAlone && !FOLLOWS_SHOULD.test(links[start + 1]!.name)) return undefined;
  let should = node;
  while (nameOf(should) !== 'should' && 'expression' in should) should = should.expression as ts.Node;
  const actual = ts.isPropertyAccessExpression(should) ? should.expression : node;
  return links[start]?.args
    ? { node, actual, expected: [], matcher: 'opaque', negated: false }
    : fromMatchers(node, actual, links.slice(start + 1));
}

/** The assertion that ends at this node. */
export function assertionAt(reader: Reader, start: ts.Node, { anywhereInChain = false } = {}): Assertion | undefined {
  let node = start;
  while (anywhereInChain && !endsChain(node)) node = wrapped(node).parent;
  if ((!ts.isCallExpression(node) && !ts.isPropertyAccessExpression(node)) || !endsChain(node)) return undefined;
  const chain = chainOf(reader.bindings, node);
  const links = libraryLinks(chain);
  const entry = links[0]?.name ?? '';
  if (entry === 'expect') return fromExpect(node, links);
  // A parameter that is called as `assert(result)` is a row's own check, and no library's.
  if (entry === 'assert' && chain.module === 'parameter' && links[0]?.args)
    return { node, actual: node, expected: [], matcher: 'opaque', negated: false };
  if (entry === 'assert') return fromAssert(node, links);
  if (entry === 'fail' && links[0]?.args)
    return { node, actual: undefined, expected: [], matcher: 'fail', negated: false };
  if (chain.module !== 'other' && TYPE_ASSERTIONS.test(chain.links[0]?.name ?? ''))
    return { node, actual: undefined, expected: [], matcher: 'type', negated: false };
  return fromShould(node, chain.links);
}

/** Other libraries' names for the matchers that the rules tell apart, in Vitest's words. A leading `!` negates. */
const SYNONYMS: Record<string, string> = {
  toBe: 'equal equals eq strictEqual is same',
  '!toBe': 'notEqual notStrictEqual',
  toEqual: 'eql eqls deepEqual deepStrictEqual toStrictEqual',
  '!toEqual': 'notDeepEqual notDeepStrictEqual',
  toBeTruthy: 'ok isOk assert strict',
  toBeDefined: 'exist exists isDefined',
  toBeUndefined: 'undefined isUndefined',
  toBeNull: 'null isNull',
  '!toBeNull': 'isNotNull',
  toBeTypeOf:
    'a an typeOf isString isNumber isObject isArray isFunction isBoolean toBeString toBeNumber toBeObject toBeArray toBeFunction',
  toBeInstanceOf: 'instanceOf instanceof',
  toBeEmpty: 'empty isEmpty',
  toHaveLength: 'length lengthOf',
  toThrow:
    'throw throws Throw toThrowError rejects rejected rejectedWith isRejected toThrowErrorMatchingInlineSnapshot toThrowErrorMatchingSnapshot',
  '!toThrow': 'doesNotThrow doesNotReject',
  toBeGreaterThan: 'above gt greaterThan isAbove',
  toBeGreaterThanOrEqual: 'least gte isAtLeast',
  toBeLessThan: 'below lt lessThan isBelow',
  toBeLessThanOrEqual: 'most lte isAtMost',
  toBeCloseTo: 'closeTo approximately',
  toHaveBeenCalled:
    'called calledOnce calledTwice calledThrice callCount notCalled toBeCalled toBeCalledTimes toHaveBeenCalledTimes toHaveBeenCalledOnce',
  fail: 'unreachable',
};

const CANONICAL = new Map(
  Object.entries(SYNONYMS).flatMap(([matcher, names]) => names.split(' ').map((name) => [name, matcher] as const)),
);

function canonicalMatcher(name: string): { matcher: string; negates: boolean } {
  const matcher = CANONICAL.get(name) ?? name;
  return { matcher: matcher.replace('!', ''), negates: matcher.startsWith('!') };
}

/** Words of a chain that check nothing unless they are called. Any other word is one of chai's properties, such as `.to.be.true`. */
const NEEDS_CALL =
  /^(to[A-Z].*|expect|soft|poll|to|be|been|is|that|and|has|have|with|not|deep|resolves|rejects|equals?|eql?|throws?|includes?|contains?|match|lengthOf|property|an?)$/;

/** The matchers known to look at nothing but their operands. A custom one may call production code itself. */
export const BUILT_IN =
  /^(?!to[A-Z])|^to(Be|Equal|Contain(Equal)?|Match(Object)?|Match(Inline|File)?Snapshot|Throw|Satisfy|Have(Length|Property|TextContent|Attribute|Class)|HaveBeen.*Called.*|Have.*Returned.*|BeCalledWith|Be(Defined|Undefined|Null|NaN|Truthy|Falsy|Empty|TypeOf|InstanceOf|OneOf|CloseTo|InTheDocument|Visible|(Greater|Less)Than(OrEqual)?))$/;

export const EQUALITY = new Set(['toBe', 'toEqual', 'toMatchObject']);
