// Puts the old code back for some pieces of a change, and for all others without which the result would not compile.
import { contains, spanOf } from '../../../syntax/source/nodes.js';
import type { Piece } from './pieces.js';

/** Whether `user` stands where the names of `binder` are known. */
function sees(user: Piece, { scope, file }: Piece): boolean {
  return !scope || (file === user.file && contains({ start: scope.pos, end: scope.end }, spanOf(user.within)));
}

/** Whether `piece` can be undone only together with `other`. */
function needs(piece: Piece, other: Piece, isBound: (file: string, name: string) => boolean): boolean {
  // A definition that has moved is still there for the old code to use.
  const isMissing = (name: string): boolean =>
    other.scope !== undefined || name.startsWith('.') || !isBound(other.file, name) || other.after.length > 0;
  const isUsed = (name: string): boolean => piece.oldUses.has(name) || (!other.scope && piece.oldUses.has(`.${name}`));
  if (sees(piece, other) && other.gone.some((name) => isUsed(name) && isMissing(name))) return true;
  // New definitions stay, as they are in nobody's way.
  if (other.role !== 'edit' || !sees(other, piece)) return false;
  return (
    piece.fresh.some((name) => other.newUses.has(name) || other.gone.includes(name)) ||
    piece.gone.some((name) => other.fresh.includes(name))
  );
}

export function undoneTogether(
  wanted: Piece[],
  all: Piece[],
  isBound: (file: string, name: string) => boolean,
): Set<Piece> {
  const together = new Set(wanted);
  for (const piece of together)
    for (const other of all) if (!together.has(other) && needs(piece, other, isBound)) together.add(other);
  return together;
}

/** The text of each file with these pieces undone. */
export function undoneTexts(pieces: Iterable<Piece>, texts: Record<string, string>): Map<string, string> {
  const edits = [...pieces].flatMap(({ file, undo }) => undo.map((edit) => ({ file, ...edit })));
  const undone = new Map<string, string>();
  for (const { file, start, end, replacement } of edits.reverse().sort((a, b) => b.start - a.start || b.end - a.end)) {
    const text = undone.get(file) ?? texts[file]!;
    undone.set(file, text.slice(0, start) + replacement + text.slice(end));
  }
  return undone;
}
