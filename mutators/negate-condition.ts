import { SyntaxKind } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { conditionOf } from '../src/syntax/source/conditions.js';
import { negate } from '../src/syntax/source/edits.js';

/** `if (ready)` becomes `if (!ready)`, and likewise in ternaries and loops. */
export const negateCondition: Mutator = {
  name: 'negate-condition',
  family: 'logic',
  kinds: [
    SyntaxKind.IfStatement,
    SyntaxKind.ConditionalExpression,
    SyntaxKind.WhileStatement,
    SyntaxKind.DoStatement,
    SyntaxKind.ForStatement,
  ],
  *mutate({ compilerNode }) {
    const condition = conditionOf(compilerNode);
    // `while (true)` decides nothing.
    if (condition && condition.kind !== SyntaxKind.TrueKeyword && condition.kind !== SyntaxKind.FalseKeyword)
      yield negate(condition);
  },
};
