import path from 'node:path';
import { TestStatus } from '@stryker-mutator/api/test-runner';
import { expect, test } from 'vitest';
import { coverageOf, findMutants, mostMsPerTest, testsOf } from '../../src/stryker-plugin/dry-run.js';
import { makeProject } from '../support/project.js';

const SANDBOX = path.resolve('sandbox');

function dryRunWith(tests, result = {}) {
  const filled = tests.map((fields, index) => ({
    index,
    path: ['fare', 'is free'],
    line: 4,
    state: 'passed',
    ms: 2,
    ...fields,
  }));
  return { file: { project: 'shop', file: 'fare.test.js' }, result: { tests: filled, effects: [], ...result } };
}

test.for([
  ['a passing test', {}, { status: TestStatus.Success, startPosition: { line: 3, column: 0 } }],
  ['a test whose line is unknown', { line: 0 }, { status: TestStatus.Success }],
  ['a skipped test', { line: 0, state: 'skipped' }, { status: TestStatus.Skipped }],
  [
    'a failed test',
    { line: 0, state: 'failed', error: { message: 'expected 1 to be 0' } },
    { status: TestStatus.Failed, failureMessage: 'expected 1 to be 0' },
  ],
  [
    'a test that failed without an error',
    { line: 0, state: 'failed' },
    { status: TestStatus.Failed, failureMessage: '' },
  ],
])('%s is described in the terms of Stryker', ([, fields, described]) => {
  const place = {
    id: expect.any(String),
    name: 'fare is free',
    timeSpentMs: expect.any(Number),
    fileName: path.join(SANDBOX, 'fare.test.js'),
  };
  expect(testsOf(dryRunWith([fields]), SANDBOX)).toEqual([{ ...place, ...described }]);
});

test('a quick test in a slow file gets Stryker to wait for several runs of that file', () => {
  const [quick] = testsOf(dryRunWith([{}], { ms: 8000 }), SANDBOX);
  expect(quick.timeSpentMs).toBeGreaterThan(5 * 8000);
});

test("the times of a large slow suite add up to no more than Stryker's timer can hold", () => {
  const large = dryRunWith(Array(5000).fill({}), { ms: 60_000 });
  const tests = testsOf(large, SANDBOX, mostMsPerTest([large], 3));
  expect(3 * tests.reduce((sum, { timeSpentMs }) => sum + timeSpentMs, 0)).toBeLessThan(2 ** 31);
});

test('hits outside any test are static, and two tests of one title keep their own', () => {
  const namesakes = dryRunWith([{ counts: [0, 3, 5, 1] }, {}], { counts: [7, 2] });
  const [first, second] = testsOf(namesakes, SANDBOX);
  expect(coverageOf([namesakes, dryRunWith([])])).toEqual({
    static: { 7: 2 },
    perTest: { [first.id]: { 0: 3, 5: 1 }, [second.id]: {} },
  });
});

test('there is no coverage when a test starts processes', () => {
  expect(coverageOf([dryRunWith([{}]), dryRunWith([{}], { effects: ['spawns'] })])).toBeUndefined();
});

test('mutants are counted by the highest switch in code files', () => {
  const files = {
    'a.ts': 'stryMutAct_9fa48("4"); stryMutAct_9fa48("0");',
    'b.vue': "stryMutAct_9fa48('2')",
    'notes.md': 'stryMutAct_9fa48("90")',
  };
  const highestId = 4;
  expect(findMutants(makeProject(files, { packages: [] })).count).toBe(highestId + 1);
});
