import { ts } from 'ts-morph';
import { MOCK_OBJECTS } from '../../frameworks/conventions.js';
import { loadedBy, type Binding } from './bindings.js';
import { chainOf, isFramework, mockingLinks } from './chains.js';
import { assertionAt } from './checks/assertion.js';
import { functionIn, isConstant } from './declarations.js';
import { isMockedImport } from './mocks.js';
import { contains, has, isFunction, isReference, isType, nameOf, unwrap, walk, wholeOf } from './nodes.js';
import { isStubbedSubject } from './production.js';
import type { TracedTest } from './traced-test.js';

/**
 * Where a value may come from, from least to most telling. `ambient` is state that production code could have
 * changed, such as the document. Whatever cannot be followed counts as `production`, so that doubt never accuses.
 */
export const Origin = { test: 0, mock: 1, stubbedSubject: 2, ambient: 3, production: 4 } as const;

const PURE_GLOBALS = new Set(
  `undefined NaN Infinity Math JSON Object Array String Number Boolean BigInt Symbol RegExp Map Set WeakMap WeakSet Promise Reflect Proxy Intl
  Error TypeError RangeError SyntaxError Function URL URLSearchParams Buffer Uint8Array TextEncoder TextDecoder parseInt parseFloat isNaN isFinite
  encodeURIComponent decodeURIComponent structuredClone btoa atob setTimeout Date expect assert ${MOCK_OBJECTS.join(' ')} sinon it test describe`.split(
    /\s+/,
  ),
);
const AMBIENT_GLOBALS =
  /^(document|window|globalThis|global|self|process|console|(local|session)Storage|navigator|location|history|performance)$/;
const PURE_PACKAGES = /^(path|url|util|crypto|os|buffer|lodash.*|date-fns|dayjs|sinon|fast-check|@faker-js\/faker)$/;
const AMBIENT_PACKAGES = /^(@testing-library\/.*|react|react-dom.*|events)$/;

function isPrimitive(node: ts.Node): boolean {
  const inner = unwrap(node);
  if (ts.isLiteralExpression(inner)) return !ts.isRegularExpressionLiteral(inner);
  if (ts.isBinaryExpression(inner)) return isPrimitive(inner.left) && isPrimitive(inner.right);
  return (
    ts.isPrefixUnaryExpression(inner) || ts.isTemplateExpression(inner) || /^(true|false|null)$/.test(inner.getText())
  );
}

/** Filled-in data, as opposed to an empty list or a fake that is there to record what happens. */
function isFixedData(variable: ts.VariableDeclaration): boolean {
  const records = (node: ts.Node): boolean =>
    isFunction(node) ||
    ts.isCallExpression(node) ||
    ts.isNewExpression(node) ||
    (!ts.isToken(node) && /^(\[\]|\{\})$/.test(node.getText()));
  return isConstant(variable) && variable.initializer !== undefined && !has(variable.initializer, records);
}

/** Whether the node lies in a hook or fixture that does not run for this test. */
function preparesOtherTests(traced: TracedTest, node: ts.Node): boolean {
  if (contains(traced.test.call, node) || traced.hooks.some((hook) => contains(hook.body, node))) return false;
  return (
    traced.outline.suites.some((suite) => suite.hooks.some((hook) => contains(hook.body, node))) ||
    traced.outline.tests.some((test) => test.fixtures.some((fixture) => contains(fixture, node)))
  );
}

/** The widest code around a use of a variable that could change it, or hand it to code that does. */
function codeAround(traced: TracedTest, use: ts.Node, declaration: ts.Node): ts.Node {
  let node = use;
  for (; !ts.isSourceFile(node.parent) && !contains(node.parent, declaration); node = node.parent) {
    const { parent } = node;
    if (ts.isBlock(parent) && traced.outline.callbacks.has(parent.parent)) break;
    if (traced.outline.callbacks.has(parent)) break;
    // The two sides of an assertion do not touch each other.
    if (
      ts.isCallExpression(parent) &&
      parent.expression !== node &&
      assertionAt(traced.reader, parent, { anywhereInChain: true })
    )
      break;
  }
  return node;
}

/** Follows the variables, helpers and parameters that the code mentions. */
export function originOf(traced: TracedTest, ...roots: ts.Node[]): number {
  return originWithout(traced, roots, () => false);
}

