import childProcess from 'node:child_process';
import crypto from 'node:crypto';
import dgram from 'node:dgram';
import dns from 'node:dns';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import os from 'node:os';
import workerThreads from 'node:worker_threads';
import { spyOn } from '../../runner/worker/spy.js';
import type { Touch } from './job.js';

export interface Traps {
  /** `loading` lets modules be read, and `calling` lets nothing through. */
  mode: 'off' | 'loading' | 'calling';
  /** The first thing touched since this was last cleared. */
  touched?: Touch;
}

const WRITES = /^(write|append|mk|rm|un|rename|copy|cp|link|symlink|f?trunc|[fl]?ch|[fl]?utimes|createWrite)/;
const FUNCTIONS = /^[a-z]/;

/**
 * Invented arguments must never reach a real file, socket or process, so calls of that kind throw before they act.
 * The clock and randomness are harmless and only noted.
 */
export function setTraps(global: typeof globalThis): Traps {
  const traps: Traps = { mode: 'off' };
  const names = (owner: object, pattern: RegExp): string[] =>
    Object.keys(owner).filter((name) => pattern.test(name) && Object.getOwnPropertyDescriptor(owner, name)?.writable);
  const block = (touch: Touch, owner: object, members: string[], whileLoading: (name: string) => boolean = () => true): void => {
    for (const name of members) {
      spyOn(owner, name, () => {
        if (traps.mode === 'off' || (traps.mode === 'loading' && !whileLoading(name))) return;
        traps.touched ??= touch;
        throw new Error(`test-architect does not let an invented call use ${touch}.`);
      });
    }
  };
  const note = (touch: Touch, owner: object, members: string[], when: (args: unknown[]) => boolean = () => true): void => {
    for (const name of members) spyOn(owner, name, (args) => traps.mode === 'calling' && when(args) && (traps.touched ??= touch));
  };

  // The bindings also stop packages that took their own copies of these functions before now.
  for (const owner of [fs, fs.promises, binding('fs')]) block('files', owner, names(owner, FUNCTIONS), (name) => WRITES.test(name));
  block('files', process, ['cwd', 'chdir'], (name) => name === 'chdir');
  block('files', os, ['homedir', 'tmpdir'], () => false);
  block('the network', net.Socket.prototype, ['connect']);
  block('the network', net.Server.prototype, ['listen']);
  block('the network', dgram.Socket.prototype, ['bind', 'connect', 'send']);
  for (const owner of [dns, dns.promises]) block('the network', owner, names(owner, /^(lookup|resolve|reverse|Resolver)/));
  block('the network', global, ['fetch', 'WebSocket', 'XMLHttpRequest', 'EventSource']);
  block('other processes', childProcess, names(childProcess, FUNCTIONS));
  block('other processes', (childProcess as unknown as { ChildProcess: { prototype: object } }).ChildProcess.prototype, ['spawn']);
  block('other processes', binding('spawn_sync'), ['spawn']);
  block('other processes', workerThreads, ['Worker']);
  block('other processes', process, ['exit', 'abort', 'kill']);

  note('the clock', global.Date, ['now']);
  note('the clock', global, ['Date'], (args) => args.length === 0);
  note('the clock', global.performance, ['now']);
  note('the clock', process.hrtime, ['bigint']);
  note('the clock', process, ['hrtime', 'uptime']);
  note('randomness', global.Math, ['random']);
  note('randomness', crypto, names(crypto, /^(random|generate)/));
  note('randomness', global.crypto, ['getRandomValues', 'randomUUID']);
  syncBuiltinESMExports();
  return traps;
}

function binding(name: string): object {
  try {
    return (process as unknown as { binding(name: string): object }).binding(name);
  } catch {
    return {};
  }
}
