import { ts } from 'ts-morph';
import { EXPECT_MODULES, IN_SOURCE_FLAGS, oneOf } from '../../frameworks/conventions.js';
import type { Syntax } from '../syntax.js';
import { findAll, isReference, memoize, nameOf, stringOf, unwrap } from './nodes.js';

/** What a name stands for. `name` is null for a whole module. */
export type Binding =
  | { kind: 'global'; name: string }
  | { kind: 'package'; module: string; name: string | null }
  /** `file` is the module as the test imports it; for one that is no project file, its specifier. */
  | { kind: 'production'; file: string; name: string | null; node?: ts.Declaration }
  | { kind: 'helper-module'; file: string }
  | { kind: 'local'; node: ts.Declaration };

export interface Bindings {
  of(identifier: ts.Identifier): Binding;
  /** The binding of `name` or of `namespace.name`. */
  ofPath(node: ts.Node): Binding | undefined;
  ofModule(from: ts.Node, specifier: string): Binding;
  isProduction(node: ts.Node): boolean;
  /** Where a file uses a variable. */
  references(declaration: ts.Declaration, name: string, file: ts.SourceFile): ts.Identifier[];
}

/** A test helper may live among the sources. */
const USES_TEST_LIBRARY = new RegExp(
  String.raw`^(import|\})[^\n]*from\s*['"](${oneOf(EXPECT_MODULES)}|chai)['"]|^\s+expect\(.*\)\.(not\.)?to[A-Z]`,
  'm',
);
const PROJECT_SPECIFIER = /^(\.|\/|#|~|@\/|\$lib)/;
const LOADERS = new Set(['require', 'importActual', 'requireActual']);

/** The specifier of `require('x')`, `import('x')` or `vi.importActual('x')`. */
export function loadedBy(node: ts.Node | undefined): string | undefined {
  const call = node && unwrap(node);
  if (!call || !ts.isCallExpression(call)) return undefined;
  const loads = call.expression.kind === ts.SyntaxKind.ImportKeyword || LOADERS.has(nameOf(call.expression));
  return loads ? stringOf(call.arguments[0]) : undefined;
}

function importedBy(node: ts.Declaration): { specifier: string | undefined; name: string | null } {
  if (ts.isImportSpecifier(node))
    return {
      specifier: stringOf(node.parent.parent.parent.moduleSpecifier),
      name: (node.propertyName ?? node.name).text,
    };
  if (ts.isExportSpecifier(node))
    return { specifier: stringOf(node.parent.parent.moduleSpecifier), name: (node.propertyName ?? node.name).text };
  if (ts.isImportClause(node)) return { specifier: stringOf(node.parent.moduleSpecifier), name: 'default' };
  if (ts.isNamespaceImport(node)) return { specifier: stringOf(node.parent.parent.moduleSpecifier), name: null };
  if (ts.isNamespaceExport(node)) return { specifier: stringOf(node.parent.moduleSpecifier), name: null };
  if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference)) {
    return { specifier: stringOf(node.moduleReference.expression), name: null };
  }
  if (ts.isBindingElement(node) && ts.isVariableDeclaration(node.parent.parent)) {
    return { specifier: loadedBy(node.parent.parent.initializer), name: nameOf(node.propertyName ?? node.name) };
  }
  return { specifier: ts.isVariableDeclaration(node) ? loadedBy(node.initializer) : undefined, name: null };
}

/** `declare const expect`, and the `window.x = …` that JavaScript files count as a declaration. */
function isAmbient(node: ts.Declaration): boolean {
  if (ts.isIdentifier(node) || ts.isSourceFile(node) || node.getSourceFile().isDeclarationFile) return true;
  return (
    ts.findAncestor(
      node,
      (outer) => ts.canHaveModifiers(outer) && !!outer.modifiers?.some((m) => m.kind === ts.SyntaxKind.DeclareKeyword),
    ) !== undefined
  );
}

