import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { isOnlyTested, operatorOf } from '../src/syntax/source/conditions.js';
import { replaceExpression } from '../src/syntax/source/edits.js';

/** `name ?? fallback` and `name || fallback` become `name`. */
export const dropFallback: Mutator = {
  name: 'drop-fallback',
  family: 'other',
  kinds: [SyntaxKind.BinaryExpression],
  *mutate({ compilerNode: node }) {
    if (ts.isBinaryExpression(node) && ['??', '||'].includes(operatorOf(node)) && !isOnlyTested(node))
      yield replaceExpression(node, node.left.getText());
  },
};
