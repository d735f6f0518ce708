import path from 'node:path';
import { createPathsMatcher, parseTsconfig } from 'get-tsconfig';
import { resolve as resolveField } from 'resolve.exports';
import type { Project, SuiteInfo } from '../../model/project.js';
import type { Packages } from '../layout/packages.js';
import type { Tree } from '../layout/tree.js';
import { manifestFromText, stringsIn, type Manifest } from '../manifest.js';
import { folderOf, isWithin, nearestFolder, projectPath } from '../paths.js';
import { isRecord } from '../user-files.js';

type Aliases = SuiteInfo['aliases'];

/** Resolver libraries look for what Node or a bundler would load. This finds the source behind output that may never have been built. */
export function createResolver(
  tree: Tree,
  packages: Packages,
  locator: Locator,
  aliases: Aliases,
): Project['resolveImport'] {
  const fromTsconfig = tsconfigTargets(tree);
  const known = new Map<string, string | null>();

  function* targetsOf(from: string, written: string): Generator<string> {
    const aliased = applyAlias(aliasesFor(aliases, from), written);
    for (const specifier of new Set([aliased, written])) {
      if (/^\.\.?(\/|$)/.test(specifier)) {
        yield path.posix.join(folderOf(from), specifier);
      } else if (path.isAbsolute(specifier)) {
        // Vite also reads a leading slash as the project's folder.
        yield* [projectPath(tree.root, specifier), specifier.slice(1)];
      } else {
        yield* fromTsconfig(from, specifier);
        yield* packageTargets(packages, from, specifier);
      }
    }
  }

  function resolve(from: string, specifier: string): string | null {
    for (const target of targetsOf(from, specifier.replace(/\?.*$/, ''))) {
      const folder = target.replace(/\/$/, '').replace(/^\.$/, '');
      const manifest = packages.manifests.get(folder);
      const file = [...(manifest ? entryTargets(manifest, '.') : []), '.']
        .map((entry) => locator.find(path.posix.join(target, entry)))
        .find(Boolean);
      if (file) return file;
    }
    return null;
  }

  return (from, specifier) => {
    if (specifier.startsWith('node:')) return null;
    const key = `${folderOf(from)}\0${specifier}`;
    if (!known.has(key)) known.set(key, resolve(from, specifier));
    return known.get(key) ?? null;
  };
}

/** Those of the file's own package come first. */
function aliasesFor(aliases: Aliases, file: string): Aliases {
  return aliases
    .filter(({ within = '' }) => isWithin(file, within))
    .sort((a, b) => (b.within?.length ?? 0) - (a.within?.length ?? 0));
}

function applyAlias(aliases: Aliases, specifier: string): string {
  for (const { find, isRegExp, replacement } of aliases) {
    if (isRegExp && new RegExp(find).test(specifier)) return specifier.replace(new RegExp(find), replacement);
    if (!isRegExp && (specifier === find || specifier.startsWith(find.endsWith('/') ? find : `${find}/`))) {
      return `${replacement}${find.endsWith('/') ? '/' : ''}${specifier.slice(find.length)}`;
    }
  }
  return specifier;
}

function packageTargets({ manifests, byName }: Packages, from: string, specifier: string): string[] {
  const own = nearestFolder(from, manifests);
  if (specifier.startsWith('#'))
    return fieldTargets(manifests.get(own) ?? {}, specifier).map((target) => path.posix.join(own, target));
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '';
  const dir = manifests.get(own)?.name === name ? own : byName.get(name);
  if (dir === undefined) return [];
  return entryTargets(manifests.get(dir)!, `.${specifier.slice(name.length)}`).map((target) =>
    path.posix.join(dir, target),
  );
}

/** What a package's own fields name, then the places where a bundler's entry usually has its source. */
function entryTargets(manifest: Manifest, subpath: string): string[] {
  const legacy = subpath === '.' ? stringsIn([manifest.source, manifest.module, manifest.main]) : [];
  return [...fieldTargets(manifest, subpath), ...legacy, subpath, `src/${subpath}`];
}

/** The targets of `exports` or `imports`, under the conditions that a test run may have. */
function fieldTargets(manifest: Manifest, entry: string): string[] {
  return [{ conditions: ['development', 'test', 'source'] }, {}, { require: true }].flatMap((options) => {
    try {
      return resolveField({ name: '', ...manifest }, entry, options) ?? [];
    } catch {
      return [];
    }
  });
}

type Matcher = (specifier: string) => string[];

/** Where the `paths` and `baseUrl` of the tsconfig files above a file send an import, nearest first. */
function tsconfigTargets(tree: Tree): (from: string, specifier: string) => string[] {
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
