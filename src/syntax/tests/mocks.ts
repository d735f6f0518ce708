import { ts } from 'ts-morph';
import { loadedBy, type Binding } from './bindings.js';
import { chainOf, mockingLinks } from './chains.js';
import { valueOf } from './declarations.js';
import { findAll, has, isAccess, isAssignment, isFunction, nameOf, shapeOf, stringOf, unwrap } from './nodes.js';
import type { Reader } from './reader.js';
import type { Step } from './steps.js';

export interface ModuleMock {
  call: ts.CallExpression;
  module: Binding;
  /** The exports that it replaces; null for all of them. */
  names: string[] | null;
}

/** A spy on a member of an object. */
export interface Spy {
  node: ts.Node;
  object: ts.Node;
  member: string;
  /** The real member no longer runs. */
  stubbed: boolean;
}

const GIVES_VALUE = /^(mock(Return|Resolved)Value(Once)?|returns|resolves)$/;
const REPLACES =
  /^(mock(Return|Resolved|Rejected)Value(Once)?|mockImplementation(Once)?|mockReturnThis|returns|resolves|rejects|throws|callsFake)$/;

function replacedNames(factory: ts.Node | undefined): string[] | null {
  if (!factory) return null;
  if (!isFunction(factory)) return /\bspy:\s*true/.test(factory.getText()) ? [] : null;
  if (factory.parameters.length === 0 && !/(import|require)Actual|\.\.\./.test(factory.getText())) return null;
  // `vi.fn(original.name)` still runs the real code.
  const isOwnValue = ({ name, initializer }: ts.PropertyAssignment): boolean =>
    !has(initializer, (node) => isAccess(node) && nameOf(node) === nameOf(name));
  return findAll(factory, ts.isPropertyAssignment)
    .filter(isOwnValue)
    .map((property) => nameOf(property.name));
}

export function moduleMocksOf(reader: Reader, file: ts.SourceFile): ModuleMock[] {
  if (!/\.(mock|doMock|unstable_mockModule)\(/.test(file.text)) return [];
  return findAll(file, ts.isCallExpression).flatMap((call) => {
    const [target, factory] = call.arguments;
    const specifier = stringOf(target) ?? loadedBy(target);
    if (specifier === undefined || !/^(mock|doMock|unstable_mockModule)$/.test(nameOf(call.expression))) return [];
    if (mockingLinks(chainOf(reader.bindings, call)).length === 0) return [];
    // `doMock` changes only later imports.
    const names = nameOf(call.expression) === 'doMock' ? [] : replacedNames(factory);
    return [{ call, module: reader.bindings.ofModule(call, specifier), names }];
  });
}

export function isMockedImport(mocks: ModuleMock[], binding: Binding | undefined): boolean {
  if (binding?.kind !== 'production') return false;
  return mocks.some(
    ({ module, names }) =>
      module.kind === 'production' && module.file === binding.file && (names?.includes(binding.name ?? '') ?? true),
  );
}

/** `fn()`, perhaps with a value to give. */
export function isBareMock(reader: Reader, node: ts.Node): boolean {
  const [made, ...rest] = mockingLinks(chainOf(reader.bindings, node));
  return made?.name === 'fn' && made.args?.length === 0 && rest.every(({ name }) => GIVES_VALUE.test(name));
}

/** The spy that an expression makes or names. */
export function spyOf(reader: Reader, node: ts.Node): Spy | undefined {
  if (isAssignment(node)) {
    const target = unwrap(node.left);
    const [made] = mockingLinks(chainOf(reader.bindings, node.right));
    if (!isAccess(target) || !made || !['fn', 'stub'].includes(made.name)) return undefined;
    return {
      node,
      object: target.expression,
      member: nameOf(target),
      stubbed: !made.args?.some((given) => given.getText().includes(nameOf(target))),
    };
  }
  const [made, ...rest] = mockingLinks(chainOf(reader.bindings, node));
  const [object, member] = made?.args ?? [];
  if (!made || !object || !member || !['spyOn', 'spy', 'stub', 'replace'].includes(made.name)) return undefined;
  return {
    node,
    object,
    member: stringOf(member) ?? '',
    stubbed: !made.name.startsWith('spy') || rest.some((link) => REPLACES.test(link.name)),
  };
}

export function spiesIn(reader: Reader, steps: Step[]): Spy[] {
  return steps.flatMap(({ node }) => {
    const name = ts.isCallExpression(node) ? nameOf(node.expression) : '';
    if (!isAssignment(node) && !/^(spyOn|spy|stub|replace|method)$/.test(name) && !REPLACES.test(name)) return [];
    // `spy.mockReturnValue(1)` where a hook assigned `spy`.
    const receiver =
      REPLACES.test(name) && ts.isCallExpression(node) && isAccess(node.expression)
        ? node.expression.expression
        : undefined;
    const named = receiver && spyOf(reader, valueOf(reader, receiver));
    return named ? [{ ...named, node, stubbed: true }] : (spyOf(reader, node) ?? []);
  });
}

export function isSpiedBy(reader: Reader, spy: Spy, callee: ts.Node): boolean {
  const access = unwrap(callee);
  if (nameOf(access) !== spy.member) return false;
  const object = unwrap(spy.object);
  if (!isAccess(access)) {
    // A spy on a module replaces its named import too.
    const [module, imported] = [reader.bindings.ofPath(object), reader.bindings.ofPath(access)];
    return (
      module?.kind === 'production' &&
      module.name === null &&
      imported?.kind === 'production' &&
      imported.file === module.file
    );
  }
  const made = valueOf(reader, access.expression);
  if (isAccess(object) && nameOf(object) === 'prototype' && ts.isNewExpression(made))
    return shapeOf(made.expression) === shapeOf(object.expression);
  return shapeOf(unwrap(access.expression)) === shapeOf(object);
}

/** The values that stubs are told to hand back. */
export function stubbedValuesIn(steps: Step[]): ts.Node[] {
  return steps.flatMap(({ node }) => {
    if (!ts.isCallExpression(node) || !node.arguments[0]) return [];
    const name = nameOf(node.expression);
    const given = unwrap(node.arguments[0]);
    if (GIVES_VALUE.test(name)) return [given];
    return /^(fn|mockImplementation(Once)?)$/.test(name) && ts.isArrowFunction(given) && !ts.isBlock(given.body)
      ? [unwrap(given.body)]
      : [];
  });
}
