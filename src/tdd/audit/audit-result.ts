import type { LineRange } from '../../model/evidence.js';
import type { Layer } from '../../model/test-facts.js';
import { counted } from '../../report/wording.js';

/** `Audit` is what `tdd audit --format json` prints. Outside programs rely on these names. */

export interface AuditFinding {
  step: 'A' | 'B' | 'C' | 'D' | 'E' | 'F';
  severity: 'CRITICAL' | 'WARNING' | 'SUGGESTION';
  /** The row it concerns, as the table names it. */
  task: string | null;
  file_path: string | null;
  line_number: number | null;
  message: string;
  /** In step E, the rule that found it and the line of code. */
  rule?: string;
  assertion?: string;
}

export interface AuditTask {
  task: string;
  /** Of the row, in the evidence file. */
  line_number: number;
  /** Those that the row names and the project has. */
  test_files: string[];
  /** False for a row that has nothing to test, such as documentation. */
  needs_tests: boolean;
  /** Its test files exist, and it claims a RED or says why it has none. */
  red_confirmed: boolean;
  /** Its test files passed when the audit ran them. */
  green_confirmed: boolean;
  test_cases: number;
  triangulation: 'triangulated' | 'single' | 'thin' | 'none';
  safety_net: 'ran' | 'new' | 'missing' | 'none';
  complete: boolean;
}

export interface ComplianceCheck {
  check: string;
  result: 'pass' | 'warn' | 'fail' | 'not-applicable';
  details: string;
}

export interface FileCoverage {
  file_path: string;
  /** Percentages; null when the file has none to cover. */
  lines: number | null;
  branches: number | null;
  uncovered: LineRange[];
  rating: 'Excellent' | 'Acceptable' | 'Low';
}

export interface ScenarioCover {
  scenario: string;
  /** The test whose name is closest to the scenario's; null when none is close. */
  test: string | null;
  file_path: string | null;
  layer: Layer | null;
}

export interface Audit {
  verdict: 'pasa' | 'corregir';
  /** Why the verdict is `corregir`; empty for `pasa`. */
  reasons: string[];
  evidence_file: string;
  tasks: AuditTask[];
  findings: AuditFinding[];
  compliance: ComplianceCheck[];
  layers: Record<Layer | 'unknown', { tests: number; files: number; tools: string[] }>;
  /** Null without `--spec`. */
  scenarios: ScenarioCover[] | null;
  /** Commands that repeat what was run. */
  commands: string[];
  suite: { passed: number; failed: number; skipped: number };
  /** Null without a coverage provider. */
  coverage: FileCoverage[] | null;
  /** What was skipped or could not be checked, and why. */
  notes: string[];
}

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
