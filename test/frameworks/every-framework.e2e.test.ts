import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { advanceCycle, startCycle } from '../../src/tdd/index.js';
import { boundaries, issuesOf, reviewOf, triggered } from '../engine/review-of.js';
import { cli, read, REPO, scratchFolder, writeFiles } from '../support/project.js';
import { AGES, agesTest, FRAMEWORKS, linkBinaries, NAMES, NO_STRYKER, projectOn, shell, testFile } from './projects.js';

const CARD = `let cents = 500;
module.exports = { balance: () => cents, pay: (price) => (cents -= price) };
`;

function commit(dir) {
  for (const args of ['init -q -b main', 'add -A', '-c user.name=t -c user.email=t@example.com commit -qm base'])
    execaSync('git', args.split(' '), { cwd: dir });
}

describe.each(NAMES)('%s', { tags: ['slow'] }, (name) => {
  const { equal } = FRAMEWORKS[name];

  test('the command for a dependence on order fails, and advice is in its own terms', async () => {
    const dir = projectOn(name, {
      ...NO_STRYKER,
      'src/card.js': CARD,
      'test/card.test.js': testFile(name, "const { balance, pay } = require('../src/card.js');", {
        'holds the welcome credit': equal('balance()', 500),
        'lowers the balance (by $3.20)': equal('pay(320)', 180),
        'pays nothing': 'pay(0);',
      }),
    });

    const report = await reviewOf(dir, ['--depth', 'quick']);

    expect(report.suite).toMatchObject({ runner: { name }, vitest_version: null, tests: 3, failed: 0 });
    expect(triggered(report)).toContain('AF-005');
    const { exitCode, all } = await shell(dir, issuesOf(report, 'order-dependent-test')[0].command);
    expect([exitCode, all]).toEqual([1, expect.stringContaining('180')]);
    expect(issuesOf(report, 'no-assertion')[0].fix).toContain(
      name === 'jest' ? '.not.toThrow()' : 'assert.doesNotThrow(',
    );
    expect(read(dir, 'reports/test-architect/report.md')).not.toMatch(/vitest|\bvi\./i);
  });

  test('suggests a test in the style of the project, which its own command passes and the mutant fails', async () => {
    const dir = projectOn(name, { ...NO_STRYKER, 'src/ages.js': AGES, 'test/ages.test.js': agesTest(name) });

    await cli(dir, ['suggest', '--write', '--workers', '1']);

    const written = read(dir, 'test/ages.suggested.test.js');
    expect(written).toContain("const { isSenior } = require('../src/ages.js');");
    expect(written).toContain(equal('isSenior(64)', false).replace('assert.equal', 'assert.strictEqual'));
    expect((await shell(dir, 'npm test')).exitCode).toBe(0);
    writeFiles(dir, { 'src/ages.js': AGES.replace('> 64', '>= 64') });
    expect((await shell(dir, 'npm test')).exitCode).toBe(1);
  });

  test('drives a TDD cycle, and finds that its test pins the change', async () => {
    const dir = projectOn(name, { ...NO_STRYKER, 'src/ages.js': AGES, 'test/ages.test.js': agesTest(name) });
    commit(dir);
    const options = { dir, workers: 1 };
    const feeTest = testFile(name, "const { fee } = require('../src/fee.js');", {
      'charges by the day': equal('fee(3)', 6),
    });

    await startCycle({
      ...options,
      slug: 'fees',
      behavior: 'charges by the day',
      impl: 'src/fee.js',
      test: 'test/fee.test.js',
    });
    writeFiles(dir, { 'test/fee.test.js': feeTest });
    expect(await advanceCycle('red', options)).not.toMatchObject({ status: 'blocked' });
    writeFiles(dir, { 'src/fee.js': 'exports.fee = (days) => days * 3;\n' });
    expect(await advanceCycle('green', options)).toMatchObject({ status: 'blocked' });
    writeFiles(dir, {
      'src/fee.js': 'exports.fee = (days) => days * 2;\n',
      'src/ages.js': AGES.replace('> 64', '> 66'),
    });
    const report = await reviewOf(dir, ['--since', 'main']);

    expect(Object.fromEntries(report.change.hunks.map(({ file_path, status }) => [file_path, status]))).toEqual({
      'src/ages.js': 'unpinned',
      'src/fee.js': 'pinned',
    });
  });

  test('keeps a mutant from deleting a file outside the copy, and runs again when a variable that a test reads has changed', async () => {
    const victim = path.join(scratchFolder(), 'victim');
    fs.writeFileSync(victim, '');
    const dir = projectOn(name, {
      ...NO_STRYKER,
      'src/tidy.js': `exports.tidy = (count) => {\n  if (count > 3) require('node:fs').rmSync(${JSON.stringify(victim)});\n  return process.env.SHELF;\n};\n`,
      'test/tidy.test.js': testFile(name, "const { tidy } = require('../src/tidy.js');", {
        'names the shelf': equal('tidy(3)', "'top'"),
      }),
    });
    const failedWith = async (SHELF) => (await reviewOf(dir, [], { env: { SHELF } })).suite.failed;

    expect([await failedWith('top'), await failedWith('low')]).toEqual([0, 1]);
    expect(fs.existsSync(victim)).toBe(true);
  });
});

