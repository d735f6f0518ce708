import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { EQUALITY, operatorOf } from '../src/syntax/source/conditions.js';
import { replaceExpression, swapOperator } from '../src/syntax/source/edits.js';

/** `a ?? b` becomes `a || b`, and `a === undefined` becomes `!a`. */
export const loosenPresence: Mutator = {
  name: 'loosen-presence',
  family: 'other',
  kinds: [SyntaxKind.BinaryExpression],
  *mutate({ compilerNode: node }) {
    if (!ts.isBinaryExpression(node)) return;
    const operator = operatorOf(node);
    if (operator === '??' && !/^(0|''|""|false|null|undefined)$/.test(node.right.getText()))
      yield swapOperator(node, '||');
    if (EQUALITY.includes(operator) && /^(undefined|null)$/.test(node.right.getText()))
      yield replaceExpression(node, `${operator.startsWith('!') ? '!!' : '!'}(${node.left.getText()})`);
  },
};
