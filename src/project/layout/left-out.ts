import type { LeftOutTest, Project } from '../../model/project.js';
import { reachable, readImports } from '../imports/graph.js';
import { folderOf, isWithin, nearestFolder } from '../paths.js';
import { isRecord } from '../user-files.js';
import { isFixture, looksLikeTest } from './names.js';
import type { Packages } from './packages.js';
import type { Tree } from './tree.js';

interface Layout extends Pick<Project, 'tests' | 'resolveImport' | 'config'> {
  tree: Tree;
  packages: Packages;
  product: string[];
}

/** The tests that we do not run, each with the production code that it may reach. */
export function findLeftOut(ofFramework: LeftOutTest[], layout: Layout): Project['leftOutTests'] {
  const { tree, packages, product, resolveImport } = layout;
  const known = new Map<string, string[]>();
  const importsOf = (file: string): string[] => {
    if (!known.has(file)) {
      const { imports } = readImports(file, tree.read(file) ?? '');
      known.set(
        file,
        imports.flatMap(({ specifier }) => resolveImport(file, specifier) ?? []),
      );
    }
    return known.get(file)!;
  };
  const ofOthers = testsOfOtherTools(layout).filter((test) => !ofFramework.some(({ file }) => file === test.file));
  return [...ofFramework, ...ofOthers].map((test) => {
    const imported = reachable([test.file], importsOf);
    const sources = product.filter((file) => imported.has(file));
    if (test.checksTypes) return { ...test, sources, names: [...new Set(tree.read(test.file)?.match(/[\w$]+/g))] };
    // A test that imports none of the code drives it from outside, as one of a worker or a page does.
    const home = nearestFolder(test.file, packages.manifests);
    const ofPackage = product.filter((file) => nearestFolder(file, packages.manifests) === home);
    return { ...test, sources: sources.length > 0 ? sources : ofPackage };
  });
}

/** Those of a workspace package that has a test script, and no test that we run. */
function testsOfOtherTools({ tree, packages, tests, config }: Layout): LeftOutTest[] {
  return packages.workspaces.flatMap(({ dir, name }) => {
    const { scripts } = packages.manifests.get(dir) ?? {};
    if (!isRecord(scripts) || !(config.testScript in scripts) || tests.some((file) => isWithin(file, dir))) return [];
    return tree.files
      .filter((file) => isWithin(folderOf(file), dir) && !isFixture(file) && looksLikeTest(file, tree.read))
      .map((file) => ({ file, how: `only by the script of ${name}` }));
  });
}
