import type { LineRange } from '../../model/evidence.js';
import type { Layer } from '../../model/test-facts.js';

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
