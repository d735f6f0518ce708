import type { Task } from './vitest-internals.js';

export interface DeclaredTest {
  task: Task;
  path: string[];
  suites: number[];
}

export interface TaskTree {
  tests: DeclaredTest[];
  /** The file comes first. */
  suites: Task[];
}

export function readTaskTree(file: Task): TaskTree {
  const tree: TaskTree = { tests: [], suites: [file] };
  const visit = (suite: Task, path: string[], suites: number[]): void => {
    for (const task of suite.tasks ?? []) {
      if (task.type === 'suite') visit(task, [...path, task.name], [...suites, tree.suites.push(task) - 1]);
      else tree.tests.push({ task, path: [...path, task.name], suites });
    }
  };
  visit(file, [], []);
  return tree;
}

/** Skips the tests that are not named and may sort the rest. A suite's tests stay together, as Vitest needs them to. */
export function selectTests(tree: TaskTree, order: number[], sorts: boolean): void {
  const positions = new Map(order.map((index, position) => [tree.tests[index]?.task, position]));
  const arrange = (task: Task): number => {
    let first = positions.get(task) ?? order.length;
    if (task.tasks) {
      const ranks = new Map(task.tasks.map((child) => [child, arrange(child)]));
      if (sorts) task.tasks.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
      for (const rank of ranks.values()) first = Math.min(first, rank);
    }
    if (first === order.length && task.mode === 'run') task.mode = 'skip';
    return first;
  };
  if (tree.suites[0]) arrange(tree.suites[0]);
}
