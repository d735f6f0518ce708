import { compareWithBase } from '../../src/review/change/hunks/find-hunks.js';
import { readWaivers } from '../../src/syntax/comments.js';
import { readSources } from '../../src/syntax/source/read-sources.js';
import { syntaxOf } from '../support/syntax.js';

/** Compares two versions of a project, each a map of files. `moves` has the old path of a file by its new one. */
export function compared(before, after, moves = {}) {
  const syntax = syntaxOf(after);
  const kept = Object.keys(after)
    .filter((now) => before[now] !== after[now])
    .map((now) => ({ now, was: moves[now] ?? (now in before ? now : null) }));
  const deleted = Object.keys(before).filter((was) => !(was in after) && !Object.values(moves).includes(was));
  const files = [...kept, ...deleted.map((was) => ({ now: null, was }))];
  const baseOverlay = new Map(
    files.flatMap(({ now, was }) => [now, was].flatMap((file) => (file ? [[file, before[file] ?? null]] : []))),
  );
  const diff = { files, baseOverlay };
  const today = { syntax, sources: readSources(syntax), waivers: readWaivers(syntax) };
  return { diff, today, comparison: compareWithBase(diff, syntax, today.sources) };
}

export const inFunction = (...lines) => ['export function total(items, tax) {', ...lines, '}', ''].join('\n');
