import { Node, SyntaxKind, type SourceFile } from 'ts-morph';
import type { Syntax } from '../../syntax/syntax.js';

/** Starts the message of the error that a stand-in throws. */
const MARK = 'TEST_ARCHITECT_MISSING_EXPORT';

interface Use {
  specifier: string;
  name: string;
  isRequired: boolean;
}

const membersTakenFrom = (file: SourceFile, holder: string): string[] => [
  ...file
    .getDescendantsOfKind(SyntaxKind.PropertyAccessExpression)
    .filter((access) => access.getExpression().getText() === holder)
    .map((access) => access.getName()),
  ...file
    .getDescendantsOfKind(SyntaxKind.VariableDeclaration)
    .filter((variable) => variable.getInitializer()?.getText() === holder)
    .flatMap((variable) => boundNames(variable.getNameNode())),
];

function boundNames(target: Node): string[] {
  return Node.isObjectBindingPattern(target)
    ? target.getElements().map((element) => (element.getPropertyNameNode() ?? element.getNameNode()).getText())
    : [];
}

function staticUses(file: SourceFile): Use[] {
  return file.getImportDeclarations().flatMap((declaration) => {
    const namespace = declaration.getNamespaceImport()?.getText();
    const names = [
      ...declaration.getNamedImports().map((named) => named.getName()),
      ...(declaration.getDefaultImport() ? ['default'] : []),
      ...(namespace ? membersTakenFrom(file, namespace) : []),
    ];
    return names.map((name) => ({ specifier: declaration.getModuleSpecifierValue(), name, isRequired: false }));
  });
}

/** `const { fee } = await import('./fee')`, and the same with `require` or a variable for the module. */
function dynamicUses(file: SourceFile): Use[] {
  return file.getDescendantsOfKind(SyntaxKind.CallExpression).flatMap((call) => {
    const [specifier] = call.getArguments();
    const callee = call.getExpression().getText();
    if (!['import', 'require'].includes(callee) || !Node.isStringLiteral(specifier)) return [];
    const user = call.getFirstAncestor(
      (node) => !Node.isAwaitExpression(node) && !Node.isParenthesizedExpression(node),
    );
    const target = Node.isVariableDeclaration(user)
      ? user.getNameNode()
      : Node.isBinaryExpression(user)
        ? user.getLeft()
        : undefined;
    const names = Node.isPropertyAccessExpression(user)
      ? [user.getName()]
      : Node.isIdentifier(target)
        ? membersTakenFrom(file, target.getText())
        : target
          ? boundNames(target)
          : [];
    return names.map((name) => ({ specifier: specifier.getLiteralText(), name, isRequired: callee === 'require' }));
  });
}

function isMissing(syntax: Syntax, module: string, name: string): boolean {
  const symbol =
    syntax.checker().getSymbolAtLocation(syntax.sourceFile(module).compilerNode) ??
    syntax.sourceFile(module).getSymbol()?.compilerSymbol;
  const exported =
    symbol &&
    syntax
      .checker()
      .getExportsOfModule(symbol)
      .find((each) => each.name === name);
  // A barrel may pass on a name that the implementation does not have yet.
  const isPassedOn = exported?.declarations?.some((declaration) => declaration.kind === SyntaxKind.ExportSpecifier);
  return !exported || Boolean(isPassedOn && !syntax.checker().getAliasedSymbol(exported).declarations?.length);
}

/**
 * The implementation, with a stand-in for each name that the tests import and no module exports. A stand-in throws
 * when it is touched, so running the tests on this text shows which of their crashes come from a missing export.
 */
export function withStandIns(syntax: Syntax, impl: string, testCode: string[]): string {
  const { texts, resolveImport } = syntax.project;
  const uses = testCode.flatMap((file) =>
    [...staticUses(syntax.sourceFile(file)), ...dynamicUses(syntax.sourceFile(file))].filter(({ specifier, name }) => {
      const module = resolveImport(file, specifier);
      return (
        module !== null &&
        module in texts &&
        !testCode.includes(module) &&
        /^[\w$]+$/.test(name) &&
        isMissing(syntax, module, name)
      );
    }),
  );
  const text = texts[impl] ?? '';
  const isCommonJs =
    /\.c[jt]s$/.test(impl) ||
    (!/^\s*(?:import|export)\b/m.test(text) && (/\bexports\b/.test(text) || uses.some((use) => use.isRequired)));
  const names = [...new Set(uses.map((use) => use.name))].filter(
    (name) => !(impl in texts) || isMissing(syntax, impl, name),
  );
  const standIns = names.map((name, index) => {
    const value = `new Proxy(function () {}, new Proxy({}, { get() { throw new Error('${MARK} ${name}'); } }))`;
    return isCommonJs
      ? `module.exports.${name} ??= ${value};`
      : `const __standIn${index} = ${value}; export { __standIn${index} as ${name} };`;
  });
  return standIns.length > 0 ? [text, ';', ...standIns, ''].join('\n') : text;
}

/** The export whose stand-in threw this message. */
export function missingExportIn(message: string): string | null {
  return new RegExp(`${MARK} ([\\w$]+)`).exec(message)?.[1] ?? null;
}
