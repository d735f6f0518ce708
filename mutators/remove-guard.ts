import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { guardOf } from '../src/syntax/source/conditions.js';
import { armAlone, removeStatement } from '../src/syntax/source/edits.js';
import { spanOf } from '../src/syntax/source/nodes.js';

/** Removes an `if` that throws or leaves early, condition included. Its other arm stays. */
export const removeGuard: Mutator = {
  name: 'remove-guard',
  family: 'guard',
  kinds: [SyntaxKind.IfStatement],
  *mutate({ compilerNode: node }) {
    const guard = guardOf(node);
    if (!guard || !ts.isIfStatement(node)) return;
    if (!guard.rest) yield removeStatement(node);
    else yield { ...spanOf(node), replacement: armAlone(guard.rest) };
  },
};
