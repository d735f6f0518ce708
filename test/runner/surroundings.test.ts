import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { FALLBACK_PROBES_PATH } from '../../src/model/probes.js';
import { prepareSurroundings } from '../../src/sandbox/surroundings.js';
import { scratchFolder, writeFiles } from '../support/project.js';
import { stubEnv } from './places.js';
import { onPlatform } from './processes.js';

const MAX_SOCKET_PATH = 100;

function surround(scratch = scratchFolder()) {
  return {
    scratch,
    ...prepareSurroundings({
      scratch,
      dir: path.join(scratch, 'tree/tram'),
      temp: path.join(scratch, 'tmp'),
      copiedPath: (text) => text,
    }),
  };
}

function scratchWithSocketPathOf(length) {
  const parent = scratchFolder();
  const scratch = path.join(parent, 'c'.repeat(length - `${parent}//s`.length));
  fs.mkdirSync(scratch);
  return scratch;
}

describe('the environment of a copy', () => {
  test('has its own home, temp and working folders', () => {
    const { scratch, env } = surround();
    const [home, temp, dir] = ['home', 'tmp', 'tree/tram'].map((folder) => path.join(scratch, folder));
    expect(env).toMatchObject({ HOME: home, TMPDIR: temp, TEMP: temp, TMP: temp, PWD: dir, INIT_CWD: dir });
  });

  test.each([
    ['DATABASE_URL', 'inherited'],
    ['GIT_AUTHOR_NAME', 'inherited'],
    ['VITEST_POOL_ID', undefined],
    ['VITEST_DATABASE_URL', 'inherited'],
    ['XDG_CONFIG_HOME', undefined],
    ['GIT_DIR', undefined],
    ['GITHUB_OUTPUT', undefined],
  ])('has %s as %s', (name, value) => {
    stubEnv({ [name]: 'inherited' });
    expect(surround().env[name]).toBe(value);
  });

  test("looks for programs among the project's packages first, nearest first", () => {
    const scratch = scratchFolder();
    writeFiles(scratch, { 'tree/tram/node_modules/.bin/tsc': '', 'tree/node_modules/.bin/vite': '' });
    stubEnv({ PATH: '/usr/bin' });
    const bins = ['tree/tram', 'tree'].map((folder) => path.join(scratch, folder, 'node_modules/.bin'));
    expect(surround(scratch).env.PATH).toBe([...bins, '/usr/bin'].join(path.delimiter));
  });

  test.each([
    ['Path', { PATH: undefined, Path: '/usr/bin' }, '/usr/bin'],
    ['PATH', { PATH: undefined }, ''],
  ])('names its search path %s when the user has %j', (name, variables, value) => {
    stubEnv(variables);
    expect(Object.entries(surround().env).filter(([key]) => /^path$/i.test(key))).toEqual([[name, value]]);
  });

  test.each([
    [{ '.gitconfig': '[user]', '.npmrc': 'fund=false' }, ['.gitconfig']],
    [{ '.npmrc': 'fund=false' }, []],
  ])("takes from a user's home with %j only %j", (files, taken) => {
    const home = scratchFolder();
    writeFiles(home, files);
    stubEnv({ HOME: home, USERPROFILE: home });
    expect(fs.readdirSync(surround().env.HOME)).toEqual(taken);
  });
});

describe.skipIf(process.platform === 'win32')('the socket', () => {
  test('lies in the scratch folder while its path is short enough', () => {
    const scratch = scratchWithSocketPathOf(MAX_SOCKET_PATH);
    expect(surround(scratch).places.socket).toBe(path.join(scratch, 's'));
  });

  test.each([
    ['linux', '\0NAME'],
    ['darwin', '/tmp/NAME.sock'],
    ['win32', '\\\\.\\pipe\\NAME'],
  ])('is named after a scratch folder that is too deep, on %s', (platform, form) => {
    const scratch = scratchWithSocketPathOf(MAX_SOCKET_PATH + 1);
    onPlatform(platform);
    expect(surround(scratch).places.socket).toBe(form.replace('NAME', path.basename(scratch)));
  });
});

describe('probes in other processes', () => {
  test('are loaded from the copy', () => {
    const { scratch, adapt } = surround();
    expect(adapt(`require(${FALLBACK_PROBES_PATH})`)).toBe(
      `require(${JSON.stringify(path.join(scratch, 'probes.cjs'))})`,
    );
  });

  test('are told the latest mutant', () => {
    const { places, switchTo } = surround();
    for (const mutant of [-1, 7, 7]) switchTo(mutant);
    expect(fs.readFileSync(places.outsideMutant, 'utf8')).toBe('7'.padEnd(12));
  });

  test('are taken once each, in order, and only since the last taking', () => {
    const { places, takeOutside } = surround();
    const taken = ['10\n9\n10\n', '', '0\n'].map((logged) => {
      fs.appendFileSync(places.outsideLog, logged);
      return takeOutside().join();
    });
    expect(taken).toEqual(['9,10', '', '0']);
  });
});

describe('wiping the home and temp folders', () => {
  test('spares what was adopted, until that is forgotten', () => {
    const { scratch, places, adopt, forget, wipe } = surround();
    writeFiles(scratch, { 'tmp/database': 'from global setup' });
    adopt();
    writeFiles(scratch, { 'tmp/uploads/photo': 'from a trial' });
    wipe();
    expect(fs.readdirSync(places.temp)).toEqual(['database']);
    forget();
    wipe();
    expect(fs.readdirSync(places.temp)).toEqual([]);
  });

  test('puts back a folder that a trial removed', () => {
    const { places, wipe } = surround();
    fs.rmdirSync(places.temp);
    wipe();
    expect(fs.readdirSync(places.temp)).toEqual([]);
  });
});
