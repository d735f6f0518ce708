// Finds the hunks of a change, and how to undo each. Nothing here runs.
import { ts } from 'ts-morph';
import { isInMarkup } from '../../../syntax/source/components.js';
import type { Hunk } from '../../../model/evidence.js';
import type { Overlay } from '../../../model/project.js';
import type { SourceFacts } from '../../../model/source.js';
import { emittedOf, type Emitted } from '../../../syntax/source/emitted.js';
import { lineAt, oncePer, spanOf } from '../../../syntax/source/nodes.js';
import { functionAround, outlineOf } from '../../../syntax/source/outline.js';
import type { Syntax } from '../../../syntax/syntax.js';
import { openBaseSyntax } from '../base-syntax.js';
import type { Diff } from '../diff.js';
import { keptLines, linesOf } from '../line-diff.js';
import { editedData } from './data.js';
import { namesBoundBy } from './edits.js';
import { bodiesIn, emptyFile, piecesOf, type Piece, type Versions } from './pieces.js';
import { undoneTexts, undoneTogether } from './undo.js';

export interface FoundHunk {
  facts: Hunk;
  pieces: Piece[];
  /** For a hunk in data: a source that imports it. */
  user?: string;
}

/** The sources of a change beside those of its base. */
export interface Comparison {
  base: Syntax;
  hunks: FoundHunk[];
  pieces: Piece[];
  /** The statements of the sources that the change deletes. */
  deleted: Emitted[];
  /** The files that differ from today's when these hunks are undone. */
  undo(hunks: FoundHunk[]): Overlay;
}

export function compareWithBase(diff: Diff, syntax: Syntax, sources: SourceFacts[]): Comparison {
  const base = openBaseSyntax(diff, syntax.project);
  const { texts } = syntax.project;
  const emittedIn = (side: Syntax, file: string): Emitted => emittedOf(side.sourceFile(file).compilerNode);
  const reviewed = new Set(sources.flatMap(({ file, ignoredBecause }) => (ignoredBecause === undefined ? file : [])));
  const versions = diff.files.flatMap(({ now, was }): Versions[] => {
    if (now === null || !reviewed.has(now)) return [];
    const isOld = was !== null && base.project.sources.includes(was);
    const old = isOld ? { was, old: emittedIn(base, was) } : { was: null, old: emptyFile() };
    return [{ file: now, current: emittedIn(syntax, now), ...old }];
  });
  const gone = base.project.sources.filter((file) => diff.files.some(({ now, was }) => was === file && now !== was));
  const deleted = gone
    .filter((file) => !versions.some(({ was }) => was === file))
    .flatMap((file) => emittedIn(base, file).slots.get('statements') as Emitted[]);
  const pieces = piecesOf(versions, deleted, syntax);

  const hunks = versions.flatMap(({ file, was }) => {
    const kept = keptLines(was === null ? '' : base.project.texts[was]!, texts[file]!);
    return hunksOf(
      pieces.filter((piece) => piece.file === file && piece.role !== 'support'),
      (line) => !kept.has(line),
    );
  });
  for (const hunk of hunks) hunk.facts.settledBy = settlerOf(hunk, hunks);
  const data = editedData(diff, syntax, reviewed);
  const dataHunks = data.map(({ piece, old, text, user }) => ({
    facts: wholeFile(piece.file, old, text),
    pieces: [piece],
    user,
  }));
  const dataTexts = Object.fromEntries(data.map(({ piece, text }) => [piece.file, text]));

  return {
    ...{ base, pieces, deleted },
    hunks: [...hunks, ...dataHunks, ...unreadHunks(diff, syntax)],
    undo(wanted) {
      const isBound = (file: string, name: string): boolean => topNames(syntax.sourceFile(file).compilerNode).has(name);
      const together = undoneTogether(
        wanted.flatMap((hunk) => hunk.pieces),
        pieces,
        isBound,
      );
      const importsAgain = [...together].some(({ undo }) => undo.some(({ replacement }) => IMPORTS.test(replacement)));
      const missing = importsAgain ? gone.filter((file) => !Object.hasOwn(texts, file)) : [];
      return new Map([
        ...missing.map((file) => [file, base.project.texts[file]!] as const),
        ...undoneTexts(together, { ...texts, ...dataTexts }),
      ]);
    },
  };
}

const UNTRIED = { status: 'not-measured', note: 'The tests did not run.' } as const;
const IMPORTS = /\b(import|require|from)\b/;

