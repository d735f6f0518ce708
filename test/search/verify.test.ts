import { describe, expect, test } from 'vitest';
import {
  faultsOnOriginal,
  PRIVATE_VALUE,
  runsOnOriginal,
  tiedToThisMachine,
  whyNotKilled,
  withoutCopies,
} from '../../src/search/verify.js';
import { writeTestFile } from '../../src/search/write/test-file.js';
import { candidateOf, mutantOf, STYLE } from './candidates.js';
import { apiOf, call, equals } from './scenarios.js';

const OPTIONS = {
  file: 'test/shop.test.ts',
  style: STYLE,
  api: apiOf(),
  mutants: new Map([mutantOf('shift', 10, '>', '>='), mutantOf('free', 20, '9', '0')].map((each) => [each.id, each])),
};
const PASSED = { state: 'passed' };
const FAILED = { state: 'failed', error: { kind: 'assertion', message: 'expected 9 to be 4' } };
const NOT_PASSED = 'did not pass on the original';
const shipping = (grams, price, ...kills) => candidateOf([call(0, 'ship', grams)], equals(price), { kills });

describe('new tests on the original', () => {
  test.each([
    ['forwards, backwards and then alone', 2, true, ['0,1', '1,0', '0 warm', '1 warm']],
    ['not alone a second time', 2, false, ['0,1', '1,0']],
    ['just twice when there is one', 1, true, ['0', '0']],
  ])('run %s', (_, count, alsoAlone, runs) => {
    expect(runsOnOriginal(count, alsoAlone).map(({ order, warm }) => `${order}${warm ? ' warm' : ''}`)).toEqual(runs);
  });

  test.each([
    ['all pass', { tests: [PASSED, PASSED] }, {}],
    [
      'one fails',
      { tests: [PASSED, FAILED] },
      { 1: `${NOT_PASSED}. The result depends on earlier calls, or on ${PRIVATE_VALUE}` },
    ],
    ['one hangs', { tests: [], stoppedIn: 1 }, { 1: NOT_PASSED }],
    [
      'they leave an error behind',
      { tests: [PASSED, PASSED], errors: [{ message: 'Unhandled rejection' }] },
      { 0: NOT_PASSED, 1: NOT_PASSED },
    ],
  ])('are told apart when %s', (_, result, faults) => {
    expect(Object.fromEntries(faultsOnOriginal({ errors: [], ...result }, [0, 1]))).toEqual(faults);
  });
});

describe("a test on a mutant's real edit", () => {
  test('kills it by failing', () => {
    expect(whyNotKilled({ tests: [PASSED, FAILED] }, 1)).toBeNull();
  });

  test.each([
    ['passes', { tests: [FAILED, PASSED] }, 'did not fail'],
    ['only times out', { tests: [PASSED, { state: 'failed', error: { kind: 'timeout' } }] }, 'did not fail'],
    ['takes the worker down', { tests: [] }, 'did not fail'],
    [
      'fails by being kept from reaching outside',
      { tests: [PASSED, FAILED], touched: 'files' },
      'was seen to touch files',
    ],
  ])('does not kill it when it %s', (_, result, fault) => {
    expect(whyNotKilled(result, 1)).toBe(
      `An input told them apart in the search, but its test ${fault} with the real edit.`,
    );
  });
});

test.each([
  ['/scratch/copy-81/label', 'would name the folder that the project is in'],
  ['hunter2', `might show ${PRIVATE_VALUE}`],
])('refuses only the test that expects %s', (expected, why) => {
  const written = writeTestFile([shipping(500, expected, 'shift'), shipping(900, 9, 'free')], OPTIONS);
  const faults = tiedToThisMachine(written, 'copy-81', OPTIONS, (text) => text.includes('hunter2'));

  expect([...faults].map(([{ call: text }, fault]) => [text, fault])).toEqual([['ship(500)', why]]);
});

test('lets one test stand for all its copies', () => {
  const written = writeTestFile([shipping(500, 4, 'shift'), shipping(500, 4, 'free')], OPTIONS);

  expect(withoutCopies(written).map(({ kills }) => [...kills.keys()])).toEqual([['shift', 'free']]);
});
