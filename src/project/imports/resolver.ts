import path from 'node:path';
import { resolve as resolveField } from 'resolve.exports';
import type { Project, SuiteInfo } from '../../model/project.js';
import type { Packages } from '../layout/packages.js';
import type { Tree } from '../layout/tree.js';
import { stringsIn, type Manifest } from '../manifest.js';
import { folderOf, nearestFolder, projectPath } from '../paths.js';
import type { Locator } from './locate.js';
import { tsconfigTargets } from './tsconfig-paths.js';

type Aliases = SuiteInfo['aliases'];

export function createResolver(
  tree: Tree,
  packages: Packages,
  locator: Locator,
  aliases: Aliases,
): Project['resolveImport'] {
  const fromTsconfig = tsconfigTargets(tree);
  const known = new Map<string, string | null>();

  function* targetsOf(from: string, written: string): Generator<string> {
    const aliased = applyAlias(aliases, written);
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
