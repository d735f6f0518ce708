import { describe, expect, test } from 'vitest';
import { examineFile } from '../../src/independence/examine-file.js';
import { NO_JOURNAL } from '../../src/runner/baseline.js';
import { byTurn } from '../judge/memory-runner.js';
import { TRUSTED } from '../judge/results.js';
import { bystander, signsUpChild, subjectFor, wantsChild, wantsNoChild } from './club-file.js';

const SOUND = { tests: { bystander, signsUpChild } };
const FLAKY_WHEN_REVERSED = { tests: { wavers: (world) => wantsNoChild(world) || world.turn % 2 === 1, signsUpChild } };
const no = () => false;
const yes = () => true;

async function examine(file, plan = {}) {
  const { subject, cost } = subjectFor(file);
  const fingerprintOf = ({ tests }) => tests.map(({ state }) => state).join();
  const whole = {
    depth: 'quick',
    seed: 1,
    testsAlone: 0,
    needsRepeats: yes,
    needsReordering: yes,
    fingerprintOf,
    journal: NO_JOURNAL,
    ...plan,
  };
  const { baseline, observations, testsRunAlone } = await examineFile(subject, whole);
  const trust = Object.fromEntries(Object.keys(TRUSTED).map((key) => [key, baseline[key]]));
  return {
    baseline,
    found: { trust, kinds: observations.map(({ kind, test }) => `${kind} ${test}`), testsRunAlone },
    runs: cost.trials,
  };
}

test.each([
  ['sound is trusted in full', { file: SOUND, trust: TRUSTED, kinds: [] }],
  [
    'order-dependent is always run whole',
    {
      file: { tests: { signsUpChild, wantsChild } },
      trust: { ...TRUSTED, selectable: false },
      kinds: ['order 1', 'fails-alone 1'],
    },
  ],
  [
    'red by its own fault has a failing test',
    { file: { tests: { bystander, wantsChild } }, trust: { ...TRUSTED, unreliable: [1] }, kinds: ['always-fails 1'] },
  ],
  [
    'red by its order has no failing test',
    {
      file: { tests: { signsUpChild, wantsNoChild } },
      trust: { ...TRUSTED, unreliable: [1], selectable: false },
      kinds: ['order 1'],
    },
  ],
  [
    'flaky in another order loses that test as a killer',
    { file: FLAKY_WHEN_REVERSED, trust: { ...TRUSTED, unreliable: [0], selectable: false }, kinds: ['flaky 0'] },
  ],
])('a file that is %s', async (_what, { file, trust, kinds }) => {
  const { found } = await examine(file);

  expect(found).toEqual({ trust, kinds, testsRunAlone: 0 });
});

describe('a file that needs no checks', () => {
  const unchecked = { needsRepeats: no, needsReordering: no };

  test('runs once, and is trusted with nothing but probes', async () => {
    const { found, runs } = await examine(SOUND, unchecked);

    expect(found).toEqual({ trust: { ...TRUSTED, warm: false, selectable: false }, kinds: [], testsRunAlone: null });
    expect(runs).toBe(1);
  });

  test('is repeated all the same when it fails, and known by its calmest run', async () => {
    const { found, baseline } = await examine({ tests: { wavers: byTurn('-+') } }, unchecked);

    expect(found.kinds).toEqual(['flaky 0']);
    expect(baseline.fingerprint).toBe('passed');
  });
});

test('what the repeats wrote is gone before the tests are reordered', async () => {
  const tests = { writes: ({ disk }) => void (disk.card = true), reads: ({ disk }) => disk.card === true };

  const { found } = await examine({ tests, effects: ['writes'] });

  expect(found.kinds).toEqual(['order 1', 'fails-alone 1']);
});

describe('with a journal, a second examination', () => {
  test.each([
    ['a sound file', SOUND],
    ['an order-dependent file', { tests: { signsUpChild, wantsChild } }],
  ])('of %s finds the same in one run', async (_what, file) => {
    const journal = new Map();

    const first = await examine(file, { journal });
    const second = await examine(file, { journal });

    expect(second.found).toEqual(first.found);
    expect(second.runs).toBe(1);
  });

  test.each([
    ['a file that is red', { tests: { bystander, wantsChild } }, {}],
    ['a file that uses a shared resource', { ...SOUND, effects: ['shared-resource'] }, {}],
    ['a file with a doubted test', { tests: { cold: ({ reused }) => !reused } }, { needsReordering: no }],
    ['a file that was not repeated', SOUND, { needsRepeats: no, needsReordering: no }],
  ])('of %s has nothing to go by', async (_what, file, plan) => {
    const journal = new Map();

    await examine(file, { journal, ...plan });

    expect([...journal.values()]).toEqual([]);
  });

  test('does not take over a flake that reordering found', async () => {
    const journal = new Map();
    await examine(FLAKY_WHEN_REVERSED, { journal });

    const { found } = await examine(SOUND, { journal });

    expect(found.kinds).toEqual([]);
  });

  test('at a greater depth does all of its own runs', async () => {
    const journal = new Map();
    await examine(SOUND, { journal });

    const { runs } = await examine(SOUND, { journal, depth: 'standard' });

    // The first run, two repeats and the reversed order.
    expect(runs).toBe(4);
  });
});
