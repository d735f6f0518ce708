import { callersOfSpy } from '../../../runner/runtime/callers.js';
import { spyOn } from '../../../sandbox/guard/spy.js';
import { prepend, type VitestRunner, type WorkerScope } from './internals.js';

const HOOKS = ['beforeAll', 'afterAll', 'beforeEach', 'afterEach'];

/**
 * Packages such as Testing Library register hooks as they load, which in a warm worker happens once.
 * This registers those hooks again each time the file that led to them is imported.
 */
export function repeatPackageHooks(runner: VitestRunner, { global }: WorkerScope): void {
  const registered = new Map<string, (() => void)[]>();
  let importing: (() => void)[] | null = null;

  for (const name of HOOKS) {
    const register = (global as unknown as Record<string, ((...args: unknown[]) => void) | undefined>)[name];
    spyOn(global, name, (args) => {
      if (importing && isLoadingPackage(callersOfSpy())) importing.push(() => register?.(...args));
    });
  }
  prepend(runner, 'importFile', (file) => {
    const earlier = registered.get(file);
    importing = earlier ? null : [];
    if (importing) registered.set(file, importing);
    for (const register of earlier ?? []) register();
  });
}

/** True when Node's own module loader, and no code of the project, is on the stack. */
function isLoadingPackage(callers: string[]): boolean {
  return (
    callers.some((file) => file.startsWith('node:internal/modules')) &&
    callers.every((file) => /^node:|node_modules/.test(file))
  );
}
