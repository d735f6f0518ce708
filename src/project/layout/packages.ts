import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import type { WorkspacePackage } from '../../model/evidence.js';
import type { TestFileRef } from '../../model/project.js';
import { manifestFromText, stringsIn, type Manifest } from '../manifest.js';
import { byText, folderOf, isWithin, nearestFolder } from '../paths.js';
import { isRecord } from '../user-files.js';
import { isFixture } from './names.js';
import type { Tree } from './tree.js';

export interface Packages {
  /** Every package.json by its folder. */
  manifests: Map<string, Manifest>;
  /** Empty unless the project is a monorepo. */
  workspaces: WorkspacePackage[];
  /** The folders that an import can reach by name: the project's own, its workspaces, and linked packages. */
  byName: Map<string, string>;
}

export async function findPackages(tree: Tree, testFiles: TestFileRef[]): Promise<Packages> {
  const manifests = new Map(
    tree.files
      .filter((file) => path.posix.basename(file) === 'package.json')
      .map((file) => [folderOf(file), manifestFromText(tree.read(file))]),
  );
  const names = new Map(
    [...manifests].flatMap(([dir, { name }]) => (typeof name === 'string' && name !== '' ? [[dir, name]] : [])),
  );
  // A project of Nx needs no package.json.
  const ofNx = tree.has('nx.json')
    ? tree.files.filter((file) => file.endsWith('/project.json') && !isFixture(file))
    : [];
  for (const file of ofNx) {
    const { name } = manifestFromText(tree.read(file));
    if (typeof name === 'string' && !names.has(folderOf(file))) names.set(folderOf(file), name);
  }
  const isWorkspace = await workspaceMatcher(tree, manifests.get('') ?? {});
  const declared = [...[...manifests.keys()].filter(isWorkspace), ...ofNx.map(folderOf)];
  const ofFramework = testProjectFolders(testFiles, new Set([...names.keys(), ...declared]));
  const folders = new Set([...declared, ...(declared.length > 0 || ofFramework.size > 1 ? ofFramework.keys() : [])]);
  folders.delete('');
  const workspaces = [...folders]
    .sort(byText)
    .map((dir) => ({ name: names.get(dir) ?? ofFramework.get(dir) ?? dir, dir }));
  const importable = [...names].filter(
    ([dir, name]) => dir === '' || folders.has(dir) || isLinked(tree.root, name, dir),
  );
  return { manifests, workspaces, byName: new Map(importable.map(([dir, name]) => [name, dir])) };
}

async function workspaceMatcher(tree: Tree, manifest: Manifest): Promise<(dir: string) => boolean> {
  const ofNpm = isRecord(manifest.workspaces) ? manifest.workspaces.packages : manifest.workspaces;
  const globs = stringsIn([ofNpm, await pnpmGlobs(tree), manifestFromText(tree.read('lerna.json')).packages])
    .map((glob) => glob.replace(/^(!?)\.\//, '$1').replace(/\/$/, ''))
    .filter((glob) => glob !== '' && glob !== '!');
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const matches = picomatch(
    globs.filter((glob) => !glob.startsWith('!')),
    { ignore },
  );
  return (dir) => dir !== '' && matches(dir) && !isFixture(`${dir}/`);
}

async function pnpmGlobs(tree: Tree): Promise<unknown> {
  const text = tree.read('pnpm-workspace.yaml');
  if (text === null) return [];
  const { parseDocument } = await import('yaml');
  const content: unknown = parseDocument(text).toJS();
  return isRecord(content) ? content.packages : [];
}

/** The folder of each Vitest project. Projects such as `unit` and `integration` share one, and are no packages. */
function testProjectFolders(testFiles: TestFileRef[], packageFolders: Set<string>): Map<string, string> {
  const folders = new Map<string, string>();
  for (const name of new Set(testFiles.map(({ project }) => project).filter(Boolean))) {
    const files = testFiles.filter(({ project }) => project === name).map(({ file }) => file);
    let shared = folderOf(files[0]!);
    while (!files.every((file) => isWithin(file, shared))) shared = folderOf(shared);
    const aboveCode = shared.replace(/(^|\/)(src|lib|app|tests?|specs?|__tests__|e2e|integration|unit)(\/.*)?$/, '');
    folders.set(nearestFolder(`${shared}/`, packageFolders) || aboveCode, name);
  }
  return folders;
}

function isLinked(root: string, name: string, dir: string): boolean {
  const link = path.join(root, 'node_modules', name);
  return existsSync(link) && realpathSync.native(link) === path.join(root, dir);
}
