/** @module-tag slow */
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, makeProject, scratchFolder, writeFiles, linkPackages } from '../support/project.js';
import { AGES, AGES_TEST, boundaries, reviewOf } from './review-of.js';

const ONE_OF_TWO_CAUGHT = { 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' };
const QUICK = ['--depth', 'quick'];
const configOf = (settings) => `export default { test: ${JSON.stringify(settings)} };`;

test.for([{ pool: 'threads' }, { pool: 'vmThreads' }, { isolate: false, sequence: { shuffle: true }, bail: 1 }])(
  'verdicts hold under %j',
  async (settings) => {
    const dir = makeProject({
      'src/ages.js': AGES,
      'test/ages.test.js': AGES_TEST,
      'vitest.config.mjs': configOf(settings),
    });
    expect(boundaries(await reviewOf(dir, QUICK))).toEqual(ONE_OF_TWO_CAUGHT);
  },
);

test('a mutant is judged through the build that the tests import', async () => {
  const dir = makeProject({
    'src/ages.js': AGES,
    'test/ages.test.js': AGES_TEST.replace('../src/', '../dist/'),
    'scripts/build.mjs': "import fs from 'node:fs';\nfs.cpSync('src', 'dist', { recursive: true });\n",
    'test-architect.config.json': '{ "buildCommand": "node scripts/build.mjs" }',
  });
  expect(boundaries(await reviewOf(dir, QUICK))).toEqual(ONE_OF_TWO_CAUGHT);
});

test('tests that run a stale build are pointed to buildCommand', async () => {
  const dir = makeProject({
    'src/ages.js': AGES,
    'dist/ages.js': AGES,
    'test/ages.test.js': AGES_TEST.replace('../src/', '../dist/'),
  });
  expect((await reviewOf(dir, QUICK)).notices).toContainEqual(
    expect.stringMatching(/never load src\/ages\.js.*buildCommand/),
  );
});

test('code that only global setup runs is judged by the tests that use its result', { tags: 'slow' }, async () => {
  const dir = makeProject({
    'src/ages.js': AGES,
    'test/global-setup.js':
      "import { isAdult, isSenior } from '../src/ages.js';\nexport default ({ provide }) => provide('ages', [isAdult(18), isSenior(30)]);\n",
    'test/ages.test.js':
      "import { expect, inject, test } from 'vitest';\ntest('setup sorted the ages', () => expect(inject('ages')).toEqual([true, false]));\n",
    'vitest.config.mjs': configOf({ globalSetup: 'test/global-setup.js' }),
  });
  expect(boundaries(await reviewOf(dir, QUICK))).toEqual(ONE_OF_TWO_CAUGHT);
});

test('a source that is required, not imported, is loaded anew for each mutant', async () => {
  const dir = makeProject({
    'src/ages.cjs': AGES.replaceAll('export const ', 'exports.'),
    'test/ages.test.js': AGES_TEST.replace(
      /import \{ isAdult.*/,
      "const { isAdult, isSenior } = require('../src/ages.cjs');",
    ),
  });
  expect(boundaries(await reviewOf(dir, QUICK))).toEqual({ 'src/ages.cjs:1': 'killed', 'src/ages.cjs:2': 'survived' });
});

test('a value that a package keeps without any branch of ours does not hide a mutant', async () => {
  const dir = makeProject({
    'node_modules/first-wins/package.json': '{ "name": "first-wins", "type": "module", "main": "index.js" }',
    'node_modules/first-wins/index.js': 'let kept;\nexport const keep = (value) => (kept ??= value);\n',
    'src/ages.js': "import { keep } from 'first-wins';\nexport const isAdult = (age) => keep(age >= 18);\n",
    'test/ages.test.js':
      "import { expect, test } from 'vitest';\nimport { isAdult } from '../src/ages.js';\ntest('eighteen is adult', () => expect(isAdult(18)).toBe(true));\n",
  });
  expect(boundaries(await reviewOf(dir, [...QUICK, '--workers', '1']))).toEqual({ 'src/ages.js:2': 'killed' });
});

test('a package linked the way pnpm links it is mutated for the tests of another', async () => {
  const dir = makeProject({
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
    'packages/ages/package.json': '{ "name": "@club/ages", "type": "module", "exports": "./src/ages.js" }',
    'packages/ages/src/ages.js': AGES,
    'packages/door/package.json': '{ "name": "@club/door", "type": "module" }',
    'packages/door/test/ages.test.js': AGES_TEST.replace('../src/ages.js', '@club/ages'),
  });
  fs.mkdirSync(path.join(dir, 'packages/door/node_modules/@club'), { recursive: true });
  fs.symlinkSync(path.join(dir, 'packages/ages'), path.join(dir, 'packages/door/node_modules/@club/ages'), 'junction');
  expect(boundaries(await reviewOf(dir, QUICK))).toEqual({
    'packages/ages/src/ages.js:1': 'killed',
    'packages/ages/src/ages.js:2': 'survived',
  });
});

test('a package in a workspace finds the shared config and the packages above it', async () => {
  const top = scratchFolder();
  writeFiles(top, {
    'package.json': '{ "type": "module", "workspaces": ["packages/*"] }',
    'shared.mjs': configOf({ globals: true }),
    'packages/club/package.json': '{ "type": "module" }',
    'packages/club/vitest.config.mjs': "export { default } from '../../shared.mjs';",
    'packages/club/src/ages.js': AGES,
    'packages/club/test/ages.test.js': AGES_TEST.replace(/.*'vitest';/, ''),
  });
  linkPackages(top);
  expect(boundaries(await reviewOf(path.join(top, 'packages/club'), QUICK))).toEqual(ONE_OF_TWO_CAUGHT);
});

test('coverage comes from the provider when the project has one', async () => {
  const files = {
    'src/ages.js': AGES,
    'src/unused.js': 'export const unused = 1;\nexport const alsoUnused = 2;\n',
    'test/ages.test.js': AGES_TEST,
  };
  const report = await reviewOf(makeProject(files, { packages: ['vitest', '@vitest/coverage-v8'] }), QUICK);
  expect(report.suite.coverage).toMatchObject({ source: 'v8', lines: 50 });
});

test('a Vue component without its compiler is listed as not measured, and leaves no decision when it holds much of the logic', async () => {
  const dir = makeProject({
    'src/ages.js': AGES,
    'src/Door.vue': "<script setup>\nconst sign = (hour) => (hour >= 9 && hour < 17 ? 'Open' : 'Closed');\n</script>\n",
    'test/ages.test.js': AGES_TEST,
  });
  const { exitCode, stdout } = await cli(dir, ['--format', 'json', ...QUICK]);
  expect({ exitCode, ...JSON.parse(stdout) }).toMatchObject({
    exitCode: 2,
    result: { decision: null, reasoning: expect.stringContaining('add "src/Door.vue" to "exclude"') },
    scope: { not_measured: [{ file_path: 'src/Door.vue' }] },
  });
});

test('--mutant rechecks one survivor by its real edit', async () => {
  const dir = makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST });
  const { id } = (await reviewOf(dir, QUICK)).mutations.find(
    ({ family, status }) => family === 'boundary' && status === 'survived',
  );
  writeFiles(dir, { 'test/ages.test.js': AGES_TEST.replace('isSenior(30)', 'isSenior(64)') });
  expect((await reviewOf(dir, ['--mutant', id])).mutations).toMatchObject([{ id, status: 'killed' }]);
});

