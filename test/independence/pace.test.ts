import { expect, test } from 'vitest';
import { reorderFile } from '../../src/independence/reorder.js';
import { dryRunOf, failed, resultOf } from '../judge/results.js';

/** A file of three tests, whose second needs the first, with time for so many runs to prove and to trace. */
async function reorder(runsLeft) {
  const RUN_MS = 500;
  let runs = 0;
  const shown = [];
  const run = async ({ tests = [0, 1, 2] }) => {
    runs++;
    const stateOf = (test) => {
      if (!tests.includes(test)) return 'skipped';
      return test === 1 && !tests.slice(0, tests.indexOf(1)).includes(0) ? failed() : 'passed';
    };
    return resultOf([0, 1, 2].map(stateOf), { ran: tests });
  };
  const pace = {
    leftMs: (purpose) => (runsLeft[purpose] - runs) * RUN_MS,
    onTracing: (done, total) => shown.push([done, total]),
  };
  const dryRun = dryRunOf('test/store.test.js', resultOf(['passed', 'passed', 'passed']));
  const plan = { depth: 'quick', seed: 1, testsAlone: 0 };
  const found = await reorderFile({ probed: run, plain: run, reset: async () => {} }, dryRun, [], plan, pace);
  return { ...found, runs, shown };
}

test('with time to spare, the search names the other test and reports each of its runs', async () => {
  const { observations, isCutShort, runs, shown } = await reorder({ prove: 99, trace: 99 });

  expect(observations[0]).toMatchObject({ kind: 'order', relation: 'needs', test: 1, other: 0 });
  expect(isCutShort).toBe(false);
  expect(shown).toEqual(Array(runs - 1).fill([0, 1]));
});

test('with time for a proof alone, the fault is reported without the other test', async () => {
  expect(await reorder({ prove: 3, trace: 3 })).toMatchObject({
    observations: [{ kind: 'order', relation: 'unknown', test: 1, other: null }],
    testsRunAlone: 0,
    isCutShort: true,
    runs: 3,
  });
});

test('without time for a proof, nothing is claimed and the file counts as unchecked', async () => {
  expect(await reorder({ prove: 2, trace: 2 })).toMatchObject({ observations: [], testsRunAlone: null, runs: 2 });
});
