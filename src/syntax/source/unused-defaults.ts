// The defaults of parameters that no caller leaves out.
import { ts } from 'ts-morph';
import type { Span } from '../../model/source.js';
import { componentOf } from './components.js';
import { assigns, isComparison, operatorOf } from './conditions.js';
import { contains, hasModifier, isFunction, oncePer, spanOf, unwrap } from './nodes.js';

/** The declarations of a name within a node, whatever their scope. */
function declarationsOf(name: string, node: ts.Node, found: ts.Node[] = []): ts.Node[] {
  const isNamed = !ts.isPropertyAccessExpression(node) && !ts.isObjectLiteralElementLike(node);
  if (isNamed && (node as ts.NamedDeclaration).name?.getText() === name) found.push(node);
  ts.forEachChild(node, (child) => void declarationsOf(name, child, found));
  return found;
}

/** What a name stands for at worst: its parameter's default or its constant's value. Nothing where it may mean something else. */
function defaultOf(name: ts.Identifier, from: ts.Node = name): ts.Expression | undefined {
  const scope = ts.findAncestor(from.parent, isFunction);
  if (!scope) return undefined;
  const [only, ...others] = declarationsOf(name.text, scope);
  if (!only) return defaultOf(name, scope);
  if (others.length > 0 || only.end > name.pos || assigns(scope, name.text)) return undefined;
  if (ts.isParameter(only)) return only.parent === scope ? only.initializer : undefined;
  if (!ts.isVariableDeclaration(only) || !(only.parent.flags & ts.NodeFlags.Const)) return undefined;
  const statement = only.parent.parent;
  const isInScope = ts.isVariableStatement(statement) && contains(spanOf(statement.parent), spanOf(name));
  return isInScope ? only.initializer : undefined;
}

function isNeverUndefined(argument: ts.Expression | undefined): boolean {
  if (!argument) return false;
  const value = unwrap(argument);
  if (ts.isIdentifier(value)) return isNeverUndefined(defaultOf(value));
  if (ts.isConditionalExpression(value)) return [value.whenTrue, value.whenFalse].every(isNeverUndefined);
  if (ts.isBinaryExpression(value) && ['+', '-', '*', '/', '%'].includes(operatorOf(value))) return true;
  if (ts.isBinaryExpression(value) && ['??', '||'].includes(operatorOf(value))) return isNeverUndefined(value.right);
  const forms = [
    ts.isLiteralExpression,
    ts.isTemplateExpression,
    ts.isObjectLiteralExpression,
    ts.isArrayLiteralExpression,
    ts.isNewExpression,
    ts.isPrefixUnaryExpression,
    isFunction,
    isComparison,
  ];
  return forms.some((is) => is(value)) || ['true', 'false', 'null'].includes(value.getText());
}

interface Defaulted {
  name: ts.Identifier;
  parameters: readonly ts.ParameterDeclaration[];
  statement: ts.Statement;
}

/** Every use of every name, and the named functions that have defaults. Markup may call any function, so a component has none. */
const namesIn = oncePer((sourceFile) => {
  const uses = new Map<string, ts.Identifier[]>();
  const defaulted: Defaulted[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node)) (uses.get(node.text) ?? uses.set(node.text, []).get(node.text)!).push(node);
    if (isFunction(node) && node.parameters.some(({ initializer }) => initializer)) {
      const owner = ts.isFunctionDeclaration(node)
        ? node
        : ts.isVariableDeclaration(node.parent) && !node.name
          ? node.parent
          : undefined;
      if (owner?.name && ts.isIdentifier(owner.name))
        defaulted.push({
          name: owner.name,
          parameters: node.parameters.filter(({ name }) => name.getText() !== 'this'),
          statement: ts.findAncestor(owner, ts.isStatement)!,
        });
    }
    ts.forEachChild(node, visit);
  };
  if (!componentOf(sourceFile)) visit(sourceFile);
  return { uses, defaulted };
});

/** The defaults that every use of the function in these files overrides. */
function overriddenIn(files: ts.SourceFile[], { name, parameters }: Defaulted): Span[] {
  const isPlainImport = ({ parent }: ts.Identifier): boolean => ts.isImportSpecifier(parent) && !parent.propertyName;
  const others = files
    .flatMap((file) => namesIn(file).uses.get(name.text) ?? [])
    .filter((use) => use !== name && !isPlainImport(use));
  const calls = others.flatMap((use) =>
    ts.isCallExpression(use.parent) && use.parent.expression === use ? use.parent : [],
  );
  const isGiven = (index: number): boolean =>
    calls.every(
      ({ arguments: given }) => !given.slice(0, index).some(ts.isSpreadElement) && isNeverUndefined(given[index]),
    );
  if (calls.length === 0 || calls.length < others.length) return [];
  return parameters.flatMap(({ initializer }, index) => (initializer && isGiven(index) ? spanOf(initializer) : []));
}

const isExported = ({ statement }: Defaulted): boolean => hasModifier(statement, ts.SyntaxKind.ExportKeyword);

/** The defaults of functions that only their own file calls, and always with a value. */
export const unusedDefaults = oncePer((sourceFile): Span[] =>
  namesIn(sourceFile).defaulted.flatMap((each) => (isExported(each) ? [] : overriddenIn([sourceFile], each))),
);

/** The same for named exports that `importers` call. A test can still import such a function and take its default. */
export function defaultsThatImportersGive(sourceFile: ts.SourceFile, importers: ts.SourceFile[]): Span[] {
  if (importers.some(componentOf)) return [];
  return namesIn(sourceFile)
    .defaulted.filter((each) => isExported(each) && !hasModifier(each.statement, ts.SyntaxKind.DefaultKeyword))
    .filter(({ name }) => importers.some((file) => namesIn(file).uses.has(name.text)))
    .flatMap((each) => overriddenIn([sourceFile, ...importers], each));
}
