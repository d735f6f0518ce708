// What a call in a test file plainly is, by its names alone. A call that is not recognised costs only time.
import { ts } from 'ts-morph';

/** `it.each(rows)('adds', add)` gives `it`, `each`. */
export function callChain(node: ts.Node): string[] {
  if (ts.isIdentifier(node)) return [node.text];
  if (ts.isPropertyAccessExpression(node)) return [...callChain(node.expression), node.name.text];
  if (ts.isTaggedTemplateExpression(node)) return callChain(node.tag);
  return ts.isCallExpression(node) || ts.isAwaitExpression(node) ? callChain(node.expression) : [''];
}

const MODIFIER = /^(only|skip|todo|fails|each|for|skipIf|runIf|concurrent|sequential|shuffle)$/;

function declares(call: ts.CallExpression, name: RegExp): boolean {
  const [first = '', ...rest] = callChain(call);
  const isCallee = ts.isCallExpression(call.parent) && call.parent.expression === call;
  return !isCallee && name.test(first) && rest.every((word) => MODIFIER.test(word));
}

export const isTestCall = (call: ts.CallExpression): boolean => declares(call, /^(it|test)$/);
export const isGroupCall = (call: ts.CallExpression): boolean => declares(call, /^(describe|suite)$/);

const changesExpect = ([first, second = '']: string[]): boolean =>
  first === 'expect' && /^(extend|add|setState)/.test(second);

export function isAssertion(node: ts.Node): boolean {
  const chain = callChain(node);
  return /^(expect|expectTypeOf|assert|assertType)$/.test(chain[0]!) && !changesExpect(chain);
}

/** It changes what other code sees: a mock, a spy, a clock, a matcher. */
export function isSetUpCall(node: ts.Node): boolean {
  if (!ts.isCallExpression(node)) return false;
  const chain = callChain(node);
  return changesExpect(chain) || (/^(vi|jest)$/.test(chain[0]!) && chain[1] !== 'fn');
}

export const holds = (node: ts.Node, isWanted: (inner: ts.Node) => boolean): boolean =>
  isWanted(node) || (node.forEachChild((child) => holds(child, isWanted)) ?? false);

export const setsUp = (node: ts.Node): boolean => holds(node, isSetUpCall);

export function namesDeclaredBy(node: ts.Node): string[] {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(({ name }) => namesIn(name));
  const isNamed = ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node) || ts.isEnumDeclaration(node);
  return isNamed ? [node.name?.text ?? 'default'] : [];
}

function namesIn(name: ts.BindingName): string[] {
  return ts.isIdentifier(name)
    ? [name.text]
    : [...name.elements].flatMap((each) => ('name' in each ? namesIn(each.name) : []));
}
