import path from 'node:path';
import type { Manifest } from '../manifest.js';
import { nearestFolder } from '../paths.js';
import { isRecord } from '../user-json.js';
import type { Tree } from '../layout/tree.js';

/** In Vite's order. */
const ENDINGS = ['.mjs', '.js', '.mts', '.ts', '.jsx', '.tsx', '.json', '.cjs', '.cts', '.vue', '.svelte', '.d.ts'];
const OUTPUT_FOLDER = /^(dist|build|out|lib|esm?|cjs)\/((esm?|cjs|mjs|commonjs|umd|lib|node)\/)?/;

export interface Locator {
  /** The file that a path names once its ending or `index` is added. Built output gives the source it is built from. */
  find(target: string): string | null;
  /** The source that a built file comes from; null for any other file. */
  sourceOf(built: string): string | null;
}

export function createLocator(tree: Tree, manifests: Map<string, Manifest>): Locator {
  const exact = (target: string): string | null => {
    const typed = /\.[cm]?jsx?$/.test(target)
      ? [target.replace(/js(x?)$/, 'ts$1'), target.replace(/js$/, 'tsx'), target.replace(/js$/, 'jsx')]
      : [];
    const index = path.posix.join(target, 'index');
    return (
      [target, ...typed, ...ENDINGS.map((ending) => target + ending), ...ENDINGS.map((ending) => index + ending)].find(
        tree.has,
      ) ?? null
    );
  };
  const sourceOf = (built: string): string | null => {
    const dir = nearestFolder(built, manifests);
    const inPackage = `${built.slice(dir === '' ? 0 : dir.length + 1)}/`;
    const output = OUTPUT_FOLDER.exec(inPackage);
    if (!output || /(?<!\.d)\.[cm]?tsx?\/$/.test(inPackage)) return null;
    const scripts = manifests.get(dir)?.scripts;
    const isBuilt =
      isRecord(scripts) && Object.keys(scripts).some((name) => /build|compile|prepare|prepack/.test(name));
    const stems = [output[0], `${output[1]}/`].map((folder) =>
      inPackage.slice(folder.length).replace(/(\.(esm?|cjs|umd|min|d))?(\.[cm]?[jt]s)?\/$/, ''),
    );
    const source = stems
      .flatMap((stem) => [`src/${stem}`, `source/${stem}`, stem])
      .map((stem) => exact(path.posix.join(dir, stem).replace(/\/$/, '')))
      .find(Boolean);
    // `lib` is as often written by hand.
    return source &&
      source !== built &&
      (output[1] !== 'lib' || !exact(built) || (isBuilt && /(^|\/)(src|source)\//.test(source)))
      ? source
      : null;
  };
  return {
    sourceOf,
    find(target) {
      const plain = path.posix.normalize(target).replace(/\/$/, '');
      return sourceOf(plain) ?? exact(plain);
    },
  };
}