test('one suite gets the same verdicts and score on Jest and on Vitest', { tags: ['slow'] }, async () => {
  const files = {
    'src/ages.js': AGES.replace('module.exports =', 'export'),
    'test/ages.test.js': agesTest('jest').replace(/const (.*) = require\((.*)\)/, 'import $1 from $2'),
  };
  const reviewOn = async (script, packages) => {
    const manifest = JSON.stringify({ type: 'module', scripts: { test: script } });
    const { result, mutations, categories } = await reviewOf(
      projectOn('jest', { ...files, 'package.json': manifest }, { packages }),
    );
    return {
      result,
      categories: categories.map(({ score }) => score),
      verdicts: mutations.map(({ id, status }) => [id, status]),
    };
  };

  const onJest = await reviewOn('NODE_OPTIONS=--experimental-vm-modules jest', ['jest']);

  expect(onJest.verdicts.length).toBeGreaterThan(8);
  expect(onJest).toEqual(await reviewOn('vitest run --globals', ['vitest']));
});

test('a workspace that mixes runners is one review, and --runner takes one of them', { tags: ['slow'] }, async () => {
  const member = (name) => ({
    [`packages/${name}/package.json`]: JSON.stringify({ name, scripts: { test: FRAMEWORKS[name].script } }),
    [`packages/${name}/src/ages.js`]: AGES,
    [`packages/${name}/test/ages.test.js`]: agesTest(name),
  });
  const manifest = JSON.stringify({ workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } });
  const dir = projectOn(
    'node',
    { ...NO_STRYKER, ...Object.assign({}, ...NAMES.map(member)), 'package.json': manifest },
    { packages: ['jest', 'mocha', 'chai'] },
  );

  const all = await reviewOf(dir, ['--workers', '2']);
  const one = JSON.parse((await cli(dir, ['--runner', 'mocha', '--format', 'json'])).stdout);

  expect(all.suite.runners.map(({ name }) => name).sort()).toEqual(NAMES);
  expect(boundaries(all)).toEqual(
    Object.fromEntries(
      NAMES.flatMap((name) => [
        [`packages/${name}/src/ages.js:1`, 'killed'],
        [`packages/${name}/src/ages.js:2`, 'survived'],
      ]),
    ),
  );
  expect(one.suite).toMatchObject({ runners: [{ name: 'mocha' }], tests: 2 });
  expect(one.notices.join()).toContain('packages/jest/test/ages.test.js');
});

