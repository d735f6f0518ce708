import { isBuiltin } from 'node:module';
import { ts } from 'ts-morph';
import { readImports } from '../../../project/imports/graph.js';
import { oncePer } from '../../source/nodes.js';
import { chainOf, isFramework, mockingLinks, type Chain } from '../chains.js';
import { declaredFunction, functionIn, functionOf } from '../declarations.js';
import { Origin, originOf } from '../flow.js';
import {
  contains,
  findAll,
  has,
  isAccess,
  isDiscarded,
  isFunction,
  nameOf,
  numberOf,
  statementOf,
  unwrap,
  wholeOf,
  wrapped,
  writtenBy,
  type FunctionNode,
} from '../nodes.js';
import { isProductionValue } from '../production.js';
import type { Reader } from '../reader.js';
import type { Step } from '../steps.js';
import type { TracedTest } from '../traced-test.js';
import { assertionAt, type Assertion } from './assertion.js';

const THROWING_QUERY = /^(get|find)(All)?By(Role|Text|LabelText|PlaceholderText|AltText|Title|DisplayValue|TestId)$/;

/** `assertEqual<A, B>(true)`, with nothing in its body. */
function isTypeHelper(traced: TracedTest, call: ts.CallExpression): boolean {
  if (!call.typeArguments || !isDiscarded(call)) return false;
  const name = nameOf(call.expression);
  const direct = declaredFunction(traced.reader, call.expression);
  const targets = direct ? [direct] : traced.reader.declaredInProduction(name).map(functionIn);
  return (
    /^(assert|expect)/.test(name) ||
    targets.some((target) => target && ts.isBlock(target.body) && target.body.statements.length === 0)
  );
}

/** `await new Promise((resolve) => emitter.on('done', resolve))` times out unless production code calls back. */
function waitsForCallback(traced: TracedTest, node: ts.Node): boolean {
  if (
    !ts.isNewExpression(node) ||
    nameOf(node.expression) !== 'Promise' ||
    (isDiscarded(node) && wrapped(node) === node)
  )
    return false;
  const [executor] = node.arguments ?? [];
  const resolve = isFunction(executor) ? executor.parameters[0]?.name.getText() : undefined;
  if (!executor || resolve === undefined || traced.assertions.some((each) => contains(executor, each.node)))
    return false;
  const handsOver = (call: ts.CallExpression): boolean =>
    call.arguments.some((given) => has(given, (inner) => nameOf(inner) === resolve));
  return findAll(executor, ts.isCallExpression).some(
    (call) => handsOver(call) && isProductionValue(traced, call.expression),
  );
}

/** A method of a helper object that the test calls for no result, such as `checks.positive(total)`. */
function isChecker(traced: TracedTest, call: ts.CallExpression, method: ts.Node | undefined): boolean {
  return call.arguments.length > 0 && isDiscarded(call) && functionOf(traced.reader, call.expression) === method;
}

function matcherOf(traced: TracedTest, { node, via }: Step): string | undefined {
  if (ts.isThrowStatement(node)) {
    const owner = ts.findAncestor(node, isFunction);
    const { parent } = owner ? wrapped(owner) : node;
    // A throw in a callback or a fake is input, not a verdict.
    const isOwn =
      owner === traced.body || (owner && ts.isFunctionDeclaration(owner)) || ts.isVariableDeclaration(parent);
    const call = via.at(-1);
    const isCalledMethod = !isOwn && call && ts.isCallExpression(call) && isChecker(traced, call, owner);
    return isOwn || isCalledMethod ? 'fail' : undefined;
  }
  if (waitsForCallback(traced, node)) return 'opaque';
  if (!ts.isCallExpression(node)) return undefined;
  if (isTypeHelper(traced, node)) return 'type';
  if (isOpaqueHelper(traced, node)) return 'opaque';
  return (THROWING_QUERY.test(nameOf(node.expression)) && !traced.followed.has(node)) || isThrowingCall(traced, node)
    ? 'passes'
    : undefined;
}

/** Checks that use no assertion library. The matcher `passes` is a query or parser that does not throw. */
export function implicitAssertions(traced: TracedTest): (Step & { assertion: Assertion })[] {
  const found = traced.steps.flatMap((step) => {
    const { node, via } = step;
    const matcher = matcherOf(traced, step);
    if (!matcher || (matcher === 'fail' && !via.every(ts.isCallExpression))) return [];
    // Inside an assertion it only feeds that one; and a parse whose result is checked stands or falls with that check.
    if (
      matcher !== 'type' &&
      matcher !== 'opaque' &&
      traced.assertions.some((each) => contains(each.node, via[0] ?? node) && each.node !== node)
    )
      return [];
    if (
      matcher === 'passes' &&
      traced.assertions.length > 0 &&
      !isDiscarded(node) &&
      !THROWING_QUERY.test(nameOf((node as ts.CallExpression).expression))
    )
      return [];
    return [
      {
        ...step,
        assertion: { node, actual: matcher === 'fail' ? undefined : node, expected: [], matcher, negated: false },
      },
    ];
  });
  const isProperty = traced.test.modifiers.includes('prop') && returnsVerdict(traced, traced.body);
  if (!isProperty && !traced.test.modifiers.some((name) => name === 'fails' || name === 'failing')) return found;
  return [
    ...found,
    {
      node: traced.body,
      via: [],
      assertion: { node: traced.body, actual: traced.body, expected: [], matcher: 'opaque', negated: false },
    },
  ];
}

