import { existsSync } from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../../project/user-files.js';
import { markdownCode, markdownText } from '../../report/escape.js';
import { counted } from '../../report/wording.js';
import { isEvidenceHeader, readTables } from '../evidence/tables.js';
import { readText } from '../read-text.js';
import { EVIDENCE_FILE, slugFolder } from '../sdd-folder.js';
import { fold, LAYER_NAMES, shorten } from '../words.js';
import type { Cycle, RedTest } from './state.js';
import { safetyNetText } from './status.js';

const COLUMNS = [
  'Task',
  'Test File',
  'Implementation',
  'Layer',
  'Safety Net',
  'RED',
  'GREEN',
  'TRIANGULATE',
  'REFACTOR',
];
const PENDING = '⏳ Pending';

const lineOf = (cells: string[]): string => `| ${cells.join(' | ')} |`;
const code = (text: string): string => markdownCode(text, { inCell: true });

function rowOf({ number, behavior, impl, test, safetyNet, green, refactor }: Cycle, failed: RedTest[]): string {
  const netMark = safetyNet.isNew || safetyNet.total === 0 ? '' : safetyNet.passed === safetyNet.total ? '✅ ' : '⚠️ ';
  return lineOf([
    markdownText(`C${number} ${behavior}`),
    code(test),
    code(impl),
    green ? LAYER_NAMES[green.layer] : '—',
    netMark + safetyNetText(safetyNet),
    `✅ Written, ${failed.length} failed: ${code(
      shorten(failed[0]?.error ?? '', 100)
        .replaceAll('`', "'")
        .replaceAll('\\|', '|'),
    )}`,
    green ? `✅ Passed (${green.passed}/${green.passed})` : PENDING,
    green ? (green.cases > 1 ? `✅ ${counted(green.cases, 'case')}` : '➖ Single') : PENDING,
    refactor ? (refactor.changed.length > 0 ? `✅ ${markdownText(refactor.summary)}` : '➖ None needed') : PENDING,
  ]);
}

function readFile(root: string, slug: string) {
  const file = path.join(slugFolder(root, slug), EVIDENCE_FILE);
  const text = existsSync(file) ? readText(file, 'evidence file') : '';
  const tables = readTables(text, isEvidenceHeader).filter(
    ({ header, fenced }) => !fenced && fold(header.join()) === fold(COLUMNS.join()),
  );
  const rows = tables
    .flatMap((table) => table.rows)
    .map(({ text: row, line }) => ({ line, number: Number(/^\|?\s*C(\d+)\s/i.exec(row)?.[1] ?? 0) }));
  const last = tables.at(-1);
  return { file, text, rows, tableEnd: last?.rows.at(-1)?.line ?? last?.headerEnd };
}

/** The highest cycle that has a row. The file may outlive the state. */
export function lastRecordedCycle(root: string, slug: string): number {
  return readFile(root, slug).rows.reduce((highest, { number }) => Math.max(highest, number), 0);
}

/** Writes, renews or removes a cycle's row, and leaves whatever else the file holds as it is. */
export function recordEvidence(root: string, slug: string, cycle: Cycle): void {
  const { file, text, rows, tableEnd } = readFile(root, slug);
  const lines = text.split(/\r\n|\r|\n/);
  const own = rows.find(({ number }) => number === cycle.number);
  const row = cycle.red && rowOf(cycle, cycle.red.tests);
  if (own) lines.splice(own.line - 1, 1, ...(row ? [row] : []));
  else if (!row) return;
  else if (tableEnd) lines.splice(tableEnd, 0, row);
  else {
    const before = text.trim() === '' ? [] : [...text.trimEnd().split(/\r\n|\r|\n/), ''];
    const header = [lineOf(COLUMNS), lineOf(COLUMNS.map(() => '---'))];
    lines.splice(0, lines.length, ...before, '## TDD Cycle Evidence', '', ...header, row, '');
  }
  writeAtomically(file, lines.join(text.includes('\r\n') ? '\r\n' : '\n'));
}
