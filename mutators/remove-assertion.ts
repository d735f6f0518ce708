import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { isAssertCall } from '../src/syntax/source/conditions.js';
import { removeStatement } from '../src/syntax/source/edits.js';

/** Removes a call such as `assert(…)`, `assert.ok(…)`, `assertPositive(…)` or `invariant(…)`. */
export const removeAssertion: Mutator = {
  name: 'remove-assertion',
  family: 'guard',
  kinds: [SyntaxKind.ExpressionStatement],
  *mutate({ compilerNode: node }) {
    if (ts.isExpressionStatement(node) && isAssertCall(node)) yield removeStatement(node);
  },
};
