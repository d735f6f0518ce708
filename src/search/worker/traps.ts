import childProcess from 'node:child_process';
import crypto from 'node:crypto';
import dgram from 'node:dgram';
import dns from 'node:dns';
import fs from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import os from 'node:os';
import { Duplex } from 'node:stream';
import workerThreads from 'node:worker_threads';
import { opensForWriting, spyOn } from '../../sandbox/guard/spy.js';
import { holdAddOns } from './add-ons.js';
import type { Touch } from './job.js';
import { isObject } from './live-values.js';

/**
 * - `open`: nothing invented has run yet.
 * - `loading`: the original sources are being imported. They may read files and start their add-ons.
 * - `testing`: the framework is importing a mutant or running a suggested test, and needs to read files for that.
 * - `calling`: an invented call is running, and nothing gets through.
 * - `sealed`: between calls and after them, when a pool may flush what a call has queued.
 * - `aside`: our own bookkeeping.
 */
type Mode = 'open' | 'loading' | 'testing' | 'calling' | 'sealed' | 'aside';

export interface Traps {
  mode: Mode;
  /** The first thing touched since this was last cleared. */
  touched?: Touch;
  /** Whether a package has used the local time zone. What it made of that may be kept out of our reach. */
  isZoneKept?: boolean;
}

export const ZONE = 'the local time zone';

/** The zone gives way to anything else, since it alone may rule out just one call. */
function noteTouch(traps: Traps, touch: Touch): void {
  if (!traps.touched || traps.touched === ZONE) traps.touched = touch;
}

/** One attempt to reach outside the process. */
export interface Access {
  touch: Touch;
  name: string;
  args: unknown[];
}

interface Watcher {
  /** Whether the project's set-up does the very same when no call is invented. Asked in the `open` mode too. */
  isUsual(access: Access): boolean;
  onRefused(touch: Touch): void;
}

type Applies = (name: string, args: unknown[], self: unknown) => boolean;

const WRITES = /^(write|append|mk|rm|unlink|rename|copy|cp|link|symlink|f?trunc|[fl]?ch|[fl]?utimes|createWrite)/;
const FUNCTIONS = /^[a-z]/;
const SENDS = ['write', 'end'];
/** The built modules through which a worker reports to the review, besides those of its framework. */
export const REPORTERS = [
  'sandbox/guard/install.js',
  'sandbox/guard/network.js',
  'runner/protocol.js',
  'runner/runtime/side-files.js',
  'search/worker/log.js',
];
/** These write their caches, and talk to their own threads, as a module loads. */
const isLoader = (file: string): boolean =>
  /node_modules[\\/](@jest[\\/]transform|jest-util|tsx|esbuild|@babel[\\/]register|@swc[\\/]core)[\\/]/.test(file);
const OWN_CODE = new URL('../..', import.meta.url).href;
/** A review that runs this one among its tests has a guard here too, from its own copy of the package. */
const OUTER_GUARD = /\/dist\/src\/(sandbox\/guard\/[\w-]+\.js)$/;

const names = (owner: object, pattern: RegExp): string[] =>
  Object.getOwnPropertyNames(owner).filter(
    (name) => pattern.test(name) && Object.getOwnPropertyDescriptor(owner, name)?.writable,
  );

