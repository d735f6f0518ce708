import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openPool } from '../../src/runner/pool.js';
import { processors } from '../../src/runner/machine.js';
import { scratchFolder, writeFiles } from '../support/project.js';
import { configOf, FARES } from './fares.js';
import { projectOptions } from './places.js';

const STOPS = ['Harbour', 'Old Town', 'Airport', 'Depot'];

async function poolOn(options, workers) {
  const cores = vi.spyOn(os, 'availableParallelism').mockReturnValue(2);
  onTestFinished(() => cores.mockRestore());
  const pool = await openPool(options, workers);
  onTestFinished(pool.close);
  return pool;
}

async function sizeOf(pool) {
  const copies = new Set();
  await pool.onEach(async ({ dir }) => void copies.add(dir));
  return copies.size;
}

/** Code that claims a place outside the copy, and throws when that is taken. */
const claim = () => `import fs from 'node:fs';\nfs.mkdirSync(${JSON.stringify(path.join(scratchFolder(), 'lock'))}`;

test.each([
  ['there are no tests', () => ({}), 2],
  ['the config runs one file at a time', () => ({ ...FARES, ...configOf({ fileParallelism: false }) }), undefined],
  [
    'global setup writes outside the copy',
    () => ({
      ...FARES,
      ...configOf({ globalSetup: 'setup.js' }),
      'setup.js': `${claim()}, { recursive: true });\nexport default () => {};`,
    }),
    2,
  ],
  ['a second Vitest cannot start', () => ({ ...FARES, 'vitest.config.js': `${claim()});\nexport default {};` }), 2],
])('one runner does all the work when %s', async (_, files, workers) => {
  expect(await sizeOf(await poolOn(projectOptions(files()), workers))).toBe(1);
});

test('there is a runner for each core, and closing removes all their copies', async () => {
  const options = projectOptions(FARES);
  const pool = await poolOn(options, undefined);
  const size = await sizeOf(pool);
  await pool.close();
  expect([size, options.copies()]).toEqual([2, []]);
});

test('runners that were asked for take items in order; after a failure they finish what they hold and take no more', async () => {
  const pool = await poolOn(projectOptions({ ...FARES, ...configOf({ fileParallelism: false }) }), 2);
  await sizeOf(pool);
  const served = [];
  const serve = async (_, stop) => {
    if (stop === 'Old Town') throw new Error('The line is blocked');
    await new Promise((resolve) => setImmediate(resolve));
    served.push(stop);
  };
  await pool.share(['Airport', 'Depot', 'Zoo'], serve);
  await expect(pool.share(STOPS, serve)).rejects.toThrow('The line is blocked');
  expect(served).toEqual(['Airport', 'Depot', 'Zoo', 'Harbour']);
});

test.each([
  [{ 'cpu.max': '150000 100000\n' }, 2],
  [{ 'cpu.max': 'max 100000\n' }, 64],
  [{ 'cpu/cpu.cfs_quota_us': '50000\n', 'cpu/cpu.cfs_period_us': '100000\n' }, 1],
  [{ 'cpu/cpu.cfs_quota_us': '-1\n', 'cpu/cpu.cfs_period_us': '100000\n' }, 64],
])('a container with %j may use %i of 64 processors', (files, expected) => {
  const cores = vi.spyOn(os, 'availableParallelism').mockReturnValue(64);
  onTestFinished(() => cores.mockRestore());
  const cgroups = scratchFolder();
  writeFiles(cgroups, files);
  expect(processors(cgroups)).toBe(expected);
});

test('runners join while the tests sleep, until the project is edited', async () => {
  const nap = "import { test } from 'vitest';\ntest('naps', () => new Promise((wake) => setTimeout(wake, 400)));";
  const options = projectOptions({ 'nap.test.js': nap });
  const pool = await poolOn(options, 2);
  const trial = { file: pool.first.info.testFiles[0], warm: true };
  const [first, later] = [new Set(), new Set()];
  await pool.together(async (runner) => {
    for (first.add(runner); first.size < 3;) await runner.run(trial);
  });

  writeFiles(options.root, { 'nap.test.js': `${nap}\n` });
  await pool.share(Array(10 * first.size).fill(trial), async (runner, each) => {
    later.add(runner);
    await runner.run(each);
  });

  expect(later.size).toBe(first.size);
}, 120_000);

test('an interruption is reported in place of the failures that it caused, even while runners are opening', async () => {
  const [review, interrupted] = [new AbortController(), new Error('Interrupted')];
  const pool = await poolOn(projectOptions(FARES, { signal: review.signal }), 2);
  review.abort(interrupted);
  await expect(pool.onEach(() => Promise.reject(new Error('Vitest exited')))).rejects.toBe(interrupted);
});
