import { ts } from 'ts-morph';
import type { TextEdit } from '../../model/project.js';
import { firstSyntaxError } from '../syntax-errors.js';

/** Parses statements in the dialect of the file they are meant for, where `await` and `yield` may occur. Null if they are not valid. */
export function parseStatements(text: string, dialectOf: ts.Node): ts.Block | null {
  const parsed = ts.createSourceFile(
    dialectOf.getSourceFile().fileName,
    `async function*f(){${text}\n}`,
    ts.ScriptTarget.ESNext,
    true,
  );
  const [wrapper, ...extra] = parsed.statements;
  return firstSyntaxError(parsed) || extra.length > 0 ? null : (wrapper as ts.FunctionDeclaration).body!;
}

export function parseExpression(text: string, dialectOf: ts.Node): ts.Expression | null {
  const [statement, ...extra] = parseStatements(`(${text}\n)`, dialectOf)?.statements ?? [];
  const isOne = statement && extra.length === 0 && ts.isExpressionStatement(statement);
  return isOne && ts.isParenthesizedExpression(statement.expression) ? statement.expression.expression : null;
}

/** Whether the top-level statement around an edit still parses with it. */
export function parsesAfter(sourceFile: ts.SourceFile, { start, end, replacement }: TextEdit): boolean {
  const around =
    sourceFile.statements.find((statement) => statement.pos <= start && end <= statement.end) ?? sourceFile;
  const text = sourceFile.text.slice(around.pos, start) + replacement + sourceFile.text.slice(end, around.end);
  return firstSyntaxError(ts.createSourceFile(sourceFile.fileName, text, ts.ScriptTarget.ESNext)) === undefined;
}
