// What the sources import at any remove, in the whole repository and its submodules. Paths are from the top.
import fs from 'node:fs';
import path from 'node:path';
import type { Overlay, Project, SuiteInfo } from '../../model/project.js';
import { gitList } from '../../project/git.js';
import { reachable, readImports } from '../../project/imports/graph.js';
import { createLocator, createResolver } from '../../project/imports/resolver.js';
import { hasHelperName, isCodeOrComponent } from '../../project/layout/names.js';
import { findPackages } from '../../project/layout/packages.js';
import { openTree, type Tree } from '../../project/layout/tree.js';
import { nearestFolder, projectPath } from '../../project/paths.js';
import { withBaseFiles } from './checkout.js';
import { moduleStem, pairMoves, type ChangedFile, type RepositoryDiff } from './diff.js';

export interface ProductionCode {
  /** With the manifests of the packages beyond the project. */
  files: Set<string>;
  /** Those of them that differ from the base. */
  changed: string[];
  /** Today's path of each that has moved, by its path at the base. */
  moves: Map<string, string>;
  /** Resolves as if the change had deleted nothing. */
  resolveOldImport: Project['resolveImport'];
}

export async function readProductionCode(
  diff: RepositoryDiff,
  { sources }: Project,
  ownAliases: SuiteInfo['aliases'],
): Promise<ProductionCode> {
  const { top, prefix } = diff;
  const { paths, added, deleted } = await readChanges(diff);
  const tracked = (await gitList(top, ['ls-files', '-z', '--cached', '--recurse-submodules'])) ?? [];
  const treeWith = (overlay: Overlay): Promise<Tree> => openTree(top, overlay, [], [...tracked, ...added]);
  // A package's aliases also serve what it loads from elsewhere.
  const aliases = ownAliases.flatMap((alias) => [
    ...(alias.within ? [{ ...alias, within: prefix + alias.within }] : []),
    { ...alias, within: '' },
  ]);
  const tree = await treeWith(new Map());
  const packages = await findPackages(tree, []);
  const resolverIn = (files: Tree): Project['resolveImport'] =>
    createResolver(files, packages, createLocator(files, packages.manifests), aliases);
  const resolveImport = resolverIn(tree);
  const loadedBy = (file: string): string[] =>
    (isCodeOrComponent(file) ? readImports(file, tree.read(file) ?? '').imports : []).flatMap(({ kind, specifier }) =>
      kind === 'type' ? [] : (resolveImport(file, specifier) ?? []),
    );
  const own = new Set(sources.map((file) => prefix + file));
  // An index may pass on a package's helpers for tests along with the rest.
  const code = [...reachable(own, loadedBy)].filter((file) => own.has(file) || !hasHelperName(file));
  // The manifest of the project, or of a folder above it, may be the one that runs its tests.
  const manifests = code
    .map((file) => nearestFolder(file, packages.manifests))
    .filter((folder) => folder !== '' && !prefix.startsWith(`${folder}/`))
    .map((folder) => `${folder}/package.json`);
  const newSubmodules = added.filter((place) => code.some((file) => file.startsWith(`${place}/`)));
  const files = new Set([...code, ...manifests, ...newSubmodules]);
  return {
    files,
    changed: paths.filter((file) => files.has(file)),
    moves: new Map([...movesAmong(diff, added, deleted)].filter(([, now]) => files.has(now))),
    resolveOldImport: resolverIn(await treeWith(deleted)),
  };
}

/** File by file, where git names a submodule as a whole. `deleted` has the base's text of code. */
function readChanges(diff: RepositoryDiff): Promise<{ paths: string[]; added: string[]; deleted: Overlay }> {
  return withBaseFiles(diff, async (checkout) => {
    const entries = [...checkout].map(([file, old]) => ({ file: projectPath(diff.top, file), old }));
    const gone = entries.filter(({ file, old }) => old !== null && !fs.existsSync(path.join(diff.top, file)));
    const isText = (old: string): boolean => isCodeOrComponent(old) && fs.lstatSync(old).isFile();
    return {
      paths: entries.map(({ file }) => file),
      added: entries.flatMap(({ file, old }) => (old === null ? file : [])),
      deleted: new Map(gone.map(({ file, old }) => [file, isText(old!) ? fs.readFileSync(old!, 'utf8') : ''])),
    };
  });
}

/** A file that takes over another's imports, as `fares/index.ts` does from `fares.js`, is its heir whatever it holds. */
function movesAmong({ top, changes }: RepositoryDiff, added: string[], deleted: Overlay): Map<string, string> {
  const byStem = new Map(added.map((now) => [moduleStem(now), now]));
  const unpaired: ChangedFile[] = [
    ...added.map((now) => ({ now, was: null })),
    ...[...deleted.keys()].map((was) => ({ now: null, was })),
  ];
  const pairs = [
    ...pairMoves(top, unpaired, deleted),
    ...changes,
    ...[...deleted.keys()].map((was) => ({ now: byStem.get(moduleStem(was)) ?? null, was })),
  ];
  return new Map(pairs.flatMap(({ now, was }) => (now !== null && was !== null && now !== was ? [[was, now]] : [])));
}
