// What the code that watches a loop and the proof about it agree on: which loops count, and the names of their values.
import { visitorKeys, type DoWhileStatement, type ForStatement, type Node, type WhileStatement } from 'oxc-parser';

export type Loop = ForStatement | WhileStatement | DoWhileStatement;

export const BUILT_INS = ['Math', 'Number', 'Array'];
const WRAPPERS = ['TSAsExpression', 'TSSatisfiesExpression', 'TSNonNullExpression', 'TSTypeAssertion'];

export function isLoop(node: Node): node is Loop {
  return node.type === 'ForStatement' || node.type === 'WhileStatement' || node.type === 'DoWhileStatement';
}

export function isFunctionOrClass({ type }: Node): boolean {
  return /^(Arrow)?(Function|Class)(Expression|Declaration)$/.test(type);
}

export function unwrap(node: Node): Node {
  const isWrapper = WRAPPERS.includes(node.type) || node.type === 'ChainExpression';
  return isWrapper ? unwrap((node as { expression: Node }).expression) : node;
}

export function childrenOf(node: Node): Node[] {
  const fields = node as unknown as Record<string, Node | (Node | null)[] | null>;
  return (visitorKeys[node.type] ?? []).flatMap((key) => fields[key]).filter((child) => !!child);
}

/** The children that run with the node: no types, labels or names of properties, and nothing of a function. */
export function partsOf(node: Node): Node[] {
  if (isFunctionOrClass(node)) return [];
  const { computed, property, key, label } = node as { computed?: boolean; property?: Node; key?: Node; label?: Node };
  const names = computed ? [] : [property, key, label];
  return childrenOf(node).filter((child) => !names.includes(child) && !unwrap(child).type.startsWith('TS'));
}

export function ownNodes(node: Node): Node[] {
  return [node, ...partsOf(node).flatMap(ownNodes)];
}

/** `a`, `this.b.c` and the like. */
export function pathOf(wrapped: Node): string | undefined {
  const node = unwrap(wrapped);
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'ThisExpression') return 'this';
  if (node.type !== 'MemberExpression' || node.computed || node.property.type !== 'Identifier') return undefined;
  const owner = pathOf(node.object);
  return owner && `${owner}.${node.property.name}`;
}

export const rootOf = (path: string): string => path.split('.')[0]!;

/** The variables and properties that a declaration or an assignment gives a value. */
export function targetsOf(wrapped: Node | null): Node[] {
  const node = wrapped && unwrap(wrapped);
  switch (node?.type) {
    case undefined:
      return [];
    case 'ArrayPattern':
      return node.elements.flatMap(targetsOf);
    case 'ObjectPattern':
      return node.properties.flatMap((each) => targetsOf(each.type === 'Property' ? each.value : each));
    case 'AssignmentPattern':
      return targetsOf(node.left);
    case 'RestElement':
      return targetsOf(node.argument);
    case 'VariableDeclaration':
      return node.declarations.flatMap(({ id }) => targetsOf(id));
    default:
      return [node!];
  }
}

export function declaredBy(node: Node): string[] {
  const targets = node.type === 'VariableDeclaration' ? [node] : 'params' in node ? (node.params as Node[]) : [];
  return targets.flatMap(targetsOf).flatMap((target) => (target.type === 'Identifier' ? target.name : []));
}

export function importsOf(program: Node): string[] {
  return childrenOf(program).flatMap((node) =>
    node.type === 'ImportDeclaration' ? node.specifiers.map(({ local }) => local.name) : [],
  );
}

/** The variables that are made anew in each round: every mention of one lies in a block of the loop's body that declares it. */
export function localsOf(loop: Loop): Set<string> {
  const [locals, outer] = [new Set<string>(), new Set<string>()];
  const visit = (node: Node, declared: string[]): void => {
    if (node.type === 'Identifier') (declared.includes(node.name) ? locals : outer).add(node.name);
    const children = partsOf(node);
    const own = children.filter((each) => each.type === 'VariableDeclaration' && each.kind !== 'var');
    for (const child of children) visit(child, node === loop ? [] : [...declared, ...own.flatMap(declaredBy)]);
  };
  visit(loop, []);
  return new Set([...locals].filter((name) => !outer.has(name)));
}
