/** A line of a table, not yet cut into cells: how to cut it depends on the header. */
export interface TableLine {
  text: string;
  line: number;
}

export interface MarkdownTable {
  /** The nearest heading or bold line above. */
  heading: string;
  header: string[];
  /** The last line before its rows. */
  headerEnd: number;
  rows: TableLine[];
  /** It stands in a fenced code block. */
  fenced: boolean;
}

const FENCE = /^(?:`{3,}(?!.*`)|~{3,})/;
const HEADING = /^(?:#{1,6}\s*\S|(?:\*\*|__)[^|]+(?:\*\*|__):?$)/;

/** Where each code span that starts at an index ends. An unclosed backtick opens none. */
function codeSpans(text: string): Map<number, number> {
  const spans = new Map<number, number>();
  const runs = [...text.matchAll(/`+/g)];
  for (let open = 0; open < runs.length; open++) {
    const close = runs.slice(open + 1, open + 6).findIndex((run) => run[0] === runs[open]![0]);
    if (close < 0) continue;
    spans.set(runs[open]!.index, runs[open + 1 + close]!.index);
    open += 1 + close;
  }
  return spans;
}

/** The cells of a line. Markdown cuts at a pipe inside a code span, but people write them there and mean no cut. */
function splitCells(text: string, { keepCode }: { keepCode: boolean }): string[] {
  const spans = keepCode ? codeSpans(text) : new Map<number, number>();
  const cells: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '\\' && '\\|'.includes(text[at + 1] ?? ' ')) at++;
    else if (text[at] === '|') {
      cells.push(text.slice(start, at));
      start = at + 1;
    } else at = spans.get(at) ?? at;
  }
  if (start < text.length) cells.push(text.slice(start));
  return cells.slice(text.startsWith('|') ? 1 : 0).map((cell) => cell.replaceAll('\\|', '|').trim());
}

function isDelimiter(text: string): boolean {
  return text.includes('|') && /[-–—=]/.test(text) && /^[\s|:+=–—-]+$/.test(text);
}

/** Blanks HTML comments and keeps their line ends. */
function withoutComments(markdown: string): string {
  const [first = '', ...rest] = markdown.split(/(?<=^[ \t]{0,8})<!--/m);
  const visible = rest.map((part) => {
    const end = part.indexOf('-->');
    return end < 0 ? part : part.slice(0, end).replace(/[^\r\n]/g, '') + part.slice(end + 3);
  });
  return first + visible.join('');
}

/** `isHeader` finds tables whose author left out the line of dashes, or put blank lines between the rows. */
export function readTables(markdown: string, isHeader: (cells: string[]) => boolean): MarkdownTable[] {
  const lines = withoutComments(markdown.replace(/^\uFEFF/, ''))
    .split(/\r\n|\r|\n/)
    .map((text) => text.replace(/^[\s>]+/, '').trimEnd());
  const tables: MarkdownTable[] = [];
  let heading = '';
  let fenced = false;
  let open: MarkdownTable | null = null;
  const filled = lines.flatMap((text, index) => (text === '' ? [] : [{ text, line: index + 1 }]));
  for (const [index, { text, line }] of filled.entries()) {
    const afterBlank = line > 1 && lines[line - 2] === '';
    if (isDelimiter(text) && (!open || open.rows.length === 0 || !/[–—]/.test(text))) continue;
    if (!text.includes('|') || /^#{1,6} (?!\s*\|)/.test(text) || FENCE.test(text)) {
      open = null;
      if (FENCE.test(text)) fenced = !fenced;
      else if (HEADING.test(text)) heading = text;
      else if (/^(?:={3,}|-{3,})$/.test(text) && !afterBlank) heading = lines[line - 2] ?? '';
      continue;
    }
    const header = splitCells(text, { keepCode: true });
    const next = filled[index + 1]?.text ?? '';
    const underlined: boolean = isDelimiter(next) && (!open || afterBlank);
    const headerEnd: number = underlined ? filled[index + 1]!.line : line;
    if (underlined || isHeader(header)) tables.push((open = { heading, header, headerEnd, rows: [], fenced }));
    else if (open && (!afterBlank || text.startsWith('|'))) open.rows.push({ text, line });
    else open = null;
  }
  return tables;
}

import { anyOf, fold } from '../words.js';
import { fileNamesIn } from './claims.js';

export type Column =
  | 'task'
  | 'number'
  | 'description'
  | 'testFile'
  | 'implementation'
  | 'layer'
  | 'safetyNet'
  | 'red'
  | 'green'
  | 'triangulate'
  | 'refactor';

/** The first match names the column, so "Red de seguridad" is the safety net before it can be RED. */
const HEADERS: [Column, RegExp][] = [
  ['safetyNet', anyOf('safety ?nets?|safety|baseline|(?:red|malla) (?:de )?seg(?:uridad)?|linea base')],
  ['red', anyOf('red|roj[oa]|failing test|failed first')],
  ['green', anyOf('green|verde|passing test')],
  ['triangulate', /\btriang|^(?:cases|casos)$/],
  ['refactor', /\brefact/],
  ['layer', anyOf('layers?|capas?|level|nivel|test type|tipo de (?:test|prueba)|^type$|^tipo$')],
  ['implementation', anyOf('non test|impl|implementation|implementacion|source|production|produccion|fuente')],
  [
    'testFile',
    /^(?:\w+ )?(?:test|spec)s? ?(?:files?|paths?|suite)\b|\b(?:archivos?|ficheros?|rutas?)\b.*\b(?:tests?|pruebas?)\b/,
  ],
  ['task', anyOf('tasks?|tareas?|work unit|cycles?|ciclos?|steps?|pasos?|story|historia|item|pieza|slice')],
  [
    'description',
    anyOf(
      'behaviou?rs?|comportamiento|description|descripcion|scenarios?|escenarios?|feature|requirement|requisito|name|nombre',
    ),
  ],
  ['testFile', /^(?:tests?|specs?|files?|pruebas?|archivos?|ficheros?)(?: s)?$/],
  ['number', /^(?:#|n|no|num|id)$/],
];

function namesOf(cell: string): Column[] {
  const words = fold(cell.slice(0, 80))
    .replace(/[^a-z0-9#]+/g, ' ')
    .trim();
  const name = HEADERS.find(([, pattern]) => pattern.test(words))?.[0];
  // One column may hold two phases: "RED → GREEN".
  if (name === 'red' && /^(?:red|rojo) (?:\w{1,3} )?(?:green|verde)\b/.test(words)) return ['red', 'green'];
  if (name === 'red' && /^(?:green|verde)\b/.test(words)) return ['green'];
  return name ? [name] : [];
}

/** The place of each column that a header has. */
export function findColumns(header: string[]): Partial<Record<Column, number>> {
  const columns: Partial<Record<Column, number>> = {};
  for (const [index, cell] of header.entries()) for (const name of namesOf(cell)) columns[name] ??= index;
  const firstIsFree = !Object.values(columns).includes(0);
  const task = columns.task ?? columns.number ?? columns.description ?? (firstIsFree ? 0 : undefined);
  return task === undefined ? columns : { ...columns, task };
}

/** A header may give an example of a file name, but only after its own words. */
const startsWithFile = (cell: string): boolean => fileNamesIn(cell.split(/\s/, 1)[0]!).length > 0;

/** Words alone: a row of evidence may mention red and green too, but it also has marks, numbers or paths. */
export function isEvidenceHeader(cells: string[]): boolean {
  if (cells.some((cell) => /[\d✅✓✔❌]/u.test(cell))) return false;
  const names = new Set(cells.flatMap(namesOf));
  return (
    names.has('red') &&
    names.has('green') &&
    (['task', 'testFile', 'refactor', 'triangulate', 'safetyNet'] as const).some((name) => names.has(name)) &&
    !cells.some(startsWithFile)
  );
}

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