/** What makes a test without assertions a test for the compiler. */
export function typeClaimIn(traced: TracedTest): ts.Node | undefined {
  if (/@ts-expect-error/.test(traced.body.getText())) return traced.body;
  // `[first, second];` only quiets the warning about unused variables.
  const isIdle = (use: ts.Node): boolean => isDiscarded(ts.isArrayLiteralExpression(use.parent) ? use.parent : use);
  const isUnread = (variable: ts.VariableDeclaration): boolean =>
    traced.reader.bindings.references(variable, nameOf(variable.name), traced.outline.file).every(isIdle);
  const isClaim = (node: ts.Node): node is ts.Node =>
    ts.isTypeAliasDeclaration(node) ||
    (isFunction(node) && node.typeParameters !== undefined && isDiscarded(node)) ||
    (ts.isSatisfiesExpression(node) && (isDiscarded(node) || !ts.isObjectLiteralExpression(node.expression))) ||
    (ts.isVariableDeclaration(node) && node.type !== undefined && !ts.isToken(node.type) && isUnread(node));
  return findAll(traced.body, isClaim)[0];
}

const ASSERTION_PACKAGE = /assert|expect|referee|^(should|must|earl|chai-.*)$/;
const WAITS_OR_THROWS = /^(waitUntil|waitForElementToBeRemoved|waitForSelector|waitForURL)$/;

/** Whether a property-based predicate answers true or false, as opposed to asserting. */
function returnsVerdict(traced: TracedTest, predicate: ts.Node | undefined): boolean {
  if (!isFunction(predicate)) return predicate !== undefined;
  const results = ts.isBlock(predicate.body)
    ? findAll(predicate.body, ts.isReturnStatement).flatMap((each) => each.expression ?? [])
    : [predicate.body];
  return results.some(
    (result) => result.kind !== ts.SyntaxKind.TrueKeyword && !assertionAt(traced.reader, unwrap(result)),
  );
}

function checksProperty(traced: TracedTest, call: ts.CallExpression): boolean {
  const name = nameOf(call.expression);
  const isProperty = (node: ts.Node): boolean =>
    ts.isCallExpression(node) && /^(asyncP|p)roperty$/.test(nameOf(node.expression));
  // A property made elsewhere, and the commands of a model, cannot be read from here.
  if (name === 'assert') return !has(call, isProperty);
  return (
    /modelRun$/i.test(name) || (isProperty(call) && !isDiscarded(call) && returnsVerdict(traced, call.arguments.at(-1)))
  );
}

function isConfigured(traced: TracedTest, call: ts.CallExpression, chain: Chain): boolean {
  const spellings = [
    nameOf(call.expression),
    chain.links.map((link) => link.name).join('.'),
    call.expression.getText(),
  ];
  return traced.reader.syntax.project.config.assertionHelpers.some((helper) =>
    spellings.some((spelling) =>
      helper.endsWith('*') ? spelling.startsWith(helper.slice(0, -1)) : spelling === helper,
    ),
  );
}

/** The function that a table row or a wrapper of `it` passes in may hold the assertions. */
export function isPassedIn(traced: TracedTest, callee: ts.Node): boolean {
  const binding = traced.reader.bindings.ofPath(callee);
  if (binding?.kind !== 'local') return false;
  const whole = wholeOf(binding.node);
  if (!ts.isParameter(whole)) return false;
  if (whole.parent === traced.body) return traced.test.tables.some((table) => /expect|assert/.test(table.getText()));
  return !traced.outline.callbacks.has(whole.parent) && contains(whole.parent, traced.body);
}

function isForEffect(call: ts.CallExpression): boolean {
  const { parent } = wrapped(call);
  return isDiscarded(call) || isFunction(parent) || ts.isReturnStatement(parent);
}

/** These run the code or stand in for what it uses. */
const DRIVERS =
  /^(@testing-library\/|@vue\/test-utils|@nuxt\/test-utils|@angular\/|react|preact|vue|svelte|solid-js|enzyme|supertest|msw|nock|sinon|lodash|rxjs|execa|fs-extra)/;

const packageOf = (specifier: string): string => /^(@[^/]+\/)?[^/]*/.exec(specifier)![0];

const usedInProduction = oncePer(({ syntax: { project } }: Reader) => {
  const imports = project.sources.flatMap((file) => readImports(file, project.texts[file]!).imports);
  return new Set(imports.map(({ specifier }) => packageOf(specifier)));
});

