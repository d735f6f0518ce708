// The steps of a test script that are not run while we learn from it. Each is known by its package or its program.
import fs from 'node:fs';

/** They check, test in another way or report, and make nothing that the tests need. */
const CHECKERS = new Set(
  `eslint prettier @biomejs/biome oxlint oxfmt dprint stylelint xo standard ts-standard cspell markdownlint-cli
  markdownlint-cli2 remark-cli lint-staged husky knip depcheck madge syncpack sherif publint @arethetypeswrong/cli
  size-limit tsd tstyche svelte-check playwright playwright-core @playwright/test cypress ava karma
  tap jasmine test-architect @stryker-mutator/core codecov coveralls`.split(/\s+/),
);

/** They act on services and other machines, where no guard can follow them. */
export const CLIENTS =
  `docker docker-compose podman kubectl supabase curl wget ssh scp psql pg_ctl createdb dropdb mysql mongosh redis-cli
  pg_isready wait-on wait-port wait-for-it aws gcloud az gh`.split(/\s+/);

/** They would take a run whose tests were never started for a pass, and share it through their remote caches. */
export const TASK_RUNNERS = ['turbo', 'nx', 'lerna', 'lage'];

const PACKAGE_MANAGERS = /^(npm|pnpm|yarn|corepack)$/;
const INSTALLS = /^(i|install|ci|add|rebuild|audit|dedupe|prune|publish)$/;

export function isInstall(program: string, args: string[]): boolean {
  return PACKAGE_MANAGERS.test(program) && (INSTALLS.test(args[0] ?? '') || (program === 'yarn' && args.length === 0));
}

export function isSkipped(program: string, args: string[], frameworks: string[]): boolean {
  if (CHECKERS.has(program) || CLIENTS.includes(program)) return true;
  if (PACKAGE_MANAGERS.test(program)) return isInstall(program, args);
  if (args.some((arg) => frameworks.some((name) => arg.includes(name)))) return false;
  return args.some((arg) => /^--(watch|noEmit)$/i.test(arg) || (program === 'typescript' && arg === '-w'));
}

const RUNS_FILES = /\{[^}]*\brun\b[^}]*\}\s*(from|=\s*require\()\s*['"]node:test|\btest\.run\(/;
const IMPORTS_RUNNER = /(from|import|require)\s*\(?['"]node:test['"]/;

/**
 * The arguments of a Node process that runs tests, with `--` between its flags and its files. That is one with `--test`,
 * or one whose main file declares tests itself.
 */
export function nodeTestArguments(flags: string[], rest: string[]): string[] | undefined {
  if (flags.includes('--test')) return [...flags, '--', ...rest];
  const [main = ''] = rest;
  if (main.includes('node_modules') || !fs.statSync(main, { throwIfNoEntry: false })?.isFile()) return undefined;
  const text = fs.readFileSync(main, 'utf8');
  return IMPORTS_RUNNER.test(text) && !RUNS_FILES.test(text) ? [...flags, '--', main] : undefined;
}
