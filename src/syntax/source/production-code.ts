import { ts } from 'ts-morph';
import { IN_SOURCE_FLAGS } from '../../frameworks/conventions.js';
import { dottedName, hasModifier, unwrap } from './nodes.js';

function guardsTests(condition: ts.Expression): boolean {
  const node = unwrap(condition);
  if (!ts.isBinaryExpression(node)) return IN_SOURCE_FLAGS.some((flag) => dottedName(node) === `import.meta.${flag}`);
  const operator = node.operatorToken.getText();
  return ['&&', '!==', '!='].includes(operator) && (guardsTests(node.left) || guardsTests(node.right));
}

/** Types, imports, ambient declarations and in-source tests: none of it is behaviour of the product. */
function isOutsideProduction(node: ts.Node): boolean {
  if (ts.isTypeNode(node)) return !ts.isExpressionWithTypeArguments(node);
  if (ts.isIfStatement(node)) return guardsTests(node.expression);
  if (ts.isExpressionStatement(node)) return guardsTests(node.expression);
  return (
    ts.isInterfaceDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isImportDeclaration(node) ||
    ts.isExportDeclaration(node) ||
    hasModifier(node, ts.SyntaxKind.DeclareKeyword)
  );
}

export function isProductionCode(node: ts.Node): boolean {
  return ts.findAncestor(node, isOutsideProduction) === undefined;
}

/** Visits the production code below a node, parents first. */
export function walkProductionCode(root: ts.Node, visit: (node: ts.Node) => void): void {
  const enter = (node: ts.Node): void => {
    if (isOutsideProduction(node)) return;
    visit(node);
    ts.forEachChild(node, enter);
  };
  ts.forEachChild(root, enter);
}
