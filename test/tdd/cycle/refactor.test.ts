import { expect, it } from 'vitest';
import { lastTestCode } from '../../../src/tdd/cycle/phase.js';
import { completeCycle, findBrokenTests, findChangedBehaviour } from '../../../src/tdd/cycle/refactor.js';
import { assertion, crash, phaseInput, suiteOf, trialOf } from '../results.js';
import { AT_GREEN, FEE, IMPL, ON_TIME, PER_DAY, TEST, testFile } from '../support.js';

const CHARGES = 'charges by the day';
const FAILS = { [CHARGES]: assertion('expected 9 to be 6') };
const TIDIED = { [IMPL]: FEE.replace('days * 2', '2 * days') };
const RETESTED = { [TEST]: testFile(PER_DAY.replace('6', '9')) };
const WEAK = { [TEST]: testFile(PER_DAY.replace('toBe(6)', 'toBeDefined()')) };

function judge({ outcomes, replayed, ...situation }) {
  const input = phaseInput({ before: { [IMPL]: FEE, [TEST]: testFile(PER_DAY) }, cycle: AT_GREEN, ...situation });
  const suite = suiteOf(input.parsed, outcomes);
  const replay = lastTestCode(input) && trialOf(input.parsed, TEST, replayed);
  return findBrokenTests(input, suite) ?? findChangedBehaviour(replay) ?? completeCycle(input, suite);
}

it.each([
  ['nothing changed', {}, [], 'None needed'],
  ['only the code changed', { edits: TIDIED, replayed: FAILS }, [IMPL], `Changed ${IMPL}`],
  [
    'the user says what changed',
    { edits: TIDIED, options: { summary: 'Put the rate first' } },
    [IMPL],
    'Put the rate first',
  ],
  ['a test was weak at GREEN already', { before: { [IMPL]: FEE, ...WEAK } }, [], 'None needed'],
  [
    'the old test only crashes',
    { edits: RETESTED, replayed: { [CHARGES]: crash('no such module') } },
    [TEST],
    `Changed ${TEST}`,
  ],
  [
    'the old test only misses a function',
    { edits: RETESTED, replayed: { [CHARGES]: assertion("got 'fee is not a function'") } },
    [TEST],
    `Changed ${TEST}`,
  ],
])('completes the cycle when %s', (_event, situation, changed, summary) => {
  expect(judge(situation)).toEqual({
    cycle: { ...AT_GREEN, phase: 'refactored', refactor: { changed, passed: 1, summary }, snapshots: null },
    warnings: [],
  });
});

it('warns of a test that was added', () => {
  const { warnings } = judge({ edits: { [TEST]: testFile(`${PER_DAY}\n${ON_TIME}`) } });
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
    { edits: RETESTED, replayed: FAILS },
  ],
])('refuses with: %s', (reason, situation) => {
  expect(judge(situation)).toEqual({ reason, nextAction: 'refactor' });
});
