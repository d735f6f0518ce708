import path from 'node:path';
import { conventionsOf, FRAMEWORKS, oneOf, OTHER_RUNNERS } from '../../frameworks/conventions.js';
import type { LeftOutTest, Project, SuiteInfo } from '../../model/project.js';
import { reachable, readImports } from '../imports/graph.js';
import { manifestFromText } from '../manifest.js';
import { folderOf, isWithin, nearestFolder } from '../paths.js';
import { scriptOf, withCalledScripts } from '../scripts.js';
import { isRecord } from '../user-files.js';
import { isFixture, isTypeTest, looksLikeTest } from './names.js';
import type { Packages } from './packages.js';
import type { Tree } from './tree.js';

interface Layout extends Pick<Project, 'tests' | 'resolveImport' | 'config'> {
  tree: Tree;
  packages: Packages;
  product: string[];
}

/** The tests that we do not run, each with the production code that it may reach. */
export function findLeftOut({ leftOut: ofFramework, runners }: SuiteInfo, layout: Layout): Project['leftOutTests'] {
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
  const ofOthers = testsOfOtherTools(layout, runners).filter(
    (test) => !ofFramework.some(({ file }) => file === test.file),
  );
  return [...ofFramework, ...ofOthers].map((test) => {
    const imported = reachable([test.file], importsOf);
    const sources = product.filter((file) => imported.has(file));
    if (test.checksTypes || isTypeTest(test.file))
      return { ...test, sources, names: [...new Set(tree.read(test.file)?.match(/[\w$]+/g))] };
    // A test that imports none of the code drives it from outside, as one of a worker or a page does.
    const home = nearestFolder(test.file, packages.manifests);
    const ofPackage = product.filter((file) => nearestFolder(file, packages.manifests) === home);
    return { ...test, sources: sources.length > 0 ? sources : ofPackage };
  });
}

/** Those of a workspace package that has a way to run tests and none that we run, and those of a second runner in a test script. */
function testsOfOtherTools({ tree, packages, tests, config }: Layout, runners: SuiteInfo['runners']): LeftOutTest[] {
  const ran = runners.map(({ name }) => conventionsOf({ framework: name }));
  const others = [OTHER_RUNNERS, ...FRAMEWORKS.filter((each) => !ran.includes(each)).map(({ script }) => script)];
  const notTheirs = new RegExp(
    `['"]${oneOf([...ran.map(({ modules }) => modules[0]!), '@playwright/test'])}['"]|\\bcy\\.`,
  );
  const run = new Set(tests);
  const folders = new Set(packages.workspaces.map(({ dir }) => dir));
  const byPackage = new Map<string, string[]>(['', ...folders].map((dir) => [dir, []]));
  for (const file of tree.files) byPackage.get(nearestFolder(file, folders))!.push(file);
  return [{ dir: '', name: 'the project' }, ...packages.workspaces].flatMap(({ dir, name }) => {
    const { scripts } = packages.manifests.get(dir) ?? {};
    const { targets } = manifestFromText(tree.read(path.posix.join(dir, 'project.json')));
    const tasks = [scripts, targets].filter(isRecord).flatMap(Object.keys);
    const own = byPackage.get(dir)!;
    const hasWay =
      tasks.some((task) => task === config.testScript || /^test\b/.test(task)) ||
      own.some((file) => folderOf(file) === dir && /(^|\/)jest\.config\./.test(file));
    const isPassedOver = dir !== '' && hasWay && !tests.some((file) => isWithin(file, dir));
    const script = scriptOf(path.join(tree.root, dir), config.testScript);
    if (!isPassedOver && !(script && others.some((command) => command.test(withCalledScripts(script))))) return [];
    return own
      .filter((file) => !run.has(file) && !isFixture(file) && looksLikeTest(file, tree.read))
      .filter((file) => isPassedOver || !notTheirs.test(tree.read(file) ?? ''))
      .map((file) => ({ file, how: `only by the script of ${name}` }));
  });
}
