/** @module-tag slow */
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { cli, linkPackages, makeProject, scratchFolder, writeFiles } from '../support/project.js';
import { ENV_WRAPPER, manifestOf, withPrograms } from '../support/scripts.js';
import { AGES, AGES_TEST, boundaries, issuesOf, reviewOf } from './review-of.js';

const QUICK = ['--depth', 'quick'];
const FILES = { 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST };
const ONE_OF_TWO_CAUGHT = { 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' };
const configOf = (settings) => `export default { test: ${JSON.stringify(settings)} };`;
const testOf = (title, body) => `import { expect, test } from 'vitest';\ntest('${title}', () => { ${body} });\n`;

test("the tests run with the script's flags and variables, whose secrets stay out of the report", async () => {
  const secret = 'zq81Lx7Vd02mKp';
  const dir = makeProject({
    'package.json': manifestOf({ test: 'TZ=Asia/Tokyo dotenv shop.vars vitest run --globals --exclude "**/old*"' }),
    'shop.vars': `SHOP_TOKEN=${secret}`,
    'src/ages.js': AGES,
    'test/ages.test.js': `${AGES_TEST.replace(/.*'vitest';/, '')}expect(new Date(0).getHours()).toBe(9);\n`,
    'test/old.test.js': testOf('is left alone', 'expect(1).toBe(2);'),
    'test/token.test.js': testOf('has a token', "expect(process.env.SHOP_TOKEN).toBe('none');"),
  });
  const report = await reviewOf(withPrograms(dir, { dotenv: ENV_WRAPPER }), QUICK);
  expect(boundaries(report)).toEqual(ONE_OF_TWO_CAUGHT);
  expect(issuesOf(report, 'failing-test')).toMatchObject([
    {
      description: expect.stringContaining("'<secret>'"),
      command: expect.stringMatching(/^TZ=Asia\/Tokyo npm run test -- --run test\/token\.test\.js/),
    },
  ]);
  expect(JSON.stringify(report)).not.toContain(secret);
});

test('packages with a config and a Vitest of their own are one suite, each run in its own folder', async () => {
  const top = scratchFolder();
  const aliased = "export default { resolve: { alias: { '@src': process.cwd() + '/src' } } };";
  writeFiles(top, {
    'package.json': manifestOf({}),
    'pnpm-workspace.yaml': 'packages: [club, door]\n',
    'club/package.json': manifestOf({ test: 'vitest run' }, { name: 'club' }),
    'club/vitest.config.js': aliased,
    'club/src/ages.js': AGES,
    'club/test/ages.test.js': AGES_TEST.replace('../src', '@src'),
    'door/package.json': manifestOf({ test: 'vitest run --globals' }, { name: 'door' }),
    'door/vitest.config.js': aliased,
    'door/src/ages.js':
      "import { isSenior } from '../../club/src/ages.js';\nexport const isFree = (age) => isSenior(age) || age < 6;\n",
    'door/test/door.test.js': `import { isFree } from '@src/ages.js';
test('charges at 64', () => expect(isFree(64)).toBe(false));
test('is wrong about babies', () => expect(isFree(1)).toBe(false));`,
  });
  for (const name of ['club', 'door']) withPrograms((linkPackages(path.join(top, name)), path.join(top, name)));
  const report = await reviewOf(top, [...QUICK, '--workers', '2']);
  expect(boundaries(report)).toEqual({
    'club/src/ages.js:1': 'killed',
    'club/src/ages.js:2': 'killed',
    'door/src/ages.js:2': 'survived',
  });
  const [{ command }] = issuesOf(report, 'failing-test');
  expect(command).toMatch(/^\(cd door && pnpm exec vitest run --globals test\/door\.test\.js/);
  const run = await execa(command.replace('pnpm exec ', 'node_modules/.bin/'), {
    shell: true,
    cwd: top,
    reject: false,
  });
  expect(run.stderr).toContain('is wrong about babies');
});

describe('what fails only under test-architect', () => {
  /** A worker of ours has this global. */
  const SEES_US = "expect(globalThis.__vitest_worker__.config.runner ?? '').toBe('');";
  const refusalOf = async (files) => {
    const dir = withPrograms(makeProject({ ...FILES, ...files }), { eslint: 'process.exit(1);' });
    const { exitCode, stderr } = await cli(dir, [...QUICK, '--workers', '1']);
    return { exitCode, stderr, written: fs.existsSync(path.join(dir, 'written')) };
  };

  test("gets no verdict when the project's script is green, which leaves the user's tree as it was", async () => {
    const files = {
      'package.json': manifestOf({ test: 'vitest run && echo 1 > written' }),
      'test/plain.test.js': testOf('runs plainly', SEES_US),
    };
    expect(await refusalOf(files)).toEqual({
      exitCode: 2,
      stderr: expect.stringContaining('`npm run test` passes, but "runs plainly" in test/plain.test.js fails under'),
      written: false,
    });
  });

  test('is not blamed because the script is red for other reasons', async () => {
    const files = {
      'package.json': manifestOf({ test: 'eslint . && vitest run' }),
      'test/plain.test.js': `${testOf('is wrong', 'expect(1).toBe(2);')}test('runs plainly', () => { ${SEES_US} });`,
    };
    expect(await refusalOf(files)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('It passes under Vitest alone, but "runs plainly"'),
    });
  });

  test('gets no verdict when it is the config', async () => {
    const config = "if (!process.argv.includes('run')) throw new Error('Use vitest run.');\nexport default {};";
    expect(await refusalOf({ 'vitest.config.js': config })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/Vitest alone runs the tests, but .* Use vitest run/),
    });
  });
});

