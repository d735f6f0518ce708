import { ts } from 'ts-morph';
import { oneLine } from '../../model/shorten.js';
import { operatorOf } from './conditions.js';
import { dottedName, isFunction, withWrappers, type FunctionNode } from './nodes.js';

function memberName(member: ts.NamedDeclaration): string {
  const own =
    member.name === undefined
      ? 'constructor'
      : ts.isStringLiteral(member.name)
        ? member.name.text
        : oneLine(member.name.getText(), 40);
  const owner =
    ts.isClassLike(member.parent) && member.parent.name ? member.parent.name.text : givenName(member.parent);
  return owner ? `${owner}.${own}` : own;
}

/** The name of the variable, member or export that holds a value. */
function givenName(value: ts.Node): string | undefined {
  const { parent } = withWrappers(value);
  if (ts.isVariableDeclaration(parent)) return ts.isIdentifier(parent.name) ? parent.name.text : undefined;
  if (ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent)) return memberName(parent);
  if (ts.isExportAssignment(parent)) return 'default';
  if (ts.isBinaryExpression(parent) && operatorOf(parent) === '=') {
    return dottedName(parent.left).replace(/^(module\.)?exports\.|^this\.|^\.|prototype\./g, '') || undefined;
  }
  // Outside any function, `const Row = memo(() => …)` is known as `Row`.
  return ts.isCallExpression(parent) && !ts.findAncestor(parent, isFunction) ? givenName(parent) : undefined;
}

/** Undefined for a callback inside another function, which counts as a part of that one. */
export function functionName(node: FunctionNode): string | undefined {
  if (ts.isFunctionDeclaration(node)) return node.name?.text ?? 'default';
  if (!ts.isFunctionExpression(node) && !ts.isArrowFunction(node)) return memberName(node);
  const name = givenName(node) ?? node.name?.text;
  if (name !== undefined || ts.findAncestor(node.parent, isFunction)) return name;
  const { parent } = withWrappers(node);
  const callee = ts.isCallExpression(parent) ? dottedName(parent.expression).replace(/^\./, '') : '';
  return callee ? `${callee} callback` : 'anonymous';
}
