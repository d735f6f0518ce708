/** @module-tag slow */
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { cli, makeProject, scratchFolder, writeFiles } from '../support/project.js';
import { AGES, AGES_TEST, reviewOf } from './review-of.js';

const QUICK = ['--depth', 'quick'];

/** Each knob lies in another kind of file, and turning it changes a verdict. */
const KNOBS = {
  source: (on) => ({ 'src/ages.js': AGES.replace('64', on ? '30' : '64') }),
  importedSource: (on) => ({ 'src/limits.js': `export const FULL = ${on ? 10 : 12};\n` }),
  test: (on) => ({ 'test/ages.test.js': AGES_TEST.replace('isAdult(18)', on ? 'isAdult(19)' : 'isAdult(18)') }),
  helper: (on) => ({ 'test/helpers.js': `export const crowd = ${on ? 12 : 15};\n` }),
  fixture: (on) => ({ 'test/guests.txt': on ? '10' : '14' }),
  config: (on) => ({ 'vitest.config.mjs': `export default { test: { env: { GUESTS: '${on ? 12 : 13}' } } };\n` }),
};
const ROOM = {
  'src/room.js': "import { FULL } from './limits.js';\nexport const isFull = (guests) => guests >= FULL;\n",
  'test/room.test.js': `import { expect, test } from 'vitest';
import { isFull } from '../src/room.js';
import { crowd } from './helpers.js';
test('a crowd fills the room', () => expect([crowd, Number(process.env.GUESTS)].map(isFull)).toEqual([true, true]));
`,
  'test/list.test.js': `import fs from 'node:fs';
import { expect, test } from 'vitest';
import { isFull } from '../src/room.js';
test('the list nearly fills the room', () => expect(isFull(Number(fs.readFileSync('test/guests.txt')) + 2)).toBe(true));
`,
};

const withoutTime = (report) => ({ ...report, timestamp: null, trend: null });

/** A project that notes each run of its tests outside the copy. */
function countingProject() {
  const log = path.join(scratchFolder(), 'runs');
  const plugin = `{ name: 'count', transform(_, id) { if (id.endsWith('.test.js')) fs.appendFileSync(${JSON.stringify(log)}, '.'); } }`;
  const dir = makeProject({
    'src/ages.js': AGES,
    'test/ages.test.js': AGES_TEST,
    'vitest.config.mjs': `import fs from 'node:fs';\nexport default { plugins: [${plugin}] };`,
  });
  return { dir, runs: () => fs.statSync(log).size };
}

const cacheFiles = (dir) =>
  fs
    .readdirSync(path.join(dir, 'node_modules/.cache'), { recursive: true })
    .filter((file) => /\.jsonl?$/.test(file))
    .map((file) => path.join(dir, 'node_modules/.cache', file));

test('a cached review equals a cold one after every edit of a random sequence', { tags: 'slow' }, async () => {
  const names = Object.keys(KNOBS);
  const [edits] = fc.sample(fc.shuffledSubarray(names, { minLength: names.length }), { seed: 11, numRuns: 1 });
  const dir = makeProject({ ...ROOM, ...Object.assign({}, ...names.map((name) => KNOBS[name](false))) });
  await reviewOf(dir, QUICK);
  // Each step also undoes the one before, so that no earlier kill can mask it.
  for (const [step, name] of edits.entries()) {
    writeFiles(dir, { ...KNOBS[edits[step - 1]]?.(false), ...KNOBS[name](true) });
    expect(withoutTime(await reviewOf(dir, QUICK)), `after editing the ${name}`).toEqual(
      withoutTime(await reviewOf(dir, [...QUICK, '--no-cache'])),
    );
  }
});

test('a rerun with nothing changed runs no test', async () => {
  const { dir, runs } = countingProject();
  const cold = await reviewOf(dir, QUICK);
  const before = runs();
  expect(withoutTime(await reviewOf(dir, QUICK))).toEqual(withoutTime(cold));
  expect(runs()).toBe(before);
});

test('a damaged cache is dropped with a notice', async () => {
  const dir = makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': AGES_TEST });
  const cold = await reviewOf(dir, QUICK);
  for (const file of cacheFiles(dir))
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll('"killed"', '"survived"'));
  const again = await reviewOf(dir, QUICK);
  expect(again.mutations).toEqual(cold.mutations);
  expect(again.notices).toContainEqual(expect.stringContaining('cache was damaged'));
});

test('a killed run leaves its verdicts for the next', async () => {
  const slow = `${AGES_TEST}import { beforeAll } from 'vitest';\nbeforeAll(() => new Promise((resolve) => setTimeout(resolve, 150)));\n`;
  const dir = makeProject({ 'src/ages.js': AGES, 'test/ages.test.js': slow });
  const verdictsKept = () =>
    fs
      .readFileSync(
        cacheFiles(dir).find((file) => file.endsWith('.jsonl')),
        'utf8',
      )
      .split('\n')
      .filter((line) => line.includes('"status"'));
  const running = cli(dir, [...QUICK, '--workers', '1']);
  await vi.waitFor(() => expect(verdictsKept()).not.toHaveLength(0), { timeout: 60_000, interval: 20 });
  running.kill('SIGKILL');
  await running;
  await reviewOf(dir, QUICK);
  expect(verdictsKept()).toEqual([...new Set(verdictsKept())]);
});
