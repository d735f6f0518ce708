import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { replaceExpression } from '../src/syntax/source/edits.js';

export const dropAwait: Mutator = {
  name: 'drop-await',
  family: 'other',
  kinds: [SyntaxKind.AwaitExpression],
  *mutate({ compilerNode: node }) {
    if (ts.isAwaitExpression(node) && !ts.isReturnStatement(node.parent))
      yield replaceExpression(node, node.expression.getText());
  },
};
