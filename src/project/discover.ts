import { readComponent } from './components/component.js';
import type { Config, CoverageGlobs, Overlay, Project, SuiteInfo } from '../model/project.js';
import { UserError } from '../model/user-error.js';
import { testSetupOf } from './detect-framework.js';
import { globMatcher } from './globs.js';
import { readImports } from './imports/graph.js';
import { createLocator, createResolver, type Locator } from './imports/resolver.js';
import { findLeftOut } from './layout/left-out.js';
import {
  hasInSourceTests,
  isBesideProduct,
  isCode,
  isComponent,
  isDialect,
  isFixture,
  looksLikeTest,
} from './layout/names.js';
import { findPackages, type Packages } from './layout/packages.js';
import { createRoles, sortFiles, type SortedFiles } from './layout/roles.js';
import { MAX_FILE_BYTES, openTree, type Tree } from './layout/tree.js';
import { readUnrunConfig } from './layout/unrun-config.js';
import { byText, isWithin } from './paths.js';

export interface DiscoverOptions {
  root: string;
  config: Config;
  /** Null when the test framework was not asked: tests and aliases then come from usual names and the text of the config. */
  info: SuiteInfo | null;
  changes?: Overlay;
  /** Folders that are no part of the project, such as the report folder. Absolute. */
  omit?: string[];
  /** Sources, whatever the config, their names or git say. */
  kept?: string[];
  /** In place of the framework's own. */
  coverage?: Survey['coverage'];
}

/** Which file is what. */
export interface Survey extends SortedFiles, Pick<Project, 'tests' | 'packages' | 'resolveImport' | 'leftOutTests'> {
  tree: Tree;
  coverage: CoverageGlobs[];
}

export async function surveyProject(options: DiscoverOptions): Promise<Survey> {
  const { root, config, info, changes, omit, kept = [] } = options;
  const tree = await openTree(root, changes, omit, kept);
  const packages = await findPackages(tree, info?.testFiles ?? []);
  const locator = createLocator(tree, packages.manifests);
  const settings =
    info ??
    readUnrunConfig(tree, ['', ...packages.workspaces.map(({ dir }) => dir)], config.vitestConfig ?? config.jestConfig);
  const found =
    'testFiles' in settings
      ? settings.testFiles.map(({ file }) => file)
      : usualTests(tree, packages, locator, settings);
  const tests = [...new Set(found)].filter(isCode).sort(byText);
  const resolveImport = createResolver(tree, packages, locator, settings.aliases);
  const roleOf = createRoles(tree, packages, locator, tests);
  const coverage = options.coverage ?? settings.coverage.globs;
  const sorted = sortFiles({ tree, config, tests, setup: settings.supportFiles, coverage, roleOf, resolveImport });
  const product = [...new Set([...sorted.product, ...kept])].sort(byText);
  return {
    ...{ ...sorted, tree, tests, coverage, resolveImport, packages: packages.workspaces },
    product,
    leftOutTests: info ? findLeftOut(info, { tree, packages, product, tests, resolveImport, config }) : [],
    support: sorted.support.filter((file) => !kept.includes(file)),
  };
}

/** Finds the sources, the tests and what supports them, and reads them all. */
export async function discoverProject(options: DiscoverOptions, survey?: Survey): Promise<Project> {
  const { root, config, changes } = options;
  const { tree, tests, packages, resolveImport, leftOutTests, ...sorted } = survey ?? (await surveyProject(options));
  if (config.sources !== null && sorted.product.length === 0 && !changes) {
    throw new UserError(
      `No source file matches "sources" in the config: ${JSON.stringify(config.sources)}.`,
      `Globs start from ${root}. Check them, and "exclude".`,
    );
  }
  const unmeasured = sorted.product.filter(isComponent).flatMap((file) => {
    const text = tree.read(file) ?? '';
    const read = readComponent(root, file, text);
    return 'why' in read ? { file, why: read.why, text } : [];
  });
  const sources = sorted.product.filter((file) => !unmeasured.some((each) => each.file === file));
  const support = sorted.support.filter((file) => tree.has(file) && tree.read(file) !== null);
  const texts = Object.fromEntries([
    ...sources.map((file) => [
      file,
      textOf(tree, file, `add ${JSON.stringify(file)} to "exclude" in test-architect.config.json`),
    ]),
    ...[...tests, ...support].map((file) => [file, textOf(tree, file, 'move its data to a fixture')]),
  ]);
  const testSetup = testSetupOf(root, config);
  return {
    root,
    config,
    testSetup,
    sources,
    tests,
    support,
    texts,
    packages,
    unmeasured: unmeasured.filter(({ file, text }) => isDialect(file) || /<script\b|^---/.test(text)),
    leftOutTests,
    resets: options.info?.resets,
    resolveImport,
  };
}

function textOf(tree: Tree, file: string, leaveOut: string): string {
  const text = tree.read(file);
  if (text !== null) return text;
  const bytes = tree.sizeOf(file);
  if (bytes <= MAX_FILE_BYTES) throw new UserError(`Cannot read ${file}.`, 'Make it readable and run again.');
  throw new UserError(
    `${file} is ${(bytes / 1e6).toFixed(1)} MB, and the limit for one file is ${MAX_FILE_BYTES / 1e6} MB.`,
    `Split it, or ${leaveOut}.`,
  );
}

/** The test files as far as names, folders and the literal globs of the config show them. */
function usualTests(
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
    !readImports(file, tree.read(file) ?? '').imports.some(
      ({ specifier, kind }) => specifier === '@playwright/test' && (kind === 'static' || kind === 'type'),
    );
  return tree.files
    .filter((file) => isCode(file) && !isExcluded(file) && locator.sourceOf(file) === null)
    .filter(
      (file) =>
        (globs.include.length > 0 ? isIncluded(file) : isOwnTest(file)) ||
        (!isFixture(file) && hasInSourceTests(tree.read(file))),
    );
}

/** Files that look like tests, in all the usual places and under all the usual names. For when the framework finds none. */
export async function findStrayTests(root: string): Promise<string[]> {
  const tree = await openTree(root);
  return tree.files.filter((file) => looksLikeTest(file, tree.read) && !isFixture(file));
}
