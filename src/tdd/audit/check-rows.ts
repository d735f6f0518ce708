import path from 'node:path';
import picomatch from 'picomatch';
import type { TestFileRun } from '../../model/run.js';
import { counted } from '../../report/wording.js';
import { looksLikeTest } from '../evidence/claims.js';
import type { EvidenceRow } from '../evidence/read-evidence.js';
import { failuresOf } from '../run-tests.js';
import { listed, shorten } from '../words.js';
import type { AuditFinding, AuditTask } from './audit-result.js';

/** What the rows of a table are checked against. */
export interface ProjectFacts {
  root: string;
  evidenceFile: string;
  /** Every file of the project. */
  files: string[];
  /** The test framework, as a sentence names it. */
  framework: string;
  /** The files that it takes for tests. */
  tests: string[];
  /** Null when it could not run. */
  runs: TestFileRun[] | null;
  /** Files of the change, and those among them that the base already had. */
  changed: Set<string>;
  modified: Set<string>;
}

export interface CheckedRow {
  row: EvidenceRow;
  task: AuditTask;
  /** The production files that the row names. */
  sources: string[];
  findings: AuditFinding[];
}

type Report = (
  severity: AuditFinding['severity'],
  message: string,
  place?: { file: string; line: number | null },
) => void;

const quoted = (cell: string | undefined): string =>
  cell === undefined ? 'the table has no such column' : cell === '' ? 'the cell is empty' : `"${shorten(cell, 100)}"`;

/** A bare name may fit several files; the change's own are the ones meant. */
function resolve(name: string, { root, files, tests, changed }: ProjectFacts): string[] {
  const amongTests = findFiles(name, tests, root);
  const found = amongTests.length > 0 ? amongTests : findFiles(name, files, root);
  return !name.includes('*') && found.some((file) => changed.has(file))
    ? found.filter((file) => changed.has(file))
    : found;
}

function checkExistence(
  row: EvidenceRow,
  facts: ProjectFacts,
  report: Report,
): { found: string[][]; allExist: boolean } {
  const found = row.testFiles.map((name) => resolve(name, facts));
  const missing = row.testFiles.filter(
    (name, index) => found[index]!.length === 0 && (looksLikeTest(name) || row.red !== 'not-applicable'),
  );
  for (const name of missing) {
    const namesakes = findFiles(path.posix.basename(name), facts.tests, facts.root);
    report(
      'CRITICAL',
      `The test file ${name} does not exist.${namesakes.length > 0 ? ` The project has ${listed(namesakes)}.` : ''}`,
      { file: name, line: null },
    );
  }
  for (const [index, name] of row.testFiles.entries()) {
    if (found[index]!.length > 1 && !name.includes('*'))
      report('WARNING', `${name} may be any of ${listed(found[index]!)}. Write its path.`);
  }
  return { found, allExist: missing.length === 0 };
}

const NO_RED = {
  denied: 'The row admits that its test was not seen to fail first',
  unclear: 'The row does not say that its test was written first or failed first',
  missing: 'The row reports no RED',
  'not-applicable': 'The row reports no RED',
};

function checkRed({ red, needsNoRed, cells }: EvidenceRow, report: Report): boolean {
  if (red === 'claimed' || needsNoRed) return true;
  report('WARNING', `${NO_RED[red]} (${quoted(cells.red)}), so its evidence is incomplete.`);
  return false;
}

function checkPasses(row: EvidenceRow, file: string, { runs, framework }: ProjectFacts, report: Report): boolean {
  const own = runs?.filter((run) => run.file === file) ?? [];
  const claim = row.green === 'claimed' ? `${file} is reported green but` : file;
  const [failure, ...more] = own.flatMap(failuresOf);
  if (failure) {
    report(
      'CRITICAL',
      `${claim} fails: ${shorten(failure.text, 300)}${more.length > 0 ? ` (and ${more.length} more)` : ''}`,
      failure,
    );
  } else if (own.length === 0) {
    const why =
      runs === null ? `${framework} did not run` : `the project's ${framework} does not run this file in Node`;
    report('WARNING', `The GREEN of ${file} cannot be confirmed: ${why}.`, { file, line: null });
  } else if (!own.some((run) => run.tests.some((test) => test.state === 'passed'))) {
    report('CRITICAL', `${claim} runs no test: all are skipped.`, { file, line: null });
  } else return true;
  return false;
}

function checkGreenClaim({ green, needsNoRed, cells }: EvidenceRow, report: Report): boolean {
  if (green === 'claimed' || (needsNoRed && green === 'not-applicable')) return true;
  const problem = green === 'unclear' ? 'The row does not say that its test passes' : 'The row reports no GREEN';
  report('WARNING', `${problem} (${quoted(cells.green)}), so its evidence is incomplete.`);
  return false;
}