describe('Jest', { tags: ['slow'] }, () => {
  test('on ts-jest 29, only tests kill a mutant, and a test file whose types are wrong fails', async () => {
    const dir = projectOn(
      'jest',
      {
        'jest.config.js': "module.exports = { preset: 'ts-jest' };",
        'tsconfig.json':
          '{ "compilerOptions": { "strict": true, "module": "node16", "types": [], "lib": ["es2020"] } }',
        'src/globals.d.ts': 'declare const enum Age { Senior = 64 }\ndeclare const it: any, expect: any;\n',
        'src/ages.ts':
          'export function isSenior(age: number): boolean {\n  return age > Age.Senior;\n}\nexport function greet(): string {\n  return "hello";\n}\n',
        'test/ages.test.ts':
          "import { greet, isSenior } from '../src/ages';\nit('takes seventy for senior', () => {\n  greet();\n  expect(isSenior(70)).toBe(true);\n});\n",
        'test/typo.test.ts':
          "import { isSenior } from '../src/ages';\nit('takes a text', () => expect(isSenior('70')).toBe(true));\n",
      },
      { packages: ['ts-jest', 'typescript'] },
    );
    fs.symlinkSync(path.join(REPO, 'node_modules/jest-29'), path.join(dir, 'node_modules/jest'), 'junction');
    linkBinaries(dir, ['jest']);

    const report = await reviewOf(dir, ['--depth', 'full']);

    expect(report.suite.runner.version).toMatch(/^29\./);
    expect(boundaries(report)).toEqual({ 'src/ages.ts:2': 'survived' });
    expect(report.mutations.filter(({ line_number }) => line_number > 3).map(({ status }) => status)).toEqual([
      'survived',
      'survived',
    ]);
    expect(issuesOf(report).filter(({ description }) => description.includes('TS2345'))).toMatchObject([
      { file_path: 'test/typo.test.ts' },
    ]);
  });

  test('on ts-jest, a tsconfig that emits nothing on a type error kills no mutant', async () => {
    const compilerOptions = {
      strict: true,
      noEmitOnError: true,
      rootDir: '.',
      outDir: 'dist',
      ignoreDeprecations: '6.0',
      module: 'commonjs',
      types: [],
      lib: ['es2020'],
    };
    const dir = projectOn(
      'jest',
      {
        ...NO_STRYKER,
        'jest.config.js':
          "module.exports = { transform: { '\\\\.ts$': ['ts-jest', { tsconfig: 'tsconfig.jest.json' }] } };",
        'tsconfig.jest.json': JSON.stringify({ compilerOptions }),
        'src/greet.ts': 'export function greet(name: string): string {\n  return `hello ${name}`;\n}\n',
        'test/greet.test.ts':
          "import { greet } from '../src/greet';\ndeclare const it: any, expect: any;\nit('greets', () => expect(() => greet('you')).not.toThrow());\n",
      },
      { packages: ['ts-jest', 'typescript'] },
    );
    fs.symlinkSync(path.join(REPO, 'node_modules/jest-29'), path.join(dir, 'node_modules/jest'), 'junction');
    linkBinaries(dir, ['jest']);

    const { mutations, notices } = await reviewOf(dir, ['--depth', 'quick']);

    expect([...new Set(mutations.map(({ status }) => status))]).toEqual(['survived']);
    expect(notices.join()).not.toContain('probes');
  });

  test('global setup and teardown run, a mock factory may hold a check, and a patched built-in module is put back', async () => {
    const dir = projectOn('jest', {
      ...NO_STRYKER,
      'jest.config.js':
        "module.exports = async () => ({ globalSetup: './setup.js', moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' } });",
      'setup.js': "module.exports = () => void ((process.env.ADULT = '18'), (globalThis.YOUNG = 30));",
      'src/ages.js': AGES,
      'test/__snapshots__/ages.test.js.snap':
        '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`prints 1`] = `"card"`;\n',
      'src/log.js': 'module.exports = console.log;',
      'test/ages.test.js': `const os = require('node:os');
const { isAdult, isSenior } = require('@/ages');
jest.mock('@/log', () => (line) => expect(line).toBe('checked'));
it.skip('prints', () => expect('card').toMatchSnapshot());
const before = os.visits;
os.visits = 1;
it('takes eighteen for adult', () => {
  require('@/log')('checked');
  expect([isAdult(Number(process.env.ADULT)), isSenior(YOUNG), before]).toEqual([true, false, undefined]);
});
`,
    });

    const report = await reviewOf(dir);

    expect(boundaries(report)).toEqual({ 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' });
    expect([triggered(report), report.notices.filter((notice) => notice.includes('probes'))]).toEqual([[], []]);
  });
});

test(
  'node:test runs TypeScript through tsx, and a subtest or a script of plain assertions kills',
  { tags: ['slow'] },
  async () => {
    const dir = projectOn(
      'node',
      {
        ...NO_STRYKER,
        'src/ages.ts':
          'export const isAdult = (age: number) => age >= 18;\nexport const isSenior = (age: number) => age > 64;\n',
        'test/adult.test.ts':
          "import { test } from 'node:test';\nimport { isAdult } from '../src/ages';\n\ntest('takes eighteen for adult', async (t) => {\n  await t.test('to the day', (t) => t.assert.equal(isAdult(18), true));\n});\n",
        'test/senior.test.ts':
          "import assert from 'node:assert';\nimport { isSenior } from '../src/ages';\n\nassert.equal(isSenior(64), false);\n",
      },
      { script: 'tsx --test test/*.test.ts', packages: ['tsx'] },
    );

    const report = await reviewOf(dir);

    expect(boundaries(report)).toEqual({ 'src/ages.ts:1': 'killed', 'src/ages.ts:2': 'killed' });
    expect(report.suite).toMatchObject({ failed: 0, ineffective: 0 });
  },
);

test('a Mocha that cannot start is reported as a suite that will not run', async () => {
  const dir = projectOn(
    'mocha',
    { 'src/ages.js': AGES, 'test/ages.js': agesTest('mocha') },
    { script: 'mocha -r ./gone.js' },
  );

  expect(issuesOf(await reviewOf(dir), 'suite-will-not-run')[0].description).toContain('gone.js');
});

test('any other runner gets no verdict, and a pointer to --static', async () => {
  const { exitCode, stderr } = await cli(projectOn('node', { 'src/ages.js': AGES }, { script: 'xo && ava' }), []);

  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringMatching(/with `ava`, and a full review needs Vitest, Jest, Mocha or node:test[^]*--static/),
  ]);
});
