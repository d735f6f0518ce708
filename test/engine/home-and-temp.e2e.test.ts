import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, makeProject, read, scratchFolder, writeFiles } from '../support/project.js';
import { AGES, AGES_TEST, boundaries } from './review-of.js';

const MANY = Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`.cache/browser/parts/${at}`, '']));
const TEST = `${AGES_TEST}
import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
const inHome = (file) => os.homedir() + '/' + file;
test('finds its tools', () => {
  expect(String(execFileSync(inHome('.cache/browser/start')))).toBe('4');
  expect(String(execSync('"$HOME/.tram/bin/fare"'))).toBe('4');
  expect([fs.readFileSync(inHome('.config/tram/fare'), 'utf8'), fs.existsSync(inHome('.ssh/key'))]).toEqual(['4', false]);
});
test('changes them in its own home', () => {
  fs.writeFileSync(inHome('.cache/browser/parts/7'), 'spoilt');
  execSync('echo spoilt > ~/.cache/browser/parts/8; rm -r ~/.shop');
  expect([fs.readFileSync(inHome('.cache/browser/parts/7'), 'utf8'), fs.existsSync(inHome('.shop'))]).toEqual(['spoilt', false]);
});
test('opens a socket', async () => {
  const socket = os.tmpdir() + '/' + 's'.repeat(45) + '.sock';
  const server = net.createServer();
  await new Promise((resolve) => server.listen(socket, resolve));
  expect([socket.length < 104, fs.existsSync(socket), fs.realpathSync(os.tmpdir())]).toEqual([true, true, os.tmpdir()]);
  server.close();
});`;

test.skipIf(process.platform === 'win32')(
  'tests use tools from the home folder, and sockets under a long temp folder',
  async () => {
    const [home, temp] = [scratchFolder(), path.join(scratchFolder(), 'folders'.repeat(4))];
    const script = '#!/bin/sh\ncat "$(dirname "$0")/../fare"';
    writeFiles(home, { ...MANY, '.cache/browser/start': script.replace('..', '.'), '.cache/browser/fare': '4' });
    writeFiles(home, {
      '.tram/bin/fare': script,
      '.tram/fare': '4',
      '.config/tram/fare': '4',
      '.ssh/key': '',
      '.shop/orders': '2',
    });
    for (const program of ['.cache/browser/start', '.tram/bin/fare']) fs.chmodSync(path.join(home, program), 0o755);
    fs.mkdirSync(temp);
    const dir = makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': TEST });

    const env = { HOME: home, TMPDIR: temp, XDG_CACHE_HOME: '', XDG_CONFIG_HOME: '' };
    const { stdout } = await cli(dir, ['--depth', 'quick', '--workers', '1', '--format', 'json'], { env });

    const report = JSON.parse(stdout);
    expect(JSON.stringify(report.categories)).not.toMatch(/failing-test|suite-will-not-run|flaky/);
    expect(boundaries(report)).toEqual({ 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' });
    const files = ['.cache/browser/parts/7', '.cache/browser/parts/8', '.shop/orders'];
    expect(files.map((file) => read(home, file))).toEqual(['', '', '2']);
  },
);
