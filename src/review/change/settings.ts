import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { FRAMEWORKS, oneOf, CONFIG_TOOLS } from '../../frameworks/conventions.js';
import { manifestFromText, type Manifest } from '../../project/manifest.js';
import { isRecord } from '../../project/user-files.js';

const LOCKFILE = /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;
const CONFIGURED_TOOLS = [...CONFIG_TOOLS, 'babel', 'postcss', 'svelte', 'nuxt', 'astro', 'test-architect'];
const RUN_CONFIG = new RegExp(
  String.raw`^(package\.json|pnpm-workspace\.yaml|[tj]sconfig(\..+)?\.json|${oneOf(CONFIGURED_TOOLS)}[.-](.+\.)?(config|workspace|projects|shared|base)\..+|\.(env|babelrc|mocharc|swcrc|npmrc|nvmrc|node-version)(\..+)?|.+\.patch)$`,
);
const RUNNER_CONFIG = new RegExp(String.raw`(^|/)${oneOf(CONFIG_TOOLS)}[.-][^/]*\.([cm]?[jt]s|json)$|(^|/)\.mocharc\.`);

/** A file that can change how any test runs without being imported. */
export const isSetting = (file: string): boolean =>
  [LOCKFILE, RUN_CONFIG].some((name) => name.test(path.posix.basename(file)));

export const isRunnerConfig = (file: string): boolean => RUNNER_CONFIG.test(file);
export const isManifest = (file: string): boolean => path.posix.basename(file) === 'package.json';
export const listsPackages = (file: string): boolean => isManifest(file) || LOCKFILE.test(path.posix.basename(file));
export const isNpmFile = (file: string): boolean => /(^|\/)(package|package-lock|npm-shrinkwrap)\.json$/.test(file);

const RUN_KEYS = new RegExp(
  `ependencies|^(name|type|main|module|browser|source|exports|imports|bin|workspaces|overrides|resolutions|pnpm|config|browserslist|${oneOf([...CONFIGURED_TOOLS, ...FRAMEWORKS.map(({ name }) => name)])})$`,
);
export const RUN_SCRIPTS = /test|build|compile|generate|prepare|install/;

/** Whether two texts of a package.json, or of npm's lockfile, run the tests alike: they differ in a version or a description, say. */
export function runsAlike(file: string, before: string, after: string): boolean {
  const bearing = (text: string): unknown => (isManifest(file) ? runKeysOf : installedBy)(manifestFromText(text));
  return isDeepStrictEqual(bearing(before), bearing(after));
}

/** As text, since the order of `exports` counts. */
function runKeysOf({ scripts, ...manifest }: Manifest): string[] {
  return [
    ...Object.entries(manifest).filter(([key]) => RUN_KEYS.test(key)),
    ...Object.entries(isRecord(scripts) ? scripts : {}).filter(([name]) => RUN_SCRIPTS.test(name)),
  ]
    .map((entry) => JSON.stringify(entry))
    .sort();
}

function installedBy({ packages, dependencies }: Manifest): unknown {
  return isRecord(packages)
    ? Object.entries(packages).filter(([place]) => place.includes('node_modules/'))
    : dependencies;
}
