// A suggested test as a row of the user's own table, where one makes the same call and the same check.
import type { ArrayExpression, Node } from 'oxc-parser';
import type { Span } from '../model/source.js';
import { nodesIn, parse } from '../project/parse.js';
import { flat, valueDoc, type PrintStyle } from '../search/scenario/print.js';
import { arrayOf, isData, isPrimitive, objectOf, type Value } from '../search/scenario/scenario.js';
import type { Candidate } from '../search/worker/job.js';

export interface Row {
  /** The test file, and the line on which its table ends. */
  file_path: string;
  line_number: number;
  text: string;
}

/** A position in a row that is a list, or a key of one that is an object. */
type Column = number | string;

export interface Table extends Omit<Row, 'text'> {
  /** The key of the export that each row calls. */
  calls: string | undefined;
  args: Column[];
  expected: Column;
  comparesDeeply: boolean;
}

const EQUALITY = /^(toBe|to(Strict)?Equal|eql?|equal|strictEqual|deep(Strict)?Equal)$/;
const nameOf = (node: Node | null | undefined): string | undefined =>
  node?.type === 'Identifier' ? node.name : undefined;
const methodOf = (node: Node): string | undefined =>
  node.type === 'CallExpression' && node.callee.type === 'MemberExpression' ? nameOf(node.callee.property) : undefined;

/** The list, what names the parts of one row, and the code that runs for it. */
function loopAt(node: Node): { list: Node | undefined; row: Node[]; isSpread?: boolean; body: Node } | undefined {
  if (node.type === 'ForOfStatement' && node.left.type === 'VariableDeclaration')
    return { list: node.right, row: [node.left.declarations[0]!.id], body: node.body };
  const callback = node.type === 'CallExpression' ? node.arguments.find((each) => 'params' in each) : undefined;
  if (node.type !== 'CallExpression' || !callback?.body) return undefined;
  const { params: row, body } = callback;
  if (node.callee.type === 'MemberExpression' && methodOf(node) === 'forEach')
    return { list: node.callee.object, row, body };
  if (node.callee.type !== 'CallExpression' || !/^(each|for)$/.test(methodOf(node.callee) ?? '')) return undefined;
  return { list: node.callee.arguments[0], row, body, isSpread: methodOf(node.callee) === 'each' && row.length > 1 };
}

/** The only expression that the code comes to, through blocks and the callback of a test. */
function onlyExpression(node: Node | null | undefined): Node | undefined {
  if (node?.type === 'BlockStatement') return node.body.length === 1 ? onlyExpression(node.body[0]) : undefined;
  if (node?.type === 'ExpressionStatement') return onlyExpression(node.expression);
  const isTest = node?.type === 'CallExpression' && /^(it|test)$/.test(nameOf(node.callee) ?? '');
  return isTest ? onlyExpression(node.arguments.find((each) => 'params' in each)?.body) : (node ?? undefined);
}

/** What `expect(actual).toBe(expected)`, chai's form or `assert.equal(actual, expected)` compares. */
function comparedBy(
  check: Node | undefined,
  text: string,
): { actual?: Node; expected?: Node; comparesDeeply: boolean } | undefined {
  if (check?.type !== 'CallExpression' || !EQUALITY.test(methodOf(check) ?? '')) return undefined;
  const subject = nodesIn(check.callee).find((node) => node.type === 'CallExpression');
  const words = text.slice(subject?.end ?? check.start, check.callee.end);
  if (/\b(not|rejects|resolves|length)\b/.test(words)) return undefined;
  const [actual, expected] = [...(subject?.arguments.slice(0, 1) ?? []), ...check.arguments];
  return { actual, expected, comparesDeeply: /deep|eql|to(Strict)?Equal/.test(words) };
}

