import { describe, expect, test } from 'vitest';
import { OUTSIDE_TESTS } from '../../src/mutation/judge/attempt.js';
import { editedText, judgeByRealEdit, passesControl, toleratedTests } from '../../src/mutation/judge/real-edit.js';
import { WHOLE_FILE } from '../../src/runner/baseline.js';
import { INVERTED, TEXTS } from './club.js';
import { callsAdult, checksAdult, invertedBefore, juryFrom, KILLED, SURVIVED, whenBroken } from './court.js';
import { baselineOf, failed, resultOf } from './results.js';

const TIMED_OUT = { status: 'timeout', test: 0, how: 'crash', credited: true };
const RED_ANYWAY = {
  status: 'not-measured',
  note: 'test/adult.test.js also failed without the mutant when it was run again.',
};
const LONGEST_WAIT_MS = 120_000;
const GRACE_MS = 1000;

async function judge(file, options) {
  const { runner, attempt, court } = await invertedBefore(file, { realEditsOnly: true, ...options });
  return judgeByRealEdit(runner, attempt, court);
}

const twoTests = ({ hollow, ...trust }) =>
  juryFrom(baselineOf('test/adult.test.js', resultOf(['passed', 'passed']), trust), hollow);

test('the edit replaces the span of the mutant and nothing else', () => {
  expect(editedText(TEXTS[INVERTED.file], INVERTED)).toBe('age < 18');
});

describe('a real edit', () => {
  test.each([
    ['is killed by a test that checks it', checksAdult, KILLED],
    ['survives a test that only calls it', callsAdult, SURVIVED],
    ['cannot hide behind a cache in the worker', ({ worker, isAdult }) => (worker.answer ??= isAdult(30)), KILLED],
    [
      'is a timeout when the test runs out of time twice',
      whenBroken(({ spend }) => spend(Number.POSITIVE_INFINITY)),
      TIMED_OUT,
    ],
    [
      'survives when the test runs out of time once',
      whenBroken(({ spend, turn }) => turn > 1 || spend(Number.POSITIVE_INFINITY)),
      SURVIVED,
    ],
    ['is killed when the worker dies twice', whenBroken(({ stop }) => stop('died')), { ...KILLED, how: 'crash' }],
    ['survives when the worker dies once', whenBroken(({ stop, turn }) => turn > 1 || stop('died')), SURVIVED],
  ])('%s', async (_what, admits, expected) => {
    expect(await judge({ tests: { admits } })).toEqual(expected);
  });

  test('is a timeout by the file when its import hangs twice', async () => {
    expect(await judge({ load: whenBroken(({ stop }) => stop('hung')), tests: { callsAdult } })).toEqual({
      ...TIMED_OUT,
      test: undefined,
    });
  });

  test('survives an error outside the tests that comes only once in a doubted file', async () => {
    expect(
      await judge({
        load: whenBroken(({ turn }) => turn > 1),
        tests: { callsAdult },
        trust: { doubted: [WHOLE_FILE] },
      }),
    ).toEqual(SURVIVED);
  });

  test('survives a doubted test that fails only once', async () => {
    expect(await judge({ tests: { admits: whenBroken(({ turn }) => turn > 1) }, trust: { doubted: [0] } })).toEqual(
      SURVIVED,
    );
  });

  test('survives a file that probes would break', async () => {
    expect(
      await judge({ tests: { admits: ({ probed }) => !probed }, trust: { probed: false } }, { keepsSwitches: true }),
    ).toEqual(SURVIVED);
  });

  test.each([
    { limitMs: 60_000, spentMs: 60_000, expected: SURVIVED },
    { limitMs: 600_000, spentMs: LONGEST_WAIT_MS + GRACE_MS, expected: SURVIVED },
    { limitMs: 600_000, spentMs: LONGEST_WAIT_MS + GRACE_MS + 1, expected: TIMED_OUT },
  ])(
    'that slows a test to $spentMs of its $limitMs ms has the status $expected.status',
    async ({ limitMs, spentMs, expected }) => {
      expect(await judge({ limitMs, tests: { admits: whenBroken(({ spend }) => spend(spentMs)) } })).toEqual(expected);
    },
  );
});

