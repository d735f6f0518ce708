// Which files to take from the base, so that its tests, helpers and set-up run on today's production code.
import path from 'node:path';
import type { Overlay, Project } from '../../model/project.js';
import { readImports, type Import } from '../../project/imports/graph.js';
import { folderOf, isWithin } from '../../project/paths.js';
import type { RunnableProject } from '../load-project.js';
import { moduleStem, pathToday, type RepositoryDiff } from './diff.js';
import { servesTests } from './hunks/old-code.js';
import { readProductionCode } from './production-code.js';
import type { PartOfBase } from './run-base.js';
import type { Touched } from './touched-tests.js';

const SCRIPT_ENDING = /\.[cm]?[jt]sx?$/;

/** Null when no production code has changed. */
export async function oldTestSide(
  diff: RepositoryDiff,
  base: Project,
  { project: today, pool }: RunnableProject,
  { tests, supports }: Touched,
): Promise<PartOfBase | null> {
  const production = await readProductionCode(diff, today, pool.first.info.aliases);
  const fromTop = (file: string): string => path.posix.join(diff.prefix, file);
  const fromProject = (file: string): string => path.posix.relative(`/${diff.prefix}`, `/${file}`);
  // In another workspace or a submodule, nothing but the sources' imports says what a file is for.
  const isBeyond = (file: string): boolean =>
    file.startsWith('../') || diff.outside.some((place) => isWithin(fromTop(file), place));
  // An old file stays for whatever still names it, unless it would take imports from its heir.
  const hidesHeir = (was: string): boolean => moduleStem(production.moves.get(was) ?? '') === moduleStem(was);
  const ofTests = new Set([...base.tests, ...base.support, ...tests.keys(), ...supports]);
  const isFromBase = (file: string): boolean =>
    isBeyond(file)
      ? !production.files.has(fromTop(file)) && !hidesHeir(fromTop(file))
      : !today.sources.includes(file) && (ofTests.has(file) || servesTests(file, today));
  if (production.changed.map(fromProject).every(isFromBase)) return null;

  const moveOf = (file: string, specifier: string): Move | null => {
    const own = base.resolveImport(file, specifier);
    const was = own === null ? production.resolveOldImport(fromTop(file), specifier) : fromTop(own);
    const heir = own && pathToday(diff, own);
    const isKept = heir && (!isFromBase(own) || today.sources.includes(heir));
    const now = isKept ? fromTop(heir) : production.moves.get(was ?? '');
    return was && now && now !== was ? { was, now } : null;
  };
  const files = [...base.tests, ...base.support].filter(isFromBase);
  return { isFromBase, adapted: followingMoves(files, base, diff.prefix, moveOf) };
}

/** Paths are from the top of the repository. */
interface Move {
  was: string;
  now: string;
}

/** Those of the base's files that import moved production code, with those imports leading to its new place. */
function followingMoves(
  files: string[],
  base: Project,
  prefix: string,
  moveOf: (file: string, specifier: string) => Move | null,
): Overlay {
  const follow = (file: string, text: string, { specifier }: Import): string => {
    const move = moveOf(file, specifier);
    if (!move) return text;
    const relative = `./${path.posix.relative(folderOf(prefix + file), move.now)}`;
    // The project may leave endings out, or write `.js` for a TypeScript file.
    const keepsStyle = !specifier.startsWith('#') && path.posix.extname(move.now) === path.posix.extname(move.was);
    const moved = keepsStyle ? relative.replace(SCRIPT_ENDING, SCRIPT_ENDING.exec(specifier)?.[0] ?? '') : relative;
    return ['"', "'"].reduce((all, quote) => all.split(quote + specifier + quote).join(JSON.stringify(moved)), text);
  };
  return new Map(
    files.flatMap((file) => {
      const old = base.texts[file]!;
      const text = readImports(file, old).imports.reduce((edited, each) => follow(file, edited, each), old);
      return text === old ? [] : [[file, text]];
    }),
  );
}
