import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { isAndOr, operatorOf } from '../src/syntax/source/conditions.js';
import { swapOperator } from '../src/syntax/source/edits.js';

/** `a && b` becomes `a || b`, and the reverse. */
export const swapAndOr: Mutator = {
  name: 'swap-and-or',
  family: 'logic',
  kinds: [SyntaxKind.BinaryExpression],
  *mutate({ compilerNode: node }) {
    if (ts.isBinaryExpression(node) && isAndOr(node)) yield swapOperator(node, operatorOf(node) === '&&' ? '||' : '&&');
  },
};
