import { ts } from 'ts-morph';
import { declaredFunction, functionIn, functionOf } from '../declarations.js';
import { contains, findAll, has, isDiscarded, isFunction, nameOf, wrapped } from '../nodes.js';
import { isProductionValue } from '../production.js';
import type { Scene } from '../scene.js';
import type { Step } from '../steps.js';
import type { Assertion } from './assertion.js';
import { isOpaqueHelper, returnsVerdict } from './opaque-helpers.js';
import { isThrowingCall } from './throwing-calls.js';

const THROWING_QUERY = /^(get|find)(All)?By(Role|Text|LabelText|PlaceholderText|AltText|Title|DisplayValue|TestId)$/;

/** `assertEqual<A, B>(true)`, with nothing in its body. */
function isTypeHelper(scene: Scene, call: ts.CallExpression): boolean {
  if (!call.typeArguments || !isDiscarded(call)) return false;
  const name = nameOf(call.expression);
  const direct = declaredFunction(scene.reader, call.expression);
  const targets = direct ? [direct] : scene.reader.declaredInProduction(name).map(functionIn);
  return (
    /^(assert|expect)/.test(name) ||
    targets.some((target) => target && ts.isBlock(target.body) && target.body.statements.length === 0)
  );
}

/** `await new Promise((resolve) => emitter.on('done', resolve))` times out unless production code calls back. */
function waitsForCallback(scene: Scene, node: ts.Node): boolean {
  if (
    !ts.isNewExpression(node) ||
    nameOf(node.expression) !== 'Promise' ||
    (isDiscarded(node) && wrapped(node) === node)
  )
    return false;
  const [executor] = node.arguments ?? [];
  const resolve = isFunction(executor) ? executor.parameters[0]?.name.getText() : undefined;
  if (!executor || resolve === undefined || scene.assertions.some((each) => contains(executor, each.node)))
    return false;
  const handsOver = (call: ts.CallExpression): boolean =>
    call.arguments.some((given) => has(given, (inner) => nameOf(inner) === resolve));
  return findAll(executor, ts.isCallExpression).some(
    (call) => handsOver(call) && isProductionValue(scene, call.expression),
  );
}

/** A method of a helper object that the test calls for no result, such as `checks.positive(total)`. */
function isChecker(scene: Scene, call: ts.CallExpression, method: ts.Node | undefined): boolean {
  return call.arguments.length > 0 && isDiscarded(call) && functionOf(scene.reader, call.expression) === method;
}

function matcherOf(scene: Scene, { node, via }: Step): string | undefined {
  if (ts.isThrowStatement(node)) {
    const owner = ts.findAncestor(node, isFunction);
    const { parent } = owner ? wrapped(owner) : node;
    // A throw in a callback or a fake is input, not a verdict.
    const isOwn =
      owner === scene.body || (owner && ts.isFunctionDeclaration(owner)) || ts.isVariableDeclaration(parent);
    const call = via.at(-1);
    const isCalledMethod = !isOwn && call && ts.isCallExpression(call) && isChecker(scene, call, owner);
    return isOwn || isCalledMethod ? 'fail' : undefined;
  }
  if (waitsForCallback(scene, node)) return 'opaque';
  if (!ts.isCallExpression(node)) return undefined;
  if (isTypeHelper(scene, node)) return 'type';
  if (isOpaqueHelper(scene, node)) return 'opaque';
  return (THROWING_QUERY.test(nameOf(node.expression)) && !scene.followed.has(node)) || isThrowingCall(scene, node)
    ? 'passes'
    : undefined;
}

/** Checks that use no assertion library. The matcher `passes` is a query or parser that does not throw. */
export function implicitAssertions(scene: Scene): (Step & { assertion: Assertion })[] {
  const found = scene.steps.flatMap((step) => {
    const { node, via } = step;
    const matcher = matcherOf(scene, step);
    if (!matcher || (matcher === 'fail' && !via.every(ts.isCallExpression))) return [];
    // Inside an assertion it only feeds that one; and a parse whose result is checked stands or falls with that check.
    if (
      matcher !== 'type' &&
      matcher !== 'opaque' &&
      scene.assertions.some((each) => contains(each.node, via[0] ?? node) && each.node !== node)
    )
      return [];
    if (
      matcher === 'passes' &&
      scene.assertions.length > 0 &&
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
  const isProperty = scene.test.modifiers.includes('prop') && returnsVerdict(scene, scene.body);
  if (!isProperty && !scene.test.modifiers.some((name) => name === 'fails' || name === 'failing')) return found;
  return [
    ...found,
    {
      node: scene.body,
      via: [],
      assertion: { node: scene.body, actual: scene.body, expected: [], matcher: 'opaque', negated: false },
    },
  ];
}

/** What makes a test without assertions a test for the compiler. */
export function typeClaimIn(scene: Scene): ts.Node | undefined {
  if (/@ts-expect-error/.test(scene.body.getText())) return scene.body;
  // `[first, second];` only quiets the warning about unused variables.
  const isIdle = (use: ts.Node): boolean => isDiscarded(ts.isArrayLiteralExpression(use.parent) ? use.parent : use);
  const isUnread = (variable: ts.VariableDeclaration): boolean =>
    scene.reader.bindings.references(variable, nameOf(variable.name), scene.outline.file).every(isIdle);
  const isClaim = (node: ts.Node): node is ts.Node =>
    ts.isTypeAliasDeclaration(node) ||
    (isFunction(node) && node.typeParameters !== undefined && isDiscarded(node)) ||
    (ts.isSatisfiesExpression(node) && (isDiscarded(node) || !ts.isObjectLiteralExpression(node.expression))) ||
    (ts.isVariableDeclaration(node) && node.type !== undefined && !ts.isToken(node.type) && isUnread(node));
  return findAll(scene.body, isClaim)[0];
}