const topNames = oncePer(({ statements }) => {
  const imported = statements
    .filter(ts.isImportDeclaration)
    .flatMap(({ importClause }) => importClause?.getText().match(/[\w$]+/g) ?? []);
  return new Set([...imported, ...statements.flatMap(namesBoundBy)]);
});

/** The pieces of one file, joined where they share a line or are the two ends of a move. */
function hunksOf(pieces: Piece[], isChanged: (line: number) => boolean): FoundHunk[] {
  const codeOf = (side: Emitted[]): string => side.map(({ code }) => code).join();
  const receives = (other: Piece, { before, within }: Piece): boolean => {
    // A case that now falls through to a new one has handed it its statements.
    const isCase = ts.isCaseClause(within) && other.within === within.parent;
    const arrived = isCase ? [other.after.at(-1)?.slots.get('statements') ?? []].flat() : other.after;
    return (isCase || other.within === within) && other.before.length === 0 && codeOf(arrived) === codeOf(before);
  };
  const arrivalOf = (piece: Piece): Piece | undefined =>
    piece.before.length > 0 && piece.after.length === 0 ? pieces.find((other) => receives(other, piece)) : undefined;
  const placed = pieces
    .map((piece) => ({ piece, facts: placeOf(arrivalOf(piece) ?? piece, isChanged) }))
    .sort((a, b) => a.facts.line - b.facts.line);

  const hunks: FoundHunk[] = [];
  for (const { piece, facts } of placed) {
    const last = hunks.at(-1);
    if (!last || last.facts.endLine < facts.line || piece.role === 'new' || last.pieces[0]!.role === 'new') {
      hunks.push({ facts, pieces: [piece] });
      continue;
    }
    last.pieces.push(piece);
    last.facts.endLine = Math.max(last.facts.endLine, facts.endLine);
    last.facts.span = {
      start: Math.min(last.facts.span.start, facts.span.start),
      end: Math.max(last.facts.span.end, facts.span.end),
    };
  }
  return hunks;
}

/** A node that was replaced whole may have few lines that changed. Removed code stands where it would be put back. */
function placeOf({ file, written, undo, within, marks }: Piece, isChanged: (line: number) => boolean): Hunk {
  const sourceFile = within.getSourceFile();
  const [first, last] = [written[0], written.at(-1)];
  const span =
    first && last ? { start: first.getStart(), end: last.end } : { start: undo[0]!.start, end: undo[0]!.end };
  const from = lineAt(sourceFile, span.start);
  const lines = Array.from({ length: lineAt(sourceFile, span.end) - from + 1 }, (_, step) => from + step).filter(
    isChanged,
  );
  const outline = outlineOf(sourceFile);
  const owner = functionAround(outline, marks.length === 1 && first ? spanOf(marks[0]!) : spanOf(within));
  return {
    ...{ file, span, line: lines[0] ?? from, endLine: lines.at(-1) ?? from },
    functionId: owner?.facts.id ?? null,
    ...UNTRIED,
  };
}

function settlerOf({ pieces: [piece] }: FoundHunk, hunks: FoundHunk[]): Hunk['settledBy'] {
  if (piece?.role !== 'new') return undefined;
  if (piece.written.some((node) => isInMarkup(node) || bodiesIn(node).length > 0)) return 'mutants';
  const uses = (other: Piece): boolean => other !== piece && piece.fresh.some((name) => other.newUses.has(name));
  const users = hunks.flatMap(({ pieces }, index) => (pieces.some(uses) ? index : []));
  return users.length > 0 ? users : undefined;
}

/** A changed file that cannot be read is one place. */
function unreadHunks(diff: Diff, { project }: Syntax): FoundHunk[] {
  return project.unmeasured.flatMap(({ file, why, text }): FoundHunk[] => {
    const changed = diff.files.find(({ now }) => now === file);
    const old = diff.baseOverlay.get(changed?.was ?? '') ?? '';
    if (!changed || old === text) return [];
    return [{ facts: { ...wholeFile(file, old, text), note: `It cannot be read: ${why}.` }, pieces: [] }];
  });
}

function wholeFile(file: string, old: string, text: string): Hunk {
  const kept = keptLines(old, text);
  const lines = linesOf(text.trimEnd()).flatMap((_, index) => (kept.has(index + 1) ? [] : index + 1));
  const place = { file, line: lines[0] ?? 1, endLine: lines.at(-1) ?? 1, span: { start: 0, end: text.length } };
  return { ...place, ...UNTRIED, functionId: null };
}
