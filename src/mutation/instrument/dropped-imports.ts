// TypeScript leaves out an import that nothing uses, and with it whatever that module does as it loads. A switch does not.
import { isBuiltin } from 'node:module';
import { ts } from 'ts-morph';
import { isAssigning } from '../../syntax/source/conditions.js';
import { dialectNameOf } from '../../syntax/syntax-errors.js';
import type { Mutant } from '../../model/mutant.js';
import type { Span } from '../../model/source.js';
import { importsOf, reachable, readImports } from '../../project/imports/graph.js';
import { contains, dottedName, hasModifier, isFunction, oncePer, spanOf } from '../../syntax/source/nodes.js';
import type { Syntax } from '../../syntax/syntax.js';

const INERT_CALL = /^(Map|Set|WeakMap|WeakSet|RegExp|\w*Error|Symbol(\.for)?|Object\.freeze|BigInt)$/;

interface UsedImport {
  declaration: ts.ImportDeclaration;
  uses: ts.Identifier[];
}

function namesOf({ importClause }: ts.ImportDeclaration): string[] {
  const bindings = importClause?.namedBindings;
  const named = !bindings ? [] : ts.isNamedImports(bindings) ? bindings.elements : [bindings];
  return [importClause?.name, ...named.map(({ name }) => name)].flatMap((name) => name?.text ?? []);
}

/** Whether the identifier names something, in place of reading it. */
function isName(node: ts.Identifier): boolean {
  const { name, propertyName } = node.parent as { name?: ts.Node; propertyName?: ts.Node };
  if (ts.isExportSpecifier(node.parent)) return (propertyName ?? name) !== node;
  return (name === node || propertyName === node) && !ts.isShorthandPropertyAssignment(node.parent);
}

/** Each import with the places that use it as a value. Where a local name hides an imported one, those in its scope are left out. */
const usedImports = oncePer((sourceFile): UsedImport[] => {
  const imports = sourceFile.statements
    .filter(ts.isImportDeclaration)
    .map((declaration): UsedImport => ({ declaration, uses: [] }));
  const byName = new Map(imports.flatMap((each) => namesOf(each.declaration).map((name) => [name, each] as const)));
  const hidden: { name: string; scope: Span }[] = [];
  const visit = (node: ts.Node): void => {
    const isExtended = ts.isHeritageClause(node.parent) && node.parent.token === ts.SyntaxKind.ExtendsKeyword;
    if (ts.isImportDeclaration(node) || ts.isInterfaceDeclaration(node) || (ts.isTypeNode(node) && !isExtended)) return;
    if (ts.isIdentifier(node) && byName.has(node.text)) {
      const { parent } = node;
      if (!isName(node)) byName.get(node.text)!.uses.push(node);
      else if (ts.isVariableDeclaration(parent) || ts.isParameter(parent) || ts.isBindingElement(parent))
        hidden.push({ name: node.text, scope: spanOf(ts.findAncestor(parent, isFunction) ?? parent) });
    }
    ts.forEachChild(node, visit);
  };
  sourceFile.statements.forEach(visit);
  const isHidden = (use: ts.Identifier): boolean =>
    hidden.some(({ name, scope }) => name === use.text && contains(scope, spanOf(use)));
  return imports.map(({ declaration, uses }) => ({ declaration, uses: uses.filter((use) => !isHidden(use)) }));
});

function actsAtLoad(node: ts.Node): boolean {
  if (ts.isDecorator(node) || ts.isTaggedTemplateExpression(node) || ts.isDeleteExpression(node)) return true;
  if (ts.isExpressionStatement(node) || isAssigning(node)) return true;
  if ((ts.isCallExpression(node) || ts.isNewExpression(node)) && !INERT_CALL.test(dottedName(node.expression)))
    return true;
  const runsLater =
    isFunction(node) || (ts.isPropertyDeclaration(node) && !hasModifier(node, ts.SyntaxKind.StaticKeyword));
  if (runsLater) return ts.canHaveDecorators(node) && ts.getDecorators(node) !== undefined;
  return ts.forEachChild(node, actsAtLoad) ?? false;
}

const moduleActs = oncePer(actsAtLoad);

/** Returns a function that says whether a mutant leaves an import unused whose loading can do more than declare. */
export function droppingImports(syntax: Syntax): (mutant: Mutant) => boolean {
  const { project } = syntax;
  const parsed = (file: string): ts.SourceFile => syntax.sourceFile(file).compilerNode;
  const isPackage = (file: string, specifier: string): boolean =>
    !isBuiltin(specifier) && project.resolveImport(file, specifier) === null;
  const acts = (file: string): boolean =>
    file in project.texts
      ? moduleActs(parsed(file)) ||
        readImports(file, project.texts[file]!).imports.some(
          ({ kind, specifier }) => (kind === 'static' || kind === 're-export') && isPackage(file, specifier),
        )
      : !file.endsWith('.json');
  const loadedBy = (file: string): string[] => [
    ...importsOf(project, file, 'static'),
    ...importsOf(project, file, 're-export'),
  ];
  const answers = new Map<ts.ImportDeclaration, boolean>();
  const matters = (file: string, declaration: ts.ImportDeclaration): boolean => {
    if (!answers.has(declaration)) {
      const { text } = declaration.moduleSpecifier as ts.StringLiteral;
      const target = project.resolveImport(file, text);
      // In a cycle, the order in which modules load changes too.
      const loaded = target === null ? [] : [...reachable([target], loadedBy)];
      answers.set(declaration, isPackage(file, text) || loaded.includes(file) || loaded.some(acts));
    }
    return answers.get(declaration)!;
  };

  return ({ file, span, replacement }) => {
    if (!(file in project.texts) || !/\.[cm]?tsx?$/.test(dialectNameOf(parsed(file)))) return false;
    const words = new Set(replacement.match(/[\p{ID_Continue}$]+/gu));
    const isDropped = (use: ts.Identifier): boolean => contains(span, spanOf(use)) && !words.has(use.text);
    return usedImports(parsed(file)).some(
      ({ declaration, uses }) => uses.length > 0 && uses.every(isDropped) && matters(file, declaration),
    );
  };
}
