import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';
import timerPromises from 'node:timers/promises';

/** A suggested test really waits, so it may not wait long. */
const MAX_WAIT_MS = 250;

interface HeldTimers {
  /** Runs the next timer at once. False when there is none, or a test would have waited too long for it. */
  fireNext(): boolean;
  /** Forgets every timer, and tells whether there was one. */
  clear(): boolean;
}

/** While `isOn`, timers wait in a list and not on the clock: thousands of calls take no time and leave nothing running. */
export function holdTimers(global: typeof globalThis, isOn: () => boolean): HeldTimers {
  const waiting = new Map<object, { at: number; fire(): void }>();
  let now = 0;

  const hold = (callback: (...args: unknown[]) => void, delay: unknown, args: unknown[], repeats = false): object => {
    const handle = { ref: () => handle, unref: () => handle, hasRef: () => true };
    const wait = Math.max(1, Number(delay) || 0);
    const fire = (): void => {
      if (repeats) waiting.set(handle, { at: now + wait, fire });
      callback(...args);
    };
    waiting.set(handle, { at: now + wait, fire });
    return handle;
  };
  const replace = (owner: object, name: string, held: (...args: never[]) => unknown): void => {
    const members = owner as Record<string, (...args: unknown[]) => unknown>;
    if (!members[name]) return;
    members[name] = new Proxy(members[name], {
      apply: (real, self, args) => Reflect.apply(isOn() ? held : real, self, args),
    });
  };

  for (const owner of [global, timers]) {
    replace(owner, 'setTimeout', (callback, delay, ...args) => hold(callback, delay, args));
    replace(owner, 'setInterval', (callback, delay, ...args) => hold(callback, delay, args, true));
    replace(owner, 'setImmediate', (callback, ...args) => hold(callback, 0, args));
    replace(owner, 'requestAnimationFrame', (callback) => hold(callback, 16, [now]));
    for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate', 'cancelAnimationFrame'])
      replace(owner, name, (handle) => void waiting.delete(handle));
  }
  replace(timerPromises, 'setTimeout', (delay, value) => new Promise((resolve) => hold(resolve, delay, [value])));
  syncBuiltinESMExports();

  return {
    fireNext() {
      const [next] = [...waiting].sort((a, b) => a[1].at - b[1].at);
      if (!next || next[1].at > MAX_WAIT_MS) return false;
      waiting.delete(next[0]);
      now = next[1].at;
      next[1].fire();
      return true;
    },
    clear() {
      const hadOne = waiting.size > 0;
      waiting.clear();
      now = 0;
      return hadOne;
    },
  };
}
