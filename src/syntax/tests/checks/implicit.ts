import { ts } from 'ts-morph';
import { chainOf, mockingLinks } from '../chains.js';
import { functionIn, functionOf } from '../declarations.js';
import {
  contains,
  findAll,
  has,
  isAccess,
  isDiscarded,
  isFunction,
  nameOf,
  numberOf,
  unwrap,
  wrapped,
  writtenBy,
  type FunctionNode,
} from '../nodes.js';
import { isProductionValue } from '../production.js';
import type { Scene } from '../scene.js';
import type { Step } from '../steps.js';
import { assertionAt, type Assertion } from './assertion.js';

export const THROWING_QUERY = /^(get|find)(All)?By(Role|Text|LabelText|PlaceholderText|AltText|Title|DisplayValue|TestId)$/;
const PARSER = /^(parse|parseAsync|parseSync|decode|decodeAsync|decodeSync)$/;
const VALIDATOR = /^(assert|ensure|validate|verify|check(?!In$|Out$)|require|invariant|must)([A-Z_]|$)/;

function canThrow(scene: Scene, target: FunctionNode, depth = 0): boolean {
  return has(target.body, (node) => {
    if (!ts.isCallExpression(node)) return ts.isThrowStatement(node);
    if (/^(assert|invariant|reject$)/.test(nameOf(node.expression)) || PARSER.test(nameOf(node.expression))) return true;
    const binding = scene.reader.bindings.ofPath(node.expression);
    const inner = depth < 2 && binding && 'node' in binding ? functionIn(binding.node) : undefined;
    return inner !== undefined && canThrow(scene, inner, depth + 1);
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
    (writtenBy(node) !== undefined || /^(push|set|add|delete)$/.test(nameOf(node))) && node.getText().startsWith('this.');
  return !has(target.body, (node) => isChange(node) || (isResult(node) && ts.findAncestor(node, isFunction) === target));
}

/** A call whose way of saying no is to throw. */
function isThrowingCall(scene: Scene, call: ts.CallExpression): boolean {
  const name = nameOf(call.expression);
  const isParser = name.endsWith('OrThrow') || (PARSER.test(name) && (isAccess(call.expression) || call.arguments.length > 1));
  if (!isParser && !(VALIDATOR.test(name) && (isDiscarded(call) || isFunction(call.parent)))) return false;
  if (scene.followed.has(call) || !isProductionValue(scene, call.expression)) return false;
  const candidates = scene.reader.declaredInProduction(name).map(functionIn);
  if (isParser) return candidates.length !== 1 || !candidates[0] || canThrow(scene, candidates[0]);
  const target = functionOf(scene.reader, call.expression);
  return (
    (target ? [target] : candidates).some((each) => each && canThrow(scene, each) && onlyVets(each)) ||
    (!target && name.startsWith('assert'))
  );
}

/** `assertEqual<A, B>(true)`, with nothing in its body. */
function isTypeHelper(scene: Scene, call: ts.CallExpression): boolean {
  if (!call.typeArguments || !isDiscarded(call)) return false;
  const name = nameOf(call.expression);
  const binding = scene.reader.bindings.ofPath(call.expression);
  const direct = binding && 'node' in binding ? functionIn(binding.node) : undefined;
  const targets = direct ? [direct] : scene.reader.declaredInProduction(name).map(functionIn);
  return (
    /^(assert|expect)/.test(name) ||
    targets.some((target) => target && ts.isBlock(target.body) && target.body.statements.length === 0)
  );
}

function returnsVerdict(scene: Scene, predicate: ts.Node | undefined): boolean {
  if (!isFunction(predicate)) return predicate !== undefined;
  const results = ts.isBlock(predicate.body)
    ? findAll(predicate.body, ts.isReturnStatement).flatMap((each) => each.expression ?? [])
    : [predicate.body];
  return results.some((result) => !assertionAt(scene.reader, unwrap(result)));
}

/** A function that cannot be followed, but whose name or place says that it asserts. */
function isOpaqueHelper(scene: Scene, call: ts.CallExpression): boolean {
  const { bindings, syntax } = scene.reader;
  const name = nameOf(call.expression);
  const chain = chainOf(bindings, call);
  const path = chain.links.map((link) => link.name).join('.');
  const spellings = [name, path, call.expression.getText()];
  const isConfigured = (helper: string): boolean =>
    spellings.some((spelling) => (helper.endsWith('*') ? spelling.startsWith(helper.slice(0, -1)) : spelling === helper));
  if (syntax.project.config.assertionHelpers.some(isConfigured)) return true;
  if (scene.followed.has(call) || assertionAt(scene.reader, call, { anywhereInChain: true })) return false;
  if (/^(expect|assert)\./.test(path) || /^(assertions|hasAssertions)$/.test(name))
    return name === 'assertions' && numberOf(call.arguments[0]) === 0;
  if (/fast-check/.test(chain.module)) return /^(asyncP|p)roperty$/.test(name) && returnsVerdict(scene, call.arguments.at(-1));
  if (/^(waitUntil|waitForElementToBeRemoved|waitForSelector|waitForURL)$/.test(name)) return true;
  if (name === 'verify' && mockingLinks(chain).length > 0) return true;
  if (name === 'expect') return isAccess(call.expression);
  const binding = bindings.ofPath(call.expression);
  // The function that a table row or a wrapper of `it` passes in may hold the assertions.
  const declared =
    binding?.kind === 'local'
      ? ts.findAncestor(binding.node, (node) => !ts.isBindingElement(node) && !ts.isObjectBindingPattern(node))
      : undefined;
  if (
    declared &&
    ts.isParameter(declared) &&
    !scene.outline.callbacks.has(declared.parent) &&
    contains(declared.parent, scene.body)
  )
    return true;
  if (
    declared &&
    ts.isParameter(declared) &&
    declared.parent === scene.body &&
    scene.test.tables.some((table) => /expect|assert/.test(table.getText()))
  )
    return true;
  return /^(expect|assert)[A-Z]/.test(name) && !isProductionValue(scene, call.expression);
}

/** `await new Promise((resolve) => emitter.on('done', resolve))` times out unless production code calls back. */
function waitsForCallback(scene: Scene, node: ts.Node): boolean {
  if (!ts.isNewExpression(node) || nameOf(node.expression) !== 'Promise' || (isDiscarded(node) && wrapped(node) === node))
    return false;
  const [executor] = node.arguments ?? [];
  const resolve = isFunction(executor) ? executor.parameters[0]?.name.getText() : undefined;
  if (!executor || resolve === undefined || scene.assertions.some((each) => contains(executor, each.node))) return false;
  const handsOver = (call: ts.CallExpression): boolean =>
    call.arguments.some((given) => has(given, (inner) => nameOf(inner) === resolve));
  return findAll(executor, ts.isCallExpression).some((call) => handsOver(call) && isProductionValue(scene, call.expression));
}

function matcherOf(scene: Scene, node: ts.Node): string | undefined {
  if (ts.isThrowStatement(node)) {
    const owner = ts.findAncestor(node, isFunction);
    const { parent } = owner ? wrapped(owner) : node;
    // A throw in a callback or a fake is input, not a verdict.
    const isOwn = owner === scene.body || (owner && ts.isFunctionDeclaration(owner)) || ts.isVariableDeclaration(parent);
    return isOwn ? 'fail' : undefined;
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
    const matcher = matcherOf(scene, node);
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
      { ...step, assertion: { node, actual: matcher === 'fail' ? undefined : node, expected: [], matcher, negated: false } },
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
  const isUnread = (variable: ts.VariableDeclaration): boolean =>
    scene.reader.bindings.references(variable, nameOf(variable.name), scene.outline.file).every((use) => isDiscarded(use));
  const isClaim = (node: ts.Node): node is ts.Node =>
    ts.isTypeAliasDeclaration(node) ||
    (ts.isSatisfiesExpression(node) && (isDiscarded(node) || !ts.isObjectLiteralExpression(node.expression))) ||
    (ts.isVariableDeclaration(node) && node.type !== undefined && !ts.isToken(node.type) && isUnread(node));
  return findAll(scene.body, isClaim)[0];
}
