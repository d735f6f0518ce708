import path from 'node:path';
import picomatch from 'picomatch';
import type { Config, CoverageGlobs, Project } from '../../model/project.js';
import { globMatcher } from '../globs.js';
import { reachable, readImports, usesTestLibrary } from '../imports/graph.js';
import type { Locator } from '../imports/resolver.js';
import { stringsIn } from '../manifest.js';
import { byText, folderOf, isWithin, nearestFolder } from '../paths.js';
import {
  hasHelperName,
  hasInSourceTests,
  hasTestName,
  isBesideProduct,
  isCode,
  isCodeOrComponent,
  isInMockFolder,
  isShowcase,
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
  const isOnlyShown = (dir: string): boolean => isShowcase(dir) && packages.manifests.get(dir)?.private === true;
  const belonging = new Set([
    '',
    ...[...workspaces, ...packages.byName.values()].filter((dir) => !isOnlyShown(dir)),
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
    if (usesTestLibrary(file, tree.read(file) ?? '') && !hasInSourceTests(tree.read(file))) return 'helper';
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

interface Sorting {
  tree: Tree;
  config: Config;
  tests: string[];
  /** The runner's config and setup files. */
  setup: string[];
  coverage: CoverageGlobs[];
  roleOf(file: string): Role;
  resolveImport: Project['resolveImport'];
}

export interface SortedFiles {
  /** The production code that the settings put under review. */
  product: string[];
  /** All that the product runs, whatever it is called and whatever the settings say. */
  production: Set<string>;
  support: string[];
}

/** Tells production code, components included, from the code that supports the tests. */
export function sortFiles(sorting: Sorting): SortedFiles {
  const { tree, config, tests, setup, roleOf, resolveImport } = sorting;
  const importsOf = (file: string): string[] =>
    readImports(file, tree.read(file) ?? '')
      .imports.flatMap(({ specifier }) => resolveImport(file, specifier) ?? [])
      .filter(isCodeOrComponent);
  const inSource = new Set(tests.filter((file) => !hasTestName(file) && hasInSourceTests(tree.read(file))));
  const taken = new Set([...tests.filter((file) => !inSource.has(file)), ...setup]);
  const candidates = tree.files.filter((file) => isCodeOrComponent(file) && !taken.has(file));

  const isSupport = (file: string): boolean =>
    taken.has(file) || roleOf(file) === 'helper' || roleOf(file) === 'material';
  const tested = [...reachable(tests, (file) => importsOf(file).filter(isSupport))].flatMap(importsOf);
  const named = config.sources === null ? [] : namedSources(candidates, config.sources, roleOf);
  const plain = [
    ...candidates.filter((file) => roleOf(file) === 'source'),
    ...tested.filter((file) => !taken.has(file) && roleOf(file) === 'beside'),
  ];
  // An application may start its mock server, and in-source tests import their helpers: neither makes those production code.
  const isPromoted = (file: string, by: string): boolean =>
    !taken.has(file) &&
    (roleOf(file) === 'beside' || (roleOf(file) === 'helper' && !isInMockFolder(file) && !inSource.has(by)));
  const production = reachable([...plain, ...inSource, ...named], (by) =>
    importsOf(by).filter((file) => isPromoted(file, by)),
  );

  const mocks = candidates.filter((file) => /(^|\/)__mocks__\//.test(file));
  const support = reachable([...tests, ...setup, ...mocks], (file) =>
    importsOf(file).filter((other) => !production.has(other) && roleOf(other) !== 'built'),
  );
  for (const file of tests) support.delete(file);

  const matchesSources = globMatcher(config.sources ?? []);
  const chosen =
    config.sources === null
      ? withinCoverage([...production], sorting.coverage)
      : [...production].filter(matchesSources);
  const isExcluded = globMatcher(config.exclude);
  return {
    product: chosen.filter((file) => !isExcluded(file)).sort(byText),
    production: reachable(production, importsOf),
    support: [...support].filter(isCode).sort(byText),
  };
}

/** `src/**` leaves the helpers under `src` as they are; a glob that spells out a helper's name or folder makes it a source. */
function namedSources(candidates: string[], globs: string[], roleOf: Sorting['roleOf']): string[] {
  return globs.flatMap((glob) => {
    const { base } = picomatch.scan(glob);
    const accepted: Record<Role, (file: string) => boolean> = {
      source: () => true,
      beside: () => base !== '',
      helper: (file) => hasHelperName(`${base}/`) || base === file,
      material: (file) => base === file,
      built: (file) => base === file,
    };
    return candidates.filter(globMatcher([glob])).filter((file) => accepted[roleOf(file)](file));
  });
}

/** A file answers to the settings of the nearest folder that has any. Those that would leave nothing are taken to be about something else. */
function withinCoverage(files: string[], coverage: CoverageGlobs[]): string[] {
  const folderOfSettings = (dir: string): string => (dir.startsWith('..') ? '' : dir);
  const folders = new Set(coverage.map(({ dir }) => folderOfSettings(dir)));
  return [...new Set(['', ...folders])].flatMap((folder) => {
    const own = files.filter((file) => nearestFolder(file, folders) === folder);
    const matchers = coverage.filter(({ dir }) => folderOfSettings(dir) === folder).map(coverageMatcher);
    const covered = own.filter((file) => matchers.some((isCovered) => isCovered(file)));
    return covered.length > 0 ? covered : own;
  });
}

function coverageMatcher({ dir, include, exclude, matchAnywhere }: CoverageGlobs): (file: string) => boolean {
  const wanted = include.length > 0 ? include : ['**'];
  if (matchAnywhere) {
    const matches = picomatch(wanted, { contains: true, dot: true, ignore: exclude });
    return (file) => matches(`/${file}`);
  }
  const [isIncluded, isExcluded] = [globMatcher(wanted), globMatcher(exclude)];
  return (file) => {
    const own = dir !== '' && isWithin(file, dir) ? file.slice(dir.length + 1) : file;
    return isIncluded(own) && !isExcluded(own);
  };
}
