import type { ts } from 'ts-morph';
import { markupOf } from './hunks/markup.js';
import { componentOf } from '../../syntax/source/components.js';
import type { Change, LineRange } from '../../model/evidence.js';
import type { SourceFacts, SourceFunction, Span, Waiver } from '../../model/source.js';
import { codeOf, emittedOf } from '../../syntax/source/emitted.js';
import { lineAt, spanOf } from '../../syntax/source/nodes.js';
import { outlineOf } from '../../syntax/source/outline.js';
import { holdsTests } from '../../syntax/source/production-code.js';
import type { Syntax } from '../../syntax/syntax.js';
import { pathToday, type Diff } from './diff.js';
import type { Comparison } from './hunks/find-hunks.js';
import { keptLines, linesOf } from './line-diff.js';
import { pairOff } from './pair-off.js';

interface Written extends Omit<SourceFunction, 'criticality'> {
  /** Its file, by today's name. */
  home: string | null;
  /** As it is emitted, without its own name. */
  code: string;
}

interface Today {
  syntax: Syntax;
  sources: SourceFacts[];
  waivers: Waiver[];
}

/** The lines and functions that a change is to blame for. Code that was only moved, renamed, typed or laid out anew is old code. */
export function changedCode(
  diff: Diff,
  { base, hunks }: Comparison,
  { syntax, sources, waivers }: Today,
): Pick<Change, 'lines' | 'changedFunctions' | 'addedFunctions'> {
  const { texts } = syntax.project;
  const files = diff.files.flatMap(({ now, was }) => (now !== null && Object.hasOwn(texts, now) ? [{ now, was }] : []));
  const reviewed = sources.flatMap(({ file, ignoredBecause }) =>
    ignoredBecause === undefined && files.some(({ now }) => now === file) ? file : [],
  );
  const old = written(base, base.project.sources, (file) => pathToday(diff, file));
  const current = written(syntax, reviewed, (file) => file);
  const twins = pairOff(
    old,
    current,
    (fn) => `${fn.home}\0${fn.name}\0${fn.code}`,
    (fn) => `${fn.name}\0${fn.code}`,
    (fn) => fn.code,
  );
  const untouched = new Set(twins.values());
  const unmatched = current.filter((fn) => !twins.has(fn));
  const edited = pairOff(
    old.filter((fn) => !untouched.has(fn)),
    unmatched,
    (fn) => `${fn.home}\0${fn.name}`,
    (fn) => fn.name,
  );
  const changed = unmatched.filter(({ file, span }) =>
    hunks.some(({ facts }) => facts.file === file && facts.span.start <= span.end && span.start <= facts.span.end),
  );

  /** In a source: what its hunks wrote, its own tests and its waivers. */
  const matters = (file: string): LineRange[] => {
    const sourceFile = syntax.sourceFile(file).compilerNode;
    const linesAt = ({ start, end }: Span): LineRange => [lineAt(sourceFile, start), lineAt(sourceFile, end)];
    const nodes: ts.Node[] = [
      ...hunks.flatMap(({ facts, pieces }) => (facts.file === file ? pieces.flatMap((piece) => piece.written) : [])),
      ...sourceFile.statements.filter(holdsTests),
    ];
    const own = waivers.filter((waiver) => waiver.file === file);
    return [...nodes.map(spanOf).map(linesAt), ...own.map(({ line }): LineRange => [line, line])];
  };

  const lines = files.map(({ now, was }): [string, LineRange[]] => {
    const text = texts[now] ?? '';
    const kept = keptLines((was !== null && diff.baseOverlay.get(was)) || '', text);
    const isInChanged = ({ span }: Written): boolean =>
      changed.some((outer) => outer.file === now && outer.span.start <= span.start && span.end <= outer.span.end);
    const moved = [...twins.keys()].filter((fn) => fn.file === now && !isInChanged(fn)).map((fn) => ownLines(fn, text));
    const wanted = reviewed.includes(now) ? matters(now) : null;
    const isNew = (line: number): boolean => !kept.has(line) && !isIn(moved, line) && (!wanted || isIn(wanted, line));
    return [
      now,
      rangesOf(
        linesOf(text.trimEnd())
          .map((_, index) => index + 1)
          .filter(isNew),
      ),
    ];
  });
  return {
    lines: Object.fromEntries(lines),
    changedFunctions: changed.map(({ id }) => id),
    addedFunctions: changed.filter((fn) => !edited.has(fn)).map(({ id }) => id),
  };
}

function isIn(ranges: LineRange[], line: number): boolean {
  return ranges.some(([from, to]) => from <= line && line <= to);
}

function written(syntax: Syntax, files: string[], homeOf: (file: string) => string | null): Written[] {
  return files.flatMap((file) =>
    outlineOf(syntax.sourceFile(file).compilerNode).functions.map(({ facts, node }) => ({
      ...facts,
      home: homeOf(file),
      code: codeOf(emittedOf(node), 'name') + (facts.isComponent ? markupOf(componentOf(node)!) : ''),
    })),
  );
}

/** Its first and last line count only when no other logic shares them. */
function ownLines({ line, endLine, span }: Written, text: string): LineRange {
  const before = text.slice(text.lastIndexOf('\n', span.start) + 1, span.start);
  const after = /^.*/.exec(text.slice(span.end))?.[0] ?? '';
  return [
    /^[\w$\s]*([:=]\s*)?$/.test(before) ? line : line + 1,
    /^[\s,;]*(\/\/.*)?$/.test(after) ? endLine : endLine - 1,
  ];
}

function rangesOf(lines: number[]): LineRange[] {
  const ranges: LineRange[] = [];
  for (const line of lines) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}
