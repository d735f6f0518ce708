import picomatch from 'picomatch';
import type { Config, Project } from '../../model/project.js';
import { globMatcher } from '../globs.js';
import { reachable, specifiersIn } from '../imports/specifiers.js';
import { byText } from '../paths.js';
import { hasHelperName, hasInSourceTests, hasTestName, isCode, isComponent, isInMockFolder } from './names.js';
import type { Role } from './roles.js';
import type { Tree } from './tree.js';

interface Sorting {
  tree: Tree;
  config: Config;
  tests: string[];
  /** The runner's config and setup files. */
  setup: string[];
  coverage: { include: string[]; exclude: string[] };
  roleOf(file: string): Role;
  resolveImport: Project['resolveImport'];
}

/** Tells production code, components included, from the code that supports the tests. */
export function sortFiles(sorting: Sorting): { product: string[]; support: string[] } {
  const { tree, config, tests, setup, roleOf, resolveImport } = sorting;
  const hasLogic = (file: string): boolean => isCode(file) || isComponent(file);
  const importsOf = (file: string): string[] =>
    specifiersIn(tree.read(file) ?? '')
      .flatMap((specifier) => resolveImport(file, specifier) ?? [])
      .filter(hasLogic);
  const inSource = new Set(tests.filter((file) => !hasTestName(file) && hasInSourceTests(tree.read(file))));
  const taken = new Set([...tests.filter((file) => !inSource.has(file)), ...setup]);
  const candidates = tree.files.filter((file) => hasLogic(file) && !taken.has(file));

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

/** Vitest matches its coverage globs at any depth. Settings that would leave nothing are taken to be about something else. */
function withinCoverage(files: string[], { include, exclude }: Sorting['coverage']): string[] {
  const atAnyDepth = (globs: string[]): string[] =>
    globs.flatMap((glob) => (glob.startsWith('!') ? glob : [glob, `**/${glob.replace(/^\.\//, '')}`]));
  const isIncluded = globMatcher(include.length > 0 ? atAnyDepth(include) : ['**']);
  const isExcluded = globMatcher(exclude);
  const covered = files.filter((file) => isIncluded(file) && !isExcluded(file));
  return covered.length > 0 ? covered : files;
}
