// Which files to take from the base, so that its tests, helpers and set-up run on today's production code.
import path from 'node:path';
import type { Project } from '../../model/project.js';
import { readImports, type Import } from '../../project/imports/graph.js';
import { folderOf, isWithin } from '../../project/paths.js';
import type { RunnableProject } from '../load-project.js';
import { moduleStem, pathToday, SCRIPT_ENDING, type RepositoryDiff } from './diff.js';
import { servesTests } from './hunks/old-code.js';
import { readProductionCode } from './production-code.js';
import type { PartOfBase } from './run-base.js';
import type { Touched } from './touched-tests.js';

/** Paths are from the top of the repository. */
interface Move {
  was: string;
  now: string;
}

/** Null when no production code has changed. */
export async function oldTestSide(
  diff: RepositoryDiff,
  base: Project,
  { project: today, pool }: RunnableProject,
  { tests, supports }: Touched,
): Promise<PartOfBase | null> {
  const { changed, moves, oldTexts, resolveOldImport } = await readProductionCode(diff, today, pool.first.info.aliases);
  const fromTop = (file: string): string => path.posix.join(diff.prefix, file);
  const fromProject = (file: string): string => path.posix.relative(`/${diff.prefix}`, `/${file}`);
  // The project's own survey says nothing of the files in another workspace or a submodule.
  const isForeign = (file: string): boolean =>
    file.startsWith('../') || diff.outside.some((place) => isWithin(fromTop(file), place));
  // An old file stays for whatever still names it, unless it would take imports from its heir.
  const hidesHeir = (was: string): boolean => moduleStem(moves.get(was) ?? '') === moduleStem(was);
  const ofTests = new Set([...base.tests, ...base.support, ...tests.keys(), ...supports]);
  const isFromBase = (file: string): boolean =>
    isForeign(file)
      ? !changed.has(fromTop(file)) && !hidesHeir(fromTop(file))
      : !today.sources.includes(file) && (ofTests.has(file) || servesTests(file, today));
  if ([...changed].map(fromProject).every(isFromBase)) return null;

  const ownMove = (was: string): Move | null => {
    const now = pathToday(diff, was);
    const isMoved = now !== null && now !== was && (!isFromBase(was) || today.sources.includes(now));
    return isMoved ? { was: fromTop(was), now: fromTop(now) } : null;
  };
  const moveOf = (file: string, specifier: string): Move | null => {
    const own = base.resolveImport(file, specifier);
    const was = own === null ? resolveOldImport(fromTop(file), specifier) : fromTop(own);
    if (was === null) return null;
    return ownMove(fromProject(was)) ?? (moves.has(was) ? { was, now: moves.get(was)! } : null);
  };
  const adapt = (texts: [file: string, text: string][]): Map<string, string> =>
    new Map(
      texts.flatMap(([file, old]) => {
        if (!isFromBase(file)) return [];
        const text = followingMoves(fromTop(file), old, (specifier) => moveOf(file, specifier));
        return text === old ? [] : [[file, text]];
      }),
    );
  const oldFiles = [...oldTexts].map(([file, text]): [string, string] => [fromProject(file), text]);
  return {
    isFromBase,
    adapted: adapt([...base.tests, ...base.support].map((file) => [file, base.texts[file]!])),
    adaptedForeign: adapt(oldFiles.filter(([file]) => isForeign(file))),
  };
}

/** The text with its imports of moved production code leading to the new place. */
function followingMoves(file: string, old: string, moveOf: (specifier: string) => Move | null): string {
  const follow = (text: string, { specifier }: Import): string => {
    const move = moveOf(specifier);
    if (!move) return text;
    const relative = `./${path.posix.relative(folderOf(file), move.now)}`;
    // The project may leave endings out, or write `.js` for a TypeScript file.
    const keepsStyle = !specifier.startsWith('#') && path.posix.extname(move.now) === path.posix.extname(move.was);
    const moved = keepsStyle ? relative.replace(SCRIPT_ENDING, SCRIPT_ENDING.exec(specifier)?.[0] ?? '') : relative;
    return ['"', "'"].reduce((all, quote) => all.split(quote + specifier + quote).join(JSON.stringify(moved)), text);
  };
  return readImports(file, old).imports.reduce(follow, old);
}
