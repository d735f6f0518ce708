// Instrumented code as it runs in one trial: without probes, and with only the branches that the switches leave.
import { visitorKeys, type Node } from 'oxc-parser';
import { isFunctionOrClass, pathOf, unwrap } from './paths.js';
import { ROUND } from './watch.js';

const NOTHING = { type: 'EmptyStatement' } as Node;
const literal = (value: boolean): Node => ({ type: 'Literal', value }) as Node;
const valueOf = (node: Node | undefined): unknown => (node?.type === 'Literal' ? node.value : undefined);
const isBoolean = (node: Node): boolean => typeof valueOf(node) === 'boolean';

export interface Switches {
  /** The function through which the file reaches its probes. */
  accessor: string | undefined;
  /** The number of the switch that is on, as the file counts. */
  on: number;
}

/** `compare` for `accessor().compare`. */
function probeMember(node: Node, accessor: string | undefined): string | undefined {
  if (node.type !== 'MemberExpression' || node.object.type !== 'CallExpression') return undefined;
  return accessor && pathOf(node.object.callee) === accessor ? pathOf(node.property) : undefined;
}

function withoutProbe(node: Node, { accessor, on }: Switches): Node {
  if (node.type === 'BinaryExpression' && probeMember(node.left, accessor) === 'm')
    return literal(valueOf(node.right) === on);
  if (node.type === 'UpdateExpression' && node.argument.type === 'MemberExpression')
    return probeMember(node.argument.object, accessor) === 'c' ? NOTHING : node;
  if (node.type !== 'CallExpression') return node;
  const [first, second, left, right] = node.arguments;
  const [name = '', method] = [pathOf(node.callee), probeMember(node.callee, accessor)];
  if (name.startsWith('stryMutAct_')) return literal(valueOf(first) === String(on));
  if (name.startsWith('stryCov_')) return NOTHING;
  if (method === 'compare') return { type: 'BinaryExpression', operator: valueOf(second), left, right } as Node;
  return method ? (second ?? NOTHING) : node;
}

function folded(node: Node): Node {
  switch (node.type) {
    case 'SequenceExpression': {
      const expressions = node.expressions.filter((each) => each !== NOTHING);
      return expressions.length > 1 ? { ...node, expressions } : (expressions[0] ?? NOTHING);
    }
    case 'UnaryExpression':
      return node.operator === '!' && isBoolean(node.argument) ? literal(!valueOf(node.argument)) : node;
    case 'LogicalExpression':
      if (!isBoolean(node.left)) return node;
      return node.operator !== '??' && valueOf(node.left) === (node.operator === '&&') ? node.right : node.left;
    case 'IfStatement':
    case 'ConditionalExpression':
      return isBoolean(node.test) ? ((valueOf(node.test) ? node.consequent : node.alternate) ?? NOTHING) : node;
    default:
      return node;
  }
}

export function asRun(wrapped: Node, text: string, switches: Switches): Node {
  const node = unwrap(wrapped);
  if (isFunctionOrClass(node)) return node;
  if (node.type === 'IfStatement' && text.startsWith(`if((++${ROUND}`, node.start)) return NOTHING;
  const copy = { ...node } as Record<string, unknown>;
  const map = (child: unknown): unknown =>
    Array.isArray(child) ? child.map(map) : child && asRun(child as Node, text, switches);
  for (const key of visitorKeys[node.type] ?? []) copy[key] = map(copy[key]);
  return folded(withoutProbe(copy as unknown as Node, switches));
}
