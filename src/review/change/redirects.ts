// Settings that can make a test meet other code, or not run at all, without an edit to any test.
import path from 'node:path';
import { ts } from 'ts-morph';
import { manifestFromText } from '../../project/manifest.js';
import { isRecord } from '../../project/user-files.js';
import { isManifest, RUN_SCRIPTS } from './settings.js';

const isTsconfig = (file: string): boolean => /^[tj]sconfig(\..+)?\.json$/.test(path.posix.basename(file));
const isEnvFile = (file: string): boolean => /^\.env(\.(test|local))*$/.test(path.posix.basename(file));

/** For a file whose two texts are not at hand. */
export const mayRedirect = (file: string): boolean => isTsconfig(file) || isEnvFile(file);

/** A file that one side lacks has an empty text there. */
export function redirects(file: string, before: string, read: () => string): boolean {
  if (isTsconfig(file)) return resolutionOf(before) !== resolutionOf(read());
  if (!isManifest(file)) return isEnvFile(file);
  const [old, current] = [manifestFromText(before), manifestFromText(read())] as Record<string, unknown>[];
  // A new entry point or script takes the place of none, but a new import may be a closer match than an old one.
  const keeps = (key: string, names = /^/): boolean =>
    entriesOf(old![key], names).every((entry) => entriesOf(current![key], names).includes(entry));
  return (
    JSON.stringify(old!.imports) !== JSON.stringify(current!.imports) ||
    !['exports', 'main', 'module', 'browser'].every((key) => keeps(key)) ||
    !keeps('scripts', RUN_SCRIPTS)
  );
}

function resolutionOf(text: string): string {
  const { config } = ts.parseConfigFileTextToJson('', text) as { config?: Record<string, unknown> };
  const { paths, baseUrl, customConditions } = isRecord(config?.compilerOptions) ? config.compilerOptions : {};
  return JSON.stringify([config?.extends, paths, baseUrl, customConditions]);
}

function entriesOf(value: unknown, names: RegExp): string[] {
  const entries = isRecord(value) ? Object.entries(value) : value === undefined ? [] : [['.', value] as const];
  return entries.filter(([name]) => names.test(name)).map((entry) => JSON.stringify(entry));
}
