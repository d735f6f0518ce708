// What the sources load at any remove, in the whole repository and its submodules. Paths are from the top.
import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import type { Overlay, Project, SuiteInfo } from '../../model/project.js';
import { gitList } from '../../project/git.js';
import { reachable, readImports } from '../../project/imports/graph.js';
import { createLocator, createResolver } from '../../project/imports/resolver.js';
import { hasHelperName, isCodeOrComponent, isTestMaterial, withoutComments } from '../../project/layout/names.js';
import { findPackages } from '../../project/layout/packages.js';
import { openTree, type Tree } from '../../project/layout/tree.js';
import { folderOf, nearestFolder, projectPath } from '../../project/paths.js';
import { withBaseFiles } from './checkout.js';
import { moduleStem, pairMoves, type ChangedFile, type RepositoryDiff } from './diff.js';
import { installedPackages } from './modules.js';
import { isManifest, isSetting } from './settings.js';

export interface ProductionCode {
  /** The changed paths that belong to it. */
  changed: Set<string>;
  /** Today's path of each of its files that has moved, by its path at the base. */
  moves: Map<string, string>;
  /** The base's text of all code that the change edits or deletes. */
  oldTexts: Map<string, string>;
  /** Resolves as if the change had deleted nothing. */
  resolveOldImport: Project['resolveImport'];
}

export async function readProductionCode(
  diff: RepositoryDiff,
  { sources }: Project,
  aliases: SuiteInfo['aliases'],
): Promise<ProductionCode> {
  const { top, prefix } = diff;
  const { paths, added, oldTexts } = await readChanges(diff);
  const deleted = new Map(
    paths.filter((file) => !fs.existsSync(path.join(top, file))).map((file) => [file, oldTexts.get(file) ?? '']),
  );
  const tracked = (await gitList(top, ['ls-files', '-z', '--cached', '--recurse-submodules'])) ?? [];
  const treeWith = (overlay: Overlay): Promise<Tree> => openTree(top, overlay, [], [...tracked, ...added]);
  const tree = await treeWith(new Map());
  const packages = await findPackages(tree, []);
  const resolverIn = (files: Tree): Project['resolveImport'] => {
    const locator = createLocator(files, packages.manifests);
    const plain = createResolver(files, packages, locator, []);
    const aliased = createResolver(files, packages, locator, fromTop(aliases, prefix));
    const isPackage = installedPackages(top);
    // An alias for an import that needs none leads to a stand-in for the tests.
    return (from, specifier) =>
      plain(from, specifier) ?? (isBuiltin(specifier) || isPackage(from, specifier) ? null : aliased(from, specifier));
  };
  const resolveImport = resolverIn(tree);
  const loadedBy = (file: string): string[] =>
    (isCodeOrComponent(file) ? readImports(file, tree.read(file) ?? '').imports : [])
      .flatMap(({ kind, specifier }) => (kind === 'type' ? [] : (resolveImport(file, specifier) ?? [])))
      // An index may pass on a package's helpers for tests along with the rest.
      .filter((target) => !isForTests(target));
  const own = sources.map((file) => prefix + file);
  const code = [...reachable(own, loadedBy)];
  // The manifest of the project, or of a folder above it, may be the one that runs its tests.
  const manifests = code
    .map((file) => nearestFolder(file, packages.manifests))
    .filter((folder) => folder !== '' && !prefix.startsWith(`${folder}/`))
    .map((folder) => `${folder}/package.json`);
  // Git lists a new submodule, or a folder that was a link, as one path.
  const places = reachable([...code, ...manifests], (file) => [folderOf(file)]);
  const named = new Set(code.filter(isCodeOrComponent).flatMap((file) => namesIn(file, tree.read(file) ?? '')));
  const isRead = (file: string): boolean =>
    isData(file) && [file, folderOf(file)].some((place) => named.has(path.posix.basename(place)));
  const changed = new Set(paths.filter((file) => places.has(file) || isRead(file)));
  return {
    changed,
    moves: new Map([...movesAmong(diff, added, deleted)].filter(([, now]) => changed.has(now))),
    oldTexts,
    resolveOldImport: resolverIn(await treeWith(deleted)),
  };
}

const isForTests = (file: string): boolean => hasHelperName(file) || isTestMaterial(file);
const isData = (file: string): boolean =>
  ![isCodeOrComponent, isForTests, isManifest, isSetting].some((is) => is(file));

/** A package's aliases also serve what it loads from elsewhere. */
function fromTop(aliases: SuiteInfo['aliases'], prefix: string): SuiteInfo['aliases'] {
  return aliases.flatMap((alias) => [
    ...(alias.within ? [{ ...alias, within: prefix + alias.within }] : []),
    { ...alias, within: '' },
  ]);
}

/** The last name in each string that is no import. It may be that of a file or folder which the code reads. */
function namesIn(file: string, text: string): string[] {
  const specifiers = new Set(readImports(file, text).imports.map(({ specifier }) => specifier));
  return [...withoutComments(text).matchAll(/(['"`])([^'"`\n]+)\1/g)]
    .map((match) => match[2]!)
    .filter((string) => !specifiers.has(string))
    .map((string) => path.posix.basename(string.replace(/\/\$\{[^/]*$/, '')));
}

/** File by file, where git names a submodule as a whole. */
function readChanges(
  diff: RepositoryDiff,
): Promise<{ paths: string[]; added: string[]; oldTexts: Map<string, string> }> {
  return withBaseFiles(diff, async (checkout) => {
    const entries = [...checkout].map(([file, old]) => ({ file: projectPath(diff.top, file), old }));
    const code = entries.filter(
      ({ file, old }) => old !== null && isCodeOrComponent(file) && fs.lstatSync(old).isFile(),
    );
    return {
      paths: entries.map(({ file }) => file),
      added: entries.flatMap(({ file, old }) => (old === null ? file : [])),
      oldTexts: new Map(code.map(({ file, old }) => [file, fs.readFileSync(old!, 'utf8')])),
    };
  });
}

function movesAmong({ top, changes }: RepositoryDiff, added: string[], deleted: Overlay): Map<string, string> {
  const unpaired: ChangedFile[] = [
    ...added.map((now) => ({ now, was: null })),
    ...[...deleted.keys()].map((was) => ({ now: null, was })),
  ];
  // A file that takes over another's imports, as `fares/index.ts` does from `fares.js`, is its heir whatever it holds.
  const byStem = new Map(added.map((now) => [moduleStem(now), now]));
  const takenOver = [...deleted.keys()].map((was) => ({ now: byStem.get(moduleStem(was)) ?? null, was }));
  // The surer sign comes later, and wins.
  const pairs = [...pairMoves(top, unpaired, deleted), ...changes, ...takenOver];
  return new Map(pairs.flatMap(({ now, was }) => (now !== null && was !== null && now !== was ? [[was, now]] : [])));
}