test('a mutant that only makes a test wait longer on a timer that Node does not count survives', async () => {
  const dir = makeProject({
    'src/ages.js':
      'export const wait = (age) => new Promise((done) => setTimeout(done, age >= 18 ? 1 : 400, age).unref());\n',
    'test/ages.test.js':
      "import { expect, test } from 'vitest';\nimport { wait } from '../src/ages.js';\ntest('hands the age back', async () => expect(await wait(18)).toBe(18));\n",
  });
  expect(boundaries(await reviewOf(dir, QUICK))).toEqual({ 'src/ages.js:1': 'survived' });
});

test('a mutant that leaves a test waiting for ever is a timeout', async () => {
  const dir = makeProject({
    'src/ages.js': 'export const admit = (age) => new Promise((done) => age >= 18 && done(age));\n',
    'test/ages.test.js':
      "import { expect, test } from 'vitest';\nimport { admit } from '../src/ages.js';\ntest('admits an adult', async () => expect(await admit(18)).toBe(18));\n",
  });
  expect(boundaries(await reviewOf(dir, QUICK))).toEqual({ 'src/ages.js:1': 'timeout' });
});

test('an unhandled rejection that the config ignores kills nothing', async () => {
  const dir = makeProject({
    'src/ages.js':
      "export function greet(age) {\n  void (age >= 18 ? Promise.resolve() : Promise.reject(new Error('too young')));\n  return 'hello';\n}\n",
    'test/ages.test.js':
      "import { expect, test } from 'vitest';\nimport { greet } from '../src/ages.js';\ntest('greets an adult', () => expect(greet(18)).toBe('hello'));\n",
    'vitest.config.mjs': configOf({ dangerouslyIgnoreUnhandledErrors: true }),
  });
  expect(boundaries(await reviewOf(dir, QUICK))).toEqual({ 'src/ages.js:2': 'survived' });
});

test('a mutant that spoils what global setup made does not kill the next one', { tags: 'slow' }, async () => {
  const dir = makeProject({
    'src/ages.js': `import fs from 'node:fs';
export function card(age, file) {
  if (age < 18) fs.rmSync(file);
  return [fs.readFileSync(file, 'utf8'), age > 17.5 ? 'adult' : 'child', age >= 18 ? 'votes' : 'waits'];
}
`,
    'test/global-setup.js': `import fs from 'node:fs';
export default () => {
  fs.mkdirSync('work');
  fs.mkdirSync(process.env.TMPDIR + '/club');
  fs.writeFileSync(process.env.TMPDIR + '/club/name', 'Chess');
  return () => ['work', process.env.TMPDIR + '/club'].forEach((folder) => fs.rmSync(folder, { recursive: true }));
};
`,
    'test/ages.test.js':
      "import { expect, test } from 'vitest';\nimport { card } from '../src/ages.js';\ntest('names the club', () => expect(card(18, process.env.TMPDIR + '/club/name')[0]).toBe('Chess'));\n",
    'vitest.config.mjs': configOf({ globalSetup: 'test/global-setup.js' }),
  });
  expect(boundaries(await reviewOf(dir, [...QUICK, '--workers', '1']))).toEqual({
    'src/ages.js:3': 'killed',
    'src/ages.js:4': 'survived',
  });
});

test('a test that stubs the global process is judged like any other', async () => {
  const stubbing = `${AGES_TEST}import { vi } from 'vitest';\ntest('twenty is adult in production', () => { vi.stubGlobal('process', { env: {} }); expect(isAdult(20)).toBe(true); });\n`;
  const dir = makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': stubbing });
  expect(boundaries(await reviewOf(dir, QUICK))).toEqual(ONE_OF_TWO_CAUGHT);
});
