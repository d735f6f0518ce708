import { ts } from 'ts-morph';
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
