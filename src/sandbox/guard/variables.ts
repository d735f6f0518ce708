import v8 from 'node:v8';
import workerThreads from 'node:worker_threads';
import { callers, isObserved } from './spy.js';

/** These list all variables to hand them to a process, whose own reads are seen, or to find some that count anyway. */
const LAUNCHERS =
  '(tinypool|jest-util|jest-worker|tinyexec|execa|cross-spawn|cross-env|npm-run-path|dotenv-cli|dotenv-expand|env-cmd|npm|pnpm|corepack|@yarnpkg|debug|obug)';
const NODE_LAUNCHERS = /^node:(child_process|internal\/(child_process|worker|cluster))/;
/** These differ in each CI run or terminal, and the framework looks at them only to learn where it runs. */
const WHEREABOUTS = /^PATH$|_(ID|SHA|COMMIT|ARN|TOKEN|LABEL|WORKSPACE)$/;
const OWN_CODE = new URL('../..', import.meta.url).href;
const DEEPEST_CLONE = 8;

/** Tells of each variable that is read, by whatever code, and of each look at the list of their names. Returns what does so for a copy. */
export function watchVariables(
  note: (kind: 'variable' | 'names', name?: string, isMeant?: () => boolean) => void,
  tools: string[],
): (copy: NodeJS.ProcessEnv) => NodeJS.ProcessEnv {
  const real = process.env;
  const inPackages = (names: string): RegExp => new RegExp(String.raw`node_modules[\\/]${names}[\\/]`);
  const [launchers, framework] = [inPackages(LAUNCHERS), inPackages(`(${tools.join('|')}|std-env)`)];
  /** The functions that have listed the variables, and whether they did so only to pass them on. */
  const listers = new Map<string, boolean>();

  /** A config may ask the framework for variables, and then it is the one that reads them. */
  const isByFramework = ([first, second]: ReturnType<typeof callers>): boolean =>
    framework.test(first?.file ?? '') &&
    (!second || framework.test(second.file) || second.file.startsWith('node:') || second.file.startsWith(OWN_CODE));
  const onRead = (name: string | symbol, isValue: boolean): void => {
    if (typeof name !== 'string' || !isObserved()) return;
    note('variable', name, () => {
      const stack = callers();
      const [caller] = stack;
      if (WHEREABOUTS.test(name) && isByFramework(stack)) return false;
      const passesOn = listers.get(caller?.id ?? '');
      // Listing the names asks whether each is there.
      return !caller?.file.startsWith(OWN_CODE) && (passesOn === undefined || (isValue && !passesOn));
    });
  };
  const onList = (): void => {
    if (!isObserved()) return;
    const stack = callers();
    const { id = '', file = '' } = stack[0] ?? {};
    const passesOn =
      NODE_LAUNCHERS.test(file) || launchers.test(file) || file.startsWith(OWN_CODE) || isByFramework(stack);
    listers.set(id, passesOn);
    if (!passesOn) note('names');
  };
  const watch = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv => {
    const proxy: NodeJS.ProcessEnv = new Proxy(env, {
      get: (_, name) => (onRead(name, true), Reflect.get(env, name) as unknown),
      has: (_, name) => (onRead(name, true), Reflect.has(env, name)),
      getOwnPropertyDescriptor: (_, name) => (onRead(name, false), Reflect.getOwnPropertyDescriptor(env, name)),
      ownKeys: () => (onList(), Reflect.ownKeys(env)),
      set: (_, name, value, self) => Reflect.set(env, name, value, self === proxy ? env : self),
    });
    return proxy;
  };
  const watched = (process.env = watch(real));

  const unwatched = (value: unknown, depth = 0): unknown => {
    if (value === watched) {
      note('names');
      for (const name of Object.keys(real)) note('variable', name);
      return real;
    }
    if (typeof value !== 'object' || value === null || depth > DEEPEST_CLONE) return value;
    if (Array.isArray(value)) return value.map((each) => unwatched(each, depth + 1));
    if (Object.getPrototypeOf(value) !== Object.prototype) return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, unwatched(each, depth + 1)]));
  };
  /** The variables can be cloned, and a proxy cannot. */
  const retried = (call: (args: unknown[]) => unknown, args: unknown[]): object => {
    try {
      return call(args) as object;
    } catch (error) {
      if (!String((error as Error | undefined)?.message).includes('could not be cloned')) throw error;
      return call(unwatched(args) as unknown[]) as object;
    }
  };
  const cloners: [object, string][] = [
    [globalThis, 'structuredClone'],
    [v8, 'serialize'],
    [workerThreads.MessagePort.prototype, 'postMessage'],
    [workerThreads, 'Worker'],
  ];
  for (const [owner, name] of cloners) {
    const clones = new Proxy(Reflect.get(owner, name) as () => void, {
      apply: (target, self, args) => retried((given) => Reflect.apply(target, self, given), args),
      construct: (target, args, kind) => retried((given) => Reflect.construct(target, given, kind), args),
    });
    Reflect.set(owner, name, clones);
  }
  return watch;
}
