import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { SHIFTED, operatorOf } from '../src/syntax/source/conditions.js';
import { swapOperator } from '../src/syntax/source/edits.js';

/** `<` trades places with `<=`, and `>` with `>=`. */
export const shiftBoundary: Mutator = {
  name: 'shift-boundary',
  family: 'boundary',
  kinds: [SyntaxKind.BinaryExpression],
  *mutate({ compilerNode: node }) {
    const shifted = SHIFTED[operatorOf(node)];
    if (shifted && ts.isBinaryExpression(node)) yield swapOperator(node, shifted);
  },
};
