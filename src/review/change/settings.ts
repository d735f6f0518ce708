import path from 'node:path';
import { oneOf, RUN_CONFIG_TOOLS } from '../../frameworks/conventions.js';

const LOCKFILE = /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;
const CONFIGURED_TOOLS = [...RUN_CONFIG_TOOLS, 'babel', 'postcss', 'svelte', 'nuxt', 'astro', 'test-architect'];
const RUN_CONFIG = new RegExp(
  String.raw`^(package\.json|pnpm-workspace\.yaml|[tj]sconfig(\..+)?\.json|${oneOf(CONFIGURED_TOOLS)}[.-](.+\.)?(config|workspace|projects|shared|base)\..+|\.(env|babelrc|swcrc|npmrc|nvmrc|node-version)(\..+)?|.+\.patch)$`,
);

/** A file that can change how any test runs without being imported. */
export const isSetting = (file: string): boolean =>
  [LOCKFILE, RUN_CONFIG].some((name) => name.test(path.posix.basename(file)));
