import path from 'node:path';
import { createPathsMatcher, parseTsconfig } from 'get-tsconfig';
import type { Tree } from '../layout/tree.js';
import { manifestFromText } from '../manifest.js';
import { folderOf, isWithin, projectPath } from '../paths.js';

type Matcher = (specifier: string) => string[];

/** Where the `paths` and `baseUrl` of the tsconfig files above a file send an import, nearest first. */
export function tsconfigTargets(tree: Tree): (from: string, specifier: string) => string[] {
  const configs = tree.files.filter((file) => /(^|\/)[tj]sconfig(\.[\w-]+)*\.json$/.test(file));
  configs.sort((a, b) => folderOf(b).length - folderOf(a).length || a.length - b.length);
  const matchers = new Map<string, Matcher | null>();
  return (from, specifier) =>
    configs
      .filter((config) => isWithin(from, folderOf(config)))
      .flatMap((config) => {
        if (!matchers.has(config)) matchers.set(config, matcherOf(tree, config));
        return matchers.get(config)?.(specifier) ?? [];
      })
      .map((target) => projectPath(tree.root, target));
}

function matcherOf(tree: Tree, config: string): Matcher | null {
  const file = path.join(tree.root, config);
  try {
    return createPathsMatcher({ path: file, config: parseTsconfig(file) });
  } catch {
    // It extends a package that is not installed. Its own paths still hold.
    try {
      return createPathsMatcher({
        path: file,
        config: { compilerOptions: manifestFromText(tree.read(config)).compilerOptions ?? {} },
      });
    } catch {
      return null;
    }
  }
}
