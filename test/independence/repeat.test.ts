import { describe, expect, test } from 'vitest';
import { plainRound, repeatFile, waveringIn } from '../../src/independence/repeat.js';
import { WHOLE_FILE } from '../../src/runner/baseline.js';
import { SPARE_PROBE } from '../judge/club.js';
import { byTurn } from '../judge/memory-runner.js';
import { failed, resultOf, TRUSTED } from '../judge/results.js';
import { bystander, ERROR, subjectFor } from './club-file.js';

const COLD = { ...TRUSTED, warm: false };
const FLAKY = { kind: 'flaky', test: 0, error: ERROR };
const ALWAYS_FAILS = { kind: 'always-fails', test: 0, error: ERROR };
const FOREVER = Number.POSITIVE_INFINITY;

/** `runs` counts the first one too. */
async function repeat(file, { repeats = 1, ...options } = {}) {
  const { subject, cost } = subjectFor(file, options);
  const first = await subject.probed({ warm: true, observe: true, keepScratch: true });
  const { result, trust, observations } = await repeatFile(subject, first, repeats);
  return { result, found: { trust, observations, runs: cost.trials } };
}

describe('a file that always passes', () => {
  test.each([
    [0, COLD],
    [1, TRUSTED],
    [4, TRUSTED],
  ])('is repeated %i times on request, and runs warm only if it was repeated', async (repeats, trust) => {
    const { found } = await repeat({ tests: { bystander } }, { repeats });

    expect(found).toEqual({ trust, observations: [], runs: 1 + repeats });
  });

  test.each([
    ['no two runs share a worker', bystander, { canWarm: false }, 2],
    ['code of an earlier run takes part', ({ reused, runStaleCode }) => !reused || runStaleCode(), {}, 2],
    [
      'a cache in the worker settles its counts after the first run',
      ({ worker, isAdult }) => (worker.answer ??= isAdult(30)),
      {},
      3,
    ],
  ])('does not run warm when %s', async (_when, admits, options, runs) => {
    const { found } = await repeat({ tests: { admits } }, options);

    expect(found).toEqual({ trust: COLD, observations: [], runs });
  });

  test.each([
    [50, true],
    [49, false],
  ])(
    'is noisy when its counts never settle; whether it runs warm after losing one probe of %i is %s',
    async (probes, warm) => {
      const wanders = ({ hit, turn }) => {
        for (let steady = 1; steady < probes; steady++) hit(steady);
        hit(SPARE_PROBE + turn);
      };

      const { found } = await repeat({ tests: { wanders } });

      expect(found.trust).toEqual({ ...TRUSTED, noisy: true, warm });
    },
  );
});

describe('a test', () => {
  test.each([
    [
      'that fails three plain runs always fails',
      { body: () => false, trust: { ...TRUSTED, unreliable: [0] }, observations: [ALWAYS_FAILS], runs: 5 },
    ],
    [
      'that passes twice and fails twice is flaky',
      { body: byTurn('+-'), trust: { ...COLD, unreliable: [0] }, observations: [FLAKY], runs: 6 },
    ],
    [
      'is followed until its second failure',
      { body: byTurn('+--+++-'), trust: { ...COLD, unreliable: [0] }, observations: [FLAKY], runs: 7 },
    ],
    [
      'is followed until its second pass',
      { body: byTurn('+-----+'), trust: { ...COLD, unreliable: [0] }, observations: [FLAKY], runs: 7 },
    ],
    [
      'that fails only in a warm worker is doubted after six plain runs',
      { body: ({ reused }) => !reused, trust: { ...COLD, doubted: [0] }, observations: [], runs: 8 },
    ],
    [
      'that passes only in a warm worker always fails after twelve',
      { body: ({ reused }) => reused, trust: { ...COLD, unreliable: [0] }, observations: [ALWAYS_FAILS], runs: 14 },
    ],
    [
      'that fails its first run and no other is doubted',
      { body: ({ turn }) => turn > 0, trust: { ...COLD, doubted: [0] }, observations: [], runs: 15 },
    ],
    [
      'that fails only with probes sends its file to runs without them',
      { body: ({ probed }) => !probed, trust: { ...COLD, probed: false }, observations: [], runs: 9 },
    ],
  ])('%s', async (_what, { body, trust, observations, runs }) => {
    const { found } = await repeat({ tests: { body, bystander } });

    expect(found).toEqual({ trust, observations, runs });
  });

  test('that fails with probes in its only such run is followed for all twelve plain runs', async () => {
    const { found } = await repeat({ tests: { body: ({ probed }) => !probed } }, { repeats: 0 });

    expect(found).toEqual({ trust: { ...COLD, probed: false }, observations: [], runs: 1 + 12 + 1 });
  });

  test('that fails once without probes is doubted, also where probes break another', async () => {
    const { found } = await repeat({ tests: { once: ({ turn }) => turn !== 2, allergic: ({ probed }) => !probed } });

    expect(found.trust).toEqual({ ...COLD, probed: false, doubted: [0] });
  });

  test('that only ever runs out of time is slow and doubted', async () => {
    const { found } = await repeat({ tests: { stalls: ({ turn, spend }) => turn % 2 === 0 || spend(FOREVER) } });

    expect(found).toMatchObject({
      trust: { ...COLD, doubted: [0] },
      observations: [{ kind: 'slow', test: 0, error: 'Timed out.' }],
    });
  });

  test('that trips over a file it left behind gets a second empty folder, and is flaky', async () => {
    const leavesLock = ({ disk, turn }) => {
      const wasFree = !disk.lock;
      disk.lock = true;
      return wasFree && turn > 0;
    };

    const { found } = await repeat({ tests: { leavesLock } });

    expect(found.observations).toEqual([FLAKY]);
  });
});

