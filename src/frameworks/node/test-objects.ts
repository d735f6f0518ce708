// node:test has no way to list, skip or reorder tests from outside. Each is an async resource, though, so a hook sees it made.
import { createHook } from 'node:async_hooks';

const { setImmediate } = globalThis;

/** A test, suite or hook of node:test. These members are the same from Node 20 on. */
export interface NodeTest {
  name: string;
  parent: NodeTest | null;
  subtests: NodeTest[];
  hooks: Record<'before' | 'after', NodeTest[]>;
  buildSuite?: Promise<unknown>;
  timeout: number | null;
  skipped: boolean;
  isTodo?: boolean;
  passed: boolean;
  error: (Error & { failureType?: string }) | null;
  expectedAssertions?: number;
  fn(): unknown;
  start(): Promise<unknown>;
  run(): Promise<unknown>;
  postRun(): void;
}

export const isSuite = (test: NodeTest): boolean => test.constructor.name === 'Suite';
export const isHook = (test: NodeTest): boolean => test.constructor.name === 'TestHook';

/** Calls back before the object's constructor has set any member. */
export function onEachTest(callback: (test: NodeTest) => void): void {
  createHook({ init: (_id, type, _trigger, resource) => type === 'Test' && callback(resource as NodeTest) }).enable();
}

export function before(test: NodeTest, method: 'run' | 'postRun', callback: () => void): void {
  const original: () => unknown = test[method];
  test[method] = (...args: []) => (callback(), original.apply(test, args)) as never;
}

/** Has `arrange` put the members of each suite in order. At the top, those are the ones declared in one turn of the event loop. */
export function arrangeTests(arrange: (members: NodeTest[], suite?: NodeTest) => void): void {
  const waiting = new Map<NodeTest, () => void>();
  const startWaiting = (): void => {
    const [members, starts] = [[...waiting.keys()], new Map(waiting)];
    waiting.clear();
    arrange(members);
    for (const member of members) starts.get(member)!();
  };
  onEachTest((test) => {
    if (isHook(test)) return;
    const { start } = test;
    test.start = () => {
      if (test.parent?.parent !== null) return start.call(test);
      if (waiting.size === 0) setImmediate(startWaiting);
      return new Promise((resolve) => waiting.set(test, () => resolve(start.call(test))));
    };
    if (isSuite(test))
      before(
        test,
        'run',
        () => (test.buildSuite = Promise.resolve(test.buildSuite).then(() => arrange(test.subtests, test))),
      );
  });
}