function checkTriangulation(
  { triangulation }: EvidenceRow,
  files: string[],
  cases: number,
  report: Report,
): AuditTask['triangulation'] {
  if (cases === 0) return 'none';
  if (triangulation.cases === null || triangulation.cases <= cases)
    return triangulation.single || cases === 1 ? 'single' : 'triangulated';
  report('WARNING', `The row claims ${triangulation.cases} cases, but ${listed(files)} has ${counted(cases, 'test')}.`);
  return 'thin';
}

function checkSafetyNet(
  { safetyNet, cells }: EvidenceRow,
  modified: string[],
  report: Report,
): AuditTask['safety_net'] {
  if (safetyNet === 'ran') return 'ran';
  if (modified.length === 0) return safetyNet === 'new' ? 'new' : 'none';
  report(
    'WARNING',
    `${listed(modified)} was modified, not created, yet the row reports no safety net (${quoted(cells.safetyNet)}).`,
  );
  return 'missing';
}

function checkRow(row: EvidenceRow, facts: ProjectFacts, netted: Set<string>): CheckedRow {
  const findings: AuditFinding[] = [];
  const report: Report = (severity, message, { file, line } = { file: facts.evidenceFile, line: row.line }) =>
    void findings.push({ step: 'A', severity, task: row.task, file_path: file, line_number: line, message });
  const { found, allExist } = checkExistence(row, facts, report);
  const isTest = (file: string) => facts.tests.includes(file) || looksLikeTest(file);
  const test_files = [...new Set(found.flat().filter(isTest))];
  const sources = [...found.flat(), ...row.otherFiles.flatMap((name) => resolve(name, facts))].filter(
    (file) => !isTest(file),
  );
  const needs_tests = test_files.length > 0 || !allExist || row.red !== 'not-applicable';
  if (needs_tests && allExist && test_files.length === 0)
    report('WARNING', 'The row names no test file, so its claims cannot be checked.');

  const red_confirmed = needs_tests && checkRed(row, report) && allExist && test_files.length > 0;
  const claimsGreen = needs_tests && checkGreenClaim(row, report);
  const green_confirmed =
    test_files.map((file) => checkPasses(row, file, facts, report)).every(Boolean) && allExist && test_files.length > 0;
  const ran = test_files.flatMap((file) => facts.runs?.find((run) => run.file === file)?.tests ?? []);
  const test_cases = ran.filter((test) => test.state !== 'skipped').length;
  const triangulation = checkTriangulation(row, test_files, test_cases, report);
  const unprotected = [...test_files, ...sources].filter((file) => facts.modified.has(file) && !netted.has(file));
  const safety_net = needs_tests ? checkSafetyNet(row, unprotected, report) : 'none';
  const complete = !needs_tests || (red_confirmed && claimsGreen && green_confirmed);
  const task = {
    task: row.task,
    line_number: row.line,
    test_files,
    needs_tests,
    red_confirmed,
    green_confirmed,
    test_cases,
    triangulation,
    safety_net,
    complete,
  };
  return { row, task, sources, findings };
}

/** Step A. With `baseIsGuessed`, a file may have been new for one row and committed before the next, whose safety net then speaks for it. */
export function checkRows(rows: EvidenceRow[], facts: ProjectFacts, baseIsGuessed: boolean): CheckedRow[] {
  const withNet = baseIsGuessed ? rows.filter((row) => row.safetyNet === 'ran') : [];
  const netted = new Set(
    withNet.flatMap((row) => [...row.testFiles, ...row.otherFiles]).flatMap((name) => resolve(name, facts)),
  );
  return rows.map((row) => checkRow(row, facts, netted));
}

/**
 * The project's files that a name in a table may mean: the path itself, a path that ends in it, a path from a folder
 * above the project, or a glob. Letter case counts only when it tells two files apart.
 */
export function findFiles(name: string, files: string[], root: string): string[] {
  const rootPath = `${root.replaceAll('\\', '/')}/`;
  const ways = (fold: (text: string) => string): ((file: string) => boolean)[] => {
    const wanted = fold(name.normalize().replace(/^(?:\.{3}|…)\//, ''));
    const hasEnding = /\.(?:test|spec)$/.test(wanted)
      ? (file: string) => file.replace(/\.\w+$/, '')
      : (file: string) => file;
    const pathOf = (file: string) => hasEnding(fold(file.normalize()));
    const isMatch = wanted.includes('*') ? picomatch([wanted, `**/${wanted}`], { dot: true }) : () => false;
    return [
      (file) => pathOf(file) === wanted,
      (file) => `/${fold(rootPath)}${pathOf(file)}`.endsWith(wanted.startsWith('/') ? wanted : `/${wanted}`),
      (file) => isMatch(pathOf(file)),
    ];
  };
  for (const matches of [...ways((text) => text), ...ways((text) => text.toLowerCase())]) {
    const found = files.filter(matches);
    if (found.length > 0) return found;
  }
  return [];
}
