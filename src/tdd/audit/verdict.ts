import { counted } from '../../report/wording.js';
import type { Audit, AuditFinding, AuditTask, ComplianceCheck } from './audit-result.js';

const CRITICAL_IN: Partial<Record<AuditFinding['step'], [one: string, many: string]>> = {
  A: ['claim of the table is false', 'claims of the table are false'],
  C: ['failure in the run of the suite', 'failures in the run of the suite'],
  E: ['assertion proves nothing', 'assertions prove nothing'],
};

/** The six rows of the TDD Compliance table. */
export function complianceOf(tasks: AuditTask[], evidenceFile: string): ComplianceCheck[] {
  const tested = tasks.filter((task) => task.needs_tests);
  const count = (holds: (task: AuditTask) => boolean): number => tested.filter(holds).length;
  const allOf = (
    check: string,
    holds: (task: AuditTask) => boolean,
    otherwise: 'warn' | 'fail',
    words: string,
  ): ComplianceCheck => ({
    check,
    result: tested.length > 0 && tested.every(holds) ? 'pass' : otherwise,
    details: `${count(holds)}/${tested.length} ${words}`,
  });
  const [triangulated, single, thin] = (['triangulated', 'single', 'thin'] as const).map((kind) =>
    count((task) => task.triangulation === kind),
  );
  const [netted, added, unprotected] = (['ran', 'new', 'missing'] as const).map((kind) =>
    count((task) => task.safety_net === kind),
  );
  return [
    {
      check: 'TDD Evidence reported',
      result: tasks.length > 0 ? 'pass' : 'fail',
      details: tasks.length > 0 ? `Found in ${evidenceFile}` : 'Missing',
    },
    allOf('All tasks have tests', (task) => task.test_files.length > 0, 'fail', 'tasks have test files'),
    allOf('RED confirmed (tests exist)', (task) => task.red_confirmed, 'warn', 'test files verified'),
    allOf('GREEN confirmed (tests pass)', (task) => task.green_confirmed, 'fail', 'pass on execution'),
    {
      check: 'Triangulation adequate',
      result: thin ? 'warn' : triangulated ? 'pass' : 'not-applicable',
      details: `${triangulated} triangulated / ${single} single-case${thin ? ` / ${thin} too thin` : ''}`,
    },
    {
      check: 'Safety Net for modified files',
      result: unprotected || tested.length === 0 ? 'warn' : 'pass',
      details: `${netted}/${tested.length} had a safety net${added ? `, ${added} new` : ''}`,
    },
  ];
}

/** `pasa` needs complete evidence and nothing critical. Warnings alone never change it. */
export function verdictOf(tasks: AuditTask[], findings: AuditFinding[]): Pick<Audit, 'verdict' | 'reasons'> {
  const reasons = tasks.length === 0 ? ['there is no TDD Cycle Evidence table'] : [];
  for (const [step, [one, many]] of Object.entries(CRITICAL_IN)) {
    const critical = findings.filter(
      (finding) => finding.step === step && finding.severity === 'CRITICAL' && (step !== 'A' || finding.task !== null),
    );
    if (critical.length > 0) reasons.push(counted(critical.length, one, many));
  }
  const incomplete = tasks.filter((task) => !task.complete).length;
  if (incomplete > 0) reasons.push(`${counted(incomplete, 'task has', 'tasks have')} incomplete evidence`);
  if (tasks.length > 0 && tasks.every((task) => !task.needs_tests)) reasons.push('no row of the table reports a test');
  return { verdict: reasons.length === 0 ? 'pasa' : 'corregir', reasons };
}
