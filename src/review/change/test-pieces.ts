import { ts } from 'ts-morph';
import type { LineRange } from '../../model/evidence.js';
import { tokensOf } from '../../syntax/source/nodes.js';

/** A statement of a test file, without its title and layout. */
export interface Piece {
  /** Adding a `test` or a `name` changes no other test. Adding anything else may: a hook, a mock, an `.only`. */
  kind: 'test' | 'name' | 'other';
  code: string;
  /** The names that it declares. */
  names: string[];
  lines: LineRange;
}

/** Cuts a test file into pieces that can be compared with another version. Whatever is not plainly a test is `other`, which costs only time. */
export function piecesOf(sourceFile: ts.SourceFile): Piece[] {
  const lineAt = (offset: number): number => sourceFile.getLineAndCharacterOfPosition(offset).line + 1;
  const codeOf = (nodes: readonly ts.Node[]): string =>
    nodes.flatMap((node) => tokensOf(node.getText(sourceFile))).join(' ');

  function cut(statement: ts.Statement, around: string): Piece[] {
    const lines: LineRange = [lineAt(statement.getStart(sourceFile)), lineAt(statement.end)];
    const piece = (kind: Piece['kind'], code: string, names: string[] = []): Piece => ({
      kind,
      code: around + code,
      names,
      lines,
    });
    if (ts.isImportDeclaration(statement) && statement.importClause) {
      const { name, namedBindings } = statement.importClause;
      const bindings = [
        name ?? [],
        namedBindings && ts.isNamedImports(namedBindings) ? [...namedBindings.elements] : (namedBindings ?? []),
      ].flat();
      return bindings.map((binding) => piece('name', codeOf([binding, statement.moduleSpecifier])));
    }
    if (ts.isFunctionDeclaration(statement)) return [piece('name', codeOf([statement]), [statement.name?.text ?? ''])];
    if (ts.isVariableStatement(statement) && !/\bvi\./.test(statement.getText(sourceFile))) {
      return [
        piece(
          'name',
          codeOf([statement]),
          statement.declarationList.declarations.flatMap(({ name }) => tokensOf(name.getText(sourceFile))),
        ),
      ];
    }
    const call =
      ts.isExpressionStatement(statement) && ts.isCallExpression(statement.expression) ? statement.expression : null;
    const callee = call ? codeOf([call.expression]) : '';
    if (
      !call ||
      !/^(describe|suite|it|test)\b/.test(callee) ||
      /\. (only|(before|after)(Each|All)|scoped|override)\b/.test(callee)
    )
      return [piece('other', codeOf([statement]))];
    const body = call.arguments.at(-1);
    if (/^(it|test)\b/.test(callee)) return [piece('test', `${callee} ${codeOf(call.arguments.slice(1))}`)];
    if (!body || !ts.isFunctionLike(body) || !ts.isBlock(body.body)) return [piece('other', codeOf([statement]))];
    // The group counts for what is in it only when it is more than a title: `describe.skip`, a table, options.
    const group = `${callee} ${codeOf(call.arguments.slice(1, -1))}`.replace(/^(describe|suite) $/, '');
    return body.body.statements.flatMap((inner) => cut(inner, around + group));
  }

  return sourceFile.statements.flatMap((statement) => cut(statement, ''));
}
