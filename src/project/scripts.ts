// The scripts of a package.json, and what a package manager gives them.
import path from 'node:path';
import type { Conventions } from '../frameworks/conventions.js';
import { DEFAULT_CONFIG } from './config/defaults.js';
import { manifestIn } from './package-manager.js';
import { foldersUpFrom } from './paths.js';
import { isRecord } from './user-files.js';

export interface Script {
  /** The folder of its package.json. Absolute. */
  dir: string;
  name: string;
  text: string;
  /** The text of its `pre` script. */
  before?: string;
}

export function scriptsIn(dir: string): Map<string, string> {
  const { scripts } = manifestIn(dir);
  const entries = Object.entries(isRecord(scripts) ? scripts : {});
  return new Map(entries.flatMap(([name, text]) => (typeof text === 'string' && text.trim() ? [[name, text]] : [])));
}

export function scriptOf(dir: string, name: string): Script | undefined {
  const scripts = scriptsIn(dir);
  const text = scripts.get(name);
  return text === undefined ? undefined : { dir, name, text: text.trim(), before: scripts.get(`pre${name}`) };
}

const RUNS_NO_UNIT_TESTS = /^(echo|playwright|cypress)\b(?!.*(&&|;) *(?!exit\b)\S)/;
const UNIT_SCRIPTS = ['test:unit', 'unit', 'test-unit', 'unit-test', 'test:run', 'test:ci'];

/**
 * The script of this name. Where the usual one runs no unit tests, another may stand in that gives the framework settings of its
 * own. One that only picks files does not, since the rest are tests too.
 */
export function testScriptOf(dir: string, name: string, framework: Conventions): Script | undefined {
  const named = scriptOf(dir, name);
  if (name !== DEFAULT_CONFIG.testScript || (named && !RUNS_NO_UNIT_TESTS.test(named.text))) return named;
  const others = [...UNIT_SCRIPTS, `test:${framework.name}`, framework.name].flatMap(
    (each) => scriptOf(dir, each) ?? [],
  );
  const other = others.find(({ text }) => framework.script.test(text));
  const isBare = other && plainArguments(other, framework)?.every((word) => /^(?!-)|^--(run|coverage)$/.test(word));
  return other && !isBare ? other : named;
}

/** Its text with that of each script which it calls by name, once each. */
export function withCalledScripts(script: Script): string {
  const scripts = scriptsIn(script.dir);
  const texts = new Set([commandOf(script)]);
  for (const text of texts)
    for (const [, words] of text.matchAll(/\b(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|node --run) ([^&|;\n]+)/g))
      for (const word of words!.match(/[\w:.-]+/g) ?? []) if (scripts.has(word)) texts.add(scripts.get(word)!);
  return [...texts].join('\n');
}

/** The arguments of a script that starts the framework's binary with plain words, and does nothing else. */
export function plainArguments({ text, before }: Script, { binaries: [program] }: Conventions): string[] | undefined {
  const [first, ...rest] = text.split(/ +/);
  const isPlain = before === undefined && first === program && rest.every((word) => /^[\w@+=:,./-]+$/.test(word));
  return isPlain ? rest : undefined;
}

/** For a shell. The `post` script is left out: it has no bearing on the tests, and may publish their results. */
export function commandOf({ text, before }: Script): string {
  const group = (command: string): string => (process.platform === 'win32' ? `(${command})` : `(${command}\n)`);
  return before === undefined ? text : `${group(before)} && ${group(text)}`;
}

/** The variables that `npm run` would add to these. */
export function scriptVariables({ dir, name, text }: Script, env: NodeJS.ProcessEnv): Record<string, string> {
  const manifest = manifestIn(dir);
  const fields = [
    ...['name', 'version'].map((key) => [key, manifest[key]]),
    ...Object.entries(isRecord(manifest.config) ? manifest.config : {}).map(([key, value]) => [`config_${key}`, value]),
  ].filter(([, value]) => value !== undefined && typeof value !== 'object');
  const pathName = searchPathName(env);
  const bins = foldersUpFrom(dir).map((folder) => path.join(folder, 'node_modules', '.bin'));
  return {
    ...Object.fromEntries(fields.map(([key, value]) => [`npm_package_${key}`, String(value)])),
    npm_package_json: path.join(dir, 'package.json'),
    npm_lifecycle_event: name,
    npm_lifecycle_script: text,
    PWD: dir,
    [pathName]: [...bins, env[pathName]].join(path.delimiter),
  };
}

/** Windows spells it in several ways. */
export function searchPathName(env: NodeJS.ProcessEnv): string {
  return Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
}

/** Keep a package manager that a script calls from installing packages, or another version of itself. */
export const NO_INSTALLS: Record<string, string> = {
  ...Object.fromEntries(
    ['npm', 'pnpm'].flatMap((manager) => [
      [`${manager}_config_verify_deps_before_run`, 'false'],
      [`${manager}_config_manage_package_manager_versions`, 'false'],
    ]),
  ),
  COREPACK_ENABLE_AUTO_PIN: '0',
};
