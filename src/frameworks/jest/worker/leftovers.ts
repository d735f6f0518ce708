// Jest gives each run of a file new globals, packages and variables. Node's own modules, classes and timers are shared by all.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createRequire } from 'node:module';
import process from 'node:process';
import { watchTimers } from '../../../runner/runtime/timers.js';
import { spyOn } from '../../../sandbox/guard/spy.js';

const SHARED_MODULES =
  'assert buffer child_process crypto dns events fs fs/promises http https net os path querystring stream timers timers/promises url util';
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const { is } = Object;

export interface Leftovers {
  settle(): Promise<void>;
  /** Undoes what a run has left. What it misses, the checks on warm trials catch. */
  tidy(): Promise<void>;
}

export function watchLeftovers(): Leftovers {
  const timers = watchTimers(globalThis);
  const cwd = process.cwd();
  // Each that has been used slows down every later promise.
  const storages = new Set<AsyncLocalStorage<unknown>>();
  for (const name of ['run', 'enterWith'])
    spyOn(AsyncLocalStorage.prototype, name, (_, storage) => storages.add(storage as AsyncLocalStorage<unknown>));
  const snapshots = sharedObjects().map((owner) => ({
    owner,
    members: new Map(ownKeys(owner).map((key) => [key, getOwnPropertyDescriptor(owner, key)!])),
  }));
  return {
    settle: timers.settle,
    async tidy() {
      await timers.drain();
      for (const storage of storages) storage.disable();
      storages.clear();
      if (process.cwd() !== cwd) process.chdir(cwd);
      for (const { owner, members } of snapshots) {
        for (const key of ownKeys(owner)) if (!members.has(key)) deleteProperty(owner, key);
        for (const [key, was] of members)
          if (was.writable && !is(getOwnPropertyDescriptor(owner, key)?.value, was.value))
            defineProperty(owner, key, was);
      }
      // A stream gains members of its own as it is used.
      for (const stream of [process.stdout, process.stderr]) deleteProperty(stream, 'write');
    },
  };
}

/** The modules, their classes and the prototypes of those. */
function sharedObjects(): object[] {
  const modules = SHARED_MODULES.split(' ').map((name) => createRequire(import.meta.url)(`node:${name}`) as object);
  const classes = modules
    .flatMap((module) => Object.entries(Object.getOwnPropertyDescriptors(module)))
    .flatMap(([name, { value }]) =>
      /^[A-Z]/.test(name) && typeof value === 'function' && value.prototype ? [value, value.prototype] : [],
    );
  return [...new Set<object>([...modules, ...classes, performance])];
}
