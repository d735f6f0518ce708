import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { isMarkupRoot } from '../src/syntax/source/components.js';
import { isComparison, operatorOf } from '../src/syntax/source/conditions.js';
import { negate } from '../src/syntax/source/edits.js';
import { withWrappers } from '../src/syntax/source/nodes.js';

function isReturnedOrAssigned(node: ts.Node): boolean {
  const { parent } = withWrappers(node);
  return (
    (isMarkupRoot(withWrappers(node)) && !ts.isIfStatement(parent)) ||
    ts.isReturnStatement(parent) ||
    ts.isArrowFunction(parent) ||
    ts.isVariableDeclaration(parent) ||
    ts.isPropertyAssignment(parent) ||
    ts.isPropertyDeclaration(parent) ||
    ['=', '&&=', '||=', '??='].includes(operatorOf(parent))
  );
}

/** `return age >= 18` becomes `return !(age >= 18)`. */
export const negateComparison: Mutator = {
  name: 'negate-comparison',
  family: 'logic',
  kinds: [SyntaxKind.BinaryExpression],
  *mutate({ compilerNode: node }) {
    if (ts.isBinaryExpression(node) && isComparison(node) && isReturnedOrAssigned(node)) yield negate(node);
  },
};
