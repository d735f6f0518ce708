import { expect, it } from 'vitest';
import { green } from '../../../src/tdd/cycle/green.js';
import { assertion, crash, phaseInput } from '../benches.js';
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
async function judge({ atRed = PER_DAY, now = atRed, hasRun = true, name = CHARGES, edits, ...outcomes }) {
  const before = { [IMPL]: FEE, [TEST]: testFile(atRed), [DUE]: testFile(ON_TIME) };
  const input = await phaseInput({
    before,
    edits: { [TEST]: testFile(now), ...edits },
    outcomesBefore: FAILS,
    cycle: AT_RED,
    ...outcomes,
  });
  const tests = [{ name, testId: input.cycle.snapshots.last.written[0]?.id ?? null, hasRun }];
  return green({ ...input, cycle: { ...input.cycle, red: { tests } } });
}

it.each([
  [`The test does not pass yet: ${TEST}:4 "${CHARGES}": expected 0 to be 6`, { outcomes: FAILS }],
  [`The RED test "${CHARGES}" is no longer in ${TEST}. ${START_OVER}`, { now: PER_DAY.replace('by the day', 'daily') }],
  [`The test passes, but the rest of the suite does not: ${DUE_FAILURE}`, { outcomes: DUE_FAILS }],
  [
    `Tests that passed before are now skipped or gone: "is free on time" (${DUE}). Put them back.`,
    { edits: { [DUE]: null } },
  ],
])('refuses GREEN with: %s', async (reason, situation) => {
  expect(await judge(situation)).toEqual({ reason, nextAction: 'implement-green' });
});

it('asks the user about a failure that the suite had at the start', async () => {
  expect(await judge({ outcomesBefore: DUE_FAILS, outcomes: DUE_FAILS })).toEqual({
    reason: `The rest of the suite fails, as it did at \`tdd start\`: ${DUE_FAILURE}. Mend or skip that first.`,
    nextAction: 'ask-user',
  });
});

it.each([
  ['it is skipped', { now: PER_DAY.replace('it(', 'it.skip(') }],
  ['it no longer checks a value', { now: PER_DAY.replace('toBe(6)', 'toBeDefined()') }],
  ['expect(fee(3)).toBe(6) was changed or removed', { now: PER_DAY.replace('6', '5') }],
  [NOT_AS_AT_RED, { atRed: WITH_DAYS, now: WITH_DAYS.replace('3', '4'), overlaid: FAILS }],
  [NOT_AS_AT_RED, { now: `${PER_DAY}\n// Tidied.`, overlaid: { [CHARGES]: 'absent' } }],
  [NOT_AS_AT_RED, { now: `${PER_DAY}\n// Tidied.`, name: 'charges %i', hasRun: false, overlaid: FAILS }],
  [NOT_AS_AT_RED, { now: `${PER_DAY}\n// Tidied.`, hasRun: false, overlaid: { [TEST]: crash('no loans') } }],
  [NOT_AS_AT_RED, { now: `${PER_DAY}\n${ON_TIME}`, overlaid: { [CHARGES]: 'absent' } }],
])('refuses a RED test that was weakened: %s (%#)', async (how, situation) => {
  const reason = `The RED test "${situation.name ?? CHARGES}" was weakened: ${how}. ${START_OVER}`;
  expect(await judge(situation)).toEqual({ reason, nextAction: 'implement-green' });
});

it.each([
  ['is untouched', { overlaid: FAILS }],
  ['was formatted', { now: PER_DAY.replace('fee(3)', 'fee( 3 )') }],
  ['gained a check', { now: WEAK_TOO }],
  ['has a value in place of a weak check', { atRed: WEAK_TOO, now: WEAK_TOO.replace('toBeDefined()', 'toBe(2)') }],
  ['was weak from the start', { atRed: PER_DAY.replace('toBe(6)', 'toBeDefined()') }],
  [
    'had only a template for a name, and passes as it was',
    { now: `${PER_DAY}\n// Tidied.`, name: 'charges %i', hasRun: false },
  ],
  ['passes as it was beside another that fails', { now: `${PER_DAY}\n${ON_TIME}`, hasRun: false, overlaid: DUE_FAILS }],
])('lets a test stand that %s, but still wants a change of production code', async (_edit, situation) => {
  expect(await judge(situation)).toEqual({
    reason:
      'The test passes although no production code changed since RED, so it did not fail for want of the behaviour.',
    nextAction: 'implement-green',
  });
});
