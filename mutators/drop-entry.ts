import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { isAssignedTo } from '../src/syntax/source/conditions.js';
import { isFunction } from '../src/syntax/source/nodes.js';

/** A longer one is a table, and nobody wants a test for each of its rows. */
const MOST_ENTRIES = 8;

/** Stryker already changes a string, a boolean and a function's body. */
function isChangedAnyway(entry: ts.Node): boolean {
  const value = ts.isPropertyAssignment(entry) ? entry.initializer : entry;
  return (
    ts.isStringLiteralLike(value) ||
    isFunction(value) ||
    [SyntaxKind.TrueKeyword, SyntaxKind.FalseKeyword, SyntaxKind.OmittedExpression].includes(value.kind) ||
    value.getText() === 'undefined'
  );
}

/** `{ id, ...rest }` becomes `{ id }` or `{ ...rest }`, and likewise in an array. */
export const dropEntry: Mutator = {
  name: 'drop-entry',
  family: 'other',
  kinds: [SyntaxKind.ObjectLiteralExpression, SyntaxKind.ArrayLiteralExpression],
  *mutate({ compilerNode: node }) {
    const entries = ts.isObjectLiteralExpression(node) ? node.properties : (node as ts.ArrayLiteralExpression).elements;
    if (entries.length < 2 || entries.length > MOST_ENTRIES || isAssignedTo(node)) return;
    if (!ts.findAncestor(node, isFunction)) return;
    const { text } = node.getSourceFile();
    for (const [index, entry] of entries.entries()) {
      if (isChangedAnyway(entry)) continue;
      const next = entries[index + 1];
      const [from, to] = next ? [entry.getStart(), next.getStart()] : [entries[index - 1]!.end, entry.end];
      yield {
        start: node.getStart(),
        end: node.end,
        replacement: text.slice(node.getStart(), from) + text.slice(to, node.end),
      };
    }
  },
};
