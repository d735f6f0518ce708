import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { PRICE, PRICE_TESTS, reviewJson } from '../change/shop.js';
import { cli, makeProject } from '../support/project.js';

const SHOP = { 'src/price.js': PRICE, 'test/price.test.js': PRICE_TESTS };

describe('input that allows no verdict', () => {
  it.each([
    [
      'a broken config',
      { 'test-architect.config.ts': 'export default {' },
      [],
      'test-architect.config.ts could not be loaded',
    ],
    [
      'a misspelt rule',
      { 'test-architect.config.json': '{ "rules": { "lost-kil": "off" } }' },
      [],
      'Did you mean "lost-kill"?',
    ],
    ['a broken package.json', { 'package.json': '{ "name": }' }, [], 'package.json:1 is not valid JSON'],
    [
      'a broken baseline',
      { 'test-architect.baseline.json': '{' },
      [],
      'test-architect.baseline.json:1 is not valid JSON',
    ],
    ['an AVA project', { 'package.json': '{ "scripts": { "test": "ava" } }' }, [], 'test-architect --static'],
    ['--since without git', {}, ['--since', 'main'], 'needs a git repository'],
  ])('gets a cause, a fix and exit code 2: %s', async (_, files, args, message) => {
    const { exitCode, stderr } = await cli(makeProject({ ...SHOP, ...files }), args);

    expect({ exitCode, lines: stderr.split('\n').length, stderr }).toEqual({
      exitCode: 2,
      lines: 2,
      stderr: expect.stringContaining(message),
    });
  });

  it('includes a source file of 50 MB', async () => {
    const dir = makeProject({ ...SHOP, 'src/table.js': '' });
    fs.truncateSync(path.join(dir, 'src/table.js'), 50_000_000);

    const result = await cli(dir, ['--depth', 'quick', '--workers', '1', '--no-cache']);

    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('src/table.js is 50.0 MB') });
  });
});

describe('a suite that will not run', () => {
  it.each([
    ['no node_modules', {}, [], 'package.json', 'npm install'],
    [
      'a syntax error in a source',
      { 'src/price.js': `${PRICE}const = 1;\n` },
      ['vitest'],
      'src/price.js',
      'Mend that line',
    ],
    [
      'a syntax error in a test',
      { 'test/price.test.js': `${PRICE_TESTS}const = 1;\n` },
      ['vitest'],
      'test/price.test.js',
      'Mend that line',
    ],
  ])('is IMPROVE with one critical issue: %s', async (_, files, packages, file_path, fix) => {
    const { exitCode, issues } = await reviewJson(makeProject({ ...SHOP, ...files }, { packages }), '--depth', 'quick');

    expect(exitCode).toBe(1);
    expect(issues.filter(({ priority }) => priority === 'critical')).toMatchObject([
      { file_path, fix: expect.stringContaining(fix) },
    ]);
  });
});
