import { describe, expect, it } from 'vitest';
import { checkScenarios } from '../../../src/tdd/audit/check-scenarios.js';
import { runOf, taskOf, TEST } from '../support.js';

const FEES = { name: 'Late fees', scenarios: ['Charges by the day', 'Stops at the cap'] };
const WAIVERS = { name: 'Waivers', scenarios: ['Students pay half'] };
const ONE_TEST = { 'charges by the day': 'passed' };
const UNRELATED = { 'rounds cents': 'passed', 'keeps receipts': 'passed' };

function check(behaviours, tasks, runs) {
  const rows = tasks.map((fields) => ({ task: taskOf(fields) }));
  return checkScenarios({ file: 'spec.md', behaviours }, rows, runs, {
    testFiles: [{ file: TEST, layer: 'integration' }],
  });
}

it('names the test and the layer of each scenario, and warns of one that only a skipped test covers', () => {
  const runs = [
    runOf(TEST, { ...ONE_TEST, 'stops at the cap': 'skipped' }),
    runOf('src/waiver.ts', { 'students pay half': 'passed' }),
  ];
  const message = 'No test has a name close to the scenario "Stops at the cap".';
  expect(check([FEES, WAIVERS], [], runs)).toEqual({
    covers: [
      { scenario: 'Charges by the day', test: 'charges by the day', file_path: TEST, layer: 'integration' },
      { scenario: 'Stops at the cap', test: null, file_path: null, layer: null },
      { scenario: 'Students pay half', test: 'students pay half', file_path: 'src/waiver.ts', layer: null },
    ],
    thin: new Set(),
    findings: [{ step: 'B', severity: 'WARNING', task: null, file_path: 'spec.md', line_number: null, message }],
  });
});

it.each([
  [
    'Late fees',
    'The spec has 2 scenarios for "Late fees" (Charges by the day, Stops at the cap), but the row has one test case.',
  ],
  ['', 'The spec has 2 scenarios (Charges by the day, Stops at the cap), but the row has one test case.'],
])('warns of one case for the two scenarios of "%s"', (name, message) => {
  const { findings } = check([{ ...FEES, name }], [{}], [runOf(TEST, ONE_TEST)]);
  expect(findings[0]).toEqual({
    step: 'A',
    severity: 'WARNING',
    task: '1.1',
    file_path: TEST,
    line_number: null,
    message,
  });
});

describe('the rows that are too thin', () => {
  const LOAN = { test_files: ['test/loan.test.ts'] };

  it.each([
    [
      'a row named after the behaviour',
      [FEES, WAIVERS],
      [{ task: 'Late fees', ...LOAN }],
      { 'rounds cents': 'passed' },
      ['Late fees'],
    ],
    ['a row whose test describes it', [WAIVERS, FEES], [{ task: 'C1', ...LOAN }], ONE_TEST, ['C1']],
    ['a row whose file is named after it', [WAIVERS, FEES], [{ task: 'C1' }], UNRELATED, ['C1']],
    ['any row, when the spec has one behaviour', [FEES], [{ task: 'C1', ...LOAN }], UNRELATED, ['C1']],
    [
      'only the named row, when there is one',
      [FEES],
      [{ task: 'Late fees' }, { task: 'C2', ...LOAN }],
      UNRELATED,
      ['Late fees'],
    ],
    [
      'two rows that share one test',
      [FEES],
      [{ task: 'Late fees' }, { task: 'More late fees' }],
      ONE_TEST,
      ['Late fees', 'More late fees'],
    ],
    ['no row that fits neither behaviour', [FEES, WAIVERS], [{ task: 'C1', ...LOAN }], UNRELATED, []],
    ['no row that ran no test', [FEES], [{ task: 'Late fees', test_cases: 0 }], ONE_TEST, []],
    ['no row of a behaviour with one scenario', [WAIVERS], [{ task: 'Waivers' }], ONE_TEST, []],
    [
      'no row whose tests meet two scenarios',
      [FEES],
      [{ task: 'Late fees' }],
      { ...ONE_TEST, 'stops at the cap': 'passed' },
      [],
    ],
    ['no row that is triangulated', [FEES], [{ task: 'Late fees', triangulation: 'triangulated' }], UNRELATED, []],
    ['no single cases that add up', [FEES], [{ task: 'Late fees' }, { task: 'More late fees' }], UNRELATED, []],
  ])('are %s', (_situation, behaviours, tasks, states, expected) => {
    const { thin } = check(behaviours, tasks, [runOf(TEST, states), runOf(LOAN.test_files[0], states)]);
    expect([...thin].map(({ task }) => task)).toEqual(expected);
  });
});
