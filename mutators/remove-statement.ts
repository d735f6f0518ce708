import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { isAssertCall } from '../src/syntax/source/conditions.js';
import { removeStatement as removal } from '../src/syntax/source/edits.js';
import { isFunction, statementList } from '../src/syntax/source/nodes.js';

/** Removes a call or an assignment from a function. One that is alone in its block goes when Stryker empties that. */
export const removeStatement: Mutator = {
  name: 'remove-statement',
  family: 'other',
  kinds: [SyntaxKind.ExpressionStatement],
  *mutate({ compilerNode: node }) {
    if (!ts.isExpressionStatement(node) || isAssertCall(node) || !ts.findAncestor(node, isFunction)) return;
    const stays = ts.isStringLiteral(node.expression) || /^(super\s*\(|\$inspect\b)/.test(node.getText());
    if (!stays && (statementList(node.parent)?.length ?? 0) > 1) yield removal(node);
  },
};
