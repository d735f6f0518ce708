import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_TOOLS, DEFAULT_FRAMEWORK, oneOf } from '../frameworks/conventions.js';
import { UserError } from '../model/user-error.js';
import { foldersUpFrom } from './paths.js';

const PROJECT_MARK = new RegExp(String.raw`^(package\.json|(${oneOf(CONFIG_TOOLS)}|test-architect)\.config\.\w+)$`);
const PASS_A_PROJECT = 'Pass the folder that holds the package.json of your project.';

/** The real path of a project's folder. */
export function resolveRoot(dir: string): string {
  const wanted = path.resolve(dir);
  if (!existsSync(wanted)) throw new UserError(`${wanted} does not exist.`, PASS_A_PROJECT);
  const root = realpathSync.native(wanted);
  if (!statSync(root).isDirectory()) throw new UserError(`${wanted} is a file, not a folder.`, pointUpwards(root));
  const entries = entriesOf(root);
  if (entries.some((entry) => PROJECT_MARK.test(entry))) return root;
  const why = entries.length === 0 ? 'it is empty' : `it has no package.json and no ${DEFAULT_FRAMEWORK.title} config`;
  throw new UserError(`${wanted} is not a project: ${why}.`, pointUpwards(root));
}

function entriesOf(root: string): string[] {
  try {
    return readdirSync(root);
  } catch (error) {
    throw new UserError(`Cannot read ${root} (${(error as NodeJS.ErrnoException).code}).`, 'Make the folder readable.');
  }
}

function pointUpwards(from: string): string {
  const project = foldersUpFrom(from).find((dir) => existsSync(path.join(dir, 'package.json')));
  return project ? `${PASS_A_PROJECT} The nearest is ${project}.` : PASS_A_PROJECT;
}
