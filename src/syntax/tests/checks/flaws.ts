import { ts } from 'ts-morph';
import type { CheckFlaw } from '../../../model/test-facts.js';
import { functionOf, isConstant, valueOf, valuesOf, variableOf } from '../declarations.js';
import { Origin, originOf } from '../flow.js';
import { isBareMock, isMockedImport, isSpiedBy, spyOf, stubbedValuesIn } from '../mocks.js';
import {
  contains,
  has,
  holderOf,
  isAccess,
  isFunction,
  isReference,
  nameOf,
  numberOf,
  shapeOf,
  unwrap,
  type FunctionNode,
} from '../nodes.js';
import { actsOf, isProductionValue, isStubbedSubject } from '../production.js';
import { hookSteps, type TracedTest } from '../traced-test.js';
import { BUILT_IN, EQUALITY, looksAtValue, type Assertion, type ValueAssertion } from './assertion.js';
import { looksOnlyAtSource } from './source-text.js';
import { holdsForAnyResult } from './strength.js';

/** Follows `const expected = result`, but not a copy of something that may have changed since. */
function withoutAlias(traced: TracedTest, node: ts.Node): ts.Node {
  const variable = variableOf(traced.reader, node);
  const source =
    variable?.initializer && isConstant(variable) ? variableOf(traced.reader, variable.initializer) : undefined;
  return source &&
    source !== variable &&
    isConstant(source) &&
    variable?.initializer &&
    ts.isIdentifier(variable.initializer)
    ? variable.initializer
    : unwrap(node);
}

function comparesWithItself(
  traced: TracedTest,
  { actual, expected, matcher, negated, promise }: ValueAssertion,
): boolean {
  if (!expected[0] || negated || promise || !EQUALITY.has(matcher)) return false;
  const left = withoutAlias(traced, actual);
  const isInlineCopy = /^[[{]\s*\.\.\.(\w+)\s*[\]}]$/.exec(expected[0].getText())?.[1] === left.getText();
  if (isInlineCopy && matcher !== 'toBe') return true;
  if (!ts.isIdentifier(holderOf(left)) || shapeOf(left) !== shapeOf(withoutAlias(traced, expected[0]))) return false;
  // Reading a getter twice checks that it remembers.
  return !isAccess(left) || !traced.reader.declaredInProduction(nameOf(left)).some(ts.isGetAccessor);
}

function isTautology(traced: TracedTest, assertion: ValueAssertion): boolean {
  const { actual, expected, matcher } = assertion;
  if (matcher === 'passes') return false;
  const inner = unwrap(actual);
  if (holdsForAnyResult(traced, assertion)) return true;
  if (isFunction(inner)) return matcher === 'toBeDefined' || matcher === 'toBeTruthy';
  if (ts.isBinaryExpression(inner)) {
    const isSameName =
      ts.isIdentifier(inner.left) &&
      /^={2,3}$/.test(inner.operatorToken.getText()) &&
      inner.left.text === inner.right.getText();
    if (isSameName || /\|\|\s*true$/.test(inner.getText())) return true;
  }
  const isVariable = (node: ts.Node): boolean =>
    (isReference(node) && node.text !== 'undefined') ||
    node.kind === ts.SyntaxKind.ThisKeyword ||
    isAccess(node) ||
    ts.isCallExpression(node);
  return ![actual, ...expected].some((side) => has(side, isVariable)) || comparesWithItself(traced, assertion);
}

/** The one expression that a function does nothing but return. */
function onlyResultOf(target: FunctionNode): ts.Node | undefined {
  if (!ts.isBlock(target.body)) return target.body;
  const [first, second, ...more] = target.body.statements;
  if (!first || more.length > 0) return undefined;
  if (!second) return ts.isReturnStatement(first) ? first.expression : undefined;
  const variable = ts.isVariableStatement(first) ? first.declarationList.declarations[0] : undefined;
  return ts.isReturnStatement(second) && second.expression?.getText() === variable?.name.getText()
    ? variable?.initializer
    : undefined;
}

/** Whether a function only hands on what one call gave it, and that call may be one that the test stubbed. */
function passesStubThrough(traced: TracedTest, target: FunctionNode): boolean {
  const result = onlyResultOf(target);
  const call = result && unwrap(result);
  if (
    !call ||
    !ts.isCallExpression(call) ||
    has(call.expression, ts.isCallExpression) ||
    call.arguments.some(isFunction)
  )
    return false;
  // A function may be handed in under any name, but a method can be stubbed only by its own.
  const callee = unwrap(call.expression);
  if (!isAccess(callee) || callee.expression.kind === ts.SyntaxKind.ThisKeyword) return true;
  const namesMethod = (node: ts.Node): boolean => nameOf(node) === nameOf(callee);
  return has(traced.outline.file, namesMethod) || traced.steps.some(({ node }) => namesMethod(node));
}

