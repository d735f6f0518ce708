import { expect, it } from 'vitest';
import { findOwnFault, findStillRed, findSuiteFault } from '../../../src/tdd/cycle/green.js';
import { lastTestCode } from '../../../src/tdd/cycle/phase.js';
import { takeSnapshot } from '../../../src/tdd/cycle/state.js';
import { assertion, crash, phaseInput, suiteOf, trialOf } from '../results.js';
import { AT_RED, FEE, IMPL, ON_TIME, PER_DAY, TEST, testFile } from '../support.js';

const DUE = 'test/due.test.ts';
const CHARGES = 'charges by the day';
const FAILS = { [CHARGES]: assertion('expected 0 to be 6') };
const DUE_FAILS = { 'is free on time': assertion('expected 2 to be 0') };
const DUE_FAILURE = `${DUE}:4 "is free on time": expected 2 to be 0`;
const START_OVER = 'Put it back as it was. If it was wrong, undo the implementation and run `tdd red` again.';
const NOT_AS_AT_RED = 'it passes as it is now, but not as it was at RED';
const WEAK_TOO = PER_DAY.replace('});', 'expect(fee(1)).toBeDefined(); });');
const WITH_DAYS = `const DAYS = 3;\n${PER_DAY.replace('(3)', '(DAYS)')}`;

/** The test was `atRed` and is `now`. Production code stays as it is, which is the last thing that GREEN refuses. */
function judge({
  atRed = PER_DAY,
  now = atRed,
  hasRun = true,
  name = CHARGES,
  edits,
  outcomesBefore = FAILS,
  outcomes,
  replayed = outcomes,
}) {
  const before = { [IMPL]: FEE, [TEST]: testFile(atRed), [DUE]: testFile(ON_TIME) };
  const input = phaseInput({ before, edits: { [TEST]: testFile(now), ...edits }, outcomesBefore, cycle: AT_RED });
  const { cycle, parsed, hashes } = input;
  cycle.red = { tests: [{ name, testId: cycle.snapshots.last.written[0]?.id ?? null, hasRun }] };
  const suite = suiteOf(parsed, outcomes);
  return (
    findOwnFault(input, [trialOf(parsed, TEST, outcomes)]) ??
    findStillRed(input, lastTestCode(input) && trialOf(parsed, TEST, replayed)) ??
    findSuiteFault(input, suite, takeSnapshot(parsed, cycle, hashes, suite))
  );
}

it.each([
  [`The test does not pass yet: ${TEST}:4 "${CHARGES}": expected 0 to be 6`, { outcomes: FAILS }],
  [`The RED test "${CHARGES}" is no longer in ${TEST}. ${START_OVER}`, { now: PER_DAY.replace('by the day', 'daily') }],
  [`The test passes, but the rest of the suite does not: ${DUE_FAILURE}`, { outcomes: DUE_FAILS }],
  [
    `Tests that passed before are now skipped or gone: "is free on time" (${DUE}). Put them back.`,
    { edits: { [DUE]: null } },
  ],
])('refuses GREEN with: %s', (reason, situation) => {
  expect(judge(situation)).toEqual({ reason, nextAction: 'implement-green' });
});

it('asks the user about a failure that the suite had at the start', () => {
  expect(judge({ outcomesBefore: DUE_FAILS, outcomes: DUE_FAILS })).toEqual({
    reason: `The rest of the suite fails, as it did at \`tdd start\`: ${DUE_FAILURE}. Mend or skip that first.`,
    nextAction: 'ask-user',
  });
});

it.each([
  ['it is skipped', { now: PER_DAY.replace('it(', 'it.skip(') }],
  ['it no longer checks a value', { now: PER_DAY.replace('toBe(6)', 'toBeDefined()') }],
  ['expect(fee(3)).toBe(6) was changed or removed', { now: PER_DAY.replace('6', '5') }],
  [NOT_AS_AT_RED, { atRed: WITH_DAYS, now: WITH_DAYS.replace('3', '4'), replayed: FAILS }],
  [NOT_AS_AT_RED, { now: `${PER_DAY}\n// Tidied.`, replayed: { [CHARGES]: 'absent' } }],
  [NOT_AS_AT_RED, { now: `${PER_DAY}\n// Tidied.`, name: 'charges %i', hasRun: false, replayed: FAILS }],
  [NOT_AS_AT_RED, { now: `${PER_DAY}\n// Tidied.`, hasRun: false, replayed: { [TEST]: crash('no loans') } }],
  [NOT_AS_AT_RED, { now: `${PER_DAY}\n${ON_TIME}`, replayed: { [CHARGES]: 'absent' } }],
])('refuses a RED test that was weakened: %s (%#)', (how, situation) => {
  const reason = `The RED test "${situation.name ?? CHARGES}" was weakened: ${how}. ${START_OVER}`;
  expect(judge(situation)).toEqual({ reason, nextAction: 'implement-green' });
});

it.each([
  ['is untouched', { replayed: FAILS }],
  ['was formatted', { now: PER_DAY.replace('fee(3)', 'fee( 3 )') }],
  ['gained a check', { now: WEAK_TOO }],
  ['has a value in place of a weak check', { atRed: WEAK_TOO, now: WEAK_TOO.replace('toBeDefined()', 'toBe(2)') }],
  ['was weak from the start', { atRed: PER_DAY.replace('toBe(6)', 'toBeDefined()') }],
  [
    'had only a template for a name, and passes as it was',
    { now: `${PER_DAY}\n// Tidied.`, name: 'charges %i', hasRun: false },
  ],
  ['passes as it was beside another that fails', { now: `${PER_DAY}\n${ON_TIME}`, hasRun: false, replayed: DUE_FAILS }],
])('lets a test stand that %s, but still wants a change of production code', (_edit, situation) => {
  expect(judge(situation)).toEqual({
    reason:
      'The test passes although no production code changed since RED, so it did not fail for want of the behaviour.',
    nextAction: 'implement-green',
  });
});
