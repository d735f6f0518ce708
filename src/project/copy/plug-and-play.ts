// Yarn's Plug'n'Play has no node_modules. Its manifest, `.pnp.cjs`, says where each package lies, mostly in an archive.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { shellWord } from '../../model/shell.js';
import { UserError } from '../../model/user-error.js';
import { builtModule } from '../own-package.js';
import { foldersUpFrom, isInside, projectPath } from '../paths.js';

export const PNP_MANIFEST = '.pnp.cjs';
export const PNP_LOADER = '.pnp.loader.mjs';
/** Yarn writes the locations here when it is told not to put them in the manifest. */
const PNP_DATA = '.pnp.data.json';
/** A package with peers is seen through such a folder. The number is of steps up from the folder that holds it. */
const VIRTUAL = /[\\/]__virtual__[\\/][^\\/]+[\\/](\d+)(?=[\\/]|$)/;

export interface PnpPackage {
  /** Only a process that has loaded the manifest can read it. */
  dir: string;
  version: string;
  /** Absolute, by name. */
  bins: Record<string, string>;
}

/** What each workspace depends on, by its folder and the package's name. */
export type PnpWorkspaces = Record<string, Record<string, PnpPackage>>;

const known = new Map<string, PnpWorkspaces>();

/** The folder of the manifest that applies here. A nearer lockfile marks another project. */
export function pnpFolder(dir: string): string | undefined {
  const has = (folder: string, name: string): boolean => fs.existsSync(path.join(folder, name));
  const marks = [PNP_MANIFEST, 'yarn.lock', 'package-lock.json', 'pnpm-lock.yaml'];
  const nearest = foldersUpFrom(dir).find((folder) => marks.some((name) => has(folder, name)));
  return nearest && has(nearest, PNP_MANIFEST) && has(nearest, 'yarn.lock') ? nearest : undefined;
}

/** Whether Yarn keeps installed packages in this folder. Copies use them where they are. */
export function isPnpStore(folder: string): boolean {
  return /[\\/]\.yarn[\\/](cache|unplugged)$/.test(folder) && fs.existsSync(path.join(folder, '../..', PNP_MANIFEST));
}

/** The file, folder or archive behind a path that only Plug'n'Play can read. Any other path stays as it is. */
export function onDisk(file: string): string {
  const real = file.replace(VIRTUAL, (_, steps: string) => '/..'.repeat(Number(steps)));
  return path.resolve(real.replace(/(?<=\.zip)[\\/]node_modules[\\/].*/, ''));
}

/** The package as the nearest workspace that depends on it has it. */
export function findPnpPackage(dir: string, name: string): PnpPackage | undefined {
  const folder = pnpFolder(dir);
  const workspaces = folder ? workspacesOf(folder) : {};
  return foldersUpFrom(dir).flatMap((each) => workspaces[each]?.[name] ?? [])[0];
}

/** The files that make the manifest in `folder` work in a copy, by their places there. */
export function pnpFiles(folder: string, top: string, inCopy: (file: string) => string): Map<string, string> {
  const isCopied = (place: string): boolean =>
    isInside(top, onDisk(place)) && !/\.zip$|\/node_modules\//.test(projectPath(top, onDisk(place)));
  const files = new Map<string, string>();
  for (const file of [PNP_MANIFEST, PNP_DATA].map((name) => path.join(folder, name)).filter(fs.existsSync)) {
    const moved = fs.readFileSync(file, 'utf8').replace(/(?<="packageLocation": ")[^"]+/g, (location) => {
      // The manifest holds its data in a quoted string.
      const isQuoted = file.endsWith(PNP_MANIFEST);
      const place = path.resolve(folder, isQuoted ? location.replaceAll("\\'", "'") : location);
      if (isCopied(place)) return location;
      const relative = `${projectPath(inCopy(folder), place)}/`;
      return isQuoted ? relative.replaceAll("'", "\\'") : relative;
    });
    files.set(inCopy(file), moved);
  }
  // Scripts find their programs where any other package manager would have put them.
  for (const [workspace, packages] of Object.entries(workspacesOf(folder))) {
    const at = (...names: string[]): string => path.join(inCopy(workspace), 'node_modules', ...names);
    for (const [name, file] of Object.values(packages).flatMap(({ bins }) => Object.entries(bins))) {
      const program = isCopied(file) ? inCopy(file) : file;
      files.set(at('.gitignore'), '*\n');
      if (process.platform === 'win32') files.set(at('.bin', `${name}.cmd`), `@node "${program}" %*\n`);
      else files.set(at('.bin', name), `#!/bin/sh\nexec node ${shellWord(program)} "$@"\n`);
    }
  }
  return files;
}

function workspacesOf(folder: string): PnpWorkspaces {
  const manifest = path.join(folder, PNP_MANIFEST);
  const key = `${manifest} ${fs.statSync(manifest).mtimeMs}`;
  if (!known.has(key)) known.set(key, askManifest(manifest));
  return known.get(key)!;
}

/** Loading the manifest changes `fs` and `require` for good, so another process does it. */
function askManifest(manifest: string): PnpWorkspaces {
  try {
    const answer = execFileSync(process.execPath, [builtModule('project/copy/pnp-process.js'), manifest], {
      env: { ...process.env, NODE_OPTIONS: '' },
      stdio: ['ignore', 'pipe', 'ignore'],
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    return JSON.parse(answer) as PnpWorkspaces;
  } catch {
    throw new UserError(`Yarn's ${manifest} cannot be loaded.`, 'Run `yarn install`.');
  }
}
