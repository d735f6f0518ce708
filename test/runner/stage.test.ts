import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { FALLBACK_PROBES_PATH } from '../../src/model/probes.js';
import { prepareStage, UNTOUCHED } from '../../src/runner/stage.js';
import { read, writeFiles } from '../support/project.js';
import { projectOptions, stageOf } from './places.js';

const FILES = { 'fare.js': 'four', 'zone.js': 'inner' };
const fareAs = (text) => new Map([['fare.js', text]]);
const fallbackOf = ({ copy }) => JSON.stringify(path.join(copy.scratch, 'probes.cjs'));

test('an overlay is laid with its probes pointed at the copy', async () => {
  const stage = await stageOf(FILES);
  await stage.set(fareAs(`require(${FALLBACK_PROBES_PATH})`), 'anything');
  expect(read(stage.copy.dir, 'fare.js')).toBe(`require(${fallbackOf(stage)})`);
});

test('files that were laid or put right are named once as changed', async () => {
  const stage = await stageOf(FILES);
  await stage.set(fareAs('free'), 'anything');
  writeFiles(stage.copy.dir, { 'zone.js': 'spoilt' });
  stage.undoWrites();
  expect([stage.takeChanged(), stage.takeChanged()]).toEqual([
    ['fare.js', 'zone.js'].map((file) => path.join(stage.copy.dir, file)),
    [],
  ]);
});

test.each([
  [undefined, []],
  [true, ['upload']],
])('with keepScratch %s, undoing writes leaves %j in the temp folder', async (keepScratch, left) => {
  const { surroundings, undoWrites } = await stageOf(FILES);
  writeFiles(surroundings.places.temp, { upload: 'photo' });
  undoWrites(keepScratch);
  expect(fs.readdirSync(surroundings.places.temp)).toEqual(left);
});

test('what global setup wrote outlasts trials, until the setup is forgotten', async () => {
  const { copy, surroundings, adopt, undoWrites, forgetSetup } = await stageOf(FILES);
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
  await expect(prepareStage(options)).rejects.toThrow(/^The disk is full: cannot write .*test-architect-copy-/);
  expect(options.copies()).toEqual([]);
});

describe.skipIf(process.platform === 'win32')('with a build command', () => {
  const config = { buildCommand: 'cat fare.js >> built.txt' };

  test('each overlay is built once, and the output outlasts trials', async () => {
    const stage = await stageOf(FILES, { config });
    const free = fareAs(' free');
    for (const overlay of [UNTOUCHED, UNTOUCHED, free, free]) await stage.set(overlay, 'anything');
    stage.undoWrites();
    expect(read(stage.copy.dir, 'built.txt')).toBe('four free');
  });

  test('every file counts as changed after a build', async () => {
    const stage = await stageOf(FILES, { config });
    await stage.set(UNTOUCHED, 'anything');
    expect([stage.takeChanged(), stage.takeChanged()]).toEqual(['all', []]);
  });

  test.each(['', '\uFEFF', '#!/usr/bin/env node\n'])(
    'instrumented code that starts with %j is spared the type check',
    async (start) => {
      const stage = await stageOf(FILES, { config });
      await stage.set(fareAs(start + FALLBACK_PROBES_PATH), 'anything');
      expect(read(stage.copy.dir, 'built.txt')).toBe(`${start}// @ts-nocheck\n${fallbackOf(stage)}`);
    },
  );

  test('a build that fails is reported with its output, without colours', async () => {
    const buildCommand = String.raw`printf '\033[31mfare.ts: no such type\033[39m' >&2; exit 2`;
    const stage = await stageOf(FILES, { config: { buildCommand } });
    const message = `The build command \`${buildCommand}\` failed.\nfare.ts: no such type`;
    await expect(stage.set(UNTOUCHED, 'anything')).rejects.toMatchObject({ name: 'BuildError', message });
  });

  test("a build has the copy's variables, and none of the Vitest around it", async () => {
    const stage = await stageOf(FILES, { config: { buildCommand: 'echo "$HOME,$VITEST" > built.txt' } });
    await stage.set(UNTOUCHED, 'anything');
    expect(read(stage.copy.dir, 'built.txt')).toBe(`${stage.surroundings.env.HOME},\n`);
  });

  test('a build is ended when the review is interrupted', { timeout: 15_000 }, async () => {
    const [review, interrupted] = [new AbortController(), new Error('Interrupted')];
    const stage = await stageOf(FILES, { config: { buildCommand: ': > started; sleep 30' }, signal: review.signal });
    const building = stage.set(UNTOUCHED, 'anything');
    await vi.waitUntil(() => fs.existsSync(path.join(stage.copy.dir, 'started')), { timeout: 10_000, interval: 5 });
    review.abort(interrupted);
    await expect(building).rejects.toBe(interrupted);
  });

  test('a build does not start once the review is interrupted', async () => {
    const [review, interrupted] = [new AbortController(), new Error('Interrupted')];
    const stage = await stageOf(FILES, { config, signal: review.signal });
    review.abort(interrupted);
    await expect(stage.set(UNTOUCHED, 'anything')).rejects.toBe(interrupted);
    expect(fs.existsSync(path.join(stage.copy.dir, 'built.txt'))).toBe(false);
  });

  test('the last good overlay is laid again after a build that failed', async () => {
    const stage = await stageOf(FILES, { config: { buildCommand: 'grep four fare.js' } });
    await stage.set(UNTOUCHED, 'anything');
    await expect(stage.set(fareAs('free'), 'anything')).rejects.toThrow(
      'The build command `grep four fare.js` failed.',
    );
    await stage.set(UNTOUCHED, 'anything');
    expect(read(stage.copy.dir, 'fare.js')).toBe('four');
  });
});
