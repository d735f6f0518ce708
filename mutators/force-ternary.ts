import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { isBoolean } from '../src/syntax/source/conditions.js';
import { replaceExpression } from '../src/syntax/source/edits.js';
import { unwrap } from '../src/syntax/source/nodes.js';

/** `isMember ? a : b` always takes one arm. Stryker does this only where the condition is a comparison. */
export const forceTernary: Mutator = {
  name: 'force-ternary',
  family: 'logic',
  kinds: [SyntaxKind.ConditionalExpression],
  *mutate({ compilerNode: node }) {
    if (!ts.isConditionalExpression(node) || isBoolean(unwrap(node.condition))) return;
    for (const value of ['true', 'false']) yield replaceExpression(node.condition, value);
  },
};