/** The same, as if the nodes that `isLeftOut` picks were not there. */
export function originWithout(traced: TracedTest, roots: ts.Node[], isLeftOut: (node: ts.Node) => boolean): number {
  const { bindings } = traced.reader;
  const seen = new Set<ts.Node>();
  const queue = [...roots];
  let origin: number = Origin.test;
  const reach = (found: number): void => void (origin = Math.max(origin, found));

  function followUses(declaration: ts.Declaration, name: string, isData: boolean): void {
    const onlyInTest = isData && declaration.getSourceFile() !== traced.outline.file;
    for (const file of new Set([declaration.getSourceFile(), traced.outline.file])) {
      for (const use of bindings.references(declaration, name, file)) {
        const isElsewhere =
          !contains(traced.test.call, use) &&
          (onlyInTest || traced.outline.tests.some((other) => contains(other.call, use)));
        if (!isElsewhere && !(isData && preparesOtherTests(traced, use)))
          queue.push(codeAround(traced, use, declaration));
      }
    }
  }

  function followParameter(parameter: ts.ParameterDeclaration): void {
    const owner = parameter.parent;
    const given = traced.args.get(parameter);
    if (given) queue.push(...given);
    else if (owner === traced.body && traced.test.tables.length > 0 && traced.test.fixtures.length === 0)
      queue.push(...traced.test.tables);
    else if (traced.outline.callbacks.has(owner) || contains(owner, traced.test.call)) reach(Origin.production);
    else if (!ts.isFunctionDeclaration(owner))
      queue.push(codeAround(traced, owner, traced.outline.file.endOfFileToken));
  }

  function followLocal(declaration: ts.Declaration, name: string): void {
    if (seen.has(declaration)) return;
    const whole = wholeOf(declaration);
    if (ts.isParameter(whole)) followParameter(whole);
    else if (!ts.isVariableDeclaration(whole)) ts.forEachChild(whole, (child) => void queue.push(child));
    else if (ts.isCatchClause(whole.parent)) queue.push(whole.parent.parent.tryBlock);
    else if (ts.isForOfStatement(whole.parent.parent) || ts.isForInStatement(whole.parent.parent))
      queue.push(whole.parent.parent.expression);
    else if (whole.initializer) queue.push(whole.initializer);
    seen.add(declaration);
    const variable = ts.isVariableDeclaration(whole) ? whole : undefined;
    if (variable?.initializer && isConstant(variable) && isPrimitive(variable.initializer)) return;
    // The parts of one result may be two ends of one fake: `const { log, lines } = fakeLogger()`.
    if (whole !== declaration) queue.push((whole as ts.VariableDeclaration).name);
    const isData = variable !== undefined && isFixedData(variable);
    if (!isFunction(whole) && !isFunction(variable?.initializer)) followUses(declaration, name, isData);
  }

  function followBinding(binding: Binding, name: string): void {
    if (binding.kind === 'local') followLocal(binding.node, name);
    else if (binding.kind === 'production')
      reach(isMockedImport(traced.moduleMocks, binding) ? Origin.ambient : Origin.production);
    else if (binding.kind === 'helper-module') reach(Origin.production);
    else if (binding.kind === 'global')
      reach(PURE_GLOBALS.has(name) ? Origin.test : AMBIENT_GLOBALS.test(name) ? Origin.ambient : Origin.production);
    else if (AMBIENT_PACKAGES.test(binding.module)) reach(Origin.ambient);
    else if (
      !PURE_PACKAGES.test(binding.module) &&
      !isFramework({ module: binding.module, links: [] }) &&
      !binding.module.startsWith('assert')
    ) {
      reach(Origin.production);
    } else if (name === 'inject' || binding.module.includes('browser')) reach(Origin.production);
  }

  function visit(node: ts.Node): boolean {
    if (origin === Origin.production || isType(node) || isLeftOut(node)) return false;
    if (ts.isCallExpression(node)) {
      if (isStubbedSubject(traced, node)) {
        reach(Origin.stubbedSubject);
        return false;
      }
      if (node.expression.kind === ts.SyntaxKind.ImportKeyword || loadedBy(node) !== undefined)
        reach(Origin.production);
      const [mocking] = mockingLinks(chainOf(bindings, node));
      const isLoose =
        mocking &&
        (['fn', 'mocked'].includes(mocking.name) ||
          (['stub', 'spy', 'fake'].includes(mocking.name) && !mocking.args?.length));
      if (mocking) reach(isLoose ? Origin.mock : Origin.ambient);
    }
    if (node.kind === ts.SyntaxKind.ThisKeyword || ts.isMetaProperty(node) || readsSharedBuiltin(node))
      reach(Origin.ambient);
    // What is declared inside the code may carry the value further, so its own uses count too.
    const declares =
      ts.isVariableDeclaration(node) ||
      ts.isBindingElement(node) ||
      ts.isFunctionDeclaration(node) ||
      ts.isClassDeclaration(node);
    if (declares && node.name && ts.isIdentifier(node.name)) {
      followLocal(node, node.name.text);
      if (functionIn(node)) followUses(node, node.name.text, false);
    }
    const binding = isReference(node) || ts.isPropertyAccessExpression(node) ? bindings.ofPath(node) : undefined;
    if (binding) followBinding(binding, nameOf(node));
    return binding === undefined;
  }

  const visited = new Set<ts.Node>();
  for (let next = queue.shift(); next && origin < Origin.production; next = queue.shift()) {
    if (!visited.has(next)) walk(next, visit);
    visited.add(next);
  }
  return origin;
}

/** The clock, and prototypes that production code could have polluted. */
function readsSharedBuiltin(node: ts.Node): boolean {
  if (ts.isNewExpression(node)) return nameOf(node.expression) === 'Date' && !node.arguments?.length;
  return (
    ts.isPropertyAccessExpression(node) &&
    (/^(now|prototype)$/.test(node.name.text) || ts.isObjectLiteralExpression(unwrap(node.expression)))
  );
}
