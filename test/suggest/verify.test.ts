import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PRIVATE_VALUE, verify } from '../../src/suggest/verify.js';
import { syntaxOf } from '../support/syntax.js';
import { findingOf, mutantOf, STYLE } from './findings.js';
import { apiOf, call, equals, exported, FILE } from './scenarios.js';

const SOURCE =
  'export const scale = { _weigh() { return 4; } };\nexport const ship = (grams) => (grams > 500 ? 9 : 4);';
const MUTANTS = [
  mutantOf('shift', SOURCE.indexOf('> 500'), '>', '>='),
  mutantOf('free', SOURCE.indexOf('9'), '9', '0'),
];
const TEST_FILE = 'test/shop.test.ts';
const PASSED = { state: 'passed' };
const FAILED = { state: 'failed', error: { kind: 'assertion', message: 'expected 9 to be 4\n  at shop.test.ts' } };
const NOT_CAUGHT = 'An input told them apart in the search, but its test did not fail with the real edit.';
const refused = (fault) => `An input told them apart, but its test ${fault}.`;
const shipping = (grams, price, ...kills) => findingOf([call(0, 'ship', grams)], equals(price), { kills });
const both = () => [shipping(500, 4, 'shift'), shipping(900, 9, 'free')];

/** Tests pass on the original and fail on an edit, except where `answer` gives a trial another result. */
async function verified(findings, { answer = () => ({}), leftMs = () => Infinity, config } = {}) {
  const trials = [];
  const rejected = {};
  async function run({ overlay, tests, warm }) {
    const edit = overlay.get(FILE)?.slice(SOURCE.indexOf('grams >'));
    const trial = `${tests.join()}${warm ? ' warm' : ''}${edit ? ` on ${edit}` : ''}`;
    trials.push(trial);
    return { errors: [], tests: findings.map(() => (edit ? FAILED : PASSED)), ...answer(trial, trials.length) };
  }
  const file = await verify(findings, {
    runner: { run, outbox: '/scratch/copy-81/outbox' },
    mayShowSecret: (text) => text.includes('hunter2'),
    project: syntaxOf({ [FILE]: SOURCE, [TEST_FILE]: '' }, config).project,
    vitestProject: '',
    options: {
      file: TEST_FILE,
      style: STYLE,
      api: apiOf(),
      mutants: new Map(MUTANTS.map((mutant) => [mutant.id, mutant])),
    },
    leftMs,
    reject: (id, why) => (rejected[id] = why),
  });
  const kept = file && file.tests.map(({ call: text, finding }) => [text, ...finding.kills.keys()].join(' '));
  return { trials, verdict: { kept, rejected } };
}

describe('the trials of new tests', () => {
  test('run forwards, backwards, alone, and then on each real edit', async () => {
    expect(await verified(both())).toEqual({
      trials: ['0,1', '1,0', '0 warm', '1 warm', '0 on grams >= 500 ? 9 : 4);', '1 on grams > 500 ? 0 : 4);'],
      verdict: { kept: ['ship(500) shift', 'ship(900) free'], rejected: {} },
    });
  });

  test('run a single test just twice on the original', async () => {
    expect((await verified([shipping(500, 4, 'shift')])).trials).toEqual(['0', '0', '0 on grams >= 500 ? 9 : 4);']);
  });

  test.each([
    ['0,1', ['0,1', '0']],
    ['1,0', ['0,1', '1,0', '0']],
    ['0 warm', ['0,1', '1,0', '0 warm', '1 warm', '0']],
  ])('start over without a test that fails in the trial %s', async (failing, start) => {
    const { trials } = await verified(both(), {
      answer: (trial) => (trial === failing ? { tests: [FAILED, PASSED] } : {}),
    });

    expect(trials).toEqual([...start, '0', '0 on grams > 500 ? 0 : 4);']);
  });
});