/** Invented arguments must never reach a real file, socket, process or add-on, so accesses of that kind throw before they happen. */
export function setTraps(global: typeof globalThis, reporters: string[], { isUsual, onRefused }: Watcher): Traps {
  const traps: Traps = { mode: 'open' };
  const channels = parentChannels();
  const { session, stream } = http2Prototypes();

  function check(access: Access, self?: unknown): void {
    const { mode } = traps;
    if (mode === 'aside' || channels.has(self)) return;
    if (mode !== 'calling' && isReporting(reporters)) {
      if (self instanceof net.Socket) channels.add(self).add(handleOf(self) ?? self);
      return;
    }
    if ((mode !== 'calling' && mode !== 'testing' && isUsual(access)) || mode === 'open') return;
    if (mode === 'loading' && access.touch === 'a native add-on') return;
    noteTouch(traps, access.touch);
    onRefused(access.touch);
    throw new Error(`test-architect does not let an invented call use ${access.touch}.`);
  }
  const block = (
    touch: Touch,
    owner: object | undefined,
    members: string[] | RegExp,
    applies: Applies = () => true,
  ): void => {
    if (!owner) return;
    for (const name of Array.isArray(members) ? members : names(owner, members))
      spyOn(
        owner,
        name,
        (args, self) => (traps.mode === 'calling' || applies(name, args, self)) && check({ touch, name, args }, self),
      );
  };
  const inCalls = (): boolean => false;
  const inProjectCode = (): boolean => traps.mode === 'loading' || traps.mode === 'testing';
  const changesFile: Applies = (name, [target, flags]) =>
    target !== 1 && target !== 2 && (WRITES.test(name) || (name.startsWith('open') && opensForWriting(flags)));
  const nativePrototype = (module: string, name: string): object | undefined =>
    (binding(module) as Record<string, { prototype: object } | undefined>)[name]?.prototype;

  // The bindings also stop packages that took their own copies of these functions before now.
  for (const owner of [fs, fs.promises, binding('fs')]) block('files', owner, FUNCTIONS, changesFile);
  // A stream buffers behind a write that has failed, so only its own methods see every attempt.
  block('files', fs.WriteStream.prototype, SENDS);
  // Jest gives the tests a copy of `process`.
  for (const owner of new Set([process, global.process])) {
    block('files', owner, ['chdir'], inProjectCode);
    block('files', owner, ['cwd'], inCalls);
    block('other processes', owner, ['kill', '_kill']);
    block('other processes', owner, ['exit', 'abort', 'send'], inProjectCode);
  }
  block('files', os, ['homedir', 'tmpdir'], inCalls);

  block('the network', net.Socket.prototype, ['connect', ...SENDS]);
  block('the network', net.Socket.prototype, ['destroy', 'resetAndDestroy'], inCalls);
  block('the network', net.Server.prototype, ['listen']);
  block('the network', dgram.Socket.prototype, ['bind', 'connect', 'send']);
  block('the network', http.Agent.prototype, ['addRequest'], inProjectCode);
  block('the network', session, ['request', 'ping', 'settings', 'goaway']);
  block('the network', stream, SENDS);
  // Below the sockets, for a child's message channel and for what a corked socket holds back.
  const anyStream = Object.getPrototypeOf(nativePrototype('pipe_wrap', 'Pipe') ?? {}) as object;
  for (const owner of [anyStream, nativePrototype('tls_wrap', 'TLSWrap')])
    block('the network', owner, /^write(v|Buffer|\w+String)$/);
  for (const owner of [dns, dns.promises]) block('the network', owner, /^(lookup|resolve|reverse|Resolver)/);
  block('the network', global.WebSocket?.prototype, ['send']);
  block('the network', global, ['fetch', 'WebSocket', 'XMLHttpRequest', 'EventSource'], inProjectCode);

  const { ChildProcess } = childProcess as unknown as { ChildProcess: { prototype: object } };
  block('other processes', childProcess, FUNCTIONS);
  block('other processes', ChildProcess.prototype, ['spawn', 'kill']);
  block('other processes', binding('spawn_sync'), ['spawn']);
  block('other processes', workerThreads.Worker.prototype, ['postMessage', 'terminate']);
  for (const { prototype } of [workerThreads.MessagePort, workerThreads.BroadcastChannel])
    block('other processes', prototype, ['postMessage']);
  block('other processes', global.Atomics, ['notify'], inCalls);
  block('other processes', workerThreads, ['Worker']);

  holdAddOns((name, args) => check({ touch: 'a native add-on', name, args }));
  syncBuiltinESMExports();
  return traps;
}

const USES_LOCAL_TIME = /^[gs]et(FullYear|Month|Date|Day|Hours|Minutes|TimezoneOffset)$|^to(Date|Time|)String$/;
/** A date without a time is read as UTC, and a text without a digit is no date anywhere. */
const NAMES_ITS_ZONE = /^[\d-]*$|^\D*$|(Z|GMT|UTC|\d[+-]\d\d:?\d\d)$/;

