import { markdownCode, markdownProse, markdownText } from '../../report/escape.js';
import { counted } from '../../report/wording.js';
import { LAYER_NAMES } from '../words.js';
import type { Audit, AuditFinding } from './audit-result.js';
import { rangesText } from './check-coverage.js';

const MARKS = { pass: '✅', warn: '⚠️', fail: '❌', 'not-applicable': '➖' };
const SEVERITIES = ['CRITICAL', 'WARNING', 'SUGGESTION'];

const code = (text: string | null | undefined): string => (text ? markdownCode(text, { inCell: true }) : '—');
const percent = (value: number | null): string => (value === null ? '—' : `${value}%`);

function table(header: string[], rows: (string | number)[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function compliance({ compliance: checks, tasks }: Audit): string[] {
  const passed = checks.filter(({ result }) => result === 'pass' || result === 'not-applicable').length;
  return [
    '### TDD Compliance',
    table(
      ['Check', 'Result', 'Details'],
      checks.map(({ check, result, details }) => [check, MARKS[result], markdownText(details)]),
    ),
    `**TDD Compliance**: ${passed}/${checks.length} checks passed`,
    `${tasks.filter((task) => task.complete).length}/${tasks.length} tasks have complete TDD evidence.`,
  ];
}

function layers({ layers: counts, scenarios }: Audit): string[] {
  const rows = Object.entries(counts)
    .filter(([layer, { files }]) => layer !== 'unknown' || files > 0)
    .map(([layer, { tests, files, tools }]) => [
      LAYER_NAMES[layer as keyof typeof counts],
      tests,
      files,
      markdownText(tools.join(', ')) || (layer === 'unknown' ? '—' : 'not installed'),
    ]);
  const covers = scenarios?.map(({ scenario, layer, test }) => [
    markdownText(scenario),
    layer ? LAYER_NAMES[layer] : 'none found',
    code(test),
  ]);
  return [
    '### Test Layer Distribution',
    table(['Layer', 'Tests', 'Files', 'Tools'], rows),
    ...(covers ? [table(['Scenario', 'Layer', 'Test'], covers)] : []),
  ];
}

function assertions({ findings, layers: counts }: Audit): string[] {
  const found = findings.filter(({ step }) => step === 'E');
  if (found.length === 0) {
    const wasScanned = Object.entries(counts).some(([layer, { files }]) => layer !== 'unknown' && files > 0);
    return [
      '### Assertion Quality',
      `**Assertion quality**: ${wasScanned ? '✅ All assertions verify real behavior' : 'no test file to scan'}`,
    ];
  }
  const critical = found.filter(({ severity }) => severity === 'CRITICAL').length;
  const rows = found.map((item) => [
    code(item.file_path),
    item.line_number ?? '—',
    code(item.assertion),
    markdownProse(item.message, { inCell: true }),
    item.severity,
  ]);
  return [
    '### Assertion Quality',
    table(['File', 'Line', 'Assertion', 'Issue', 'Severity'], rows),
    `**Assertion quality**: ${critical} CRITICAL, ${found.length - critical} WARNING`,
    `${counted(found.length, 'trivial assertion')} found across ${counted(new Set(found.map((item) => item.file_path)).size, 'file')}.`,
  ];
}

function coverage({ coverage: files }: Audit): string[] {
  if (!files?.length) return [];
  const rows = files.map((file) => [
    code(file.file_path),
    percent(file.lines),
    percent(file.branches),
    rangesText(file.uncovered) || '—',
    `${file.rating === 'Excellent' ? MARKS.pass : MARKS.warn} ${file.rating}`,
  ]);
  return ['### Changed File Coverage', table(['File', 'Line %', 'Branch %', 'Uncovered lines', 'Rating'], rows)];
}

function findingLine({ severity, step, task, file_path, line_number, message }: AuditFinding): string {
  const about = [
    `step ${step}`,
    task && `task ${markdownText(task)}`,
    file_path && markdownCode(line_number ? `${file_path}:${line_number}` : file_path),
  ];
  return `- **${severity}** (${about.filter(Boolean).join(', ')}): ${markdownProse(message)}`;
}

function findings(audit: Audit): string[] {
  const others = audit.findings
    .filter(({ step }) => step !== 'E')
    .toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return others.length > 0 ? ['### Findings', others.map(findingLine).join('\n')] : [];
}

function whatRan({ commands, suite, notes }: Audit): string[] {
  const lines = [
    ...commands.map((command) => markdownCode(command)),
    `${suite.passed} passed, ${suite.failed} failed, ${suite.skipped} skipped`,
    ...notes.map((note) => markdownProse(note)),
  ];
  return ['### What ran', lines.map((line) => `- ${line}`).join('\n')];
}

/** The audit as Markdown, which also reads well in a terminal. */
export function renderAudit(audit: Audit): string {
  const verdict = `**Verdict**: \`${audit.verdict}\`${audit.reasons.length > 0 ? `, because ${audit.reasons.join('; ')}` : ''}.`;
  const sections = [compliance, layers, assertions, coverage, findings, whatRan].flatMap((section) => section(audit));
  return `${['## TDD audit', ...sections, verdict].join('\n\n')}\n`;
}