describe('a test that is offered', () => {
  const firstTrial = (result) => ({ answer: (_, number) => (number === 1 ? result : {}) });

  test.each([
    [
      'fails',
      { tests: [PASSED, FAILED] },
      `did not pass on the original. The result depends on earlier calls, or on ${PRIVATE_VALUE}`,
    ],
    ['hangs', { tests: [], stoppedIn: 1 }, 'did not pass on the original'],
  ])('is not one that %s on the original', async (_, result, fault) => {
    expect((await verified(both(), firstTrial(result))).verdict).toEqual({
      kept: ['ship(500) shift'],
      rejected: { free: refused(fault) },
    });
  });

  test('is none of a file that leaves an error behind', async () => {
    const why = refused('did not pass on the original');

    const { verdict } = await verified(both(), firstTrial({ errors: [{ message: 'Unhandled rejection' }] }));

    expect(verdict).toEqual({ kept: null, rejected: { shift: why, free: why } });
  });

  test.each([
    ['passes', { tests: [PASSED, PASSED] }],
    ['only times out', { tests: [PASSED, { state: 'failed', error: { kind: 'timeout' } }] }],
    ['takes the worker down', { tests: [] }],
  ])('is not one that %s on the real edit', async (_, result) => {
    const { verdict } = await verified(both(), { answer: (trial) => (trial.startsWith('1 on') ? result : {}) });

    expect(verdict).toEqual({ kept: ['ship(500) shift'], rejected: { free: NOT_CAUGHT } });
  });

  test('is not one that names the disposable copy', async () => {
    const { verdict } = await verified([shipping(500, '/scratch/copy-81/label', 'shift'), shipping(900, 9, 'free')]);

    expect(verdict).toEqual({
      kept: ['ship(900) free'],
      rejected: { shift: refused('would name the folder that the project is in') },
    });
  });

  test('is not one that may show a secret', async () => {
    const { verdict } = await verified([shipping(500, 'hunter2', 'shift'), shipping(900, 9, 'free')]);

    expect(verdict).toEqual({ kept: ['ship(900) free'], rejected: { shift: refused(`might show ${PRIVATE_VALUE}`) } });
  });

  test('is not one that reaches outside, though the tests around it are', async () => {
    const { verdict } = await verified(both(), {
      answer: (trial) => (['0,1', '1'].includes(trial) ? { touched: 'the network' } : {}),
    });

    expect(verdict).toEqual({
      kept: ['ship(500) shift'],
      rejected: { free: refused('was seen to touch the network') },
    });
  });

  test('is not one that fails on the real edit by being kept from reaching outside', async () => {
    const { verdict } = await verified(both(), {
      answer: (trial) => (trial.startsWith('1 on') ? { touched: 'files' } : {}),
    });

    expect(verdict.rejected).toEqual({
      free: 'An input told them apart in the search, but its test was seen to touch files with the real edit.',
    });
  });

  test("is not one that breaks the review's own rules", async () => {
    const { verdict } = await verified([
      findingOf([{ ...call(0, 'ship'), callee: exported('scale', '_weigh') }], equals(4), { kills: ['shift'] }),
    ]);

    expect(verdict).toEqual({ kept: null, rejected: { shift: refused('breaks the rule private-member') } });
  });

  test('stands for all its copies', async () => {
    expect((await verified([shipping(500, 4, 'shift'), shipping(500, 4, 'free')])).verdict.kept).toEqual([
      'ship(500) shift free',
    ]);
  });

  test.each([
    ['beside one that catches a mutant', [shipping(500, 4, 'shift')], ['ship(500) shift', 'ship(1)']],
    ['never alone', [], null],
  ])('may be a companion, %s', async (_, others, kept) => {
    expect((await verified([shipping(1, 4), ...others])).verdict.kept).toEqual(kept);
  });

  test.each([
    [2400, { kept: ['ship(500) shift'], rejected: {} }],
    [2399, { kept: null, rejected: { shift: 'The budget ran out first.' } }],
  ])('needs a fifth more time left than its two runs of a second took: %i ms', async (left, expected) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());
    const answer = () => void vi.setSystemTime(Date.now() + 1000);

    expect((await verified([shipping(500, 4, 'shift')], { answer, leftMs: () => left })).verdict).toEqual(expected);
  });
});
