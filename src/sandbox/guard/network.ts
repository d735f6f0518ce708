import dgram from 'node:dgram';
import fs from 'node:fs';
import net from 'node:net';
import { spyOn } from './spy.js';
import { asWritten, isInSandbox, mayChange, type Bounds } from '../bounds.js';
import { isAllowed, isThisMachine, listingOf } from '../hosts.js';
import { realPath } from '../real-path.js';
import type { CheckWrite } from './files.js';
import type { Check } from './install.js';

const { closeSync, existsSync, openSync } = fs;

export type CheckAddress = (host: string, port: number) => void;

interface Address {
  host?: unknown;
  port?: unknown;
  path?: unknown;
}

export function guardNetwork(
  bounds: Bounds,
  check: Check,
  checkWrite: CheckWrite,
  onService: () => void,
): CheckAddress {
  // Any process of the sandbox may talk to a server that another has opened, so they are listed in a folder.
  const listing = (address: string | number): string => listingOf(bounds.scratch, address);
  const list = (address: string | net.AddressInfo | null | undefined): void => {
    try {
      if (address) closeSync(openSync(listing(typeof address === 'string' ? address : address.port), 'w'));
    } catch {
      // The server then counts as a service, which the unmutated run has been seen to use.
    }
  };

  // Without a host to look up, `listen` binds at once, and a client such as supertest connects before the event.
  const starting = new Set<net.Server>();
  const listStarting = (): void => starting.forEach((server) => list(server.address()));

  const checkAddress: CheckAddress = (given, port) => {
    listStarting();
    const name = given.toLowerCase().replace(/^\[|\]$|\.$/g, '');
    const host = isThisMachine(name) ? 'localhost' : name;
    if (port > 0 && (host !== 'localhost' || !existsSync(listing(port)))) onService();
    if (
      !(port > 0 && port < 2 ** 16) ||
      (host === 'localhost' ? [host, name, '127.0.0.1', '::1'] : [host]).some((each) =>
        isAllowed(bounds.hosts, each, port),
      )
    )
      return;
    if (host !== 'localhost') check({ kind: 'host', target: `${host}:${port}`, entry: host });
    else if (!existsSync(listing(port))) check({ kind: 'service', target: `${host}:${port}`, entry: host });
  };
  const checkSocket = (socket: string): void => {
    listStarting();
    if (socket === bounds.socket || existsSync(listing(socket))) return;
    const isFile = !/^(\0|\\\\)/.test(socket);
    const file = isFile ? realPath(socket) : socket;
    if (!isInSandbox(bounds, file)) onService();
    if (!isFile) check({ kind: 'service', target: socket.replace('\0', '@') });
    else if (!mayChange(bounds, file) && existsSync(file))
      check({ kind: 'service', target: file, entry: asWritten(bounds, file) });
  };

  spyOn(net.Socket.prototype, 'connect', (args, self) => {
    const { host, port, path: socket } = addressOf(Array.isArray(args[0]) ? args[0] : args);
    if (typeof socket === 'string' && socket !== '') checkSocket(socket);
    else checkAddress(typeof host === 'string' ? host : '', Number(port));
    // The review looks for connections that the guard has not seen, and knows them only by address.
    if (typeof host === 'string' && !isThisMachine(host))
      (self as net.Socket).on('lookup', (_, address: string | undefined) => list(address));
  });
  spyOn(net.Server.prototype, 'listen', (args, self) => {
    const server = self as net.Server;
    checkWrite(addressOf(args).path, 'create');
    starting.add(server);
    server.prependOnceListener('listening', () => {
      starting.delete(server);
      list(server.address());
    });
  });

  spyOn(dgram.Socket.prototype, 'bind', (_, self) =>
    (self as dgram.Socket).prependOnceListener('listening', () => list((self as dgram.Socket).address())),
  );
  spyOn(dgram.Socket.prototype, 'connect', ([port, host]) =>
    checkAddress(typeof host === 'string' ? host : '', Number(port)),
  );
  spyOn(dgram.Socket.prototype, 'send', ([, ...rest]) => {
    // An offset and a length may come before the port. With those alone, the socket is connected.
    const given = rest.filter((arg) => arg !== undefined && typeof arg !== 'function');
    const [port, host] = typeof given[1] === 'number' ? given.slice(2) : given;
    checkAddress(typeof host === 'string' ? host : '', Number(port));
  });
  return checkAddress;
}

/** From the arguments of `connect` or `listen`. */
function addressOf([first, second]: unknown[]): Address {
  if (typeof first === 'object' && first !== null) return first;
  return typeof first === 'string' && Number.isNaN(Number(first)) ? { path: first } : { port: first, host: second };
}
