import { describe, expect, it } from 'vitest';
import { checkRows } from '../../../src/tdd/audit/check-rows.js';
import { readEvidence } from '../../../src/tdd/evidence/read-evidence.js';
import { IMPL, runOf, table, taskOf, TEST } from '../support.js';

const TWIN = 'web/fee.test.ts';
const FACTS = {
  root: '/library',
  evidenceFile: 'notes.md',
  framework: 'Vitest',
  files: [IMPL, TEST, 'e2e/pay.spec.ts'],
  tests: [TEST],
  runs: [runOf(TEST, { charges: 'passed' })],
  changed: new Set(),
  modified: new Set(),
};
const TWO_CASES = { runs: [runOf(TEST, { charges: 'passed', waives: 'passed', caps: 'skipped' })] };
const TWINS = { tests: [TEST, TWIN], runs: [...FACTS.runs, runOf(TWIN, { shows: 'passed' })] };
const UNCHECKED = {
  test_files: [],
  red_confirmed: false,
  green_confirmed: false,
  test_cases: 0,
  triangulation: 'none',
};
const NOT_GREEN = { green_confirmed: false, complete: false };
const NOT_RUN = { ...NOT_GREEN, test_cases: 0, triangulation: 'none' };

function check(cells, facts) {
  const [{ task, findings }] = checkRows(readEvidence(table(cells)), { ...FACTS, ...facts }, false);
  return {
    task,
    findings: findings.map(
      ({ severity, file_path, line_number, message }) => `${severity} ${file_path}:${line_number} ${message}`,
    ),
  };
}

describe('a row is sound', () => {
  it.each([
    ['with one case', {}, {}, {}],
    [
      'with as many cases as it claims',
      { cases: '✅ 2 cases' },
      TWO_CASES,
      { test_cases: 2, triangulation: 'triangulated' },
    ],
    ['when it calls one of several cases its own', {}, TWO_CASES, { test_cases: 2 }],
    ['when it says nothing of its one case', { cases: '' }, {}, {}],
    ['with a safety net for a modified file', { net: '✅ 3/3' }, { modified: new Set([TEST]) }, { safety_net: 'ran' }],
    ['without a safety net when nothing was modified', { net: 'N/A' }, {}, { safety_net: 'none' }],
    ['as a refactoring without RED or GREEN', { red: 'N/A (refactor)', green: 'N/A' }, {}, {}],
    [
      'when the change tells which namesake is meant',
      { file: 'fee.test.ts' },
      { ...TWINS, changed: new Set([TEST]) },
      {},
    ],
    [
      'with a glob, which means unchanged files too',
      { file: '`*/fee.test.ts`' },
      { ...TWINS, changed: new Set([TEST]) },
      { test_files: [TEST, TWIN], test_cases: 2 },
    ],
    [
      'as documentation',
      { file: 'README.md', red: '—', green: '—' },
      {},
      { ...UNCHECKED, needs_tests: false, safety_net: 'none' },
    ],
    [
      'as the removal of a script',
      { file: 'scripts/old.js', red: 'N/A' },
      {},
      { ...UNCHECKED, needs_tests: false, safety_net: 'none' },
    ],
  ])('%s', (_situation, cells, facts, fields) => {
    expect(check(cells, facts)).toEqual({ task: taskOf(fields), findings: [] });
  });
});

describe('a claim is false', () => {
  it.each([
    [
      `${TEST}:4 ${TEST} is reported green but fails: "charges": expected 5 to be 6`,
      {},
      { runs: [runOf(TEST, { charges: 'failed' })] },
      NOT_GREEN,
    ],
    [
      `${TEST}:null ${TEST} fails: no rate (and 1 more)`,
      { red: 'N/A (refactor)', green: 'N/A' },
      { runs: [runOf(TEST, {}, { errors: ['no rate', 'no cap'] })] },
      NOT_RUN,
    ],
    [
      `${TEST}:null ${TEST} is reported green but runs no test: all are skipped.`,
      {},
      { runs: [runOf(TEST, { charges: 'skipped' })] },
      NOT_RUN,
    ],
    [
      'cap.test.ts:null The test file cap.test.ts does not exist.',
      { file: 'cap.test.ts' },
      {},
      { ...UNCHECKED, complete: false },
    ],
    [
      'test/cap.js:null The test file test/cap.js does not exist.',
      { file: 'test/cap.js' },
      {},
      { ...UNCHECKED, complete: false },
    ],
    [
      'cap.test.ts:null The test file cap.test.ts does not exist.',
      { file: 'cap.test.ts', red: 'N/A (refactor)' },
      {},
      { ...UNCHECKED, complete: false },
    ],
    [
      `spec/fee.test.ts:null The test file spec/fee.test.ts does not exist. The project has ${TEST}.`,
      { file: `${TEST}, spec/fee.test.ts` },
      {},
      { red_confirmed: false, ...NOT_GREEN },
    ],
  ])('at %s, given %j', (finding, cells, facts, fields) => {
    expect(check(cells, facts)).toEqual({ task: taskOf(fields), findings: [`CRITICAL ${finding}`] });
  });
});

