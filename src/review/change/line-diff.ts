import { diffArrays } from 'diff';

/** Past this many edits a file counts as rewritten; the comparison is quadratic in them. */
const MAX_EDITS = 4000;

/** Line breaks as the TypeScript parser counts them. */
export function linesOf(text: string): string[] {
  return text.split(/\r\n|[\n\r\u2028\u2029]/);
}

/** For each line of `after` that was kept, its line in `before`. Indentation and line ends make no difference. */
export function keptLines(before: string, after: string): Map<number, number> {
  const trimmed = (text: string): string[] => linesOf(text).map((line) => line.trim());
  const kept = new Map<number, number>();
  let [oldLine, line] = [1, 1];
  for (const { added, removed, count } of diffArrays(trimmed(before), trimmed(after), { maxEditLength: MAX_EDITS }) ??
    []) {
    if (!added && !removed) for (let step = 0; step < count; step++) kept.set(line + step, oldLine + step);
    if (!added) oldLine += count;
    if (!removed) line += count;
  }
  return kept;
}
