import { describe, expect, test } from 'vitest';
import { filesThatMeet, findInterference } from '../../src/independence/between-files.js';
import { memoryRunner } from '../judge/memory-runner.js';
import { baselineOf, fileRef, resultOf } from '../judge/results.js';
import { bystander, ERROR } from './club-file.js';

const locks = ({ disk }) => void (disk.lock = true);
const wantsOpen = ({ disk }) => !disk.lock;
const BROKEN = { victim: 'reader', test: 0, error: ERROR, relation: 'breaks', other: 'locker' };

/** Each file is one test, or a list of them. */
async function interferenceIn(files, { isFlaky = () => false, ...options } = {}) {
  const suite = Object.fromEntries(
    Object.entries(files).map(([name, tests]) => [name, { tests: { ...[tests].flat() } }]),
  );
  const runner = memoryRunner(suite, options);
  const baselines = [];
  for (const name of Object.keys(suite)) baselines.push(baselineOf(name, await runner.run({ file: fileRef(name) })));
  const found = await findInterference(runner, baselines, isFlaky);
  return found.map(({ victim, other, ...rest }) => ({ ...rest, victim: victim.file.file, other: other.file.file }));
}

test.each([
  ['a writer and a reader, without the file that does neither', true, [['writes'], [], ['reads']], [0, 2]],
  ['two that use a service', true, [['shared-resource'], ['shared-resource']], [0, 1]],
  ['none when all only read', true, [['reads'], ['reads']], []],
  ['none when a writer is on its own', true, [['writes'], ['network']], []],
  ['all when they share a process', false, [[], []], [0, 1]],
  ['none when one file has the process to itself', false, [[]], []],
])('the files that can meet are %s', (_which, isolate, effectsOfEach, positions) => {
  const baselines = effectsOfEach.map((effects, position) =>
    baselineOf(`part-${position}.test.js`, resultOf([], { effects })),
  );

  expect(filesThatMeet(baselines, isolate)).toEqual(positions.map((position) => baselines[position]));
});

test('a file that never finishes meets no other', () => {
  const [hung, ...sound] = ['hung', 'done', 'done'].map((end, position) =>
    baselineOf(`part-${position}.test.js`, resultOf([], { end })),
  );

  expect(filesThatMeet([hung, ...sound], false)).toEqual(sound);
});

describe('a file that changes the result of another', () => {
  test.each([
    ['before it', { locker: locks, idle: bystander, reader: wantsOpen }],
    ['after it', { reader: wantsOpen, idle: bystander, locker: locks }],
  ])('is found when it stands %s', async (_where, files) => {
    expect(await interferenceIn(files)).toEqual([BROKEN]);
  });

  test('is found through a process that they share, with the very test that it breaks', async () => {
    const files = {
      locker: ({ worker }) => void (worker.lock = true),
      reader: [bystander, ({ worker }) => !worker.lock],
    };

    expect(await interferenceIn(files, { isolate: false })).toEqual([{ ...BROKEN, test: 1 }]);
  });

  test('is said to be needed when the other fails alone', async () => {
    expect(await interferenceIn({ locker: locks, reader: ({ disk }) => disk.lock === true })).toEqual([
      { ...BROKEN, relation: 'needs' },
    ]);
  });

  test('is named once for a file that is broken from both sides', async () => {
    expect(await interferenceIn({ locker: locks, reader: wantsOpen, later: locks })).toEqual([BROKEN]);
  });

  test('is traced for the first three files that it breaks', async () => {
    const found = await interferenceIn({
      locker: locks,
      first: wantsOpen,
      second: wantsOpen,
      third: wantsOpen,
      fourth: wantsOpen,
    });

    expect(found).toEqual(['first', 'second', 'third'].map((victim) => ({ ...BROKEN, victim })));
  });
});

describe('no file is blamed', () => {
  test.each([
    ['no files meet', {}],
    ['none changes a result', { locker: locks, idle: bystander, red: () => false }],
    ['the failure does not come again', { locker: locks, reader: ({ turn }) => turn !== 1 }],
    ['the failure comes without the other file too', { locker: locks, reader: ({ turn }) => turn === 0 }],
    ['the failure comes only once more', { locker: locks, reader: (world) => wantsOpen(world) || world.turn > 2 }],
    [
      'it takes two files at once',
      { locker: locks, bolter: ({ disk }) => void (disk.bolt = true), reader: ({ disk }) => !(disk.lock && disk.bolt) },
    ],
    ['the run together breaks off', { locker: locks, reader: (world) => wantsOpen(world) || world.stop('died') }],
    [
      'the file has an error outside its tests anyway',
      { locker: locks, reader: [({ strayError }) => strayError('Rejected.'), wantsOpen] },
    ],
  ])('when %s', async (_when, files) => {
    expect(await interferenceIn(files)).toEqual([]);
  });

  test('for the failure of a flaky test', async () => {
    expect(await interferenceIn({ locker: locks, reader: wantsOpen }, { isFlaky: () => true })).toEqual([]);
  });
});
