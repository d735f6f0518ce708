// Checking types takes long and makes nothing that a test needs, so the compiler's steps in a test script do without it.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as Tsconfig from 'get-tsconfig';
import { attempt } from '../../model/attempt.js';

const COMPILERS = ['typescript', 'vue-tsc', '@typescript/native-preview'];
const FIRST_WITH_NO_CHECK = '5.6';

/** Whether this start of a compiler would write no JavaScript. */
export function onlyChecksTypes(program: string, args: string[], cwd: string): boolean {
  if (!COMPILERS.includes(program)) return false;
  const isBuild = /^(-b|--build)$/.test(args[0] ?? '');
  const named = args.filter((arg, at) =>
    isBuild ? !arg.startsWith('-') : /^(-p|--project)$/.test(args[at - 1] ?? ''),
  );
  // Files to compile, or settings that overrule the config.
  const hasMore = args.some((arg) => !arg.startsWith('-') && !named.includes(arg));
  const seen = new Set<string>();
  const emits = (place: string): boolean => {
    const file = fs.statSync(place).isDirectory() ? path.join(place, 'tsconfig.json') : place;
    if (seen.has(file)) return false;
    seen.add(file);
    // Few of the processes that load this file need the parser.
    const { parseTsconfig } = createRequire(import.meta.url)('get-tsconfig') as typeof Tsconfig;
    const { compilerOptions = {}, files, include, references = [] } = parseTsconfig(file);
    const isEmpty = files?.length === 0 && !include?.length;
    if (!isEmpty && !compilerOptions.noEmit && !compilerOptions.emitDeclarationOnly) return true;
    return isBuild && references.some((each) => emits(path.resolve(path.dirname(file), each.path)));
  };
  const configs = (named.length > 0 ? named : ['.']).map((each) => path.resolve(cwd, each));
  return !hasMore && attempt(() => configs.some(emits)) === false;
}

/** What to add to a start of `tsc` that writes JavaScript. Without it, an edit that breaks a type never reaches the tests. */
export function withoutChecks(program: string, main: string, args: string[]): string[] {
  if (program !== 'typescript' || path.basename(main) !== 'tsc' || args.includes('--clean')) return [];
  const manifest = path.join(fs.realpathSync(main), '../../package.json');
  const { version } = JSON.parse(fs.readFileSync(manifest, 'utf8')) as { version: string };
  return version.localeCompare(FIRST_WITH_NO_CHECK, 'en', { numeric: true }) >= 0 ? ['--noCheck'] : [];
}
