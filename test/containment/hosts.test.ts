import { once } from 'node:events';
import net from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { isAllowed, readConnections } from '../../src/sandbox/hosts.js';
import { openFilesOf } from '../../src/sandbox/processes.js';
import { read } from '../support/project.js';
import { service } from './world.js';

test.skipIf(process.platform !== 'linux').for(['tcp', 'tcp6'])(
  "a connection is found in Linux's table %s",
  async (table) => {
    const { port } = await service();
    const socket = net.connect(port, table === 'tcp' ? '127.0.0.1' : '::ffff:127.0.0.1');
    onTestFinished(() => void socket.destroy());
    await once(socket, 'connect');
    const { socket: name, host } = readConnections(read('/proc/net', table)).find(
      (connection) => connection.port === port,
    );
    expect([host, openFilesOf(process.pid)]).toEqual(['127.0.0.1', expect.arrayContaining([name])]);
  },
);

test.for([
  ['db.shop.test', 'db.shop.test', true],
  ['db.shop.test:5432', 'db.shop.test', true],
  ['db.shop.test:5433', 'db.shop.test', false],
  ['*.shop.test', 'eu.db.shop.test', true],
  ['*.shop.test', 'workshop.test', false],
  ['shop.test', 'db.shop.test', false],
  ['[2001:db8::1]:5432', '2001:db8::1', true],
])('the entry %s covers port 5432 of %s: %s', ([entry, host, covers]) => {
  expect(isAllowed([entry], host, 5432)).toBe(covers);
});
