import { ts } from 'ts-morph';
import { hasModifier, isFunction, oncePer } from '../../syntax/source/nodes.js';

export function boundNames(name: ts.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((element) => (ts.isBindingElement(element) ? boundNames(element.name) : []));
}

/** Names that code declares for a scope larger than itself: `var`, sloppy functions, and all that a `case` declares. */
export function leakedNames(code: ts.Node): string[] {
  const names: string[] = [];
  const sharesScope = (statement: ts.Node): boolean =>
    statement === code || (ts.isCaseOrDefaultClause(code) && statement.parent === code);
  const visit = (node: ts.Node): void => {
    if (ts.isVariableDeclarationList(node) && (!(node.flags & ts.NodeFlags.BlockScoped) || sharesScope(node.parent))) {
      names.push(...node.declarations.flatMap(({ name }) => boundNames(name)));
    }
    const isNamed =
      ts.isFunctionDeclaration(node) ||
      ((ts.isClassDeclaration(node) || ts.isEnumDeclaration(node)) && sharesScope(node));
    if (isNamed && node.name) names.push(node.name.text);
    if (!isFunction(node)) ts.forEachChild(node, visit);
  };
  visit(code);
  return names;
}

/** Skipping such code is not the same as removing it, since its declarations would stay. */
export function declaresForOthers(code: ts.Node): boolean {
  const names = leakedNames(code);
  const mentions = (node: ts.Node): boolean =>
    node !== code && (ts.isIdentifier(node) ? names.includes(node.text) : (ts.forEachChild(node, mentions) ?? false));
  return names.length > 0 && mentions(ts.findAncestor(code.parent, isFunction) ?? code.getSourceFile());
}

/** Every variable that the file declares or imports. Any other name may be one that the bundler's `define` replaces. */
export const declaredNames = oncePer((sourceFile): ReadonlySet<string> => {
  const names = new Set(['Array', 'Number', 'Object']);
  const visit = (node: ts.Node): void => {
    if (hasModifier(node, ts.SyntaxKind.DeclareKeyword)) return;
    const declares =
      ts.isVariableDeclaration(node) ||
      ts.isParameter(node) ||
      ts.isBindingElement(node) ||
      ts.isImportClause(node) ||
      ts.isImportSpecifier(node);
    if (declares && node.name && ts.isIdentifier(node.name)) names.add(node.name.text);
    ts.forEachChild(node, visit);
  };
  sourceFile.statements.forEach(visit);
  return names;
});