describe('a row gets a warning', () => {
  it.each([
    [
      'notes.md:3 The row admits that its test was not seen to fail first ("Written after the code"), so its evidence is incomplete.',
      { red: 'Written after the code' },
      {},
      { red_confirmed: false, complete: false },
    ],
    [
      'notes.md:3 The row reports no RED (the cell is empty), so its evidence is incomplete.',
      { red: '' },
      {},
      { red_confirmed: false, complete: false },
    ],
    [
      'notes.md:3 The row reports no RED ("N/A"), so its evidence is incomplete.',
      { red: 'N/A' },
      {},
      { red_confirmed: false, complete: false },
    ],
    [
      'notes.md:3 The row does not say that its test was written first or failed first ("See the log"), so its evidence is incomplete.',
      { red: 'See the log' },
      {},
      { red_confirmed: false, complete: false },
    ],
    [
      'notes.md:3 The row does not say that its test passes ("See the log"), so its evidence is incomplete.',
      { green: 'See the log' },
      {},
      { complete: false },
    ],
    [
      'notes.md:3 The row reports no GREEN ("N/A"), so its evidence is incomplete.',
      { green: 'N/A' },
      {},
      { complete: false },
    ],
    [
      'notes.md:3 The row reports no GREEN ("⏳"), so its evidence is incomplete.',
      { red: 'N/A (refactor)', green: '⏳' },
      {},
      { complete: false },
    ],
    [
      'notes.md:3 The row names no test file, so its claims cannot be checked.',
      { file: IMPL },
      {},
      { ...UNCHECKED, complete: false },
    ],
    [`${TEST}:null The GREEN of ${TEST} cannot be confirmed: Vitest did not run.`, {}, { runs: null }, NOT_RUN],
    [
      "e2e/pay.spec.ts:null The GREEN of e2e/pay.spec.ts cannot be confirmed: the project's Vitest does not run this file in Node.",
      { file: 'pay.spec.ts' },
      {},
      { ...NOT_RUN, test_files: ['e2e/pay.spec.ts'] },
    ],
    [
      `notes.md:3 fee.test.ts may be any of ${TEST}, ${TWIN}. Write its path.`,
      { file: 'fee.test.ts' },
      TWINS,
      { test_files: [TEST, TWIN], test_cases: 2 },
    ],
    [
      `notes.md:3 The row claims 3 cases, but ${TEST} has 2 tests.`,
      { cases: '✅ 3 cases' },
      TWO_CASES,
      { test_cases: 2, triangulation: 'thin' },
    ],
    [
      `notes.md:3 ${IMPL} was modified, not created, yet the row reports no safety net ("N/A (new)").`,
      { file: `${TEST} for ${IMPL}` },
      { modified: new Set([IMPL]) },
      { safety_net: 'missing' },
    ],
  ])('at %s', (finding, cells, facts, fields) => {
    expect(check(cells, facts)).toEqual({ task: taskOf(fields), findings: [`WARNING ${finding}`] });
  });

  it('under its own name, when the table lacks the column that it needs', () => {
    const rows = readEvidence(`| Task | Test | RED | GREEN |\n|-|-|-|-|\n| 2.4 | ${TEST} | ✅ | ✅ |`);
    const message = `${TEST} was modified, not created, yet the row reports no safety net (the table has no such column).`;
    expect(checkRows(rows, { ...FACTS, modified: new Set([TEST]) }, false)[0].findings).toEqual([
      { step: 'A', severity: 'WARNING', task: '2.4', file_path: 'notes.md', line_number: 3, message },
    ]);
  });
});

it.each([
  [true, '✅ 1/1', ['new', 'ran']],
  [false, '✅ 1/1', ['missing', 'ran']],
  [true, 'N/A', ['missing', 'missing']],
])("lets a later row's safety net speak for a file only on a guessed base: %s, %s", (baseIsGuessed, net, expected) => {
  const rows = checkRows(readEvidence(table({}, { net })), { ...FACTS, modified: new Set([TEST]) }, baseIsGuessed);
  expect(rows.map(({ task }) => task.safety_net)).toEqual(expected);
});
