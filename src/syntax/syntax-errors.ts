import { ts } from 'ts-morph';
import { componentOf } from './source/components.js';
import type { TextEdit } from '../model/project.js';
import { lineAt } from './source/nodes.js';
import type { Syntax } from './syntax.js';

/** Octal literals and escapes, which TypeScript refuses and sloppy JavaScript runs. */
const LEGACY_OCTAL = [1121, 1487, 1488, 1489];

export function firstSyntaxError(sourceFile: ts.SourceFile): ts.DiagnosticWithLocation | undefined {
  // The public way to these builds a whole program first.
  const { parseDiagnostics } = sourceFile as ts.SourceFile & { parseDiagnostics: ts.DiagnosticWithLocation[] };
  return parseDiagnostics.find(({ code }) => !LEGACY_OCTAL.includes(code));
}

/** The first syntax error of each source, test and support file that has one. */
export function syntaxErrors(syntax: Syntax): { file: string; line: number; message: string }[] {
  return Object.keys(syntax.project.texts)
    .sort()
    .flatMap((file) => {
      const sourceFile = syntax.sourceFile(file).compilerNode;
      const error = firstSyntaxError(sourceFile);
      return error
        ? [
            {
              file,
              line: lineAt(sourceFile, error.start),
              message: ts.flattenDiagnosticMessageText(error.messageText, ' '),
            },
          ]
        : [];
    });
}

/** A file name from whose ending a parser can tell the dialect of the file's code. */
export function dialectNameOf(sourceFile: ts.SourceFile): string {
  const lang = componentOf(sourceFile)?.lang;
  return lang ? `${sourceFile.fileName}.${lang}` : sourceFile.fileName;
}

/** Parses statements in the dialect of the file they are meant for, where `await` and `yield` may occur. Null if they are not valid. */
export function parseStatements(text: string, dialectOf: ts.Node): ts.Block | null {
  const parsed = ts.createSourceFile(
    dialectNameOf(dialectOf.getSourceFile()),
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
  return firstSyntaxError(ts.createSourceFile(dialectNameOf(sourceFile), text, ts.ScriptTarget.ESNext)) === undefined;
}