export function openBindings(syntax: Syntax): Bindings {
  const { project } = syntax;
  const checker = syntax.checker();
  const sources = new Set(project.sources);
  const tests = new Set(project.tests);
  const support = new Set(project.support);
  const isProductionFile = memoize((file: string) =>
    sources.has(file)
      ? tests.has(file) || !USES_TEST_LIBRARY.test(project.texts[file]!)
      : !tests.has(file) && !support.has(file),
  );

  function isProduction(node: ts.Node): boolean {
    const file = syntax.pathOf(node.getSourceFile());
    if (!isProductionFile(file)) return false;
    return (
      !tests.has(file) ||
      !ts.findAncestor(
        node,
        (outer) =>
          ts.isIfStatement(outer) &&
          IN_SOURCE_FLAGS.some((flag) => outer.expression.getText().includes(`import.meta.${flag}`)),
      )
    );
  }

  function exportOf(file: string, name: string | null): ts.Symbol | undefined {
    if (name === null || !(file in project.texts)) return undefined;
    // The checker gives no symbol for a CommonJS file, though the binder made one.
    const { symbol } = syntax.sourceFile(file).compilerNode as { symbol?: ts.Symbol };
    return symbol && checker.tryGetMemberInModuleExports(name, symbol);
  }

  function ofExport(file: string, name: string | null, hops: number): Binding {
    const symbol = exportOf(file, name);
    if (isProductionFile(file)) {
      const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      return { kind: 'production', file, name, node: target?.valueDeclaration };
    }
    if (name === null) return { kind: 'helper-module', file };
    // An unknown name comes from `export * from 'some-package'`.
    const starred = /export \* from ['"]([^.'"][^'"]*)['"]/.exec(project.texts[file]!)?.[1];
    return (
      (symbol && hops < 20 && ofSymbol(symbol, undefined, hops + 1)) || {
        kind: 'package',
        module: starred ?? file,
        name,
      }
    );
  }

  function ofImport(from: ts.Node, specifier: string, name: string | null, hops: number): Binding {
    const file = project.resolveImport(syntax.pathOf(from.getSourceFile()), specifier);
    if (file !== null) return ofExport(file, name, hops);
    if (PROJECT_SPECIFIER.test(specifier)) return { kind: 'production', file: specifier, name };
    return { kind: 'package', module: specifier.replace(/^node:/, ''), name: name === 'default' ? null : name };
  }

  function ofSymbol(symbol: ts.Symbol, usedIn: ts.SourceFile | undefined, hops: number): Binding | undefined {
    const declarations =
      symbol.declarations?.filter((each) => !ts.isInterfaceDeclaration(each) && !ts.isTypeAliasDeclaration(each)) ?? [];
    const own = declarations.filter((each) => !usedIn || each.getSourceFile() === usedIn);
    const node = own.find((each) => ts.isFunctionDeclaration(each) && each.body) ?? own[0];
    if (!node || isAmbient(node)) return undefined;
    const { specifier, name } = importedBy(node);
    if (specifier !== undefined) return ofImport(node, specifier, name, hops);
    const target =
      symbol.flags & ts.SymbolFlags.Alias && hops < 20 ? checker.getImmediateAliasedSymbol(symbol) : undefined;
    if (target) return ofSymbol(target, undefined, hops + 1);
    return isProduction(node)
      ? { kind: 'production', file: syntax.pathOf(node.getSourceFile()), name: symbol.name, node }
      : { kind: 'local', node };
  }

  const of = memoize((identifier: ts.Identifier): Binding => {
    const { parent } = identifier;
    const symbol = ts.isShorthandPropertyAssignment(parent)
      ? checker.getShorthandAssignmentValueSymbol(parent)
      : checker.getSymbolAtLocation(identifier);
    return (symbol && ofSymbol(symbol, identifier.getSourceFile(), 0)) ?? { kind: 'global', name: identifier.text };
  });

  function ofPath(node: ts.Node): Binding | undefined {
    const inner = unwrap(node);
    if (ts.isIdentifier(inner)) return of(inner);
    if (!ts.isPropertyAccessExpression(inner)) return undefined;
    const outer = ofPath(inner.expression);
    const isModule = outer?.kind === 'helper-module' || (outer?.kind === 'production' && outer.name === null);
    return isModule ? ofExport(outer.file, inner.name.text, 0) : undefined;
  }

  const namesIn = memoize((file: ts.SourceFile) => {
    const byName = new Map<string, ts.Identifier[]>();
    for (const each of findAll(file, isReference)) {
      if (!byName.has(each.text)) byName.set(each.text, []);
      byName.get(each.text)?.push(each);
    }
    return byName;
  });

  return {
    of,
    ofPath,
    isProduction,
    ofModule: (from, specifier) => ofImport(from, specifier, null, 0),
    references: (declaration, name, file) =>
      (namesIn(file).get(name) ?? []).filter((each) => {
        const binding = of(each);
        return 'node' in binding && binding.node === declaration;
      }),
  };
}
