import { ts } from 'ts-morph';

const { SyntaxKind } = ts;

const LINE_BREAK = /\r\n|[\r\n\u2028\u2029]/;
const ENDS_IN_SEMICOLON = new Set([
  ...[
    SyntaxKind.ExpressionStatement,
    SyntaxKind.VariableStatement,
    SyntaxKind.ReturnStatement,
    SyntaxKind.ThrowStatement,
  ],
  ...[SyntaxKind.BreakStatement, SyntaxKind.ContinueStatement, SyntaxKind.DebuggerStatement, SyntaxKind.DoStatement],
  ...[SyntaxKind.TypeAliasDeclaration, SyntaxKind.PropertyDeclaration, SyntaxKind.ExportAssignment],
]);

/** Whether only a line break, or a closing brace, ends this statement or member. */
export function lacksSemicolon(node: ts.Node): boolean {
  const isSignature =
    (ts.isTypeElement(node) || ts.isClassElement(node) || ts.isFunctionDeclaration(node)) &&
    !('body' in node && node.body);
  return (ENDS_IN_SEMICOLON.has(node.kind) || isSignature) && !/[;,]/.test(node.getSourceFile().text[node.end - 1]!);
}

/** JSX trims the lines of a text where they meet, and joins them with a space. */
function jsxTextOnOneLine(text: string): string {
  return text
    .split(new RegExp(`[ \\t]*(?:${LINE_BREAK.source})[ \\t]*`))
    .filter((line) => line !== '')
    .join(' ');
}

function literalOnOneLine(text: string): string {
  return text.replace(new RegExp(`\\\\?(?:${LINE_BREAK.source})|\\\\.`, 'g'), (found) => {
    if (found.startsWith('\\')) return LINE_BREAK.test(found) ? '' : found;
    return /[\r\n]/.test(found) ? '\\n' : `\\u${found.charCodeAt(0).toString(16)}`;
  });
}

/** An escape means something else in a JSX attribute, and a tag can read its template's raw text. */
function keepsRawText(literal: ts.Node): boolean {
  const template = ts.findAncestor(literal, ts.isTemplateLiteral);
  return (
    ts.isJsxAttribute(literal.parent) || (template !== undefined && ts.isTaggedTemplateExpression(template.parent))
  );
}

/** The same code without line breaks, so that a copy of it moves no line. Null when that would change its meaning. */
export function onOneLine(code: ts.Node): string | null {
  if (!LINE_BREAK.test(code.getText())) return code.getText();
  let line = '';
  let isFaithful = true;
  const write = (node: ts.Node): void => {
    if (ts.isJsxText(node)) {
      line += jsxTextOnOneLine(node.getFullText());
    } else if (ts.isToken(node)) {
      const text = node.getText();
      if (LINE_BREAK.test(text) && keepsRawText(node)) isFaithful = false;
      line += (node.pos < node.getStart() ? ' ' : '') + literalOnOneLine(text);
    } else if (!ts.isJSDoc(node)) {
      node.getChildren().forEach(write);
      if (lacksSemicolon(node)) line += ';';
    }
  };
  write(code);
  return isFaithful ? line : null;
}
