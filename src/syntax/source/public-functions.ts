import { ts } from 'ts-morph';
import { operatorOf } from './conditions.js';
import { dottedName, hasModifier, isFunction, perFile, unwrap } from './nodes.js';

const { SyntaxKind } = ts;

/** Calls that hand back the function, component or object they are given, with something added. */
const WRAPPER =
  /(^|\.)(memo|forwardRef|observer|memoize\w*|debounce|throttle|once|cache|curry|(with|wrap|bind)[A-Z]\w*)$|^Object\.(assign|freeze)$/;
const COMMONJS_EXPORT = /^(module\.exports|exports)(\.|$)/;

function isHidden(member: ts.ClassElement): boolean {
  return (
    hasModifier(member, SyntaxKind.PrivateKeyword) ||
    hasModifier(member, SyntaxKind.ProtectedKeyword) ||
    ts.isConstructorDeclaration(member) ||
    (member.name !== undefined && ts.isPrivateIdentifier(member.name)) ||
    ts.getJSDocPrivateTag(member) !== undefined
  );
}

/** What each top-level name stands for, including what is assigned to its members and its prototype. */
function valuesByName(statements: readonly ts.Statement[]): Map<string, ts.Node[]> {
  const values = new Map<string, ts.Node[]>();
  const add = (name: string, value: ts.Node): unknown => values.set(name, [...(values.get(name) ?? []), value]);
  for (const statement of statements) {
    if ((ts.isFunctionDeclaration(statement) || ts.isClassDeclaration(statement)) && statement.name)
      add(statement.name.text, statement);
    if (ts.isVariableStatement(statement)) {
      for (const { name, initializer } of statement.declarationList.declarations)
        if (ts.isIdentifier(name) && initializer) add(name.text, initializer);
    }
    const assignment = assignmentIn(statement);
    if (assignment && !/\._\w*$/.test(dottedName(assignment.left)))
      add(dottedName(assignment.left).split('.')[0]!, assignment.right);
  }
  return values;
}

function assignmentIn(statement: ts.Statement): ts.BinaryExpression | undefined {
  if (!ts.isExpressionStatement(statement)) return undefined;
  return ts.isBinaryExpression(statement.expression) && operatorOf(statement.expression) === '='
    ? statement.expression
    : undefined;
}

function exportedBy(statement: ts.Statement): readonly ts.Node[] {
  if (ts.isExportAssignment(statement)) return [statement.expression];
  if (ts.isExportDeclaration(statement)) {
    const { exportClause, moduleSpecifier, isTypeOnly } = statement;
    if (moduleSpecifier || isTypeOnly || !exportClause || !ts.isNamedExports(exportClause)) return [];
    return exportClause.elements
      .filter((element) => !element.isTypeOnly)
      .map((element) => element.propertyName ?? element.name);
  }
  const assignment = assignmentIn(statement);
  if (assignment) return COMMONJS_EXPORT.test(dottedName(assignment.left)) ? [assignment.right] : [];
  if (!hasModifier(statement, SyntaxKind.ExportKeyword)) return [];
  if (ts.isVariableStatement(statement)) return statement.declarationList.declarations.map(({ name }) => name);
  return ts.isFunctionDeclaration(statement) && statement.name ? [statement.name] : [statement];
}

/** The parts of an exported value that its users can reach. */
function offeredBy(node: ts.Node): readonly (ts.Node | undefined)[] {
  if (ts.isClassLike(node)) return node.members.filter((member) => !isHidden(member));
  if (ts.isObjectLiteralExpression(node)) return node.properties;
  if (ts.isPropertyAssignment(node) || ts.isPropertyDeclaration(node)) return [node.initializer];
  if (ts.isShorthandPropertyAssignment(node)) return [node.name];
  if (ts.isSpreadAssignment(node) || ts.isNewExpression(node)) return [node.expression];
  if (ts.isCallExpression(node)) return WRAPPER.test(dottedName(node.expression)) ? node.arguments : [];
  if (ts.isBinaryExpression(node)) return operatorOf(node) === '=' ? [node.right] : [];
  return ts.isExpression(node) && unwrap(node) !== node ? [unwrap(node)] : [];
}

function collect(statements: readonly ts.Statement[], found: Set<ts.Node>): void {
  const values = valuesByName(statements);
  const seen = new Set<ts.Node>();
  const follow = (node: ts.Node | undefined): void => {
    if (!node || seen.has(node)) return;
    seen.add(node);
    if (isFunction(node)) found.add(node);
    else if (ts.isIdentifier(node)) values.get(node.text)?.forEach(follow);
    else if (ts.isModuleDeclaration(node)) follow(node.body);
    else if (ts.isModuleBlock(node)) collect(node.statements, found);
    else offeredBy(node).forEach(follow);
  };
  statements.flatMap(exportedBy).forEach(follow);
}

/** Exported functions, and the public methods of exported classes and objects. */
export const publicFunctions = perFile((sourceFile): ReadonlySet<ts.Node> => {
  const found = new Set<ts.Node>();
  collect(sourceFile.statements, found);
  return found;
});
