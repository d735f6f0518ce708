import fs from 'node:fs';
import path from 'node:path';
import type { Project } from '../../model/project.js';
import { git, gitList } from '../../project/git.js';
import { packageIn, reachable, readImports, usesTestLibrary } from '../../project/imports/graph.js';
import { hasHelperName, hasTestName, isCode, isComponent } from '../../project/layout/names.js';
import { manifestFromText, type Manifest } from '../../project/manifest.js';
import { folderOf, isWithin, nearestFolder } from '../../project/paths.js';
import { isRecord, readUserText } from '../../project/user-files.js';
import { isManifest, isSetting } from './settings.js';

const FOR_PRODUCTION = ['dependencies', 'peerDependencies', 'optionalDependencies'] as const;

/** The packages and folders beyond a project, and what leads to them. */
interface Places {
  manifests: Map<string, Manifest>;
  /** The places that a dependency of the package in `dir` names. */
  named(dir: string, dependency: Dependency): string[];
  /** The places that relative paths lead to, from those files of a place that `counts`. */
  reachedFrom(place: string, counts: (file: string) => boolean): string[];
}

type Dependency = [name: string, range: string];

async function readPlaces(top: string, home: string): Promise<Places> {
  const [manifests, paths] = await Promise.all([readManifests(top), pathsLeadingUp(top)]);
  const isAbove = (place: string): boolean => place !== home && isWithin(home, place);
  const placeOf = (target: string): string[] =>
    [nearestFolder(`${target}/`, manifests), folderOf(target), target].filter((place) => !isAbove(place)).slice(0, 1);
  return {
    manifests,
    named(dir, [name, range]) {
      const [, relative] = /^(?:file:|link:|portal:|workspace:(?=\.))(.*)/.exec(range) ?? [];
      if (relative !== undefined) return placeOf(path.posix.join(dir, relative, '.').replace(/\/$/, ''));
      const wanted = /^(?:workspace|npm):(@?[^@]+)@/.exec(range)?.[1] ?? name;
      return [...manifests].flatMap(([other, found]) => (found.name === wanted && !isAbove(other) ? other : []));
    },
    reachedFrom: (place, counts) =>
      paths.flatMap(({ from, to }) =>
        isWithin(from, place) && !isWithin(to, place) && counts(from) ? placeOf(to) : [],
      ),
  };
}

/**
 * Of the changed files beyond a project in a subfolder, those it depends on: the settings above it, and whatever it
 * reaches through the names of packages and through relative paths, however many steps that takes.
 */
export async function bearingOn(top: string, prefix: string, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const home = prefix.replace(/\/$/, '');
  const { manifests, named, reachedFrom } = await readPlaces(top, home);
  const places = reachable([home], (place) => [
    // Node also finds the packages that a folder further up has installed.
    ...[...manifests].flatMap(([dir, manifest]) =>
      isWithin(dir, place) || isWithin(place, dir)
        ? dependenciesIn(manifest, [...FOR_PRODUCTION, 'devDependencies']).flatMap((each) => named(dir, each))
        : [],
    ),
    ...reachedFrom(place, () => true),
  ]);
  const stemOf = (file: string): string => file.replace(/\.\w+$/, '');
  return files.filter((file) =>
    [...places].some(
      (place) =>
        isWithin(file, place) ||
        // A submodule changes as a whole.
        isWithin(place, file) ||
        (stemOf(file) === stemOf(place) && isCode(file)) ||
        (isWithin(place, folderOf(file)) && isSetting(file)),
    ),
  );
}

/**
 * The changed files beyond a project that are production code to it, by their paths from the project. They lie where
 * its sources lead, and neither their name nor their text marks them as serving tests.
 */
export async function productionBeyond(
  { top, prefix, outside }: { top: string; prefix: string; outside: string[] },
  { sources, texts }: Project,
): Promise<string[]> {
  if (outside.length === 0) return [];
  const home = prefix.replace(/\/$/, '');
  const { manifests, named, reachedFrom } = await readPlaces(top, home);
  const isForTests = (file: string, place: string): boolean => {
    const absolute = path.join(top, file);
    const inPlace = path.posix.relative(place, file);
    if (hasTestName(file) || hasHelperName(inPlace) || isSetting(inPlace)) return true;
    return isCode(file) && fs.existsSync(absolute) && usesTestLibrary(file, readUserText(absolute));
  };
  const imported = sources.flatMap((file) =>
    readImports(file, texts[file]!).imports.flatMap(({ kind, specifier }) =>
      kind === 'type' ? [] : (packageIn(specifier) ?? []),
    ),
  );
  const ranges = new Map(dependenciesIn(manifests.get(home) ?? {}, FOR_PRODUCTION));
  const nextOf = (place: string): string[] =>
    place === home
      ? [
          ...[...new Set(imported)].flatMap((name) => named(home, [name, ranges.get(name) ?? ''])),
          ...reachedFrom(home, (file) => sources.includes(file.slice(prefix.length))),
        ]
      : [
          ...dependenciesIn(manifests.get(place) ?? {}, FOR_PRODUCTION).flatMap((each) => named(place, each)),
          ...reachedFrom(place, (file) => !isForTests(file, place)),
        ];
  const places = [...reachable([home], nextOf)].filter((place) => place !== home);
  return outside
    .filter((file) => places.some((place) => isWithin(file, place) && !isForTests(file, place)))
    .map((file) => path.posix.relative(home, file));
}

function dependenciesIn(manifest: Manifest, fields: readonly (keyof Manifest)[]): Dependency[] {
  return fields
    .map((field) => manifest[field])
    .filter(isRecord)
    .flatMap(Object.entries)
    .map(([name, range]) => [name, String(range)]);
}

/** By their folders, those in submodules included. */
async function readManifests(top: string): Promise<Map<string, Manifest>> {
  const listed = await Promise.all([
    gitList(top, ['ls-files', '-z', '--cached', '--recurse-submodules']),
    gitList(top, ['ls-files', '-z', '--others', '--exclude-standard', '--exclude=node_modules']),
  ]);
  return new Map(
    listed
      .flatMap((files) => files ?? [])
      .filter((file) => isManifest(file) && fs.existsSync(path.join(top, file)))
      .map((file) => [folderOf(file), manifestFromText(readUserText(path.join(top, file)))]),
  );
}

/** Every quoted `../` path in code or in a tsconfig, up to its first wildcard. */
async function pathsLeadingUp(top: string): Promise<{ from: string; to: string }[]> {
  const args = ['grep', '--untracked', '--no-recurse-submodules', '-I', '-z', '--only-matching', '--no-color', '-E'];
  const { stdout } = await git(top, [...args, '[\'"`](\\./)?\\.\\./[^\'"`*$?]*']);
  return stdout
    .toString()
    .split('\n')
    .map((line) => line.split('\0'))
    .filter(([from = '']) => isCode(from) || isComponent(from) || /(^|\/)[tj]sconfig[^/]*\.json$/.test(from))
    .map((fields) => ({
      from: fields[0]!,
      to: path.posix.join(folderOf(fields[0]!), fields.at(-1)!.slice(1)).replace(/\/$/, ''),
    }))
    .filter(({ to }) => !/^\.\.?(\/|$)/.test(to));
}