test('code that only left-out tests may cover is unmeasured, and other code is still untested', async () => {
  const projects = [
    { test: { name: 'node', include: ['test/*'] } },
    { test: { name: 'page', include: ['page/*'], pool: 'browser' } },
  ];
  const dir = makeProject({
    ...FILES,
    'src/badge.js': 'export const isWide = (width) => width > 600;\n',
    'src/unused.js': 'export const isTall = (height) => height > 600;\n',
    'page/badge.test.js': "import '../src/badge.js';\n",
    'vitest.config.js': configOf({ projects }),
  });
  const { exitCode, stdout } = await cli(dir, ['--format', 'json', '--workers', '1']);
  const report = JSON.parse(stdout);
  expect([exitCode, report.result.reasoning]).toEqual([
    2,
    expect.stringContaining('page/badge.test.js may cover it, but runs in browser mode'),
  ]);
  expect(boundaries(report)).toMatchObject({ 'src/badge.js:1': 'not-measured', 'src/unused.js:1': 'no-coverage' });
  expect(issuesOf(report, 'untested-function').map(({ file_path }) => file_path)).toEqual(['src/unused.js']);
  expect(report.scope).toMatchObject({
    not_measured: [{ file_path: 'src/badge.js' }],
    tests_left_out: [{ file_path: 'page/badge.test.js', why: 'it runs in browser mode' }],
  });
});

test("Node's own loader runs the mutants, and tests in installed packages are not the project's", async () => {
  const dir = makeProject({
    ...FILES,
    'node_modules/dependency/its.test.js': testOf('is its own', 'expect(1).toBe(1);'),
    'vitest.config.js': configOf({ experimental: { viteModuleRunner: false }, exclude: ['e2e/**'] }),
  });
  const report = await reviewOf(dir, QUICK);
  expect([boundaries(report), report.scope.test_files]).toEqual([ONE_OF_TWO_CAUGHT, ['test/ages.test.js']]);
});

describe("mutants go through the build of the project's own command", () => {
  const BUILD = "import fs from 'node:fs';\nfs.cpSync('src', 'dist', { recursive: true });\n";

  test('in a script, whatever its folder is called', async () => {
    const dir = makeProject({
      'package.json': manifestOf({ pretest: 'node scripts/build.js', test: 'vitest run' }),
      'scripts/build.js': BUILD.replace('dist', 'esm'),
      'src/ages.js': AGES,
      'test/ages.test.js': AGES_TEST.replace('../src/', '../esm/'),
    });
    expect(boundaries(await reviewOf(withPrograms(dir), QUICK))).toEqual(ONE_OF_TWO_CAUGHT);
    expect(fs.existsSync(path.join(dir, 'esm'))).toBe(false);
  });

  test('in a task that the tests depend on', async () => {
    const dir = makeProject({
      'package.json': manifestOf({ test: 'turbo test' }, { workspaces: ['ages', 'door'] }),
      'turbo.json': '{ "tasks": { "test": { "dependsOn": ["^build"] } } }',
      'ages/package.json': manifestOf({ build: 'node scripts/build.js' }, { name: 'ages', exports: './dist/ages.js' }),
      'ages/scripts/build.js': BUILD,
      'ages/src/ages.js': AGES,
      'door/package.json': manifestOf({ test: 'vitest run' }, { name: 'door', dependencies: { ages: '*' } }),
      'door/test/ages.test.js': AGES_TEST.replace('../src/ages.js', 'ages'),
    });
    fs.symlinkSync('../ages', path.join(dir, 'node_modules/ages'));
    expect(boundaries(await reviewOf(withPrograms(dir, { turbo: 'process.exit(1);' }), QUICK))).toEqual({
      'ages/src/ages.js:1': 'killed',
      'ages/src/ages.js:2': 'survived',
    });
  });
});
