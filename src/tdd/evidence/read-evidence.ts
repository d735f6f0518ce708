import { UserError } from '../../model/user-error.js';
import { refuseOversized } from '../read-text.js';
import { anyOf, fold } from '../words.js';
import {
  fileNamesIn,
  looksLikeTest,
  readGreen,
  readRed,
  readSafetyNet,
  readTriangulation,
  type Claim,
  type SafetyNet,
  type Triangulation,
} from './claims.js';
import { findColumns, fitCells, isEvidenceHeader, readTables, type Column, type MarkdownTable } from './tables.js';

/** What one row of a TDD Cycle Evidence table claims. */
export interface EvidenceRow {
  task: string;
  line: number;
  /** As written: a path, a bare name or a glob. */
  testFiles: string[];
  /** The other code files that the row names. */
  otherFiles: string[];
  red: Claim;
  green: Claim;
  triangulation: Triangulation;
  safetyNet: SafetyNet;
  /** The row gives a reason for having no RED: it is a refactoring, or another task's test covers it. */
  needsNoRed: boolean;
  /** The text of each column that the table has. */
  cells: Partial<Record<Column, string>>;
}

const MOST_ROWS = 5000;
const EVIDENCE_HEADING =
  /\btdd\b.*\b(?:evidence|evidencias?|cycles?|ciclos?)\b|\bevidenc\w+\b.*\btdd\b|\bcycle evidence\b/;