/** The clock, its zone and randomness are harmless, and only noted. */
export function noteChance(global: typeof globalThis, traps: Traps): void {
  const note = (
    touch: Touch,
    owner: object,
    members: string[],
    when: (args: unknown[]) => boolean = () => true,
  ): void => {
    for (const name of members)
      spyOn(owner, name, (args) => {
        const { mode } = traps;
        if ((mode !== 'calling' && mode !== 'loading') || !when(args)) return;
        const isOwnUse = touch === ZONE && !isCalledByPackage();
        if (touch === ZONE && !isOwnUse) traps.isZoneKept = true;
        // A constant that holds a local time is the same in every run here, so no check of a test would show it.
        if (mode === 'calling' || isOwnUse) noteTouch(traps, touch);
      });
  };
  note('the clock', global.Date, ['now']);
  note('the clock', global, ['Date'], (args) => args.length === 0);
  note('the clock', global.performance, ['now']);
  note('the clock', process.hrtime, ['bigint']);
  note('the clock', process, ['hrtime', 'uptime']);
  // A project that sets the zone has the same one everywhere.
  if (!process.env.TZ) {
    const lacksZone = ([first, second]: unknown[]): boolean =>
      second !== undefined || (typeof first === 'string' && !NAMES_ITS_ZONE.test(first));
    const asksForNone = ([, options]: unknown[]): boolean => !(options as { timeZone?: string } | undefined)?.timeZone;
    const { prototype } = global.Date;
    note(ZONE, prototype, names(prototype, USES_LOCAL_TIME));
    note(ZONE, prototype, names(prototype, /^toLocale/), asksForNone);
    note(ZONE, global.Intl, ['DateTimeFormat'], asksForNone);
    note(ZONE, global.Date, ['parse'], lacksZone);
    note(ZONE, global, ['Date'], lacksZone);
  }
  note('randomness', global.Math, ['random']);
  note('randomness', crypto, names(crypto, /^(random|generate)/));
  note('randomness', global.crypto, ['getRandomValues', 'randomUUID']);
  syncBuiltinESMExports();
}

const handleOf = (stream: object): unknown => (stream as { _handle?: unknown })._handle;

/** What leads to the test framework's own process and nowhere else. */
function parentChannels(): Set<unknown> {
  const key = Object.getOwnPropertySymbols(process).find(({ description }) => description === 'kChannelHandle');
  const streams = [process.stdout, process.stderr];
  const all = [key && Reflect.get(process, key), workerThreads.parentPort, ...streams, ...streams.map(handleOf)];
  return new Set(all.filter(isObject));
}

function callSites(): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { stackTraceLimit: 31, prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites });
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return Array.isArray(sites) ? sites : [];
}

function isCalledByPackage(): boolean {
  const files = callSites().map((site) => site.getFileName() ?? 'node:');
  const caller = files.find(
    (file) => !file.startsWith('node:') && !file.startsWith(OWN_CODE) && !OUTER_GUARD.test(file),
  );
  return caller === undefined || caller.includes('node_modules');
}

/** Whether the access comes from our own reporting or from a compiler, with no code of the project's in between. */
function isReporting(reporters: string[]): boolean {
  for (const site of callSites()) {
    const file = site.getFileName() ?? 'node:';
    // Yarn's Plug'n'Play wraps `fs`.
    if (file.endsWith('.pnp.cjs')) continue;
    if (file.includes('graceful-fs') || file.includes('write-file-atomic')) continue;
    const own = file.startsWith(OWN_CODE) ? file.slice(OWN_CODE.length) : OUTER_GUARD.exec(file)?.[1];
    if (own === undefined && !file.startsWith('node:')) return isLoader(file);
    if (own !== undefined && reporters.includes(own)) return true;
  }
  return false;
}

/** HTTP/2 writes from native code, and Node exports neither class. A session that leads nowhere shows them. */
function http2Prototypes(): { session: object; stream: object } {
  const nowhere = new Duplex({ read() {}, write() {} });
  const session = http2.connect('http://localhost', { createConnection: () => nowhere });
  return {
    session: Object.getPrototypeOf(session),
    stream: Object.getPrototypeOf(Object.getPrototypeOf(session.request())),
  };
}

function binding(name: string): object {
  try {
    return (process as unknown as { binding(name: string): object }).binding(name);
  } catch {
    return {};
  }
}
