import { createRequire } from 'node:module';
import { types } from 'node:util';
import { isObject } from './live-values.js';

type Callable = (...args: unknown[]) => unknown;

const isNative = (live: unknown): live is Callable =>
  typeof live === 'function' && Function.prototype.toString.call(live).endsWith('{ [native code] }');
const isData = (live: object): boolean =>
  ArrayBuffer.isView(live) || types.isAnyArrayBuffer(live) || types.isNativeError(live);

/** The language's own prototypes, in whichever realm. An add-on's results inherit from them, and they must stay as they are. */
function isBuiltIn(prototype: object): boolean {
  const name: unknown = Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value?.name;
  return (
    Object.getPrototypeOf(prototype) === null ||
    (typeof name === 'string' && /^(Array|Map|Set|Date|RegExp|Promise|Function|EventEmitter)$/.test(name))
  );
}

/** The add-ons that this process has loaded so far. */
export function loadedAddOns(): unknown[] {
  return Object.entries(createRequire(import.meta.url).cache).flatMap(([file, module]) =>
    file.endsWith('.node') ? [module?.exports] : [],
  );
}

/** Native code can do anything unseen, so `check` is asked before each function, class and method of an add-on runs. */
export function holdAddOns(check: (name: string, args: unknown[]) => void): void {
  const held = new WeakMap<object, unknown>();

  function holdFunction(native: Callable): Callable {
    function guarded(this: unknown, ...args: unknown[]): unknown {
      check(native.name, args);
      const target: unknown = new.target;
      const result = target
        ? Reflect.construct(native, args, target === guarded ? native : new.target)
        : Reflect.apply(native, this, args);
      return types.isPromise(result) ? result.then(hold) : hold(result);
    }
    held.set(native, guarded).set(guarded, guarded);
    guarded.prototype = native.prototype;
    for (const key of Reflect.ownKeys(native))
      if (!/^(prototype|arguments|caller)$/.test(String(key)))
        Reflect.defineProperty(guarded, key, holdMember(native, key));
    if (isObject(native.prototype)) hold(native.prototype);
    return guarded;
  }

  function holdMember(owner: object, key: string | symbol): PropertyDescriptor {
    const descriptor = Object.getOwnPropertyDescriptor(owner, key)!;
    for (const part of ['value', 'get', 'set'] as const)
      if (part in descriptor) descriptor[part] = hold(descriptor[part]);
    return descriptor;
  }

  function hold(live: unknown): unknown {
    if (!isObject(live) || isData(live)) return live;
    if (held.has(live)) return held.get(live);
    if (typeof live === 'function') return isNative(live) ? holdFunction(live) : live;
    held.set(live, live);
    // The methods of an add-on's class are often read-only. The instance then gets guarded ones of its own.
    for (
      let owner: object | null = live;
      owner && (owner === live || !isBuiltIn(owner));
      owner = Object.getPrototypeOf(owner)
    ) {
      for (const key of Reflect.ownKeys(owner)) {
        const { value, get, set } = Object.getOwnPropertyDescriptor(owner, key)!;
        if (key === 'constructor' || ![value, get, set].some(isObject)) continue;
        const member = holdMember(owner, key);
        if (!Reflect.defineProperty(owner, key, member) && !Object.hasOwn(live, key))
          Reflect.defineProperty(live, key, member);
      }
    }
    return live;
  }

  /** A copy, since exports may be read-only too. */
  const holdExports = (exports: unknown): unknown =>
    isObject(exports) && typeof exports !== 'function'
      ? Object.create(
          Object.getPrototypeOf(exports),
          Object.fromEntries(Reflect.ownKeys(exports).map((key) => [key, holdMember(exports, key)])),
        )
      : hold(exports);

  process.dlopen = new Proxy(process.dlopen, {
    apply(open, self, args: [{ exports: unknown }]) {
      check('dlopen', args.slice(1));
      Reflect.apply(open, self, args);
      args[0].exports = holdExports(args[0].exports);
    },
  });
  for (const exports of [...loadedAddOns(), process.getBuiltinModule('node:sqlite')]) hold(exports);
}
