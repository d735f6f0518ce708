import { expect, it } from 'vitest';
import { withCycleProject } from '../../../src/tdd/cycle/phase.js';
import { green } from '../../../src/tdd/cycle/green.js';
import { makeProject } from '../../support/project.js';
import { AT_RED, FEE, IMPL, PER_DAY, snapshotOf, TEST, testFile } from '../support.js';

it('shows with probes that a RED test passes only because its assertions no longer run', async () => {
  const body = "it('charges by the day', () => { for (const each of fee(3)) expect(each).toBe(6); });";
  const impl = 'export const fee = () => [];\n';
  const dir = makeProject({ [IMPL]: impl, [TEST]: testFile(body) });
  const start = snapshotOf({ texts: { [IMPL]: impl } });
  const options = { workers: 1 };

  const refusal = await withCycleProject(dir, AT_RED, options, (runnable) => {
    const tests = [{ ...AT_RED.red.tests[0], testId: runnable.testFiles[0].tests[0].id }];
    return green({
      cycle: { ...AT_RED, red: { tests }, snapshots: { start, last: start } },
      runnable,
      hashes: {},
      changed: [IMPL],
      options,
    });
  });
  expect(refusal).toEqual({
    reason: expect.stringContaining('The RED test "charges by the day" passes, but none of its assertions runs.'),
    nextAction: 'implement-green',
  });
});

it('accepts GREEN without a warning when only the implementation changed and the test asks for all of it', async () => {
  const dir = makeProject({ [IMPL]: FEE, [TEST]: testFile(PER_DAY) });
  const start = snapshotOf();
  const cycle = { ...AT_RED, snapshots: { start, last: start } };
  const options = { workers: 1 };

  const accepted = await withCycleProject(dir, cycle, options, (runnable) =>
    green({ cycle, runnable, hashes: {}, changed: [IMPL], options }),
  );
  expect(accepted).toMatchObject({
    cycle: { phase: 'green', green: { changed: [IMPL], passed: 1, cases: 1 } },
    warnings: [],
  });
});
