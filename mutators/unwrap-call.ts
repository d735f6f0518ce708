import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { isOnlyTested } from '../src/syntax/source/conditions.js';
import { replaceExpression } from '../src/syntax/source/edits.js';
import { dottedName, isFunction } from '../src/syntax/source/nodes.js';

/** Methods that give an adjusted copy of what they are called on, apart from those that Stryker drops. */
const ADJUSTS =
  /\.(replace|replaceAll|concat|flat|normalize|padStart|padEnd|toSorted|toReversed|toLowerCase|toUpperCase|trimStart|trimEnd)$/;
const ROUNDS = /^Math\.(abs|ceil|floor|round|trunc)$/;

function unwrapped(call: ts.CallExpression): ts.Expression | undefined {
  const { expression: callee, arguments: args } = call;
  const name = dottedName(callee);
  if (ts.isPropertyAccessExpression(callee) && ADJUSTS.test(name)) return callee.expression;
  const [first] = args;
  const isPlain = ts.isIdentifier(callee) && name !== 'require' && !name.startsWith('$');
  if (!first || (!isPlain && !ROUNDS.test(name))) return undefined;
  return ts.isSpreadElement(first) || ts.isLiteralExpression(first) || isFunction(first) ? undefined : first;
}

/** `decode(part)` becomes `part`, and `text.replace(a, b)` becomes `text`. */
export const unwrapCall: Mutator = {
  name: 'unwrap-call',
  family: 'other',
  kinds: [SyntaxKind.CallExpression],
  *mutate({ compilerNode: node }) {
    if (!ts.isCallExpression(node) || isOnlyTested(node) || !ts.findAncestor(node, isFunction)) return;
    const inner = unwrapped(node);
    if (inner) yield replaceExpression(node, inner.getText());
  },
};