describe('a test that has turned red for good', () => {
  const tests = { admits: (world) => callsAdult(world) && world.turn === 0 };

  test.each([
    ['the file reaches beyond its process', { effects: ['network'] }, {}],
    ['there is a global setup', {}, { globalSetup: () => ({}) }],
    ['a warm worker could not decide', {}, { realEditsOnly: false }],
  ])('kills nothing when %s', async (_when, file, options) => {
    expect(await judge({ tests, ...file }, options)).toEqual(RED_ANYWAY);
  });

  test('is not looked for where nothing outlives a process', async () => {
    const { runner, attempt, court } = await invertedBefore(
      { tests: { admits: checksAdult } },
      { realEditsOnly: true },
    );

    await judgeByRealEdit(runner, attempt, court);

    expect(runner.cost).toEqual({ trials: 1, workers: 1, restarts: 0 });
  });
});

describe('what global setup made', () => {
  const globalSetup = () => ({ seats: 1 });

  test('is made anew when an earlier trial has used it up', async () => {
    const { runner, attempt, court } = await invertedBefore(
      { tests: { admits: (world) => callsAdult(world) && world.fixture.seats-- > 0 } },
      { globalSetup },
    );

    expect(await judgeByRealEdit(runner, attempt, court)).toEqual(SURVIVED);
    expect(runner.cost.restarts).toBe(1);
  });

  test('may be spoilt by the mutant itself, which is killed and leaves it whole', async () => {
    const admits = ({ fixture, isAdult }) => (fixture.seats -= isAdult(30) ? 0 : 1) > 0;
    const { runner, attempt, court } = await invertedBefore({ tests: { admits } }, { globalSetup });

    expect(await judgeByRealEdit(runner, attempt, court)).toEqual(KILLED);
    expect(await runner.run({ file: attempt.jury.baseline.file })).toMatchObject({ tests: [{ state: 'passed' }] });
  });
});

describe('where the tests run built output', () => {
  const file = { tests: { admits: checksAdult }, effects: ['reads'] };

  test('an edit that breaks the build is not measured', async () => {
    expect(await judge(file, { builds: checksAdult })).toEqual({
      status: 'not-measured',
      note: 'The build command fails with this edit.',
    });
  });

  test('a mutant with a switch needs no new build', async () => {
    expect(await judge(file, { builds: checksAdult, keepsSwitches: true })).toEqual(KILLED);
  });

  test('any other failure of the runner is passed on', async () => {
    const builds = whenBroken(() => {
      throw new Error('The disk is full.');
    });

    await expect(judge(file, { builds })).rejects.toThrow('The disk is full.');
  });
});

describe('a control run', () => {
  const errors = [{ kind: 'crash' }];

  test.each([
    ['passes when the killer is green', resultOf(['passed', 'skipped']), 0, [], true],
    ['fails when the killer did not run', resultOf(['skipped', 'passed']), 0, [], false],
    ['fails when another test is red', resultOf(['passed', failed()]), 0, [], false],
    ['passes when only an unreliable test is red', resultOf(['passed', failed()]), 0, [1], true],
    ['passes when the run had stopped in an unreliable test', resultOf([failed(), 'passed']), 0, [0], true],
    ['fails when it breaks off', resultOf(['passed', 'passed'], { end: 'endless-loop' }), 0, [], false],
    ['passes for an error outside the tests that is gone', resultOf(['passed', 'passed']), undefined, [], true],
    [
      'fails for an error outside the tests that is still there',
      resultOf(['passed', 'passed'], { errors }),
      undefined,
      [],
      false,
    ],
    [
      'passes in a file that is always red, when its tests run',
      resultOf(['passed', 'skipped'], { errors }),
      undefined,
      [WHOLE_FILE],
      true,
    ],
    ['fails in a file that is always red, when no test runs', resultOf([], { errors }), undefined, [WHOLE_FILE], false],
  ])('%s', (_what, control, killer, unreliable, expected) => {
    expect(passesControl(control, { ...KILLED, test: killer }, { jury: twoTests({ unreliable }) })).toBe(expected);
  });
});

test.each([
  ['no test when all are effective', {}, [], []],
  ['a hollow test, as an effective one may follow', { hollow: [0] }, [0], [0]],
  ['no test when all are hollow', { hollow: [0, 1] }, [0], []],
  ['an unreliable test', { unreliable: [1], hollow: [0] }, [0], [1]],
  ['any test when one is unreliable and the mutant runs on import', { unreliable: [1] }, [OUTSIDE_TESTS], undefined],
  ['any test when one is unreliable and nobody knows where the mutant runs', { unreliable: [1] }, [], undefined],
])('a trial goes on after the failure of %s', (_which, jury, tests, expected) => {
  expect(toleratedTests({ jury: twoTests(jury), tests })).toEqual(expected);
});
