import dns from 'node:dns/promises';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { stableHash } from '../model/stable-hash.js';
import type { Act } from './acts.js';
import { guardFiles, type Bounds } from './bounds.js';
import { openFilesOf, processesIn, procFile } from './processes.js';

// The guard uses this beside tests, which may replace these.
const { hostname, networkInterfaces } = os;
const { join } = path;

const LOOPBACK = /^((.+\.)?localhost|(::ffff:)?127(\.\d+){1,3}|0\.0\.0\.0|[0:]*:0*1?|)$/;
const LOOK_EVERY_MS = 20;
/** Reading the kernel's tables takes many milliseconds, so on a busy machine it gets only this share of the time. */
const READING_SHARE = 0.1;

export function isThisMachine(host: string): boolean {
  return (
    LOOPBACK.test(host) ||
    host === hostname().toLowerCase() ||
    Object.values(networkInterfaces())
      .flat()
      .some((own) => own?.address === host)
  );
}

/** An entry of `allow.hosts` is a host, with a port or without, and may start with `*.`. */
export function isAllowed(entries: string[], host: string, port: number): boolean {
  const forms = [host, `${host}:${port}`, `[${host}]`, `[${host}]:${port}`];
  return entries.some((entry) =>
    forms.some((form) => (entry.startsWith('*.') ? form.endsWith(entry.slice(1)) : form === entry)),
  );
}

/** The file that stands for a port or socket that a process of the sandbox listens on, or for an address that the guard has checked by its name. */
export function listingOf(scratch: string, address: string | number): string {
  return join(guardFiles(scratch).addresses, stableHash(address));
}

/**
 * The guard cannot see where native add-ons and other programs connect, but Linux lists every open connection.
 * This looks while `isNeeded` says so, until the returned function is called, which gives the other hosts that it saw.
 */
export function watchConnections({ scratch, hosts }: Bounds, isNeeded: () => boolean): () => Promise<Act[]> {
  const checked = new Set<string>();
  const found: Connection[] = [];
  let opened = connectionsOpened();
  let restsUntil = 0;
  const look = (): void => {
    if (opened === connectionsOpened() || !isNeeded()) return;
    opened = connectionsOpened();
    const started = performance.now();
    const fresh = ['tcp', 'tcp6']
      .flatMap((table) => readConnections(procFile('net', table)))
      .filter(({ socket, host }) => !checked.has(socket) && !isThisMachine(host));
    restsUntil = started + (performance.now() - started) / READING_SHARE;
    if (fresh.length === 0) return;
    const ours = new Set(processesIn(scratch).flatMap(({ pid }) => openFilesOf(pid)));
    for (const { socket } of fresh) checked.add(socket);
    found.push(...fresh.filter(({ socket, host }) => ours.has(socket) && !fs.existsSync(listingOf(scratch, host))));
  };
  const timer = setInterval(() => performance.now() > restsUntil && look(), LOOK_EVERY_MS);
  return async () => {
    clearInterval(timer);
    look();
    const allowed = found.length > 0 ? [...hosts, ...(await Promise.all(hosts.map(byAddress))).flat()] : [];
    return found
      .filter(({ host, port }) => !isAllowed(allowed, host, port))
      .map(({ host, port }) => ({ kind: 'host', target: `${host}:${port}`, entry: host }));
  };
}

/** How many connections the machine has opened since it started. Undefined outside Linux. */
function connectionsOpened(): string | undefined {
  return /^Tcp:(?: -?\d+){4} (\d+)/m.exec(procFile('net', 'snmp'))?.[1];
}

interface Connection {
  /** As a process's open files name it. */
  socket: string;
  host: string;
  port: number;
}

/** From the text of `/proc/net/tcp` or `tcp6`, which writes an address as words in the machine's byte order. */
export function readConnections(table: string): Connection[] {
  return table
    .split('\n')
    .slice(1)
    .flatMap((line) => {
      const [, , remote = '', , , , , , , inode] = line.trim().split(/\s+/);
      const [hex = '', port = '0'] = remote.split(':');
      if (!inode || inode === '0' || Number.parseInt(port, 16) === 0) return [];
      const bytes = os.endianness() === 'LE' ? Buffer.from(hex, 'hex').swap32() : Buffer.from(hex, 'hex');
      const address =
        bytes.length === 4
          ? bytes.join('.')
          : new net.SocketAddress({ family: 'ipv6', address: bytes.toString('hex').match(/.{4}/g)!.join(':') }).address;
      return { socket: `socket:[${inode}]`, host: address.replace(/^::ffff:/, ''), port: Number.parseInt(port, 16) };
    });
}

/** The entry once for each address of its host. */
async function byAddress(entry: string): Promise<string[]> {
  const [, name = '', port = ''] = /^([\w.-]+)(:\d+)?$/.exec(entry) ?? [];
  const addresses = name === '' ? [] : await dns.lookup(name, { all: true }).catch(() => []);
  return addresses.map(({ address }) => address + port);
}
