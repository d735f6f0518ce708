import { ts } from 'ts-morph';
import { chainOf, mockingLinks, type Chain } from '../chains.js';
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
  wholeOf,
} from '../nodes.js';
import { isProductionValue } from '../production.js';
import type { Scene } from '../scene.js';
import { assertionAt } from './assertion.js';

const ASSERTION_PACKAGE = /assert|expect|referee|^(should|must|earl|chai-.*)$/;
const WAITS_OR_THROWS = /^(waitUntil|waitForElementToBeRemoved|waitForSelector|waitForURL)$/;

/** Whether a property-based predicate answers true or false, as opposed to asserting. */
export function returnsVerdict(scene: Scene, predicate: ts.Node | undefined): boolean {
  if (!isFunction(predicate)) return predicate !== undefined;
  const results = ts.isBlock(predicate.body)
    ? findAll(predicate.body, ts.isReturnStatement).flatMap((each) => each.expression ?? [])
    : [predicate.body];
  return results.some(
    (result) => result.kind !== ts.SyntaxKind.TrueKeyword && !assertionAt(scene.reader, unwrap(result)),
  );
}

function checksProperty(scene: Scene, call: ts.CallExpression): boolean {
  const name = nameOf(call.expression);
  const isProperty = (node: ts.Node): boolean =>
    ts.isCallExpression(node) && /^(asyncP|p)roperty$/.test(nameOf(node.expression));
  // A property made elsewhere, and the commands of a model, cannot be read from here.
  if (name === 'assert') return !has(call, isProperty);
  return (
    /modelRun$/i.test(name) || (isProperty(call) && !isDiscarded(call) && returnsVerdict(scene, call.arguments.at(-1)))
  );
}

function isConfigured(scene: Scene, call: ts.CallExpression, chain: Chain): boolean {
  const spellings = [
    nameOf(call.expression),
    chain.links.map((link) => link.name).join('.'),
    call.expression.getText(),
  ];
  return scene.reader.syntax.project.config.assertionHelpers.some((helper) =>
    spellings.some((spelling) =>
      helper.endsWith('*') ? spelling.startsWith(helper.slice(0, -1)) : spelling === helper,
    ),
  );
}

/** The function that a table row or a wrapper of `it` passes in may hold the assertions. */
function isPassedIn(scene: Scene, callee: ts.Node): boolean {
  const binding = scene.reader.bindings.ofPath(callee);
  if (binding?.kind !== 'local') return false;
  const whole = wholeOf(binding.node);
  if (!ts.isParameter(whole)) return false;
  if (whole.parent === scene.body) return scene.test.tables.some((table) => /expect|assert/.test(table.getText()));
  return !scene.outline.callbacks.has(whole.parent) && contains(whole.parent, scene.body);
}

/** A function that cannot be followed, but whose name or place says that it asserts. */
export function isOpaqueHelper(scene: Scene, call: ts.CallExpression): boolean {
  const name = nameOf(call.expression);
  const chain = chainOf(scene.reader.bindings, call);
  const entry = chain.links[0]?.name ?? '';
  if (isConfigured(scene, call, chain)) return true;
  if (scene.followed.has(call) || assertionAt(scene.reader, call, { anywhereInChain: true })) return false;
  if (name === 'assertions') return numberOf(call.arguments[0]) === 0;
  if (entry === 'expect' || name === 'hasAssertions') return false;
  if (chain.module.includes('fast-check')) return checksProperty(scene, call);
  if (ASSERTION_PACKAGE.test(chain.module)) return isDiscarded(call) || isFunction(call.parent);
  if (WAITS_OR_THROWS.test(name) || (name === 'verify' && mockingLinks(chain).length > 0)) return true;
  // supertest's `.expect(200)`
  if (name === 'expect') return isAccess(call.expression);
  return (
    isPassedIn(scene, call.expression) ||
    (/^(expect|assert)[A-Z]/.test(name) && !isProductionValue(scene, call.expression))
  );
}
