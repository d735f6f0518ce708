import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { review } from '../../src/index.js';
import { makeProject, read, scratchFolder, writeFiles } from '../support/project.js';
import { commit, makeRepository } from '../support/repository.js';
import { boundaries } from './review-of.js';

const PADDING = `// ${'.'.repeat(5000)}\n`;
const FEE = 'export const fee = (days) => days * 2;\n';
const testOf = (imports, body) => `import { expect, test } from 'vitest';
import { fee } from '../src/fee.js';
${imports}
test('charges 20 for 10 days', async () => {
  expect(fee(10)).toBe(20);
  ${body}
});`;

async function watchedReview(dir) {
  let ran = false;
  const report = await review({ dir, depth: 'quick', workers: 1, onProgress: () => (ran = true) });
  return { report, ran, isGreen: !/failing-test|suite-will-not-run/.test(JSON.stringify(report.categories)) };
}

/** Whether a review would run anything. It is stopped if so, which leaves the cache as it was. */
function wouldRun(dir) {
  const stop = new Error('It runs');
  const onProgress = () => {
    throw stop;
  };
  return review({ dir, depth: 'quick', onProgress }).then(
    () => false,
    (error) => (error === stop ? true : Promise.reject(error)),
  );
}

beforeEach(() => vi.stubEnv('TEST_ARCHITECT_CACHE_DIR', ''));
afterEach(() => vi.unstubAllEnvs());

test('a cached review holds for just as long as what the run read is unchanged', async () => {
  const outside = scratchFolder();
  const manifest = '{ "type": "module", "exports": "./index.js" }';
  writeFiles(outside, { 'rates.txt': '2', 'linked/package.json': manifest, 'linked/index.js': 'export default 2;' });
  // Perl's web client installs a program of this name. The config below hands the word to git.
  fs.writeFileSync(path.join(outside, 'HEAD'), '#!/usr/bin/perl\n', { mode: 0o755 });
  vi.stubEnv('PATH', process.env.PATH + path.delimiter + outside);
  const secret = 'Zq81xkPw73mfLa';
  const variables = { SHOP_TOKEN: secret, BY_PACKAGE: '2', BY_META: '2', BY_CHILD: '2', BY_CONFIG: '2' };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const dir = makeRepository({
    '.gitignore': 'node_modules\ndist\ngenerated\nlocal\n',
    'src/fee.js': FEE,
    'node_modules/settings/package.json': manifest,
    'node_modules/settings/index.js': "export { default } from '../.client/rate.js';",
    'node_modules/.client/package.json': manifest,
    'node_modules/.client/rate.js': "export default process.env[['BY', 'PACKAGE'].join('_')];",
    'generated/rate.js': `${PADDING}export default 2;`,
    'generated/part.js': `${PADDING}export default 2;`,
    'local/rates.csv': `${PADDING}2`,
    'dist/bundle.js': PADDING,
    'server.log': PADDING,
    'vitest.config.js': `import { execSync } from 'node:child_process';
import part from './generated/part.js';
const COMMIT = execSync('git rev-parse HEAD').toString().trim();
export default { test: { env: { COMMIT, PART: String(part * process.env.BY_CONFIG) } } };`,
    'test/fee.test.js': testOf(
      `import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import linked from 'linked';
import setting from 'settings';
import generated from '../generated/rate.js';`,
      `fs.appendFileSync('server.log', 'ran');
  const child = execFileSync(process.execPath, ['-p', 'process.env.BY_CHILD']);
  const files = [fs.readFileSync(${JSON.stringify(path.join(outside, 'rates.txt'))}), fs.readFileSync('local/rates.csv', 'utf8').at(-1)];
  const rates = [linked, setting, generated, import.meta.env.BY_META, child, process.env.PART / 2, ...files];
  expect(rates.map(Number)).toEqual(rates.map(() => 2));
  expect([process.env.SHOP_TOKEN.length, process.env.UNSET, fs.existsSync('local/closed')]).toEqual([14, undefined, false]);`,
    ),
  });
  fs.symlinkSync(path.join(outside, 'linked'), path.join(dir, 'node_modules/linked'), 'junction');
  expect(await watchedReview(dir)).toMatchObject({ isGreen: true });

  const voidedBy = [];
  for (const name of [...Object.keys(variables), 'UNSET', 'UNREAD', 'GITHUB_SHA']) {
    const before = process.env[name];
    vi.stubEnv(name, '3');
    if (await wouldRun(dir)) voidedBy.push(name);
    vi.stubEnv(name, before);
  }
  const readFiles = [
    ...['rates.txt', 'linked/index.js'].map((file) => path.join(outside, file)),
    ...['node_modules/settings/index.js', 'node_modules/.client/rate.js', 'generated/rate.js'],
    ...['generated/part.js', 'local/rates.csv', 'local/closed'],
  ];
  for (const name of [...readFiles, 'server.log', 'other.log', 'dist/bundle.js', 'dist/new.js', 'local/notes.txt']) {
    const file = path.resolve(dir, name);
    const before = fs.existsSync(file) ? fs.readFileSync(file) : null;
    fs.appendFileSync(file, ' ');
    if (await wouldRun(dir)) voidedBy.push(name);
    if (before) fs.writeFileSync(file, before);
    else fs.rmSync(file);
  }
  commit(dir);
  if (await wouldRun(dir)) voidedBy.push('a commit');

  expect(voidedBy).toEqual([...Object.keys(variables), 'UNSET', ...readFiles, 'a commit']);
  expect(read(dir, 'server.log')).toBe(PADDING);
  const cache = path.join(dir, 'node_modules/.cache/test-architect');
  const stored = fs.readdirSync(cache, { recursive: true }).filter((file) => /\.jsonl?$/.test(file));
  expect(stored.map((file) => read(cache, file).includes(secret))).toEqual([false, false]);
});

