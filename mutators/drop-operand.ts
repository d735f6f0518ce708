import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { isAndOr, isBoolean, isOnlyTested, operatorOf } from '../src/syntax/source/conditions.js';
import { replaceExpression } from '../src/syntax/source/edits.js';
import { unwrap } from '../src/syntax/source/nodes.js';

/** `ready && isValid(a)` becomes `true && isValid(a)`. Stryker does this only to comparisons. */
export const dropOperand: Mutator = {
  name: 'drop-operand',
  family: 'logic',
  kinds: [SyntaxKind.BinaryExpression],
  *mutate({ compilerNode: node }) {
    if (!ts.isBinaryExpression(node) || !isAndOr(node) || !isOnlyTested(node)) return;
    for (const operand of [node.left, node.right])
      if (!isBoolean(unwrap(operand))) yield replaceExpression(operand, String(operatorOf(node) === '&&'));
  },
};