describe('a file', () => {
  test.each([
    ['that never loads is run once more', { load: () => false, trust: { ...COLD, unreliable: [WHOLE_FILE] }, runs: 2 }],
    [
      'that hangs is run once more',
      { load: ({ stop }) => stop('hung'), trust: { ...COLD, unreliable: [WHOLE_FILE] }, runs: 2 },
    ],
    [
      'that loads only without probes is run three times so, and once more with them',
      { load: ({ probed }) => !probed, trust: { ...COLD, probed: false }, runs: 5 },
    ],
    [
      'that hangs only without probes is not waited for twice',
      {
        load: ({ probed, reused, stop }) => (probed ? !reused : stop('hung')),
        trust: { ...COLD, unreliable: [WHOLE_FILE] },
        runs: 3,
      },
    ],
  ])('%s', async (_what, { load, trust, runs }) => {
    const { found } = await repeat({ load, tests: { bystander } });

    expect(found).toEqual({ trust, observations: [], runs });
  });
});

describe('the run that later trials are compared with', () => {
  test('has the states of the calmest plain run and the counts of the probed one', async () => {
    const wavers = (world) => {
      world.hit(SPARE_PROBE);
      return byTurn('---++')(world);
    };

    const { result } = await repeat({ tests: { wavers } });

    expect(result.tests).toMatchObject([{ state: 'passed', error: undefined, counts: [SPARE_PROBE, 1] }]);
  });

  test('is the earliest of equally calm plain runs', async () => {
    const { result } = await repeat({ tests: { even: byTurn('+-'), odd: byTurn('-+') } });

    expect(result.tests.map(({ state }) => state)).toEqual(['passed', 'failed']);
  });

  test('is a plain one where probes break the file, with what the probed one reached', async () => {
    const load = ({ hit, probed }) => {
      hit(SPARE_PROBE);
      return !probed;
    };

    const { result } = await repeat({ load, tests: { bystander } });

    expect(result).toMatchObject({ errors: [], ran: [0], outside: [SPARE_PROBE] });
  });
});

test('the runs of a round start in an empty folder and then share it', async () => {
  const { subject } = subjectFor({ tests: { counts: ({ disk }) => (disk.visits = (disk.visits ?? 0) + 1) < 3 } });
  await subject.plain({ keepScratch: true });

  const runs = await plainRound(subject, {}, 3);

  expect(runs.map(({ tests }) => tests[0].state)).toEqual(['passed', 'passed', 'failed']);
});

describe('the runs of one test', () => {
  const [pass, fail, late] = ['passed', failed(), failed('timeout')].map((test) => resultOf([test]));

  test.each([
    [
      'two passes and two failures',
      [pass, fail, pass, fail],
      { kind: 'flaky', test: 0, error: 'A failure by assertion.' },
    ],
    ['one pass and two failures', [pass, fail, fail], null],
    ['two passes, a failure and a timeout', [pass, pass, fail, late], null],
    [
      'two passes and two timeouts',
      [pass, pass, late, late],
      { kind: 'slow', test: 0, error: 'A failure by timeout.' },
    ],
    ['passes alone', [pass, pass], null],
  ])('are read as flaky, slow or neither: %s', (_what, runs, expected) => {
    expect(waveringIn(runs, 0)).toEqual(expected);
  });

  test.each([
    [
      'a hook that runs out of time',
      resultOf([], { errors: [{ kind: 'timeout', message: 'The hook timed out.' }] }),
      'The hook timed out.',
    ],
    ['a hang', resultOf([], { end: 'hung' }), 'The test file never finished.'],
  ])('show the file as slow for %s', (_what, stalled, error) => {
    expect(waveringIn([pass, pass, stalled, stalled], WHOLE_FILE)).toEqual({ kind: 'slow', test: WHOLE_FILE, error });
  });
});
