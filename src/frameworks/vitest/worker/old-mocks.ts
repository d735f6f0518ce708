import type { WorkerScope } from './internals.js';

/**
 * Vitest lists every mock that a worker has made, and `resetAllMocks` visits them all, so trials would get ever slower.
 * Returns a function to call after each trial. A file's first trial may have loaded packages that hold on to a mock, so its mocks stay.
 */
export function watchMocks({ vi }: WorkerScope): (file: string) => void {
  const registries = findRegistries(vi);
  const files = new Set<string>();
  let kept = new Set<unknown>();
  return (file) => {
    if (!files.has(file)) kept = new Set(registries.flatMap((registry) => [...registry]));
    files.add(file);
    for (const registry of registries) for (const mock of registry) if (!kept.has(mock)) registry.delete(mock);
  };
}

/** The list is private, and Vitest 3 has two, so this looks at where a new mock is put. */
function findRegistries(vi: WorkerScope['vi']): Set<unknown>[] {
  const { add } = Set.prototype;
  const receivers: Set<unknown>[] = [];
  Set.prototype.add = function (this: Set<unknown>, value: unknown) {
    receivers.push(this);
    return add.call(this, value);
  };
  try {
    const mock = vi.fn();
    return receivers.filter((set) => set.delete(mock));
  } finally {
    Set.prototype.add = add;
  }
}
