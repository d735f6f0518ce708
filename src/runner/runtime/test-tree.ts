// The suites and tests of a file, in whatever objects its framework keeps them.
import { pathToFileURL } from 'node:url';
import { stableRandom } from '../../model/stable-hash.js';

export interface TreeShape<Node> {
  /** The lists that hold a suite's members, in the order in which they run. Undefined for a test. */
  listsOf(node: Node): Node[][] | undefined;
  titleOf(node: Node): string;
}

export interface TestTree<Node> {
  /** As declared. */
  tests: { node: Node; path: string[]; suites: number[] }[];
  /** The file comes first. */
  suites: Node[];
  /** The index of each test. */
  indexes: Map<Node, number>;
}

export function readTree<Node>(root: Node | undefined, { listsOf, titleOf }: TreeShape<Node>): TestTree<Node> {
  const tree: TestTree<Node> = { tests: [], suites: root ? [root] : [], indexes: new Map() };
  const visit = (suite: Node, above: string[], suites: number[]): void => {
    for (const node of listsOf(suite)?.flat() ?? []) {
      const path = [...above, titleOf(node)];
      if (listsOf(node)) visit(node, path, [...suites, tree.suites.push(node) - 1]);
      else tree.indexes.set(node, tree.tests.push({ node, path, suites }) - 1);
    }
  };
  if (root) visit(root, [], []);
  return tree;
}

/** Skips what holds none of these tests, and may sort the rest by them. A suite's tests stay together, as its hooks need. */
export function selectTests<Node>(
  { tests, suites: [root] }: TestTree<Node>,
  { listsOf }: TreeShape<Node>,
  { order, sorts }: { order: number[]; sorts: boolean },
  skip: (node: Node) => void,
): void {
  const positions = new Map(order.map((index, position) => [tests[index]?.node, position]));
  const arrange = (node: Node): number => {
    let first = positions.get(node) ?? order.length;
    for (const list of listsOf(node) ?? []) {
      const ranks = new Map(list.map((child) => [child, arrange(child)]));
      if (sorts) list.sort((a, b) => ranks.get(a)! - ranks.get(b)!);
      for (const rank of ranks.values()) first = Math.min(first, rank);
    }
    if (first === order.length) skip(node);
    return first;
  };
  if (root) arrange(root);
}

/** For a framework that has no shuffle of its own. Leaving a member out does not move the others, unless they share a title. */
export function shuffle<Node>(list: Node[], titleOf: (node: Node) => string, seed: number): void {
  const uses = new Map<string, number>();
  const rankOf = (title: string): number =>
    stableRandom(seed, title, uses.set(title, (uses.get(title) ?? 0) + 1).get(title)!);
  const ranks = new Map(list.map((node) => [node, rankOf(titleOf(node))]));
  list.sort((a, b) => ranks.get(a)! - ranks.get(b)!);
}

/** The line of the file that a stack passes through first, or 0. */
export function lineIn(file: string, stack = ''): number {
  const names = [file, pathToFileURL(file).pathname];
  const frame = stack.split('\n').find((line) => names.some((name) => line.replaceAll('\\', '/').includes(name)));
  return Number(/:(\d+):\d+\)?$/.exec(frame ?? '')?.[1] ?? 0);
}

/** That line for the code that is running. Tests may have shortened stacks. */
export function declaringLine(file: string): number {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 30;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return lineIn(file, stack);
}
