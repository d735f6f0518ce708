import { SyntaxKind, type Node } from 'ts-morph';
import { reachable } from '../../project/imports/specifiers.js';
import type { Syntax } from '../../syntax/syntax.js';
import { importsOf } from '../imports.js';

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
