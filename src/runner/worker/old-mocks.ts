import type { WorkerScope } from './vitest-internals.js';

/**
 * Vitest lists every mock that a worker has made, and `resetAllMocks` visits them all, so trials would get ever slower.
 * Returns a function to call after each trial. A file's first trial may have loaded packages that hold on to a mock, so its mocks stay.
 */
export function watchMocks({ vi }: WorkerScope): (file: string) => void {
  const registry = findRegistry(vi);
  const files = new Set<string>();
  let kept = new Set(registry);
  return (file) => {
    if (!files.has(file)) kept = new Set(registry);
    files.add(file);
    for (const mock of registry) if (!kept.has(mock)) registry.delete(mock);
  };
}

/** The list is private, so this looks at where a new mock is put. */
function findRegistry(vi: WorkerScope['vi']): Set<unknown> {
  const { add } = Set.prototype;
  const receivers: Set<unknown>[] = [];
  Set.prototype.add = function (this: Set<unknown>, value: unknown) {
    receivers.push(this);
    return add.call(this, value);
  };
  try {
    const mock = vi.fn();
    return receivers.find((set) => set.delete(mock)) ?? new Set();
  } finally {
    Set.prototype.add = add;
  }
}