const ENTITIES: Record<string, string> = {
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&nbsp;': ' ',
  '&#124;': '|',
  '&#8203;': '',
};
const SAME =
  /^\W*(?:(?:the |el |la |lo )?(?:same|mism[oa]s?)(?![a-z])|idem|ditto|ibid|igual|(?:as|see) (?:above|before|previous)|ver arriba)|^(?:["”〃↑^]|'')+$/;
const ONLY_SAME = /^\W*(?:same(?: as (?:above|before))?|idem|ditto|igual|as above)\W*$|^(?:["”〃↑^]|'')+$/;
const NO_RED_NEEDED = anyOf(
  'refactor\\w*|covered|cubiert[oa]s?|see|ver|docs?|documenta\\w+|config\\w*|impl\\w*|renam\\w+|types? only|structural|verifica\\w+',
);

function plainText(cell: string): string {
  const withoutMarks = cell.replace(/(?<!\\)(?:\*\*|`)|<br ?\/?>/gi, (mark) => (mark.startsWith('<') ? ' ' : ''));
  const decoded = withoutMarks.replace(/&[#\w]{2,6};/g, (entity) => ENTITIES[entity] ?? entity);
  return decoded
    .replace(/\\([!-/:-@[-`{-~])/g, '$1')
    .replace(/\s+/g, ' ')
    .trim();
}

function isEvidence({ heading, header }: MarkdownTable): boolean {
  const { red, green, testFile } = findColumns(header);
  const hasPhase = red !== undefined || green !== undefined;
  const titled = EVIDENCE_HEADING.test(fold(heading.slice(0, 300)));
  return (
    isEvidenceHeader(header) ||
    (hasPhase && titled) ||
    (hasPhase && testFile !== undefined && (red ?? green) !== testFile)
  );
}

/** "same file" is the row above; "same as 1.2" is that task. */
function rowReferredTo(cell: string, earlier: EvidenceRow[]): EvidenceRow | undefined {
  const text = fold(cell.slice(0, 200));
  if (!SAME.test(text)) return undefined;
  const id = /\b(?:as|que|a) (?:task |tarea )?([\w.-]*\d[\w.-]*)/.exec(text)?.[1];
  const named = id === undefined ? undefined : earlier.findLast(({ task }) => fold(task).split(' ').includes(id));
  return named ?? earlier.findLast((row) => row.testFiles.length > 0);
}

function testFilesOf(cells: EvidenceRow['cells'], all: string[], earlier: EvidenceRow[]): string[] {
  const inColumn = fileNamesIn(cells.testFile ?? '');
  if (inColumn.some(looksLikeTest)) return inColumn.filter(looksLikeTest);
  const referred = rowReferredTo(cells.testFile ?? '', earlier);
  if (referred) return referred.testFiles;
  if (inColumn.length > 0) return inColumn;
  // The safety net names old tests and REFACTOR may name removed ones, so neither is the row's own test.
  const others = all.filter((cell) => cell !== cells.safetyNet && cell !== cells.refactor);
  const elsewhere = [cells.red ?? '', cells.green ?? '', ...others].map((cell) =>
    fileNamesIn(cell).filter(looksLikeTest),
  );
  const saysSameFile = /\b(?:same (?:test )?file|mismo (?:archivo|fichero))\b/.test(fold(cells.red ?? ''));
  return (
    elsewhere.find((names) => names.length > 0) ??
    (saysSameFile ? (rowReferredTo('same', earlier)?.testFiles ?? []) : [])
  );
}

function readRow(
  all: string[],
  columns: Partial<Record<Column, number>>,
  line: number,
  earlier: EvidenceRow[],
): EvidenceRow {
  const cells: EvidenceRow['cells'] = {};
  for (const [name, index] of Object.entries(columns) as [Column, number][]) {
    const cell = all[index] ?? '';
    cells[name] =
      name !== 'testFile' && ONLY_SAME.test(fold(cell.slice(0, 200))) ? (earlier.at(-1)?.cells[name] ?? cell) : cell;
  }
  const testFiles = testFilesOf(cells, all, earlier);
  const described =
    columns.description !== columns.task && !/\p{L}{3}/u.test(cells.task ?? '') ? cells.description : undefined;
  const red = readRed(cells.red ?? '');
  return {
    task: plainText([cells.task, described].filter(Boolean).join(' ')) || `row ${earlier.length + 1}`,
    line,
    testFiles,
    otherFiles: fileNamesIn(`${cells.implementation ?? ''} ${cells.testFile ?? ''}`).filter(
      (name) => !testFiles.includes(name),
    ),
    red,
    green: readGreen(cells.green ?? ''),
    triangulation: readTriangulation(cells.triangulate ?? ''),
    safetyNet: readSafetyNet(cells.safetyNet ?? ''),
    needsNoRed:
      red === 'not-applicable' &&
      NO_RED_NEEDED.test(fold([cells.red, cells.task, cells.layer, cells.description].join(' '))),
    cells,
  };
}

/** A title across the table, a line of totals or an empty line is no task. */
function isTask(cells: string[]): boolean {
  const filled = cells.filter((cell) => !/^[\s.…-]*$/.test(cell));
  if (filled.length === 0 || /^\W*(?:total|totals|totales)\W*$/i.test(filled[0]!)) return false;
  return filled.length > 1 || (cells.length > 1 && !/^(?:\*\*|__|#)/.test(filled[0]!));
}

/** The rows of every evidence table in a Markdown text. A table in a code block counts only when there is no other. */
export function readEvidence(markdown: string): EvidenceRow[] {
  refuseOversized(markdown.length, 'The evidence');
  const tables = readTables(markdown, isEvidenceHeader).filter(isEvidence);
  const chosen = tables.some((table) => !table.fenced) ? tables.filter((table) => !table.fenced) : tables;
  if (chosen.reduce((sum, table) => sum + table.rows.length, 0) > MOST_ROWS) {
    throw new UserError(
      `The evidence has more than the limit of ${MOST_ROWS} rows.`,
      'Split it into smaller files and audit each.',
    );
  }
  const rows: EvidenceRow[] = [];
  for (const { header, rows: lines } of chosen) {
    const columns = findColumns(header);
    for (const { text, line } of lines) {
      const cells = fitCells(text, header.length, columns);
      if (isTask(cells)) rows.push(readRow(cells, columns, line, rows));
    }
  }
  return rows;
}
