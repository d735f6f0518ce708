import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openContainment } from '../../src/sandbox/containment.js';
import { planMounts } from '../../src/sandbox/mounts.js';
import { makeProject } from '../support/project.js';

const WRITER = `
const fs = require('node:fs');
let written = 0;
(function write() {
  fs.appendFileSync(process.argv[1], 'x');
  written++;
  process.next = setImmediate(write);
})();
process.on('message', () => (clearImmediate(process.next), process.send(written)));
process.send('writing');`;

async function contained(skip) {
  const [scratch, project] = [makeProject({}), makeProject({})];
  const containment = await openContainment({
    scratch,
    dir: scratch,
    temp: path.join(scratch, 'tmp'),
    env: process.env,
    socket: path.join(scratch, 'socket'),
    project,
    repository: project,
    allow: { hosts: [], paths: [] },
    tellable: (act) => act,
  });
  onTestFinished(() => containment.close());
  skip(!containment.hasNamespaces, 'this machine gives no namespaces');
  return { containment, scratch };
}

test('what a process writes to its copy while the files are sealed and unsealed is kept', async ({ skip }) => {
  const { containment, scratch } = await contained(skip);
  const file = path.join(scratch, 'written');
  await containment.setPermit('anything');
  const writer = containment.startNode(['-e', WRITER, file], ['ignore', 'ignore', 'inherit', 'ipc']);
  await once(writer, 'message');

  for (const permit of [[], 'anything', []]) expect(await containment.setPermit(permit)).toBe(true);
  writer.send('stop');
  const [written] = await once(writer, 'message');

  expect(containment.isSealed()).toBe(true);
  expect(fs.statSync(file).size).toBe(written);
});

test.runIf(process.platform === 'linux')(
  'Node still follows links after the mounts around a socket are planned',
  async () => {
    const [scratch, outside] = [makeProject({}), makeProject({ 'first.js': '', 'store/index.js': '' })];
    fs.symlinkSync('store', path.join(outside, 'linked'));
    const { resolve } = createRequire(path.join(outside, 'first.js'));
    resolve('./first.js');
    // The longest place is planned last.
    const socket = path.join(outside, 's'.repeat(100 - outside.length));
    const server = net.createServer().listen(socket);
    onTestFinished(() => void server.close());
    await once(server, 'listening');

    const { seal } = planMounts({
      scratch,
      annex: scratch,
      repository: outside,
      home: outside,
      temp: outside,
      paths: [],
    });
    const found = resolve('./linked/index.js');

    expect([found, seal]).toEqual([path.join(outside, 'store/index.js'), expect.stringContaining(socket)]);
  },
);