function echoesStub(traced: TracedTest, { actual, expected, matcher, negated }: ValueAssertion): boolean {
  if (!expected[0] || negated || !EQUALITY.has(matcher)) return false;
  const stubbed = stubbedValuesIn([...hookSteps(traced, traced.hooks, 'beforeEach'), ...traced.steps]).map((value) =>
    valueOf(traced.reader, value),
  );
  if (stubbed.length === 0) return false;
  const wanted = shapeOf(valueOf(traced.reader, expected[0]));
  const read = unwrap(actual);
  const field = isAccess(read) ? nameOf(read) : undefined;
  const partOf = (value: ts.Node): ts.Node | undefined => {
    if (field === undefined) return value;
    return ts.isObjectLiteralExpression(value)
      ? value.properties.filter(ts.isPropertyAssignment).find((each) => nameOf(each.name) === field)?.initializer
      : undefined;
  };
  if (!stubbed.map(partOf).some((part) => part && shapeOf(valueOf(traced.reader, part)) === wanted)) return false;
  const call = valueOf(traced.reader, isAccess(read) ? read.expression : read);
  const target =
    ts.isCallExpression(call) && isProductionValue(traced, call.expression)
      ? functionOf(traced.reader, call.expression)
      : undefined;
  return target !== undefined && traced.reader.bindings.isProduction(target) && passesStubThrough(traced, target);
}

/** The test asks whether a spy was called, and nobody but the test can have called it. */
function checksOwnCall(
  traced: TracedTest,
  { actual, expected, matcher, negated }: ValueAssertion,
): CheckFlaw | undefined {
  if (negated || !/Called/.test(matcher)) return undefined;
  const spy =
    spyOf(traced.reader, valueOf(traced.reader, actual)) ??
    traced.spies.find((each) => isSpiedBy(traced.reader, each, actual));
  const binding = traced.reader.bindings.ofPath(actual);
  if (!spy && !isMockedImport(traced.moduleMocks, binding)) return undefined;
  const isDirect = (callee: ts.Node): boolean =>
    spy ? isSpiedBy(traced.reader, spy, callee) : shapeOf(callee) === shapeOf(actual);
  const acts = actsOf(traced).filter((act) => !spy || !contains(traced.body, spy.node) || act.pos >= spy.node.end);
  const [first] = acts;
  if (
    !first ||
    !acts.every((act) => isDirect(act.expression)) ||
    traced.steps.some(({ node }) => ts.isJsxOpeningLikeElement(node))
  )
    return undefined;
  if (ts.isCallExpression(first) && isStubbedSubject(traced, first)) return 'mocked-subject';
  // The real function still runs, and may call itself.
  return matcher === 'toHaveBeenCalled' && (numberOf(expected[0]) ?? 0) > acts.length ? undefined : 'own-mock';
}

/** A method of an object that the test made, directly or by a helper, with no code behind it. */
function isMockMethod({ reader }: TracedTest, node: ts.Node): boolean {
  const access = unwrap(node);
  const variable = isAccess(access) ? variableOf(reader, access.expression) : undefined;
  const hasIt = (value: ts.Node): boolean => {
    const given = unwrap(value);
    const helper = ts.isCallExpression(given) ? functionOf(reader, given.expression) : undefined;
    const object = unwrap((helper && onlyResultOf(helper)) ?? given);
    const fields = ts.isObjectLiteralExpression(object) ? object.properties.filter(ts.isPropertyAssignment) : [];
    return fields.some(({ name, initializer }) => nameOf(name) === nameOf(access) && isBareMock(reader, initializer));
  };
  const values = variable ? valuesOf(reader, variable) : [];
  return values.length > 0 && values.every(hasIt);
}

