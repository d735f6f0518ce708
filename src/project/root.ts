import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_TOOLS, DEFAULT_FRAMEWORK, oneOf } from '../frameworks/conventions.js';
import { UserError } from '../model/user-error.js';
import { byText, foldersUpFrom, isInside, projectPath } from './paths.js';

const PROJECT_MARK = new RegExp(String.raw`^(package\.json|(${oneOf(CONFIG_TOOLS)}|test-architect)\.config\.\w+)$`);
const PASS_A_PROJECT = 'Pass the folder that holds the package.json of your project.';

/** The real path of a project's folder. */
export function resolveRoot(dir: string): string {
  const wanted = path.resolve(dir);
  if (!existsSync(wanted)) throw new UserError(`${wanted} does not exist.`, PASS_A_PROJECT);
  const root = realpathSync.native(wanted);
  if (!statSync(root).isDirectory()) throw new UserError(`${wanted} is a file, not a folder.`, pointUpwards(root));
  if (isProject(root)) return root;
  const why =
    entriesOf(root).length === 0 ? 'it is empty' : `it has no package.json and no ${DEFAULT_FRAMEWORK.title} config`;
  throw new UserError(`${wanted} is not a project: ${why}.`, pointUpwards(root));
}

/** The project paths of files that are named from the project's folder, or absolutely. A link counts as what it leads to. */
export function resolveFiles(root: string, files: string[]): string[] {
  const resolved = files.map((file) => {
    const wanted = path.resolve(root, file);
    const real = existsSync(wanted) ? realpathSync.native(wanted) : undefined;
    if (!isInside(root, real ?? wanted))
      throw new UserError(`${file} lies outside the project.`, `Name a file in ${root}.`);
    if (!real || !statSync(real).isFile())
      throw new UserError(`${file} ${real ? 'is a folder' : 'does not exist'}.`, 'Name a source or a test file.');
    return projectPath(root, real);
  });
  return [...new Set(resolved)].sort(byText);
}

export function isProject(dir: string): boolean {
  return entriesOf(dir).some((entry) => PROJECT_MARK.test(entry));
}

/** The nearest folder with a package.json, at or above this one. */
export function nearestProject(from: string): string | undefined {
  return foldersUpFrom(from).find((dir) => existsSync(path.join(dir, 'package.json')));
}

function entriesOf(root: string): string[] {
  try {
    return readdirSync(root);
  } catch (error) {
    throw new UserError(`Cannot read ${root} (${(error as NodeJS.ErrnoException).code}).`, 'Make the folder readable.');
  }
}

function pointUpwards(from: string): string {
  const project = nearestProject(from);
  return project ? `${PASS_A_PROJECT} The nearest is ${project}.` : PASS_A_PROJECT;
}
