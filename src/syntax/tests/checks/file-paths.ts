import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { valueOf } from '../declarations.js';
import { isAccess, nameOf, stringOf, unwrap, wrapped } from '../nodes.js';
import type { TracedTest } from '../traced-test.js';

/** Stands for the project's folder, which is also where tests run. No real path starts with it. */
const ROOT = '/\0';
const MOST_HOPS = 12;
const MOST_VALUES = 500;

/** The paths in the project that an expression may stand for. Empty when some part of it is known only at run time. */
export function filesNamedBy(traced: TracedTest, node: ts.Node): string[] {
  return valuesOf(traced, node, 0).map((value) => posix.relative(ROOT, posix.resolve(ROOT, value)));
}

function combined(parts: string[][], join: (...values: string[]) => string): string[] {
  const rows = parts.reduce<string[][]>(
    (rows, values) => rows.flatMap((row) => values.map((value) => [...row, value])).slice(0, MOST_VALUES),
    [[]],
  );
  return rows.map((row) => join(...row));
}

const concat = (...values: string[]): string => values.join('');

function valuesOf(traced: TracedTest, expression: ts.Node, hops: number): string[] {
  if (hops > MOST_HOPS) return [];
  const { syntax } = traced.reader;
  const node = valueOf(traced.reader, expression);
  const of = (inner: ts.Node): string[] => valuesOf(traced, inner, hops + 1);
  const literal = stringOf(node);
  if (literal !== undefined) return [literal];
  if (ts.isTemplateExpression(node))
    return combined(
      [[node.head.text], ...node.templateSpans.flatMap((span) => [of(span.expression), [span.literal.text]])],
      concat,
    );
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken)
    return combined([of(node.left), of(node.right)], concat);

  const file = syntax.pathOf(node.getSourceFile());
  if (/^(__filename|import\.meta\.(url|filename))$/.test(node.getText())) return [posix.join(ROOT, file)];
  if (/^(__dirname|import\.meta\.dirname)$/.test(node.getText())) return [posix.join(ROOT, file, '..')];
  if (isAccess(node)) return /^(pathname|href)$/.test(nameOf(node)) ? of(node.expression) : [];
  if (ts.isIdentifier(node)) {
    const each = alternativesOf(traced, node).map(of);
    return each.some(({ length }) => length === 0) ? [] : each.flat();
  }
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return [];
  const args = (node.arguments ?? []).map(of);
  if (/^(require|import\.meta)\.resolve$/.test(node.expression.getText()))
    return (args[0] ?? []).map((specifier) => posix.join(ROOT, syntax.project.resolveImport(file, specifier) ?? ''));
  const call = PATH_FUNCTIONS.get(nameOf(node.expression));
  return call ? combined(args, call) : [];
}

const PATH_FUNCTIONS = new Map<string, (...values: string[]) => string>([
  ['join', posix.join],
  ['resolve', (...parts) => posix.resolve(ROOT, ...parts)],
  ['dirname', (file = '') => posix.dirname(file)],
  ['fileURLToPath', (url = '') => url],
  ['cwd', () => ROOT],
  ['URL', (target = '', base = '') => posix.join(base.endsWith('/') ? base : posix.dirname(base), target)],
]);

/** What a loop variable or a parameter is given. */
function alternativesOf(traced: TracedTest, name: ts.Identifier): ts.Node[] {
  const { reader, outline, test } = traced;
  const binding = reader.bindings.of(name);
  if (binding.kind !== 'local') return [];
  const elementsOf = (list: ts.Node | undefined): ts.Node[] => {
    const value = list && valueOf(reader, list);
    return value && ts.isArrayLiteralExpression(value) ? [...value.elements] : [];
  };
  const { node } = binding;
  if (ts.isVariableDeclaration(node))
    return ts.isForOfStatement(node.parent.parent) ? elementsOf(node.parent.parent.expression) : [];
  if (!ts.isParameter(node)) return [];

  const owner = node.parent;
  const position = owner.parameters.indexOf(node);
  if (owner === traced.body)
    return elementsOf(test.tables[0]).map((row) =>
      ts.isArrayLiteralExpression(unwrap(row)) ? (elementsOf(row)[position] ?? row) : row,
    );
  const given = traced.args.get(node);
  if (given) return given;
  const { parent } = wrapped(owner);
  if (ts.isCallExpression(parent))
    return isAccess(parent.expression) && position === 0 ? elementsOf(parent.expression.expression) : [];
  // A helper that is called outside the test, as for a constant at the top of the file.
  const helper = ts.isVariableDeclaration(parent) ? parent : owner;
  return reader.bindings
    .references(helper, helper.name?.getText() ?? '', outline.file)
    .map((use) => (ts.isCallExpression(use.parent) && use.parent.arguments[position]) || use);
}
