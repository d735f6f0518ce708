// Jest gives each run of a file new globals, packages and variables. Node's own modules and its timers are shared by all.
import { createRequire } from 'node:module';
import process from 'node:process';
import { watchTimers } from '../../../runner/runtime/timers.js';

const OFTEN_PATCHED = 'assert child_process crypto dns fs fs/promises http https net os path timers timers/promises url util';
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
  const modules = OFTEN_PATCHED.split(' ').map((name) => createRequire(import.meta.url)(`node:${name}`) as object);
  const snapshots = modules.map((owner) => ({
    owner,
    members: new Map(ownKeys(owner).map((key) => [key, getOwnPropertyDescriptor(owner, key)!])),
  }));
  return {
    settle: timers.settle,
    async tidy() {
      await timers.drain();
      if (process.cwd() !== cwd) process.chdir(cwd);
      for (const { owner, members } of snapshots) {
        for (const key of ownKeys(owner)) if (!members.has(key)) deleteProperty(owner, key);
        for (const [key, was] of members)
          if (was.writable && !is(getOwnPropertyDescriptor(owner, key)?.value, was.value)) defineProperty(owner, key, was);
      }
      // A stream gains members of its own as it is used.
      for (const stream of [process.stdout, process.stderr]) deleteProperty(stream, 'write');
    },
  };
}
