import { ts } from 'ts-morph';
import { isFunction } from '../../syntax/source/nodes.js';

/** What a callback may use besides its own variables, and still mean the same in any test. */
const HARMLESS =
  /^(undefined|NaN|Infinity|Math|Number|String|Boolean|BigInt|Array|Object|JSON|Set|Map|Promise|parseInt|parseFloat|isNaN|(Type|Range|Syntax)?Error)$/;
const MAX_LENGTH = 200;

/** Whether a function uses nothing from around it, so that its text can move to another file. */
export function isSelfContained(root: ts.Node): boolean {
  const declared = new Set<string>();
  const used = new Set<string>();
  const visit = (node: ts.Node): void => {
    if (ts.isTypeNode(node)) return;
    if (node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.ImportKeyword || ts.isMetaProperty(node))
      used.add('this');
    if (ts.isIdentifier(node)) {
      const { parent } = node;
      const { name, propertyName } = parent as { name?: ts.Node; propertyName?: ts.Node };
      if (ts.isShorthandPropertyAssignment(parent) || (name !== node && propertyName !== node)) used.add(node.text);
      else if (
        name === node &&
        (ts.isParameter(parent) || ts.isVariableDeclaration(parent) || ts.isBindingElement(parent))
      )
        declared.add(node.text);
    }
    node.forEachChild(visit);
  };
  visit(root);
  return [...used].every((name) => declared.has(name) || HARMLESS.test(name));
}

function parseFunction(source: string): ts.Node | undefined {
  const file = ts.createSourceFile('callback.js', `(${source})`, ts.ScriptTarget.ESNext, true);
  const [statement] = file.statements;
  const isWhole =
    file.statements.length === 1 && (file as { parseDiagnostics?: unknown[] }).parseDiagnostics?.length === 0;
  const node =
    isWhole && ts.isExpressionStatement(statement!) && ts.isParenthesizedExpression(statement.expression)
      ? statement.expression.expression
      : undefined;
  return node && isFunction(node) ? node : undefined;
}

/** The text of a recorded callback on one line, or null when it cannot stand in a new test. */
export function portableSource(source: string): string | null {
  const builtIn = /^function (\w+)\(\) \{ \[native code\] \}$/.exec(source)?.[1];
  if (source.includes('[native code]')) return builtIn && HARMLESS.test(builtIn) ? builtIn : null;
  // A method's text has its name where the keyword would be.
  const node = parseFunction(source) ?? parseFunction(source.replace(/^(async )?[\w$]+/, '$1function '));
  if (!node || !isSelfContained(node)) return null;
  const printed = ts
    .createPrinter({ removeComments: true })
    .printNode(ts.EmitHint.Expression, node, node.getSourceFile());
  const line = printed.replace(/\r?\n\s*/g, ' ').replace(/\bvoid 0\b/g, 'undefined');
  return line.length <= MAX_LENGTH ? line : null;
}

/** The same function with its strings in the given quotes. */
export function requoted(source: string, quote: (text: string) => string): string {
  const strings: ts.StringLiteral[] = [];
  const visit = (node: ts.Node): void =>
    void (ts.isStringLiteral(node) ? strings.push(node) : node.forEachChild(visit));
  const root = parseFunction(source);
  if (root) visit(root);
  // Offsets count the parenthesis that the parser was given.
  return strings.reduceRight(
    (text, node) => text.slice(0, node.getStart() - 1) + quote(node.text) + text.slice(node.end - 1),
    source,
  );
}
