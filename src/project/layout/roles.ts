import path from 'node:path';
import type { Locator } from '../imports/locate.js';
import { usesTestLibrary } from '../imports/specifiers.js';
import { stringsIn } from '../manifest.js';
import { folderOf, isWithin, nearestFolder } from '../paths.js';
import {
  hasHelperName,
  hasInSourceTests,
  isBesideProduct,
  isTestMaterial,
  isToolConfig,
  isUsualEntry,
  looksLikeTest,
} from './names.js';
import type { Packages } from './packages.js';
import type { Tree } from './tree.js';

/**
 * What a file is before imports are looked at. A `helper` becomes a source when production code imports it, and
 * a file `beside` the product also when a test does. `material` (tests, mocks, stories, tool configs) and `built` never do.
 */
export type Role = 'source' | 'helper' | 'beside' | 'material' | 'built';

export function createRoles(tree: Tree, packages: Packages, locator: Locator, tests: string[]): (file: string) => Role {
  const workspaces = new Set(packages.workspaces.map(({ dir }) => dir));
  const folders = new Set([
    ...workspaces,
    ...[...packages.manifests].filter(([, manifest]) => manifest.name).map(([dir]) => dir),
  ]);
  const withSrc = new Set(
    ['', ...folders].filter((dir) => tree.files.some((file) => isWithin(file, path.posix.join(dir, 'src')))),
  );
  const tested = new Set(
    tests
      .map((file) => nearestFolder(file, folders))
      .filter((dir) => workspaces.has(dir) && tree.files.some((file) => isWithin(file, `${dir}/src`))),
  );
  const belonging = new Set([
    '',
    ...workspaces,
    ...packages.byName.values(),
    ...tests.map((file) => nearestFolder(file, folders)),
  ]);
  const entries = new Set(
    [...belonging].flatMap((dir) => {
      const { main, module, bin, exports } = packages.manifests.get(dir) ?? {};
      return stringsIn([main, module, bin, exports]).map((entry) => locator.find(path.posix.join(dir, entry)));
    }),
  );

  function roleOf(file: string): Role {
    const dir = nearestFolder(file, folders);
    const inPackage = dir === '' ? file : file.slice(dir.length + 1);
    if (locator.sourceOf(file) !== null) return 'built';
    if (isTestMaterial(file) || isToolConfig(inPackage) || looksLikeTest(file, tree.read)) return 'material';
    const isSidePackage = dir !== '' && (!belonging.has(dir) || isBesideProduct(`${dir}/`));
    // A whole workspace may be a helper, as `packages/test-utils` is unless it has tests of its own; a product may also publish one, as `./testing`.
    if (hasHelperName(`${dir}/`) && !tested.has(dir)) return 'helper';
    if (entries.has(file) && !isSidePackage && !isBesideProduct(inPackage)) return 'source';
    if (hasHelperName(inPackage)) return 'helper';
    if (usesTestLibrary(tree.read(file) ?? '') && !hasInSourceTests(tree.read(file))) return 'helper';
    const isLoose =
      folderOf(inPackage) === '' &&
      (withSrc.has(dir) || (dir === '' && workspaces.size > 0)) &&
      !isUsualEntry(inPackage);
    const isCompiledInPlace =
      /\.js$/.test(file) && ['ts', 'tsx'].some((ending) => tree.has(file.replace(/js$/, ending)));
    return isSidePackage || isLoose || isCompiledInPlace || isBesideProduct(inPackage) ? 'beside' : 'source';
  }

  const known = new Map<string, Role>();
  return (file) => known.get(file) ?? (known.set(file, roleOf(file)).get(file) as Role);
}
