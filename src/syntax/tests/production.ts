import { ts } from 'ts-morph';
import { chainOf, mockingLinks } from './chains.js';
import { valuesOf } from './declarations.js';
import { isMockedImport, isSpiedBy } from './mocks.js';
import { contains, has, isFunction, isReference, isType, nameOf, unwrap, wholeOf } from './nodes.js';
import type { TracedTest } from './traced-test.js';

export type Invocation = ts.CallExpression | ts.NewExpression;

/** The calls in the test's own body that go to production code, directly or through a helper. */
export function actsOf(traced: TracedTest): Invocation[] {
  return traced.steps.flatMap(({ node, via }) => {
    if (via.length > 0 || (!ts.isCallExpression(node) && !ts.isNewExpression(node))) return [];
    const setsUpMock =
      /^mock[A-Z]/.test(nameOf(node.expression)) || mockingLinks(chainOf(traced.reader.bindings, node)).length > 0;
    return !setsUpMock && isProductionValue(traced, node.expression) ? [node] : [];
  });
}

/** Whether the test itself calls a production function that it has replaced. */
export function isStubbedSubject(traced: TracedTest, call: ts.CallExpression): boolean {
  const { bindings } = traced.reader;
  if (isMockedImport(traced.moduleMocks, bindings.ofPath(call.expression))) return !isFunction(call.arguments.at(-1));
  const stubs = traced.spies.filter((spy) => spy.stubbed && isSpiedBy(traced.reader, spy, call.expression));
  if (stubs.length === 0) return false;
  const isRestored = traced.steps.some(
    ({ node }) =>
      node.pos < call.pos &&
      contains(traced.body, node) &&
      /^(mockRestore|restoreAllMocks|restore)$/.test(nameOf(node)),
  );
  const isActive = (stub: ts.Node): boolean =>
    !(contains(traced.body, stub) && stub.pos > call.pos) && !/^.*Once\(/.test(stub.getText());
  const callsOfIt = traced.steps.filter(
    ({ node }) => ts.isCallExpression(node) && stubs.some((stub) => isSpiedBy(traced.reader, stub, node.expression)),
  );
  return (
    !isRestored &&
    stubs.some(
      (stub) =>
        (isActive(stub.node) || (callsOfIt.length === 1 && stub.node.pos < call.pos)) &&
        isProductionValue(traced, stub.object),
    )
  );
}

/** Whether an expression starts from an import of production code, or from a variable that holds what such code made. */
export function isProductionValue(traced: TracedTest, node: ts.Node): boolean {
  const { bindings } = traced.reader;
  const seen = new Set<ts.Node>();
  const mentions = (code: ts.Node): boolean =>
    has(code, (inner) => isReference(inner) && !ts.findAncestor(inner, isType) && leadsThere(inner));
  const startsThere = (value: ts.Node): boolean => {
    const inner = unwrap(value);
    if (ts.isIdentifier(inner)) return leadsThere(inner);
    if (ts.isObjectLiteralExpression(inner) || ts.isArrayLiteralExpression(inner)) return false;
    if (isFunction(inner)) return mentions(inner.body);
    const { expression } = inner as { expression?: ts.Node };
    return expression !== undefined && startsThere(expression);
  };
  const leadsThere = (identifier: ts.Identifier): boolean => {
    const binding = bindings.of(identifier);
    if (binding.kind !== 'local') return binding.kind === 'production';
    if (seen.has(binding.node)) return false;
    seen.add(binding.node);
    const whole = wholeOf(binding.node);
    if (ts.isParameter(whole))
      return whole.parent === traced.body
        ? traced.test.fixtures.some(mentions)
        : (traced.args.get(whole) ?? []).some(startsThere);
    return ts.isVariableDeclaration(whole) ? valuesOf(traced.reader, whole).some(startsThere) : mentions(whole);
  };
  return startsThere(node);
}
