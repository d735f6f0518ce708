import type { Change, LineRange } from '../../model/evidence.js';
import type { SourceFacts, SourceFunction } from '../../model/source.js';
import { tokensOf } from '../../syntax/source/nodes.js';
import { readSources } from '../../syntax/source/read-sources.js';
import type { Syntax } from '../../syntax/syntax.js';
import { pathToday, type Diff } from './diff.js';
import { keptLines, linesOf } from './line-diff.js';
import { pairOff } from './pair-off.js';

interface Written extends SourceFunction {
  /** Its file, by today's name. */
  home: string | null;
  /** Without layout, comments and its own name. */
  code: string;
}

/** The lines and functions that a change is to blame for. A function that was only moved, renamed or laid out anew is old code. */
export function changedCode(
  diff: Diff,
  base: Syntax,
  texts: Record<string, string>,
  sources: SourceFacts[],
): Pick<Change, 'lines' | 'changedFunctions' | 'addedFunctions'> {
  const files = diff.files.flatMap(({ now, was }) => (now !== null && Object.hasOwn(texts, now) ? [{ now, was }] : []));
  const old = written(readSources(base), base.project.texts, (file) => pathToday(diff, file));
  const current = written(
    sources.filter(({ file }) => files.some(({ now }) => now === file)),
    texts,
    (file) => file,
  );
  const twins = pairOff(
    old,
    current,
    (fn) => `${fn.home}\0${fn.name}\0${fn.code}`,
    (fn) => `${fn.name}\0${fn.code}`,
    (fn) => fn.code,
  );
  const changed = current.filter((fn) => !twins.has(fn));
  const untouched = new Set(twins.values());
  const edited = pairOff(
    old.filter((fn) => !untouched.has(fn)),
    changed,
    (fn) => `${fn.home}\0${fn.name}`,
    (fn) => fn.name,
  );

  const lines = files.map(({ now, was }): [string, LineRange[]] => {
    const text = texts[now] ?? '';
    const kept = keptLines((was !== null && diff.baseOverlay.get(was)) || '', text);
    const isInChanged = ({ span }: Written): boolean =>
      changed.some((outer) => outer.file === now && outer.span.start <= span.start && span.end <= outer.span.end);
    const moved = [...twins.keys()].filter((fn) => fn.file === now && !isInChanged(fn)).map((fn) => ownLines(fn, text));
    const isNew = (line: number): boolean => !kept.has(line) && !moved.some(([from, to]) => from <= line && line <= to);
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

function written(
  sources: SourceFacts[],
  texts: Record<string, string>,
  homeOf: (file: string) => string | null,
): Written[] {
  return sources.flatMap(({ file, functions }) =>
    functions.map((fn) => {
      const tokens = tokensOf((texts[file] ?? '').slice(fn.span.start, fn.span.end).replaceAll('\r\n', '\n'));
      const ownName = tokens.indexOf(fn.name.slice(fn.name.lastIndexOf('.') + 1));
      const isDeclaredName = ownName !== -1 && ownName < tokens.indexOf('(');
      // Formatters differ over quotes, and over the last comma and semicolon in a pair of brackets.
      const code = tokens
        .filter(
          (token, at) =>
            !(isDeclaredName && at === ownName) && !(/^[,;]$/.test(token) && /^[)\]}]$/.test(tokens[at + 1] ?? '')),
        )
        .map((token) => token.replace(/^'(.*)'$/, '"$1"'));
      return { ...fn, home: homeOf(file), code: code.join(' ') };
    }),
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
