import fs from 'node:fs';
import path from 'node:path';
import { git, gitList } from '../../project/git.js';
import { reachable } from '../../project/imports/graph.js';
import { isCode, isComponent } from '../../project/layout/names.js';
import { manifestFromText, type Manifest } from '../../project/manifest.js';
import { folderOf, isWithin, nearestFolder } from '../../project/paths.js';
import { isRecord, readUserText } from '../../project/user-files.js';
import { isManifest, isSetting } from './settings.js';

/**
 * Of the changed files beyond a project in a subfolder, those it depends on: the settings above it, and whatever it
 * reaches through the names of packages and through relative paths, however many steps that takes.
 */
export async function bearingOn(top: string, prefix: string, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const home = prefix.replace(/\/$/, '');
  const [manifests, paths] = await Promise.all([readManifests(top), pathsLeadingUp(top)]);
  const isAbove = (place: string): boolean => place !== home && isWithin(home, place);
  const placeOf = (target: string): string[] =>
    [nearestFolder(`${target}/`, manifests), folderOf(target), target].filter((place) => !isAbove(place)).slice(0, 1);
  const named = (dir: string, manifest: Manifest): string[] =>
    specifiersIn(manifest).flatMap(([name, range]) => {
      const [, relative] = /^(?:file:|link:|portal:|workspace:(?=\.))(.*)/.exec(range) ?? [];
      if (relative !== undefined) return placeOf(path.posix.join(dir, relative, '.').replace(/\/$/, ''));
      const wanted = /^(?:workspace|npm):(@?[^@]+)@/.exec(range)?.[1] ?? name;
      return [...manifests].flatMap(([other, found]) => (found.name === wanted && !isAbove(other) ? other : []));
    });
  const places = reachable([home], (place) => [
    // Node also finds the packages that a folder further up has installed.
    ...[...manifests].flatMap(([dir, manifest]) =>
      isWithin(dir, place) || isWithin(place, dir) ? named(dir, manifest) : [],
    ),
    ...paths.flatMap(({ from, to }) => (isWithin(from, place) && !isWithin(to, place) ? placeOf(to) : [])),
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

function specifiersIn(manifest: Manifest): [name: string, range: string][] {
  return [manifest.dependencies, manifest.devDependencies, manifest.peerDependencies, manifest.optionalDependencies]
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
