// What a change does to the markup of a component. Styles, comments and layout are no part of it.
import { diffArrays } from 'diff';
import type { ts } from 'ts-morph';
import type { TextEdit } from '../../../model/project.js';
import type { Span } from '../../../model/source.js';
import { readComponent, withoutMarkup, type Component } from '../../../project/components/component.js';
import { componentOf, renderingOf } from '../../../syntax/source/components.js';
import { nodeAround } from '../../../syntax/source/nodes.js';
import type { Syntax } from '../../../syntax/syntax.js';
import type { Piece, Versions } from './pieces.js';

/** A line of markup, or a whole script or style element. */
interface Unit extends Span {
  key: string;
}

/** Past this many differing lines the markup counts as rewritten; the comparison is quadratic in them. */
const MAX_DIFFERENCES = 2000;
const BLOCK = '\0';
const KEPT_SPACE = '\x01';

function withoutLayout(markup: string): string {
  return markup
    .replace(/\s+/g, ' ')
    .replace(/ ?([^\p{L}\p{N} ]) ?/gu, '$1')
    .replaceAll("'", '"')
    .trim();
}

/** A space that is part of a value is no layout. The indentation of a value's later lines is. */
function withSpacesKept({ text, literals }: Component): string {
  const letters = text.split('');
  for (const { start, end } of literals)
    for (const { 0: space, index } of text.slice(start, end).matchAll(/[\r\n]\s*| /g))
      if (space === ' ') letters[start + index] = KEPT_SPACE;
  return letters.join('');
}

function unitsOf(component: Component): Unit[] {
  const { blocks, scripts } = component;
  const text = withSpacesKept(component);
  const blank = (part: string): string => part.replace(/./g, ' ');
  const units: Unit[] = [];
  let from = 0;
  for (const block of [...blocks.toSorted((a, b) => a.start - b.start), { start: text.length, end: text.length }]) {
    const between = text.slice(from, block.start).replace(/<!--[^]*?-->/g, blank);
    for (const { 0: line, index } of between.matchAll(/\S(.*\S)?/g))
      units.push({ start: from + index, end: from + index + line.length, key: withoutLayout(line) });
    const isScript = scripts.some(({ start }) => block.start <= start && start < block.end);
    units.push({ ...block, key: isScript ? BLOCK : '' });
    from = block.end;
  }
  return units.filter(({ key }) => key !== '');
}

/** Equal for two components that render alike. */
export function markupOf(component: Component): string {
  return withoutLayout(
    unitsOf(component)
      .map(({ key }) => key.replace(BLOCK, ''))
      .join(' '),
  );
}

/** The names that markup may use. A tag such as `<price-tag>` stands for `PriceTag`. */
export function namesInMarkup(markup: string): Set<string> {
  const words = markup.match(/[\p{ID_Continue}$-]+/gu) ?? [];
  const joined = (word: string): string => word.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
  return new Set(
    words.flatMap((word) => [...word.split('-'), word.replace(/^\$/, ''), joined(word), joined(`-${word}`)]),
  );
}

/** Each stretch of lines that differs, as the edit that puts the old ones back. Scripts stay where they are today. */
function undoingEdits(old: Component, current: Component): TextEdit[] {
  const [before, after] = [unitsOf(old), unitsOf(current)];
  const keysOf = (units: Unit[]): string[] => units.map(({ key }) => key);
  const edits: TextEdit[] = [];
  let [oldAt, at, oldFrom, from] = [0, 0, 0, 0];
  const endStretch = (): void => {
    const [gone, come] = [before.slice(oldFrom, oldAt), after.slice(from, at)];
    const codeOf = (units: Unit[]): string => withoutLayout(keysOf(units).join(' ').replaceAll(BLOCK, ''));
    if (codeOf(gone) === codeOf(come)) return;
    const restored = gone
      .flatMap(({ key, start, end }) => (key === BLOCK ? [] : old.text.slice(start, end)))
      .join('\n');
    const lines = come.filter(({ key }) => key !== BLOCK);
    const start = after[from - 1]?.end ?? 0;
    if (lines.length === 0) edits.push({ start, end: start, replacement: `\n${restored}\n` });
    else if (lines.length === come.length)
      edits.push({ start: lines[0]!.start, end: lines.at(-1)!.end, replacement: restored });
    else edits.push(...lines.map((line, index) => ({ ...line, replacement: index === 0 ? restored : '' })));
  };
  for (const part of diffArrays(keysOf(before), keysOf(after), { maxEditLength: MAX_DIFFERENCES }) ?? []) {
    if (!part.added && !part.removed) endStretch();
    if (!part.added) oldAt += part.count;
    if (!part.removed) at += part.count;
    if (!part.added && !part.removed) [oldFrom, from] = [oldAt, at];
  }
  [oldAt, at] = [before.length, after.length];
  endStretch();
  return edits;
}

export function markupPieces({ file, was, old, current }: Versions, { project }: Syntax): Piece[] {
  const sourceFile = current.node as ts.SourceFile;
  const [component, before] = [componentOf(sourceFile), componentOf(old.node)];
  if (!component || (before && markupOf(before) === markupOf(component))) return [];
  const { text, expressions } = component;
  const edits = before ? undoingEdits(before, component) : [withoutMarkup(component) ?? []].flat();
  // An opening tag may be in one stretch and its closing tag in another.
  const compilesAlone = ({ start, end, replacement }: TextEdit): boolean =>
    !('why' in readComponent(project.root, file, text.slice(0, start) + replacement + text.slice(end)));
  const alone = edits.filter(compilesAlone);
  const groups = [...alone.map((edit) => [edit]), edits.filter((edit) => !alone.includes(edit))];
  return groups
    .filter((undo) => undo.length > 0)
    .map((undo): Piece => {
      const written = expressions.filter((each) => undo.some(({ start, end }) => start < each.end && each.start < end));
      return {
        ...{ file, undo, before: [], after: [], gone: [], fresh: [] },
        role: was === null ? 'new' : 'edit',
        within: sourceFile,
        written: written.map((span) => nodeAround(sourceFile, span)),
        marks: [renderingOf(sourceFile)],
        oldUses: namesInMarkup(undo.map(({ replacement }) => replacement).join(' ')),
        newUses: namesInMarkup(undo.map(({ start, end }) => text.slice(start, end)).join(' ')),
      };
    });
}
