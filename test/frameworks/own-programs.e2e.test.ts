/** @module-tag slow */
import { expect, test } from 'vitest';
import { boundaries, reviewOf } from '../engine/review-of.js';
import { cli, makeProject } from '../support/project.js';
import { AGES, agesTest, projectOn, testFile } from './projects.js';

const QUICK = ['--depth', 'quick', '--workers', '1'];
const statuses = (report) => Object.values(boundaries(report));
const SENIOR = testFile('jest', "const { isSenior } = require('../src/ages.js');", {
  'takes sixty-four for not senior': 'expect(isSenior(64)).toBe(false);',
});

test.each([
  "process.argv.push('ages'); require('jest').run();",
  "require('jest').runCLI({ _: ['ages'], runInBand: true }, [process.cwd()]).then(({ results }) => results.success);",
])('a test that `%s` leaves out kills nothing', async (program) => {
  const files = { 'src/ages.js': AGES, 'test/ages.test.js': agesTest('jest'), 'test/senior.test.js': SENIOR };
  const dir = projectOn('jest', { ...files, 'scripts/test.js': program }, { script: 'node scripts/test.js' });

  expect(statuses(await reviewOf(dir, QUICK))).toEqual(['killed', 'survived']);
});

test('a program that sets Mocha up gets no verdict, unless the runner is named', async () => {
  const program = "new (require('mocha'))().addFile('test/ages.test.js').run();";
  const files = { 'src/ages.js': AGES, 'test/ages.test.js': agesTest('mocha'), 'scripts/test.js': program };
  const dir = projectOn('mocha', files, { script: 'node scripts/test.js' });

  expect(await cli(dir, QUICK)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('"runner" to "mocha"') });
  expect((await reviewOf(dir, [...QUICK, '--runner', 'mocha'])).notices).toContainEqual(
    expect.stringContaining("Mocha's config alone"),
  );
});

test('a script that breaks off before it gives Vitest its flags gets no verdict', async () => {
  const dir = makeProject({
    'package.json': '{ "scripts": { "test": "ls missing && vitest run --dir unit" } }',
    'unit/a.test.js': '',
  });

  expect(await cli(dir, QUICK)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('before it has started all'),
  });
});

test('a Jest reporter that fails the run kills a mutant, and one that only reports is not run', async () => {
  const dir = projectOn('jest', {
    'src/ages.js': "exports.greet = (age) => { if (age > 64) process.stdout.emit('senior'); return 'Hello'; };",
    'test/ages.test.js': testFile('jest', "const { greet } = require('../src/ages.js');", {
      'greets a guest of sixty-four':
        "process.stdout.once('senior', () => (process.env.WARNED = '1')); expect(greet(64)).toBe('Hello'); if (process.env.WARNED) console.warn('old');",
    }),
    'jest.config.json': '{ "verbose": false, "reporters": ["./scripts/quiet.js", "./scripts/publish.js"] }',
    'scripts/quiet.js': `module.exports = class {
      onTestResult(_, result) { if (result.console) this.error = new Error('A test printed.'); }
      getLastError() { return this.error; }
    };`,
    'scripts/publish.js': 'module.exports = class { onRunStart() { process.kill(process.pid); } };',
  });

  expect(statuses(await reviewOf(dir, QUICK))).toEqual(['killed']);
});