test('a verdict follows a variable that only its mutant reads', async () => {
  const dir = makeProject({
    'src/fee.js': 'export const fee = (days) => (days >= 10 ? 20 : Number(process.env.SMALL_FEE));\n',
    'test/fee.test.js': testOf('', ''),
  });
  const boundaryWith = async (fee) => {
    vi.stubEnv('SMALL_FEE', fee);
    return boundaries((await watchedReview(dir)).report)['src/fee.js:1'];
  };
  expect([await boundaryWith('5'), await boundaryWith('20')]).toEqual(['killed', 'survived']);
});

test('code that copies all variables works as usual, and depends on each', async () => {
  const dir = makeProject({
    'src/fee.js': FEE,
    'test/fee.test.js': testOf('', 'expect(structuredClone({ all: process.env }).all).toEqual({ ...process.env });'),
  });
  vi.stubEnv('SHOP_CITY', 'Graz');
  const { isGreen } = await watchedReview(dir);
  const runs = [await wouldRun(dir)];
  for (const variables of [{ SHOP_CITY: 'Linz' }, { SHOP_CITY: 'Graz', SHOP_NEW: '1' }]) {
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    runs.push(await wouldRun(dir));
  }
  expect({ isGreen, runs }).toEqual({ isGreen: true, runs: [false, true, true] });
});

test.skipIf(process.platform === 'win32')(
  'another program finds ignored files whole, and is never cached',
  async () => {
    const dir = makeProject({
      '.gitignore': 'local\n',
      'local/rates.csv': `${PADDING}2`,
      'src/fee.js': FEE,
      'test/fee.test.js': testOf(
        "import { execSync } from 'node:child_process';",
        `expect(String(execSync('cd local && cat *.csv && echo 3 > rates.csv'))).toBe(${JSON.stringify(`${PADDING}2`)});
  execSync(${JSON.stringify(`cd local && printf '%s\\n2' '${PADDING.trim()}' > rates.csv`)});`,
      ),
    });
    const written = fs.statSync(path.join(dir, 'local/rates.csv')).mtimeMs;
    const { isGreen } = await watchedReview(dir);
    expect({ isGreen, runs: await wouldRun(dir) }).toEqual({ isGreen: true, runs: true });
    expect(fs.statSync(path.join(dir, 'local/rates.csv')).mtimeMs).toBe(written);
  },
);

test.skipIf(process.platform === 'win32')('a program that reads what git prints is never cached', async () => {
  const tool = path.join(scratchFolder(), 'my tools/shorten');
  fs.mkdirSync(path.dirname(tool));
  fs.writeFileSync(tool, '#!/bin/sh\ncut -c1-7\n', { mode: 0o755 });
  const line = `git log -1 --format="%h (%s)" | "${tool}"`;
  const dir = makeRepository({
    'src/fee.js': FEE,
    'test/fee.test.js': testOf("import { execSync } from 'node:child_process';", `execSync(${JSON.stringify(line)});`),
  });
  const { isGreen } = await watchedReview(dir);
  expect({ isGreen, runs: await wouldRun(dir) }).toEqual({ isGreen: true, runs: true });
});
