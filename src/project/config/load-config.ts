import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { FRAMEWORKS } from '../../frameworks/conventions.js';
import type { Config } from '../../model/project.js';
import { UserError } from '../../model/user-error.js';
import { repositoryTop } from '../copy/repository-top.js';
import { readManifest } from '../manifest.js';
import { isInside, omitted, projectPath } from '../paths.js';
import { isRecord, parseUserJson, readUserText } from '../user-files.js';
import { DEFAULT_CONFIG, defineConfig } from './defaults.js';

export const CONFIG_FILES = ['ts', 'mts', 'mjs', 'js', 'cjs', 'json'].map(
  (ending) => `test-architect.config.${ending}`,
);
export const PACKAGE_KEY = 'test-architect';
const MEND = 'Mend it and run again.';

/** `file` is looked for from the current folder, then from the project's. Without a config, no heavy module is loaded. */
export async function loadConfig(root: string, file?: string): Promise<Config> {
  const found = file === undefined ? findConfig(root) : namedConfig(root, file);
  if (found === null) return DEFAULT_CONFIG;
  const name =
    path.basename(found) === 'package.json' ? `The "${PACKAGE_KEY}" key of package.json` : path.basename(found);
  const [written, { validateConfig }] = await Promise.all([readConfig(found), import('./schema.js')]);
  const config = validateConfig(written, name);
  for (const setting of FRAMEWORKS.flatMap(({ configSetting }) => configSetting ?? [])) {
    const named = config[setting];
    if (named === null) continue;
    if (!existsSync(path.resolve(root, named)))
      throw new UserError(`${name} sets "${setting}" to ${named}, which does not exist.`, `Give a path from ${root}.`);
    config[setting] = keptInCopy(root, named);
  }
  return config;
}

/** An absolute path would lead the framework out of the copy, to files that no mutant is laid over. It stays when the copy lacks the file. */
function keptInCopy(root: string, file: string): string {
  if (!path.isAbsolute(file)) return file;
  const real = realpathSync.native(file);
  const fromRoot = projectPath(root, real);
  return isInside(repositoryTop(root), real) && !omitted(root, [])(fromRoot) ? fromRoot : file;
}

function findConfig(root: string): string | null {
  const found = CONFIG_FILES.filter((name) => existsSync(path.join(root, name)));
  if (PACKAGE_KEY in readManifest(root)) found.push('package.json');
  if (found.length > 1)
    throw new UserError(
      `The project has more than one config: ${found.join(', ')}.`,
      'Keep one, or choose one with --config.',
    );
  return found[0] === undefined ? null : path.join(root, found[0]);
}

export function namedConfig(root: string, file: string): string {
  const found = [path.resolve(file), path.resolve(root, file)].find((candidate) => existsSync(candidate));
  if (!found)
    throw new UserError(`The config file ${path.resolve(file)} does not exist.`, 'Check the path after --config.');
  return found;
}

async function readConfig(file: string): Promise<unknown> {
  const name = path.basename(file);
  if (name === 'package.json') return readManifest(path.dirname(file))[PACKAGE_KEY] ?? {};
  return /\.[cm]?[jt]s$/i.test(name) ? importConfig(file) : parseUserJson(readUserText(file), name, MEND);
}

async function importConfig(file: string): Promise<unknown> {
  const { createJiti } = await import('jiti');
  // When we run from a clone or a global install, the project has no copy of the package to import.
  const virtualModules = { 'test-architect': { defineConfig } };
  const jiti = createJiti(file, { fsCache: false, moduleCache: false, interopDefault: false, virtualModules });
  const name = path.basename(file);
  const source = readUserText(file);
  let loaded: unknown;
  try {
    loaded = await jiti.evalModule(source, { filename: file, async: true, forceTranspile: true });
    if (isRecord(loaded) && 'default' in loaded) return await loaded.default;
  } catch (error) {
    const message = (error instanceof Error ? error.message : String(error)).replace(/\nRequire stack:.*/s, '');
    throw new UserError(`${name} could not be loaded: ${message.replace(/\s*\n\s*/g, ' ').trim()}`, MEND);
  }
  if (/\bmodule\.exports\b/.test(source)) return loaded;
  throw new UserError(`${name} has no default export.`, 'End it with `export default defineConfig({ … })`.');
}
