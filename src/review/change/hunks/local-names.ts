// Tells when two versions of a function differ only in how they declare their own variables.
import { ts } from 'ts-morph';
import { boundNames } from '../../../mutation/instrument/bindings.js';
import { descendantsOf, type Emitted } from '../../../syntax/source/emitted.js';
import { isFunction } from '../../../syntax/source/nodes.js';

/** Whether they are equal but for the names of their variables, and `let` for `const` where nothing is assigned. */
export function differOnlyInLocals(before: Emitted, after: Emitted): boolean {
  return isFunction(before.node) && isFunction(after.node) && namelessCode(before) === namelessCode(after);
}

function namelessCode(fn: Emitted): string {
  const assigned = new Set(descendantsOf([fn]).flatMap(namesAssignedBy));
  /** A variable is known by its position among those in scope. */
  const write = ({ node, label, slots }: Emitted, outer: string[]): string => {
    const scope = [...outer, ...declaredIn(node).flatMap(({ name }) => boundNames(name))];
    const variable = ({ text }: ts.Identifier): string => (scope.includes(text) ? `#${scope.lastIndexOf(text)}` : text);
    if (ts.isShorthandPropertyAssignment(node) && !node.objectAssignmentInitializer)
      return `${ts.SyntaxKind.PropertyAssignment}(name:name "${node.name.text}"(),initializer:${variable(node.name)})`;
    if (ts.isIdentifier(node) && !isKey(node)) return variable(node);
    const isConstant =
      ts.isVariableDeclarationList(node) &&
      node.flags & ts.NodeFlags.BlockScoped &&
      !(node.flags & ts.NodeFlags.Using) &&
      node.declarations.every(({ name }) => !boundNames(name).some((each) => assigned.has(each)));
    const parts = [...slots].map(
      ([name, slot]) =>
        `${name}:${[slot]
          .flat()
          .map((each) => write(each, scope))
          .join()}`,
    );
    return `${isConstant ? 'const' : label}(${parts.join()})`;
  };
  return write(fn, []);
}

/** A `var` outside its block is taken for a name from outside, which errs towards a hunk. */
function declaredIn(node: ts.Node): readonly (ts.VariableDeclaration | ts.ParameterDeclaration)[] {
  if (isFunction(node)) return node.parameters;
  if (ts.isCatchClause(node)) return node.variableDeclaration ? [node.variableDeclaration] : [];
  if (ts.isBlock(node))
    return node.statements.filter(ts.isVariableStatement).flatMap((each) => each.declarationList.declarations);
  const { initializer } = node as ts.ForStatement;
  return initializer && ts.isVariableDeclarationList(initializer) ? initializer.declarations : [];
}

/** It names a property, whether or not it names a variable too. */
function isKey(name: ts.Identifier): boolean {
  const { parent } = name;
  if (ts.isBindingElement(parent))
    return ts.isObjectBindingPattern(parent.parent) && (parent.propertyName ?? parent.name) === name;
  if (ts.isParameter(parent)) return ts.isParameterPropertyDeclaration(parent, parent.parent);
  return !ts.isVariableDeclaration(parent) && (parent as ts.NamedDeclaration).name === name;
}

function namesAssignedBy({ node, slots }: Emitted): string[] {
  const isAssignment = ts.isBinaryExpression(node) && /^([^=!<>]*|<<|>>>?)=$/.test(node.operatorToken.getText());
  const isLoop = (ts.isForOfStatement(node) || ts.isForInStatement(node)) && ts.isExpression(node.initializer);
  const isStep = /^(\+\+|--)|(\+\+|--)$/.test(slots.has('operand') ? node.getText() : '');
  const target = slots.get(isAssignment ? 'left' : isLoop ? 'initializer' : isStep ? 'operand' : '') as
    Emitted | undefined;
  if (!target || ts.isPropertyAccessExpression(target.node) || ts.isElementAccessExpression(target.node)) return [];
  return descendantsOf([target]).flatMap((each) => (ts.isIdentifier(each.node) ? each.node.text : []));
}
