import { aroundPackageImports, type VitestRunner, type WorkerScope } from './internals.js';

const TOOLS_OWN = /vitest|jest|matchers|testArchitect|stryker/i;
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const { is } = Object;

/**
 * Returns a function that takes back what the project's code did to the global object. What a package does
 * to it while loading stays, because a warm worker does not load the package again.
 */
export function watchGlobals(runner: VitestRunner, { global }: WorkerScope): () => void {
  const snapshot = (): Map<PropertyKey, PropertyDescriptor> =>
    new Map(ownKeys(global).map((key) => [key, getOwnPropertyDescriptor(global, key)!]));
  const changesSince = (before: Map<PropertyKey, PropertyDescriptor>): [PropertyKey, PropertyDescriptor][] =>
    [...snapshot()].filter(([key, now]) => !before.has(key) || !is(before.get(key)?.value, now.value));
  const kept = snapshot();

  const loaded = new Set<string>();
  aroundPackageImports(runner, async (id, load) => {
    if (loaded.has(id)) return load();
    loaded.add(id);
    const before = snapshot();
    const module = await load();
    for (const [key, descriptor] of changesSince(before)) kept.set(key, descriptor);
    return module;
  });

  return () => {
    for (const key of ownKeys(global)) if (!kept.has(key) && !TOOLS_OWN.test(String(key))) deleteProperty(global, key);
    for (const [key, was] of kept) {
      if (was.writable && !is(getOwnPropertyDescriptor(global, key)?.value, was.value) && !TOOLS_OWN.test(String(key)))
        defineProperty(global, key, was);
    }
  };
}
