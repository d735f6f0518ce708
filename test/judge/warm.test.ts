import { describe, expect, test } from 'vitest';
import { judgeWarm } from '../../src/mutation/judge/warm.js';
import { WHOLE_FILE } from '../../src/runner/baseline.js';
import { callsAdult, checksAdult, invertedBefore, KILLED, SURVIVED, whenBroken } from './court.js';
import { taking } from './memory-runner.js';
import { TEST_LIMIT_MS } from './run-file.js';

const TIMED_OUT = { status: 'timeout', test: 0, how: 'crash', credited: true };
const KILLED_BY_FILE = { status: 'killed', how: 'crash', credited: true };

async function judge(file) {
  const { runner, attempt, court } = await invertedBefore(file);
  return judgeWarm(runner, attempt, court);
}

describe('a warm worker decides', () => {
  test.each([
    ['a kill by an assertion', checksAdult, KILLED],
    ['a kill by an exception', whenBroken(({ module }) => module.member.age), { ...KILLED, how: 'crash' }],
    ['a survival', callsAdult, SURVIVED],
    ['an endless loop', whenBroken(({ stop }) => stop('endless-loop')), TIMED_OUT],
    [
      'a kill by a stray error that comes again',
      whenBroken(({ strayError }) => strayError('Rejected.')),
      KILLED_BY_FILE,
    ],
  ])('%s', async (_what, admits, expected) => {
    expect(await judge({ tests: { admits } })).toEqual(expected);
  });

  test('a kill by a failed import, with no need to repeat it', async () => {
    const { runner, attempt, court } = await invertedBefore({ load: checksAdult, tests: { admits: callsAdult } });

    expect(await judgeWarm(runner, attempt, court)).toEqual({ ...KILLED, test: undefined });
    expect(runner.cost).toEqual({ trials: 2, workers: 0, restarts: 0 });
  });

  test('a kill by an effective test, though a hollow one fails before it', async () => {
    expect(await judge({ tests: { hollow: checksAdult, admits: checksAdult }, hollow: [0] })).toEqual({
      ...KILLED,
      test: 1,
    });
  });
});

describe('the real edit has to decide when', () => {
  test.each([
    [
      'a cache in the worker keeps the mutant from being reached',
      ({ worker, isAdult }) => (worker.answer ??= isAdult(30)),
    ],
    ['code of an earlier trial ran in a green run', whenBroken(({ runStaleCode }) => runStaleCode())],
    ['code of an earlier trial ran in a red run', whenBroken(({ runStaleCode }) => Boolean(runStaleCode()))],
    ['the worker dies', whenBroken(({ stop }) => stop('died'))],
    ['the worker hangs', whenBroken(({ stop }) => stop('hung'))],
    ['the test stays red without the mutant', ({ worker, isAdult }) => !(worker.refused ||= !isAdult(30))],
    ['a stray error does not come again', whenBroken(({ turn, strayError }) => turn > 1 || strayError('Rejected.'))],
    [
      'a stray error comes later without the mutant too',
      ({ isAdult, turn, strayError }) => (isAdult(30) && turn < 4) || strayError('Rejected.'),
    ],
  ])('%s', async (_when, admits) => {
    expect(await judge({ tests: { admits } })).toBeNull();
  });

  test.each([
    ['the killer', checksAdult, 0],
    ['the file, which kills by a stray error,', whenBroken(({ strayError }) => strayError('Rejected.')), WHOLE_FILE],
  ])('%s has once failed by itself', async (_who, admits, doubted) => {
    expect(await judge({ tests: { admits }, trust: { doubted: [doubted] } })).toBeNull();
  });
});

describe('a timeout', () => {
  const stalls = whenBroken(({ spend }) => spend(Number.POSITIVE_INFINITY));

  test.each([
    ['counts at once when the test needs under a tenth of its time', TEST_LIMIT_MS / 10 - 1, TIMED_OUT],
    ['is left to the real edit when the test needs a tenth of its time', TEST_LIMIT_MS / 10, null],
  ])('%s', async (_what, usualMs, expected) => {
    expect(await judge({ tests: { admits: taking(usualMs, stalls) } })).toEqual(expected);
  });

  test('outside the tests is left to the real edit when the file is no quicker without the mutant', async () => {
    expect(await judge({ load: stalls, tests: { admits: taking(100) } })).toBeNull();
  });
});

describe('a slow test that the mutant cannot touch', () => {
  test.each([
    ['runs in the trial and the control while it takes 25 ms', { slowMs: 25, killerMs: 0, selectable: true, runs: 2 }],
    ['is left out once it takes 26 ms', { slowMs: 26, killerMs: 0, selectable: true, runs: 0 }],
    [
      'is left out of the control alone while it takes half as long as the killer',
      { slowMs: 50, killerMs: 100, selectable: true, runs: 1 },
    ],
    [
      'is left out once it takes more than half as long as the killer',
      { slowMs: 51, killerMs: 100, selectable: true, runs: 0 },
    ],
    ['always runs where tests depend on each other', { slowMs: 500, killerMs: 0, selectable: false, runs: 2 }],
  ])('%s', async (_what, { slowMs, killerMs, selectable, runs }) => {
    const turns = [];
    const slow = taking(slowMs, ({ turn }) => turns.push(turn));

    const outcome = await judge({ tests: { slow, admits: taking(killerMs, checksAdult) }, trust: { selectable } });

    expect(outcome).toEqual({ ...KILLED, test: 1 });
    expect(turns.filter((turn) => turn > 0)).toHaveLength(runs);
  });

  test('still runs before a mutant is said to survive', async () => {
    const notes = ({ module, isAdult }) => void (module.admitted = isAdult(30));

    expect(await judge({ tests: { slow: taking(500), notes, reads: ({ module }) => module.admitted } })).toEqual({
      ...KILLED,
      test: 2,
    });
  });

  test('runs in its place when the mutant is reached on import', async () => {
    const load = ({ module, isAdult }) => void (module.admitted = isAdult(30));

    expect(
      await judge({ load, tests: { slow: taking(500, ({ module }) => module.admitted), admits: checksAdult } }),
    ).toEqual(KILLED);
  });
});
