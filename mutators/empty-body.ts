import { SyntaxKind, ts } from 'ts-morph';
import type { Mutator } from '../src/model/project.js';
import { replaceExpression } from '../src/syntax/source/edits.js';
import { isFunction, spanOf, unwrap } from '../src/syntax/source/nodes.js';
import { publicFunctions } from '../src/syntax/source/outline.js';

function isNothing(value: ts.Expression | undefined): boolean {
  return value === undefined || ['undefined', 'void 0'].includes(unwrap(value).getText());
}

function doesNothing(body: ts.ConciseBody): boolean {
  if (!ts.isBlock(body)) return isNothing(body);
  return body.statements.every(
    (statement) =>
      ts.isEmptyStatement(statement) || (ts.isReturnStatement(statement) && isNothing(statement.expression)),
  );
}

/** Empties a public function, to find those that tests run but never check. */
export const emptyBody: Mutator = {
  name: 'empty-body',
  family: 'body',
  kinds: [
    SyntaxKind.FunctionDeclaration,
    SyntaxKind.FunctionExpression,
    SyntaxKind.ArrowFunction,
    SyntaxKind.MethodDeclaration,
    SyntaxKind.GetAccessor,
    SyntaxKind.SetAccessor,
  ],
  *mutate({ compilerNode: node }) {
    if (!isFunction(node) || !publicFunctions(node.getSourceFile()).has(node) || doesNothing(node.body)) return;
    yield ts.isBlock(node.body)
      ? { ...spanOf(node.body), replacement: '{}' }
      : replaceExpression(node.body, 'undefined');
  },
};
