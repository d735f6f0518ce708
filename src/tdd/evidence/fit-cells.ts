import type { Column } from './columns.js';
import { fileNamesIn } from './file-names.js';
import { splitCells } from './markdown-tables.js';

const STARTS_A_CLAIM = /^(?:[✅✓✔❌⚠➖—–]|n\/a|\d+ ?\/ ?\d|written|escrit|pas|none|clean|single)/iu;

/** What a cell of each column usually looks like. */
const FITS: Partial<Record<Column, (cell: string) => boolean>> = {
  testFile: (cell) => fileNamesIn(cell.split(' | ')[0]!).length > 0 || /^(?:same|idem|mismo)/i.test(cell),
  layer: (cell) => /^(?:uni|integra|e2e|component)/i.test(cell),
  safetyNet: (cell) => STARTS_A_CLAIM.test(cell),
  red: (cell) => STARTS_A_CLAIM.test(cell),
  green: (cell) => STARTS_A_CLAIM.test(cell),
  triangulate: (cell) => STARTS_A_CLAIM.test(cell),
  refactor: (cell) => STARTS_A_CLAIM.test(cell),
};

/** Cuts a row into the header's cells. Bare pipes inside a cell are joined where the other cells then fit their columns best. */
export function fitCells(text: string, width: number, columns: Partial<Record<Column, number>>): string[] {
  const plain = splitCells(text, { keepCode: false });
  const aware = splitCells(text, { keepCode: true });
  const cells = aware.length >= width || plain.length < width ? aware : plain;
  while (cells.length > width && cells.at(-1) === '') cells.pop();
  const surplus = cells.length - width;
  if (surplus <= 0) return cells;
  const joinedAt = (at: number) => [
    ...cells.slice(0, at),
    cells.slice(at, at + surplus + 1).join(' | '),
    ...cells.slice(at + surplus + 1),
  ];
  const fit = (row: string[]) =>
    Object.entries(FITS).filter(([name, fits]) => fits(row[columns[name as Column] ?? -1] ?? '')).length;
  const candidates = [...new Set([...Object.values(columns), width - 1])].sort((a, b) => a - b).map(joinedAt);
  return candidates.reduce((best, row) => (fit(row) > fit(best) ? row : best));
}
