import { ts } from 'ts-morph';
import type { Syntax } from '../../syntax/syntax.js';
import { exportKey } from '../scenario/scenario.js';

/** What the project's source files export, each under the key of the file that declares it. */
export interface Exports {
  of(file: string): Map<string, ts.Symbol>;
  /** The export that a name in any file stands for. */
  keyOf(node: ts.Node): string | undefined;
}

export function resolveAlias(symbol: ts.Symbol, checker: ts.TypeChecker): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

export function readExports(syntax: Syntax): Exports {
  const checker = syntax.checker();
  const sources = new Set(syntax.project.sources);
  const byFile = new Map<string, Map<string, ts.Symbol>>();

  const of = (file: string): Map<string, ts.Symbol> => {
    if (!byFile.has(file)) byFile.set(file, read(file));
    return byFile.get(file)!;
  };

  function read(file: string): Map<string, ts.Symbol> {
    const sourceFile = syntax.sourceFile(file).compilerNode;
    // A CommonJS file has a symbol too, which the checker does not hand out.
    const module = checker.getSymbolAtLocation(sourceFile) ?? (sourceFile as { symbol?: ts.Symbol }).symbol;
    const assigned = module?.exports?.get(ts.InternalSymbolName.ExportEquals);
    const named = module
      ? [...checker.getExportsOfModule(module), ...(assigned ? checker.getTypeOfSymbol(assigned).getProperties() : [])]
      : [];
    const found = [
      ...named.map((symbol) => [symbol.name, symbol] as const),
      ...(assigned ? [['default', assigned] as const] : []),
    ];
    return new Map(
      found
        .map(([name, symbol]) => [name, resolveAlias(symbol, checker)] as const)
        .filter(
          ([name, symbol]) =>
            /^[A-Za-z$][\w$]*$/.test(name) &&
            name !== 'prototype' &&
            symbol.valueDeclaration?.getSourceFile() === sourceFile,
        )
        .map(([name, symbol]) => [exportKey(file, name), symbol]),
    );
  }

  function keyOf(node: ts.Node): string | undefined {
    const named = checker.getSymbolAtLocation(node);
    const declaration = named && resolveAlias(named, checker).valueDeclaration;
    const file = declaration && syntax.pathOf(declaration.getSourceFile());
    return file && sources.has(file)
      ? [...of(file)].find(([, symbol]) => symbol.valueDeclaration === declaration)?.[0]
      : undefined;
  }

  return { of, keyOf };
}
