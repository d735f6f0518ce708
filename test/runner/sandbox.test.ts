import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { FALLBACK_PROBES_PATH } from '../../src/model/probes.js';
import { openSandbox, UNTOUCHED } from '../../src/sandbox/sandbox.js';
import { read, writeFiles } from '../support/project.js';
import { projectOptions, sandboxOf } from './places.js';

const FILES = { 'fare.js': 'four', 'zone.js': 'inner' };
const fareAs = (text) => new Map([['fare.js', text]]);
const fallbackOf = ({ copy }) => JSON.stringify(path.join(copy.scratch, 'probes.cjs'));

test('an overlay is laid with its probes pointed at the copy', async () => {
  const sandbox = await sandboxOf(FILES);
  await sandbox.set(fareAs(`require(${FALLBACK_PROBES_PATH})`), 'anything');
  expect(read(sandbox.copy.dir, 'fare.js')).toBe(`require(${fallbackOf(sandbox)})`);
});

test('files that were laid or put right are named once as changed', async () => {
  const sandbox = await sandboxOf(FILES);
  await sandbox.set(fareAs('free'), 'anything');
  writeFiles(sandbox.copy.dir, { 'zone.js': 'spoilt' });
  sandbox.undoWrites();
  expect([sandbox.takeChanged(), sandbox.takeChanged()]).toEqual([
    ['fare.js', 'zone.js'].map((file) => path.join(sandbox.copy.dir, file)),
    [],
  ]);
});

test.each([
  [undefined, []],
  [true, ['upload']],
])('with keepScratch %s, undoing writes leaves %j in the temp folder', async (keepScratch, left) => {
  const { surroundings, undoWrites } = await sandboxOf(FILES);
  writeFiles(surroundings.places.temp, { upload: 'photo' });
  undoWrites(keepScratch);
  expect(fs.readdirSync(surroundings.places.temp)).toEqual(left);
});

test('what global setup wrote outlasts trials, until the setup is forgotten', async () => {
  const { copy, surroundings, adopt, undoWrites, forgetSetup } = await sandboxOf(FILES);
  const folders = [copy.dir, surroundings.places.temp];
  const seeded = () => folders.map((folder) => fs.existsSync(path.join(folder, 'seed.db')));
  for (const folder of folders) writeFiles(folder, { 'seed.db': 'stops' });
  adopt();
  undoWrites();
  expect(seeded()).toEqual([true, true]);
  forgetSetup();
  expect(seeded()).toEqual([false, false]);
});

test('a full disk is explained, and leaves no copy behind', async () => {
  const options = projectOptions(FILES);
  const write = vi.spyOn(fs, 'writeFileSync').mockImplementation(() => {
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  });
  onTestFinished(() => write.mockRestore());
  await expect(openSandbox(options)).rejects.toThrow(/^The disk is full: cannot write .*test-architect-copy-/);
  expect(options.copies()).toEqual([]);
});

describe.skipIf(process.platform === 'win32')('with a build command', () => {
  const config = { buildCommand: 'cat fare.js >> built.txt' };

  test('each overlay is built once, and the output outlasts trials', async () => {
    const sandbox = await sandboxOf(FILES, { config });
    const free = fareAs(' free');
    for (const overlay of [UNTOUCHED, UNTOUCHED, free, free]) await sandbox.set(overlay, 'anything');
    sandbox.undoWrites();
    expect(read(sandbox.copy.dir, 'built.txt')).toBe('four free');
  });

  test('every file counts as changed after a build', async () => {
    const sandbox = await sandboxOf(FILES, { config });
    await sandbox.set(UNTOUCHED, 'anything');
    expect([sandbox.takeChanged(), sandbox.takeChanged()]).toEqual(['all', []]);
  });

  test.each(['', '\uFEFF', '#!/usr/bin/env node\n'])(
    'instrumented code that starts with %j is spared the type check',
    async (start) => {
      const sandbox = await sandboxOf(FILES, { config });
      await sandbox.set(fareAs(start + FALLBACK_PROBES_PATH), 'anything');
      expect(read(sandbox.copy.dir, 'built.txt')).toBe(`${start}// @ts-nocheck\n${fallbackOf(sandbox)}`);
    },
  );

  test('a build that fails is reported with its output, without colours', async () => {
    const buildCommand = String.raw`printf '\033[31mfare.ts: no such type\033[39m' >&2; exit 2`;
    const sandbox = await sandboxOf(FILES, { config: { buildCommand } });
    const message = `The build command \`${buildCommand}\` failed.\nfare.ts: no such type`;
    await expect(sandbox.set(UNTOUCHED, 'anything')).rejects.toMatchObject({ name: 'BuildError', message });
  });

  test("a build has the copy's variables, and none of the Vitest around it", async () => {
    const sandbox = await sandboxOf(FILES, { config: { buildCommand: 'echo "$HOME,$VITEST" > built.txt' } });
    await sandbox.set(UNTOUCHED, 'anything');
    expect(read(sandbox.copy.dir, 'built.txt')).toBe(`${sandbox.surroundings.env.HOME},\n`);
  });

  test('a build is ended when the review is interrupted', { timeout: 15_000 }, async () => {
    const [review, interrupted] = [new AbortController(), new Error('Interrupted')];
    const sandbox = await sandboxOf(FILES, {
      config: { buildCommand: ': > started; sleep 30' },
      signal: review.signal,
    });
    const building = sandbox.set(UNTOUCHED, 'anything');
    await vi.waitUntil(() => fs.existsSync(path.join(sandbox.copy.dir, 'started')), { timeout: 10_000, interval: 5 });
    review.abort(interrupted);
    await expect(building).rejects.toBe(interrupted);
  });

  test('a build does not start once the review is interrupted', async () => {
    const [review, interrupted] = [new AbortController(), new Error('Interrupted')];
    const sandbox = await sandboxOf(FILES, { config, signal: review.signal });
    review.abort(interrupted);
    await expect(sandbox.set(UNTOUCHED, 'anything')).rejects.toBe(interrupted);
    expect(fs.existsSync(path.join(sandbox.copy.dir, 'built.txt'))).toBe(false);
  });

  test('the last good overlay is laid again after a build that failed', async () => {
    const sandbox = await sandboxOf(FILES, { config: { buildCommand: 'grep four fare.js' } });
    await sandbox.set(UNTOUCHED, 'anything');
    await expect(sandbox.set(fareAs('free'), 'anything')).rejects.toThrow(
      'The build command `grep four fare.js` failed.',
    );
    await sandbox.set(UNTOUCHED, 'anything');
    expect(read(sandbox.copy.dir, 'fare.js')).toBe('four');
  });
});

test("a script's build is not run again for code that it has built, and always finds the files as it left them", async () => {
  const sandbox = await sandboxOf({ 'fare.js': 'four' });
  const command = 'cat dist/* >> "$HOME/../found"; rm -rf dist; mkdir dist; cp fare.js "dist/$(cat fare.js)"';
  sandbox.buildWith([{ command, how: {} }]);
  const [untouched, probed, five, six] = ['four', 'probed', 'five', 'six'].map((text) => new Map([['fare.js', text]]));
  const outputs = [];
  for (const overlay of [untouched, probed, untouched, five, probed, six, untouched, probed]) {
    await sandbox.set(overlay, [five, six].includes(overlay) ? [] : 'anything');
    outputs.push(fs.readdirSync(path.join(sandbox.copy.dir, 'dist')).join());
  }
  expect(outputs.join(' ')).toBe('four probed four five probed six four probed');
  expect(read(sandbox.copy.scratch, 'found')).toBe('fourprobedfive');
});
