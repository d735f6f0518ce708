import { expect, it } from 'vitest';
import { reportCycles } from '../../../src/tdd/cycle/report.js';
import { writeState } from '../../../src/tdd/cycle/state.js';
import { makeProject } from '../../support/project.js';
import { AT_RED, COMPLETE, FEE, IMPL, PER_DAY, STARTED, TEST, testFile } from '../support.js';

async function reportOn(cycles, files) {
  const dir = makeProject(files);
  writeState(dir, 'fees', cycles, '2026-03-02T09:00:00.000Z');
  return (await reportCycles({ dir, depth: 'quick', workers: 1 })).tdd_cycle_report;
}

it('lists the phases of each cycle, and measures the project as it is now', async () => {
  const untidied = { ...COMPLETE, number: 2, refactor: { ...COMPLETE.refactor, changed: [] } };
  const cycles = [COMPLETE, untidied, { ...AT_RED, number: 3, impl: 'src/cap.ts' }];
  const report = await reportOn(cycles, {
    [IMPL]: FEE,
    [TEST]: testFile(PER_DAY),
    'test/cap.test.ts': "import '../src/cap.js';",
  });

  const red = { description: 'charges by the day', status: 'passed', error_message: 'expected 0 to be 6' };
  const green = { implementation: `charges a late fee (${IMPL})`, status: 'passed' };
  expect(report).toEqual({
    cycle_id: 'tdd-20260302-003',
    target: `${IMPL}, src/cap.ts`,
    cycles_completed: 2,
    red_phase: ['ut-001', 'ut-002', 'ut-003'].map((test_id) => ({ test_id, ...red })),
    green_phase: ['ut-001', 'ut-002'].map((test_id) => ({ test_id, ...green })),
    refactor_phase: [['Named the rate'], []].map((changes) => ({ changes, tests_status: 'all_passing' })),
    final_state: {
      tests_passing: 1,
      tests_failing: 1,
      code_quality_score: expect.any(Number),
      coverage: '100%',
      coverage_source: 'estimate',
    },
  });
  expect(report.final_state.code_quality_score).toSatisfy((score) => score > 0.5 && score <= 1);
});

it('counts a suite that will not run as one failure, without coverage', async () => {
  const report = await reportOn([STARTED], {
    [IMPL]: FEE,
    [TEST]: testFile(PER_DAY),
    'vitest.config.ts': "throw new Error('broken config');",
  });
  expect(report).toMatchObject({
    cycles_completed: 0,
    red_phase: [],
    final_state: { tests_passing: 0, tests_failing: 1, coverage: null, coverage_source: null },
  });
});

it.each([
  [undefined, 'There is no TDD cycle to report.\n'],
  ['fees', 'There is no TDD cycle to report under the slug "fees".\n'],
])('refuses to report on the slug %s without a cycle', async (slug, message) => {
  await expect(reportCycles({ dir: makeProject({}), slug })).rejects.toThrow(message);
});
