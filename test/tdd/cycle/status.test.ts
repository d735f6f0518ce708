import { expect, it } from 'vitest';
import { blocked, outOfOrder, safetyNetText, statusOf } from '../../../src/tdd/cycle/status.js';
import { AT_GREEN, AT_RED, COMPLETE, IMPL, STARTED, TEST } from '../support.js';

const NOTHING_YET = {
  filesModified: [],
  red: { testWritten: false, command: '', failedForExpectedReason: false, evidence: '' },
  green: { implementationChanged: false, command: '', passed: false, evidence: '' },
  refactor: { performed: false, command: '', passed: false, summary: '' },
  blockedReason: null,
  warnings: [],
};
const SCOPE = {
  slug: 'fees',
  cycle: 1,
  impl: IMPL,
  test: TEST,
  relatedTests: [],
  doneCriteria: 'late loans cost money',
  safetyNet: 'N/A (new)',
};
const red = {
  testWritten: true,
  command: `npx vitest run ${TEST}`,
  failedForExpectedReason: true,
  evidence: '"charges by the day": expected 0 to be 6',
};
const green = { implementationChanged: true, command: 'npx vitest run', passed: true, evidence: '1 test passed' };
const refactor = { performed: true, command: 'npx vitest run', passed: true, summary: 'Named the rate' };

it.each([
  ['started', 'fix-red', STARTED, {}],
  ['red', 'implement-green', AT_RED, { red }],
  ['green', 'refactor', AT_GREEN, { red, green }],
  ['refactored', 'none', COMPLETE, { red, green, refactor }],
])('fills in the phases up to %s, and then asks for %s', (status, nextAction, cycle, sections) => {
  expect(statusOf('fees', cycle)).toEqual({
    ...NOTHING_YET,
    ...sections,
    status,
    nextAction,
    behavior: 'charges a late fee',
    scope: SCOPE,
  });
});

it('says that a refactoring which changed no file was not performed', () => {
  const cycle = { ...COMPLETE, refactor: { ...COMPLETE.refactor, changed: [] } };
  expect(statusOf('fees', cycle).refactor).toEqual({ ...refactor, performed: false });
});

it('blocks with an empty status when there is no cycle', () => {
  expect(blocked(outOfOrder('red', undefined))).toEqual({
    ...NOTHING_YET,
    status: 'blocked',
    behavior: '',
    blockedReason: '`tdd red` is out of order: no cycle has been started. Run `tdd start` first.',
    nextAction: 'ask-user',
    scope: null,
  });
});

it.each([
  ['green', 'has no accepted RED yet. Write the failing test and run `tdd red`', STARTED, 'fix-red'],
  ['refactor', 'is at RED. Make the test pass and run `tdd green`', AT_RED, 'implement-green'],
  ['red', 'is at GREEN. Run `tdd refactor`, even if nothing needs cleaning up', AT_GREEN, 'refactor'],
  ['red', 'is complete. Begin the next with `tdd start`', COMPLETE, 'ask-user'],
])('answers %s with a cycle that %s', (command, where, cycle, nextAction) => {
  expect(outOfOrder(command, cycle)).toEqual({
    reason: `\`tdd ${command}\` is out of order: cycle 1 ${where}.`,
    nextAction,
  });
});

it.each([
  [{ isNew: true, passed: 2, total: 2 }, 'N/A (new)'],
  [{ isNew: false, passed: 0, total: 0 }, 'N/A (no tests yet)'],
  [{ isNew: false, passed: 1, total: 2 }, '1/2'],
])('words the safety net %j as %s', (net, expected) => {
  expect(safetyNetText(net)).toBe(expected);
});
