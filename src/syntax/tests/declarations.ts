import { ts } from 'ts-morph';
import { isAccess, isAssignment, isFunction, nameOf, unwrap, type FunctionNode } from './nodes.js';
import type { Reader } from './reader.js';

/** The function that a declaration defines. */
export function functionIn(declaration: ts.Node | undefined): FunctionNode | undefined {
  if (!declaration || isFunction(declaration)) return declaration;
  const holder = isAssignment(declaration.parent) ? declaration.parent : declaration;
  const { initializer, right, expression } = holder as { initializer?: ts.Node; right?: ts.Node; expression?: ts.Node };
  const value = initializer ?? right ?? expression;
  const inner = value && unwrap(value);
  return isFunction(inner) ? inner : undefined;
}

/** The function that `name` or `namespace.name` is declared as. */
export function declaredFunction(reader: Reader, callee: ts.Node): FunctionNode | undefined {
  const binding = reader.bindings.ofPath(callee);
  return binding && 'node' in binding ? functionIn(binding.node) : undefined;
}

/** The function that a callee names. Finding a method takes type inference, which is slow: ask only when it matters. */
export function functionOf(reader: Reader, callee: ts.Node): FunctionNode | undefined {
  const direct = declaredFunction(reader, callee);
  if (direct) return direct;
  const inner = unwrap(callee);
  const signatures = reader.checker.getTypeAtLocation(inner).getNonNullableType().getCallSignatures();
  const declarations: (ts.Node | undefined)[] = signatures.map((signature) => signature.declaration);
  const inferred = declarations.find(isFunction);
  if (inferred || !isAccess(inner)) return inferred;
  // A variable that a hook assigns may have no type, or only an interface's; the assigned value has the real one.
  const member = reader.checker.getTypeAtLocation(valueOf(reader, inner.expression)).getProperty(nameOf(inner));
  return member?.declarations?.map(functionIn).find(isFunction);
}

/** The test's own variable that an expression names. */
export function variableOf(reader: Reader, node: ts.Node): ts.VariableDeclaration | undefined {
  const binding = reader.bindings.ofPath(node);
  return binding?.kind === 'local' && ts.isVariableDeclaration(binding.node) ? binding.node : undefined;
}

export function isConstant(variable: ts.VariableDeclaration): boolean {
  return (variable.parent.flags & ts.NodeFlags.Const) !== 0;
}

/** Every expression that is assigned to a variable, its initializer first. */
export function valuesOf(reader: Reader, variable: ts.VariableDeclaration): ts.Node[] {
  const later = isConstant(variable)
    ? []
    : reader.bindings.references(variable, nameOf(variable.name), variable.getSourceFile());
  const assigned = later.flatMap((use) =>
    isAssignment(use.parent) && use.parent.left === use ? [use.parent.right] : [],
  );
  return variable.initializer ? [variable.initializer, ...assigned] : assigned;
}

/** The expression behind a variable that is given a value once; any other expression stands for itself. */
export function valueOf(reader: Reader, node: ts.Node, hops = 0): ts.Node {
  const variable = hops < 8 ? variableOf(reader, node) : undefined;
  const [only, ...others] = variable ? valuesOf(reader, variable) : [];
  return only && others.length === 0 ? valueOf(reader, only, hops + 1) : unwrap(node);
}
