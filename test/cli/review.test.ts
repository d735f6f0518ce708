import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readShards } from '../../src/review/shards.js';
import { makeProject, read } from '../support/project.js';
import { git } from '../support/repository.js';
import { run } from './in-process.js';

const HOLLOW = "import { it } from 'vitest';\nit('prices a ticket for a child', () => {});\n";
const withoutVitest = () =>
  makeProject({ 'shop/package.json': '{}', 'shop/test/price.test.js': HOLLOW }, { packages: [] });

test('hands its flags to the review, and writes the reports into the project', async () => {
  const top = withoutVitest();
  const { exitCode, stdout } = await run(top, [
    'shop',
    '--static',
    '--format',
    'json',
    '--threshold',
    '85',
    '--seed',
    '7',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    target: 'shop',
    seed: 7,
    result: { threshold: 85 },
    scope: { mode: 'static' },
  });
  expect([exitCode, fs.readdirSync(top), read(top, 'shop/reports/test-architect/report.json')]).toEqual([
    0,
    ['package.json', 'shop'],
    stdout,
  ]);
});

test('places findings from the top of the repository, even when the reports go there', async () => {
  const top = withoutVitest();
  git(top, 'init', '--quiet');
  await run(path.join(top, 'shop'), ['--static', '--out', '..']);
  expect(JSON.parse(read(top, 'codequality.json'))[0].location.path).toBe('shop/test/price.test.js');
});

test('leaves the report folder out of the review', async () => {
  const dir = makeProject(
    { 'test/price.test.js': HOLLOW, 'out/report.json': '{}', 'out/old.test.js': HOLLOW },
    { packages: [] },
  );
  const { stdout } = await run(dir, ['--static', '--format', 'json', '--out', 'out']);
  expect(JSON.parse(stdout).scope.test_files).toEqual(['test/price.test.js']);
  expect(fs.readdirSync(path.join(dir, 'out'))).not.toContain('shard.json');
});

test('stores the evidence of a shard for `merge`, even when the suite will not run', async () => {
  const top = withoutVitest();
  const { exitCode, stderr } = await run(top, ['shop', '--shard', '2/3', '--out', 'shard-2', '--no-cache']);
  expect([exitCode, stderr.split('\n')[0]]).toEqual([1, 'Reading the project']);
  expect(readShards(path.join(top, 'shard-2'))).toMatchObject([
    { index: 2, total: 3, evidence: { failure: { kind: 'will-not-run' } } },
  ]);
});

test('`baseline` accepts nothing from a suite that will not run', async () => {
  const { exitCode, stdout } = await run(withoutVitest(), ['baseline', 'shop', '--no-cache']);
  expect([exitCode, stdout.split('\n')[0]]).toEqual([
    1,
    'No baseline was written: a suite that does not run cannot be known debt.',
  ]);
});