/** A test without an assertion whose last step hands a result to a package that only the tests use. */
function endsInTestTool(traced: TracedTest, call: ts.CallExpression, { module, links }: Chain): boolean {
  const { body, assertions, reader } = traced;
  if (assertions.length > 0 || !isFunction(body) || !isForEffect(call) || links.length > 2) return false;
  const last = ts.isBlock(body.body) ? body.body.statements.at(-1) : body.body;
  const isKnown =
    /^(global|parameter|other)$/.test(module) ||
    isBuiltin(module) ||
    isFramework({ module, links }) ||
    DRIVERS.test(module);
  return (
    !isKnown &&
    statementOf(wrapped(call)) === last &&
    !usedInProduction(reader).has(packageOf(module)) &&
    originOf(traced, ...call.arguments) === Origin.production
  );
}

/** A function that cannot be followed, but whose name or place says that it asserts. */
function isOpaqueHelper(traced: TracedTest, call: ts.CallExpression): boolean {
  const name = nameOf(call.expression);
  const chain = chainOf(traced.reader.bindings, call);
  const entry = chain.links[0]?.name ?? '';
  if (isConfigured(traced, call, chain)) return true;
  if (traced.followed.has(call) || assertionAt(traced.reader, call, { anywhereInChain: true })) return false;
  if (name === 'assertions') return numberOf(call.arguments[0]) === 0;
  if (entry === 'expect' || name === 'hasAssertions') return false;
  if (chain.module.includes('fast-check')) return checksProperty(traced, call);
  if (ASSERTION_PACKAGE.test(chain.module)) return isDiscarded(call) || isFunction(call.parent);
  if (WAITS_OR_THROWS.test(name) || (name === 'verify' && mockingLinks(chain).length > 0)) return true;
  // supertest's `.expect(200)`
  if (name === 'expect') return isAccess(call.expression);
  // A function whose result the test goes on to check is its subject.
  const isSubject = traced.assertions.length > 0 && !isForEffect(call);
  return (
    (!isSubject && isPassedIn(traced, call.expression)) ||
    endsInTestTool(traced, call, chain) ||
    (/^(expect|assert)[A-Z]/.test(name) && !isProductionValue(traced, call.expression))
  );
}

const PARSER = /^(parse|parseAsync|parseSync|decode|decodeAsync|decodeSync)$/;
const VALIDATOR = /^(assert|ensure|validate|verify|check(?!In$|Out$)|require|invariant|must)([A-Z_]|$)/;

function canThrow(traced: TracedTest, target: FunctionNode, depth = 0): boolean {
  return has(target.body, (node) => {
    if (!ts.isCallExpression(node)) return ts.isThrowStatement(node);
    if (/^(assert|invariant|reject$)/.test(nameOf(node.expression)) || PARSER.test(nameOf(node.expression)))
      return true;
    const inner = depth < 2 ? declaredFunction(traced.reader, node.expression) : undefined;
    return inner !== undefined && canThrow(traced, inner, depth + 1);
  });
}

/** It changes nothing and gives nothing of its own back, unlike `checkIn` or a `validate` that lists problems. */
function onlyVets(target: FunctionNode): boolean {
  const passedOn = ['true', 'this', ...target.parameters.map((parameter) => parameter.name.getText())];
  const isResult = (node: ts.Node): boolean =>
    ts.isReturnStatement(node) &&
    !!node.expression &&
    !passedOn.includes(unwrap(node.expression).getText()) &&
    !ts.isCallExpression(unwrap(node.expression));
  const isChange = (node: ts.Node): boolean =>
    (writtenBy(node) !== undefined || /^(push|set|add|delete)$/.test(nameOf(node))) &&
    node.getText().startsWith('this.');
  return !has(
    target.body,
    (node) => isChange(node) || (isResult(node) && ts.findAncestor(node, isFunction) === target),
  );
}

/** A call whose way of saying no is to throw. */
function isThrowingCall(traced: TracedTest, call: ts.CallExpression): boolean {
  const name = nameOf(call.expression);
  const isParser =
    name.endsWith('OrThrow') || (PARSER.test(name) && (isAccess(call.expression) || call.arguments.length > 1));
  if (!isParser && !(VALIDATOR.test(name) && (isDiscarded(call) || isFunction(call.parent)))) return false;
  if (traced.followed.has(call) || !isProductionValue(traced, call.expression)) return false;
  const candidates = traced.reader.declaredInProduction(name).map(functionIn);
  if (isParser) return candidates.length !== 1 || !candidates[0] || canThrow(traced, candidates[0]);
  const target = functionOf(traced.reader, call.expression);
  return (
    (target ? [target] : candidates).some((each) => each && canThrow(traced, each) && onlyVets(each)) ||
    (!target && name.startsWith('assert'))
  );
}
