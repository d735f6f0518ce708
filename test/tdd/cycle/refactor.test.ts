import { expect, it } from 'vitest';
import { refactor } from '../../../src/tdd/cycle/refactor.js';
import { assertion, crash, phaseInput } from '../benches.js';
import { AT_GREEN, FEE, IMPL, ON_TIME, PER_DAY, TEST, testFile } from '../support.js';

const CHARGES = 'charges by the day';
const FAILS = { [CHARGES]: assertion('expected 9 to be 6') };
const TIDIED = { [IMPL]: FEE.replace('days * 2', '2 * days') };
const RETESTED = { [TEST]: testFile(PER_DAY.replace('6', '9')) };
const WEAK = { [TEST]: testFile(PER_DAY.replace('toBe(6)', 'toBeDefined()')) };

const judge = async (situation) =>
  refactor(await phaseInput({ before: { [IMPL]: FEE, [TEST]: testFile(PER_DAY) }, cycle: AT_GREEN, ...situation }));

it.each([
  ['nothing changed', {}, [], 'None needed'],
  ['only the code changed', { edits: TIDIED, overlaid: FAILS }, [IMPL], `Changed ${IMPL}`],
  [
    'the user says what changed',
    { edits: TIDIED, options: { summary: 'Put the rate first' } },
    [IMPL],
    'Put the rate first',
  ],
  ['a test was weak at GREEN already', { before: { [IMPL]: FEE, ...WEAK } }, [], 'None needed'],
  [
    'the old test only crashes',
    { edits: RETESTED, overlaid: { [CHARGES]: crash('no such module') } },
    [TEST],
    `Changed ${TEST}`,
  ],
  [
    'the old test only misses a function',
    { edits: RETESTED, overlaid: { [CHARGES]: assertion("got 'fee is not a function'") } },
    [TEST],
    `Changed ${TEST}`,
  ],
])('completes the cycle when %s', async (_event, situation, changed, summary) => {
  expect(await judge(situation)).toEqual({
    cycle: { ...AT_GREEN, phase: 'refactored', refactor: { changed, passed: 1, summary }, snapshots: null },
    warnings: [],
  });
});

it('warns of a test that was added', async () => {
  const { warnings } = await judge({ edits: { [TEST]: testFile(`${PER_DAY}\n${ON_TIME}`) } });
  expect(warnings).toEqual(['The suite has 1 more passing than at GREEN. A test added now was never seen to fail.']);
});

it.each([
  [`The refactoring broke tests that passed at GREEN: ${TEST}:4 "${CHARGES}": expected 9 to be 6`, { outcomes: FAILS }],
  [
    `Tests that passed at GREEN are now skipped or gone: "${CHARGES}" (${TEST}). Put them back.`,
    { edits: { [TEST]: testFile(ON_TIME) } },
  ],
  [`"${CHARGES}" checked a value at GREEN and no longer does. Put its assertions back.`, { edits: WEAK }],
  [
    `The behaviour changed: "${CHARGES}", as it was at GREEN, now fails with expected 9 to be 6. New behaviour needs a new cycle.`,
    { edits: RETESTED, overlaid: FAILS },
  ],
])('refuses with: %s', async (reason, situation) => {
  expect(await judge(situation)).toEqual({ reason, nextAction: 'refactor' });
});
