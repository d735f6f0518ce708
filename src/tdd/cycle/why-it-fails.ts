import { Node, SyntaxKind, type SourceFile } from 'ts-morph';
import { importsOf, reachable } from '../../project/imports/graph.js';
import type { TrialError } from '../../runner/trial.js';
import type { Syntax } from '../../syntax/syntax.js';
import { shorten } from '../words.js';
import type { Scope } from './state.js';

/** Either the behaviour is missing, or something else is wrong. */
export type Cause = { missing: string } | { fault: string };

const BAD_IMPORT =
  /Cannot find (?:module|package)|Failed to (?:resolve import|resolve entry|load url)|does not provide an export|ERR_MODULE_NOT_FOUND/;
const NOT_IMPLEMENTED = /^\W*(?:\w+\W+){0,3}(?:not (?:yet )?implemented|unimplemented)\b|^todo\b/i;

function linesIn({ stack = '' }: TrialError, file: string): number[] {
  return stack.split('\n').flatMap((frame) => {
    const [, place = '', line] = /^\s*at (?:.*\()?(.+?):(\d+):\d+\)?$/.exec(frame) ?? [];
    return place.replaceAll('\\', '/') === file ? Number(line) : [];
  });
}

function isInSetUp(error: TrialError, syntax: Syntax, test: string): boolean {
  const lines = linesIn(error, test);
  return syntax
    .sourceFile(test)
    .getDescendantsOfKind(SyntaxKind.CallExpression)
    .filter(
      (call) =>
        /\bbefore(?:Each|All)?$|\b(?:test|it|base)\.extend$/.test(call.getExpression().getText()) &&
        !Node.isCallExpression(call.getExpression()),
    )
    .some((hook) => lines.some((line) => hook.getStartLineNumber() <= line && line <= hook.getEndLineNumber()));
}

/** `inTest` is false for an error at import, in `describe` or `beforeAll`, and for one that nothing handled. */
export function whyItFails(error: TrialError, inTest: boolean, syntax: Syntax, { impl, test }: Scope): Cause {
  const message = shorten(error.message, 300);
  const missingExport = missingExportIn(error.message);
  if (missingExport) return { missing: `${impl} does not export ${missingExport} yet` };
  const missingMethod = missingMethodIn(error.message, syntax, test, impl);
  if (missingMethod) return { missing: `${impl} has no method ${missingMethod} yet` };
  const inImpl = linesIn(error, impl).length > 0;
  if (inImpl && NOT_IMPLEMENTED.test(error.message)) return { missing: message };

  if (BAD_IMPORT.test(error.message))
    return { fault: `has a bad import: ${message}. Only ${impl} and its exports may be missing.` };
  if (/^No test (?:suite )?found|^Your test suite must contain/.test(error.message))
    return { fault: 'has no test yet.' };
  if (
    (error.name === 'SyntaxError' && !inTest) ||
    /^(?:Transform failed|Parse failure)|^[^\n]*: Unexpected token/.test(error.message)
  )
    return { fault: `has a syntax error: ${message}` };
  if (!inTest || isInSetUp(error, syntax, test)) return { fault: `has a broken fixture or set-up: ${message}` };
  if (error.kind === 'timeout') return { fault: `ran out of time before any assertion failed: ${message}` };
  // `toThrow` reports a misspelt name as a wrong message.
  if (error.kind === 'assertion' && !/ is not defined'/.test(error.message)) return { missing: message };
  const advice = inImpl
    ? 'If that crash is the behaviour to change, assert that the call does not throw.'
    : 'Mend its fixture or its imports.';
  return { fault: `crashes before an assertion can fail: ${error.name}: ${message}. ${advice}` };
}

/** Starts the message of the error that a stub throws. */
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
 * The implementation, with a stub for each name that the tests import and no module exports. A stub throws
 * when it is touched, so running the tests on this text shows which of their crashes come from a missing export.
 */
export function withStubs(syntax: Syntax, impl: string, testCode: string[]): string {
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
  const stubs = names.map((name, index) => {
    const value = `new Proxy(function () {}, new Proxy({}, { get() { throw new Error('${MARK} ${name}'); } }))`;
    return isCommonJs
      ? `module.exports.${name} ??= ${value};`
      : `const __stub${index} = ${value}; export { __stub${index} as ${name} };`;
  });
  return stubs.length > 0 ? [text, ';', ...stubs, ''].join('\n') : text;
}

/** The export whose stub threw this message. */
export function missingExportIn(message: string): string | null {
  return new RegExp(`${MARK} ([\\w$]+)`).exec(message)?.[1] ?? null;
}

const namesIn = (node: Node | undefined): string[] => node?.getText().match(/[\w$]+/g) ?? [];

/** The names in a test file whose values may come from the implementation: its imports, and whatever is made of those. */
function namesFrom(syntax: Syntax, test: string, impl: string): Set<string> {
  const file = syntax.sourceFile(test);
  const imported = file.getImportDeclarations().flatMap((declaration) => {
    const module = syntax.project.resolveImport(test, declaration.getModuleSpecifierValue());
    const leadsToImpl = module !== null && reachable([module], (from) => importsOf(syntax.project, from)).has(impl);
    return leadsToImpl ? namesIn(declaration.getImportClause()) : [];
  });
  const definitions = [
    ...file
      .getDescendantsOfKind(SyntaxKind.VariableDeclaration)
      .map((variable) => [namesIn(variable.getNameNode()), namesIn(variable.getInitializer())]),
    ...file
      .getDescendantsOfKind(SyntaxKind.FunctionDeclaration)
      .map((fn) => [namesIn(fn.getNameNode()), namesIn(fn.getBody())]),
    ...file
      .getDescendantsOfKind(SyntaxKind.BinaryExpression)
      .filter((each) => each.getOperatorToken().getText() === '=')
      .map((each) => [namesIn(each.getLeft()), namesIn(each.getRight())]),
  ] as [defined: string[], used: string[]][];
  return reachable(imported, (name) =>
    definitions.filter(([, used]) => used.includes(name)).flatMap(([defined]) => defined),
  );
}

/** The method that a crash names, when the test calls it on something the implementation made and the implementation has no such method. */
export function missingMethodIn(message: string, syntax: Syntax, test: string, impl: string): string | null {
  const method = /\.([\w$]+) is not a function/.exec(message)?.[1];
  if (method === undefined || !(impl in syntax.project.texts)) return null;
  const isDeclared = syntax
    .sourceFile(impl)
    .getDescendantsOfKind(SyntaxKind.Identifier)
    .some((name) => {
      const parent = name.getParent().getKind();
      return (
        name.getText() === method &&
        (parent === SyntaxKind.MethodDeclaration || parent === SyntaxKind.PropertyDeclaration)
      );
    });
  const made = namesFrom(syntax, test, impl);
  const calls = syntax
    .sourceFile(test)
    .getDescendantsOfKind(SyntaxKind.PropertyAccessExpression)
    .filter((access) => access.getName() === method);
  const isOnImpl = calls.some((access) =>
    made.has(namesIn(access.getExpression()).find((name) => name !== 'new' && name !== 'await') ?? ''),
  );
  return isOnImpl && !isDeclared ? method : null;
}
