import { describe, expect, it } from 'vitest';
import { complianceOf, verdictOf } from '../../../src/tdd/audit/audit-result.js';
import { taskOf } from '../support.js';

const DOCS = taskOf({ needs_tests: false, test_files: [], red_confirmed: false, green_confirmed: false });
const critical = (step, task = null) => ({ step, severity: 'CRITICAL', task });
const rowsOf = (checks) => checks.map(({ check, result, details }) => `${check}: ${result}, ${details}`);

describe('the verdict', () => {
  it('is pasa for complete evidence, whatever the warnings', () => {
    const findings = [{ step: 'A', severity: 'WARNING', task: '1.1' }];
    expect(verdictOf([taskOf(), DOCS], findings)).toEqual({ verdict: 'pasa', reasons: [] });
  });

  it.each([
    [['there is no TDD Cycle Evidence table'], [], [critical('A')]],
    [['1 claim of the table is false'], [taskOf()], [critical('A', '1.1')]],
    [
      ['2 failures in the run of the suite', '1 assertion proves nothing'],
      [taskOf()],
      [critical('E'), critical('C'), critical('C')],
    ],
    [['1 task has incomplete evidence'], [taskOf(), taskOf({ complete: false })], []],
    [['no row of the table reports a test'], [DOCS], []],
  ])('is corregir because %j', (reasons, tasks, findings) => {
    expect(verdictOf(tasks, findings)).toEqual({ verdict: 'corregir', reasons });
  });
});

describe('the compliance table', () => {
  it('passes sound rows, and leaves out those that need no test', () => {
    const tasks = [taskOf(), taskOf({ triangulation: 'triangulated', safety_net: 'ran' }), DOCS];
    expect(rowsOf(complianceOf(tasks, 'notes.md'))).toEqual([
      'TDD Evidence reported: pass, Found in notes.md',
      'All tasks have tests: pass, 2/2 tasks have test files',
      'RED confirmed (tests exist): pass, 2/2 test files verified',
      'GREEN confirmed (tests pass): pass, 2/2 pass on execution',
      'Triangulation adequate: pass, 1 triangulated / 1 single-case',
      'Safety Net for modified files: pass, 1/2 had a safety net, 1 new',
    ]);
  });

  it('marks each check that one row misses', () => {
    const poor = taskOf({
      test_files: [],
      red_confirmed: false,
      green_confirmed: false,
      triangulation: 'thin',
      safety_net: 'missing',
    });
    expect(rowsOf(complianceOf([taskOf({ safety_net: 'ran' }), poor], 'notes.md'))).toEqual([
      'TDD Evidence reported: pass, Found in notes.md',
      'All tasks have tests: fail, 1/2 tasks have test files',
      'RED confirmed (tests exist): warn, 1/2 test files verified',
      'GREEN confirmed (tests pass): fail, 1/2 pass on execution',
      'Triangulation adequate: warn, 0 triangulated / 1 single-case / 1 too thin',
      'Safety Net for modified files: warn, 1/2 had a safety net',
    ]);
  });

  it('passes nothing without a row', () => {
    expect(rowsOf(complianceOf([], 'notes.md'))).toEqual([
      'TDD Evidence reported: fail, Missing',
      'All tasks have tests: fail, 0/0 tasks have test files',
      'RED confirmed (tests exist): warn, 0/0 test files verified',
      'GREEN confirmed (tests pass): fail, 0/0 pass on execution',
      'Triangulation adequate: not-applicable, 0 triangulated / 0 single-case',
      'Safety Net for modified files: warn, 0/0 had a safety net',
    ]);
  });
});
