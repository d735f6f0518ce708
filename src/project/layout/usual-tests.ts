import { globMatcher } from '../globs.js';
import type { Locator } from '../imports/locate.js';
import { isWithin } from '../paths.js';
import { hasInSourceTests, isBesideProduct, isCode, isFixture, looksLikeTest } from './names.js';
import type { Packages } from './packages.js';
import type { Tree } from './tree.js';

/** The test files as far as names, folders and the literal globs of the config show them. */
export function usualTests(
  tree: Tree,
  packages: Packages,
  locator: Locator,
  globs: { include: string[]; exclude: string[] },
): string[] {
  const isIncluded = globMatcher(globs.include);
  const isExcluded = globMatcher(globs.exclude);
  const sideProjects = [...packages.manifests.keys()].filter((dir) => dir !== '' && isBesideProduct(`${dir}/`));
  const isOwnTest = (file: string): boolean =>
    looksLikeTest(file, tree.read) &&
    !isFixture(file) &&
    !sideProjects.some((dir) => isWithin(file, dir)) &&
    !/(^|\/)cypress\/|\.cy\.\w+$/.test(file) &&
    !/^import\b.*['"]@playwright\/test['"]/m.test(tree.read(file) ?? '');
  return tree.files
    .filter((file) => isCode(file) && !isExcluded(file) && locator.sourceOf(file) === null)
    .filter(
      (file) =>
        (globs.include.length > 0 ? isIncluded(file) : isOwnTest(file)) ||
        (!isFixture(file) && hasInSourceTests(tree.read(file))),
    );
}
