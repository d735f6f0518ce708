import { expect, it } from 'vitest';
import { findState, hashFiles, writeState } from '../../../src/tdd/cycle/state.js';
import { advanceCycle } from '../../../src/tdd/index.js';
import { makeProject, writeFiles } from '../../support/project.js';
import { readingOf } from '../results.js';
import { AT_RED, FEE, IMPL, PER_DAY, snapshotOf, TEST, testFile } from '../support.js';

/** Asks for GREEN in a project whose RED was this test, with no implementation. */
async function greenWith(body, impl) {
  const files = { [TEST]: testFile(body) };
  const dir = makeProject(files);
  const start = snapshotOf({ hashes: await hashFiles(dir, AT_RED) });
  const tests = [{ ...AT_RED.red.tests[0], testId: readingOf(files).testFiles[0].tests[0].id }];
  writeState(dir, 'fee', [{ ...AT_RED, red: { tests }, snapshots: { start, last: start } }]);
  writeFiles(dir, { [IMPL]: impl });
  const status = await advanceCycle('green', { dir, workers: 1 });
  return { ...status, recorded: findState(dir, 'fee').cycles[0].green };
}

it('shows with probes that a RED test passes only because its assertions no longer run', async () => {
  const body = "it('charges by the day', () => { for (const each of fee(3)) expect(each).toBe(6); });";

  expect(await greenWith(body, 'export const fee = () => [];\n')).toMatchObject({
    blockedReason: expect.stringContaining(
      'The RED test "charges by the day" passes, but none of its assertions runs.',
    ),
    nextAction: 'implement-green',
  });
});

it('accepts GREEN without a warning when only the implementation changed and the test asks for all of it', async () => {
  expect(await greenWith(PER_DAY, FEE)).toMatchObject({
    status: 'green',
    recorded: { changed: [IMPL], passed: 1, cases: 1 },
    warnings: [],
  });
});