/** Production code was handed the mock, but the test only calls that itself and checks its own call. */
function drivesOwnMock(traced: TracedTest, { actual, expected, matcher, negated }: ValueAssertion): boolean {
  const calls = traced.steps.flatMap(({ node }) =>
    ts.isCallExpression(node) && isMockMethod(traced, node.expression) ? node : [],
  );
  if (calls.length === 0 || negated) return false;
  const isOwn = (node: ts.Node): boolean => calls.some((call) => call === node);
  const runsMore =
    !actsOf(traced).every((act) => ts.isNewExpression(act) || isOwn(act)) ||
    has(traced.outline.file, (node) => /^mockImplementation/.test(nameOf(node))) ||
    traced.steps.some(({ node }) => ts.isJsxOpeningLikeElement(node));
  if (runsMore) return false;
  if (!/Called/.test(matcher)) return isOwn(valueOf(traced.reader, holderOf(actual))) || isOwn(unwrap(actual));
  const own = calls.filter((call) => shapeOf(call.expression) === shapeOf(actual));
  const shapes = (nodes: readonly ts.Node[]): string => nodes.map((node) => shapeOf(node)).join();
  return /With/.test(matcher)
    ? own.some((call) => shapes(call.arguments) === shapes(expected))
    : own.length >= (numberOf(expected[0]) ?? 1) && own.length > 0;
}

/** A mocked collaborator may be a working fake, which the test reads after real code has written to it. */
function readsFake(traced: TracedTest, { node, expected }: Assertion): boolean {
  const shapes = stubbedValuesIn(traced.steps).map((value) => shapeOf(valueOf(traced.reader, value)));
  if (expected[0] && shapes.includes(shapeOf(valueOf(traced.reader, expected[0])))) return false;
  const lastSpy = Math.max(
    0,
    ...traced.spies.filter((spy) => contains(traced.body, spy.node)).map((spy) => spy.node.end),
  );
  const isRealAct = (act: ts.Node): boolean =>
    ts.isCallExpression(act) && act.pos >= lastSpy && !contains(node, act) && !isStubbedSubject(traced, act);
  const actsInHook =
    traced.spies.length === 0 && originOf(traced, ...traced.hooks.map((hook) => hook.body)) === Origin.production;
  return (
    actsOf(traced).some(isRealAct) ||
    traced.steps.some((step) => ts.isJsxOpeningLikeElement(step.node)) ||
    (actsInHook && shapes.length === 0)
  );
}

function runsProduction(traced: TracedTest): boolean {
  const importsForEffect = traced.outline.file.statements.some(
    (each) =>
      ts.isImportDeclaration(each) &&
      !each.importClause &&
      traced.reader.bindings.ofModule(each, nameOf(each.moduleSpecifier)).kind !== 'package',
  );
  const suiteCode = traced.test.suites.flatMap(({ node }) =>
    ts.isSourceFile(node) ? node.statements.filter((each) => !ts.isImportDeclaration(each)) : [],
  );
  const outer = suiteCode.filter(
    (each) => !traced.outline.tests.some((test) => contains(each, test.call)) && ts.isExpressionStatement(each),
  );
  return (
    importsForEffect ||
    originOf(traced, traced.body, ...traced.hooks.map((hook) => hook.body), ...outer) === Origin.production
  );
}

/** Why the assertion says nothing about production code, judged by what it compares. */
export function valueFlawOf(traced: TracedTest, assertion: Assertion): CheckFlaw | undefined {
  const { expected, matcher } = assertion;
  if (matcher === 'none') return 'matcher-not-called';
  if (!looksAtValue(assertion) || matcher === 'opaque' || !BUILT_IN.test(matcher)) return undefined;
  if (isTautology(traced, assertion)) return 'tautology';
  const ownCall = checksOwnCall(traced, assertion);
  if (ownCall) return ownCall;
  if (drivesOwnMock(traced, assertion)) return 'own-mock';
  const ofActual = originOf(traced, assertion.actual);
  if (ofActual === Origin.stubbedSubject) return readsFake(traced, assertion) ? undefined : 'mocked-subject';
  const origin = ofActual === Origin.production ? ofActual : Math.max(ofActual, originOf(traced, ...expected));
  if (origin === Origin.production && looksOnlyAtSource(traced, [assertion.actual, ...expected])) return 'source-text';
  if (origin === Origin.production) return echoesStub(traced, assertion) ? 'echoed-stub' : undefined;
  if (origin !== Origin.ambient) return origin === Origin.test ? 'no-production' : 'own-mock';
  if (runsProduction(traced)) return undefined;
  if (actsOf(traced).some((act) => ts.isCallExpression(act) && isStubbedSubject(traced, act))) return 'mocked-subject';
  // A mocked module may have been called while production code was imported.
  return traced.moduleMocks.length > 0 && /Called/.test(matcher) ? undefined : 'no-production';
}
