import { existsSync } from 'node:fs';
import path from 'node:path';
import { dependenciesOf, manifestFromText, readManifest } from '../../project/manifest.js';
import { folderOf, foldersUpFrom, isWithin } from '../../project/paths.js';
import { readUserText } from '../../project/user-files.js';
import { isSetting } from './settings.js';

/** Of the changed files beyond a project in a subfolder, those it depends on: settings above it, and the packages it names. */
export function bearingOn(root: string, top: string, prefix: string, files: string[]): string[] {
  const dependencies = files.length === 0 ? [] : dependenciesOf(readManifest(root));
  const packageOf = (file: string): unknown => {
    const manifest = foldersUpFrom(path.join(top, folderOf(file)))
      .map((dir) => path.join(dir, 'package.json'))
      .find((found) => existsSync(found));
    return manifest && manifestFromText(readUserText(manifest)).name;
  };
  return files.filter((file) =>
    isWithin(prefix, folderOf(file)) ? isSetting(file) : dependencies.includes(String(packageOf(file))),
  );
}
