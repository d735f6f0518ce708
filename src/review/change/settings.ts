import path from 'node:path';

const LOCKFILE = /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;
const RUN_CONFIG =
  /^(package\.json|pnpm-workspace\.yaml|[tj]sconfig(\..+)?\.json|(vite|vitest|babel|postcss|svelte|nuxt|astro|test-architect)[.-](.+\.)?(config|workspace|projects|shared|base)\..+|\.(env|babelrc|swcrc|npmrc|nvmrc|node-version)(\..+)?|.+\.patch)$/;

/** A file that can change how any test runs without being imported. */
export const isSetting = (file: string): boolean =>
  [LOCKFILE, RUN_CONFIG].some((name) => name.test(path.posix.basename(file)));
