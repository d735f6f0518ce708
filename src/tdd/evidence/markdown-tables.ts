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
export function splitCells(text: string, { keepCode }: { keepCode: boolean }): string[] {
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