function columnOf(node: Node | undefined, row: Node[], isSpread = false): Column | undefined {
  const [first] = row;
  if (node?.type === 'MemberExpression' && !node.computed && nameOf(first) !== undefined)
    return nameOf(node.object) === nameOf(first) ? nameOf(node.property) : undefined;
  const name = nameOf(node);
  if (name !== undefined && first?.type === 'ObjectPattern') {
    const property = first.properties.find((each) => nameOf(each.value) === name);
    return property?.type === 'Property' ? nameOf(property.key) : undefined;
  }
  const position = (isSpread ? row : first?.type === 'ArrayPattern' ? first.elements : []).map(nameOf).indexOf(name);
  return name === undefined || position < 0 ? undefined : position;
}

function widthOf(row: Node | null): number {
  return row?.type === 'ArrayExpression'
    ? row.elements.length
    : row?.type === 'ObjectExpression'
      ? row.properties.length
      : 0;
}

export function tablesIn(file: string, text: string, exportAt: (name: Span) => string | undefined): Table[] {
  const nodes = nodesIn(parse(file, text).program);
  /** A list with a name has to be the only one, and feed nothing else. */
  const listOf = (node: Node | undefined): ArrayExpression | undefined => {
    if (node?.type === 'TSAsExpression' || node?.type === 'TSSatisfiesExpression') return listOf(node.expression);
    if (node?.type !== 'Identifier') return node?.type === 'ArrayExpression' ? node : undefined;
    const declares = (each: Node): boolean => each.type === 'VariableDeclarator' && nameOf(each.id) === node.name;
    const declarator = nodes.findLast((each) => declares(each) && each.end <= node.start);
    const next = nodes.find((each) => declares(each) && each.start > node.start);
    if (declarator?.type !== 'VariableDeclarator') return undefined;
    const uses = nodes.filter(
      (each) => nameOf(each) === node.name && each.start >= declarator.end && each.end < (next?.start ?? Infinity),
    );
    return uses.length === 1 ? listOf(declarator.init ?? undefined) : undefined;
  };
  return nodes.flatMap((node): Table[] => {
    const loop = loopAt(node);
    const check = loop && comparedBy(onlyExpression(loop.body), text);
    const list = check && listOf(loop.list);
    if (!list || check.actual?.type !== 'CallExpression') return [];
    const [expected, ...args] = [check.expected, ...check.actual.arguments].map((each) =>
      columnOf(each, loop.row, loop.isSpread),
    );
    if (expected === undefined || !args.every((each) => each !== undefined)) return [];
    // We would not know what to put in a further column.
    const width = new Set([expected, ...args]).size;
    if (width <= args.length || !list.elements.some((row) => widthOf(row) === width)) return [];
    const line_number = text.slice(0, list.end).split('\n').length;
    return [
      {
        file_path: file,
        line_number,
        calls: exportAt(check.actual.callee),
        args,
        expected,
        comparesDeeply: check.comparesDeeply,
      },
    ];
  });
}

export function rowFor({ scenario, handling, check }: Candidate, tables: Table[], style: PrintStyle): Row | undefined {
  const { callee, args, construct } = scenario[0]!;
  const isOneCall = scenario.length === 1 && handling[0] === 'plain' && !construct && callee.path.length === 0;
  if (!isOneCall || check.kind !== 'equals' || check.subject.kind !== 'result' || check.path.length > 0)
    return undefined;
  const table = tables.find(
    ({ calls, args: columns, comparesDeeply }) =>
      calls === callee.root && columns.length === args.length && (comparesDeeply || isPrimitive(check.expected)),
  );
  if (!table || ![...args, check.expected].every(isData)) return undefined;
  const cells = [...table.args, table.expected].map((column, at): [Column, Value] => [
    column,
    [...args, check.expected][at],
  ]);
  const row =
    typeof table.expected === 'number'
      ? arrayOf(cells.toSorted(([a], [b]) => Number(a) - Number(b)).map(([, value]) => value))
      : objectOf(cells as [string, Value][]);
  return { file_path: table.file_path, line_number: table.line_number, text: `${flat(valueDoc(row, style))},` };
}
