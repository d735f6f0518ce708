// Which files to take from the base, so that its tests, helpers and set-up run on today's production code.
import path from 'node:path';
import type { Overlay, Project } from '../../model/project.js';
import { reachable, readImports, type Import } from '../../project/imports/graph.js';
import { createLocator, createResolver } from '../../project/imports/resolver.js';
import { hasHelperName, isCodeOrComponent } from '../../project/layout/names.js';
import { findPackages } from '../../project/layout/packages.js';
import { openTree } from '../../project/layout/tree.js';
import { folderOf, nearestFolder } from '../../project/paths.js';
import { pathToday, type Diff, type RepositoryDiff } from './diff.js';
import { servesTests } from './hunks/old-code.js';
import type { PartOfBase } from './run-base.js';
import type { Touched } from './touched-tests.js';

const SCRIPT_ENDING = /\.[cm]?[jt]sx?$/;

/** Null when no production code has changed. */
export async function oldTestSide(
  diff: RepositoryDiff,
  base: Project,
  today: Project,
  { tests, supports }: Touched,
): Promise<PartOfBase | null> {
  const beyond = await productionBeyond(diff, today);
  const changesSource = diff.files.some(({ now }) => now !== null && today.sources.includes(now));
  if (!changesSource && !diff.outside.some((file) => beyond.has(file))) return null;
  const ofTests = new Set([...base.tests, ...base.support, ...tests.keys(), ...supports]);
  const isFromBase = (file: string): boolean =>
    file.startsWith('../')
      ? !beyond.has(path.posix.join(diff.prefix, file))
      : !today.sources.includes(file) && (ofTests.has(file) || servesTests(file, today));
  return { isFromBase, adapted: followingMoves(diff, base, today, isFromBase) };
}

/** What the sources import from beyond the project, at any remove, with the manifests of those packages. Paths are from the top. */
async function productionBeyond({ top, prefix, outside }: RepositoryDiff, { sources }: Project): Promise<Set<string>> {
  if (prefix === '' || outside.length === 0) return new Set();
  const tree = await openTree(top);
  const packages = await findPackages(tree, []);
  const resolveImport = createResolver(tree, packages, createLocator(tree, packages.manifests), []);
  const loadedBy = (file: string): string[] =>
    (isCodeOrComponent(file) ? readImports(file, tree.read(file) ?? '').imports : []).flatMap(({ kind, specifier }) =>
      kind === 'type' ? [] : (resolveImport(file, specifier) ?? []),
    );
  const own = sources.map((file) => prefix + file);
  // An index may pass on a package's helpers for tests along with the rest.
  const files = [...reachable(own, loadedBy)].filter((file) => !file.startsWith(prefix) && !hasHelperName(file));
  const folders = files.map((file) => nearestFolder(file, packages.manifests));
  // The manifest of a folder above the project may be the one that runs its tests.
  const others = folders.filter((folder) => folder !== '' && !prefix.startsWith(`${folder}/`));
  return new Set([...files, ...others.map((folder) => `${folder}/package.json`)]);
}

/** The base's tests and helpers that import moved production code, with those imports leading to its new place. */
function followingMoves(diff: Diff, base: Project, today: Project, isFromBase: PartOfBase['isFromBase']): Overlay {
  const follow = (file: string, text: string, { specifier }: Import): string => {
    const was = base.resolveImport(file, specifier);
    const now = was && pathToday(diff, was);
    if (!now || now === was || (isFromBase(was) && !today.sources.includes(now))) return text;
    const relative = `./${path.posix.relative(folderOf(file), now)}`;
    // The project may leave endings out, or write `.js` for a TypeScript file.
    const keepsStyle = !specifier.startsWith('#') && path.posix.extname(now) === path.posix.extname(was);
    const moved = keepsStyle ? relative.replace(SCRIPT_ENDING, SCRIPT_ENDING.exec(specifier)?.[0] ?? '') : relative;
    return ['"', "'"].reduce((all, quote) => all.split(quote + specifier + quote).join(JSON.stringify(moved)), text);
  };
  return new Map(
    [...base.tests, ...base.support].filter(isFromBase).flatMap((file) => {
      const old = base.texts[file]!;
      const text = readImports(file, old).imports.reduce((edited, each) => follow(file, edited, each), old);
      return text === old ? [] : [[file, text]];
    }),
  );
}
