import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { parseEnv } from 'node:util';
import ignore, { type Ignore } from 'ignore';
import jsTokens from 'js-tokens';
import type * as Jsonc from 'jsonc-parser';
import type * as Yaml from 'yaml';
import { repositoryTop } from './copy/repository-top.js';
import { foldersUpFrom, isInside, projectPath } from './paths.js';
import { decodeText } from './user-files.js';

/** A value, under the name of its variable or key. */
export type Setting = [name: string, value: string];

export const CODE_FILE = /\.([cm]?[jt]sx?|vue|svelte)$/;
export const ENV_FILE = /^\.env(rc|[.-].*)?$|\.env$|^\.dev\.vars/i;
const CREDENTIALS_FILE =
  /^[._](npmrc|yarnrc(\.yml)?|netrc|pgpass|pypirc|htpasswd)$|^id_(rsa|ecdsa|ed25519)$|\.(pem|key|p8|token|tfvars)$/i;
const CREDENTIALS_WORD = /credential|secret|service[-_]?account|adminsdk/i;
const EXAMPLE = /\b(example|sample|template|dist|md|map)$/i;
const CONFIG_FILE = /\.(json[c5]?|ya?ml|toml|ini|cfg|conf|properties|txt|local)$|^\.?[^.]+$/i;
const OUTPUT_FOLDER =
  /^(node_modules|dist|build|out|coverage|reports|test-results|(__)?generated(__)?|\.(git|next|nuxt|svelte-kit|cache|turbo|venv|yarn|stryker-tmp))$/;
const IN_HOME = [
  '.npmrc',
  '.netrc',
  '.pgpass',
  '.git-credentials',
  '.aws/credentials',
  '.docker/config.json',
  '.config/gh/hosts.yml',
];
/** A file beyond these sizes is data or generated code, and no config. */
const MAX_BYTES = 64_000;
const MAX_CODE_BYTES = 8000;
const MAX_ENTRIES = 30_000;

/** Finds env files, credentials files and config that git ignores, around a project. `code` is what the repository shows anyway. */
export function findPrivateFiles(dir: string): { files: string[]; code: string[] } {
  const top = repositoryTop(dir);
  const files = IN_HOME.map((name) => path.join(os.homedir(), name));
  const code: string[] = [];
  const queue: { folder: string; rules: [from: string, Ignore][]; isIgnored: boolean }[] = [
    { folder: top, rules: [], isIgnored: false },
  ];
  for (let seen = 0, next = queue.pop(); next && seen < MAX_ENTRIES; next = queue.pop()) {
    const { folder } = next;
    const entries = entriesOf(folder);
    // A report folder under any name.
    if (folder !== dir && entries.some(({ name }) => name === 'report.sarif')) continue;
    const own = readText(path.join(folder, '.gitignore'));
    const rules: typeof next.rules = own
      ? [...next.rules, [folder, ignore({ allowRelativePaths: true }).add(own)]]
      : next.rules;
    seen += entries.length;
    for (const entry of entries) {
      const file = path.join(folder, entry.name);
      const leadsToProject = isInside(file, dir);
      const verdicts = rules.map(([from, rule]) =>
        rule.test(projectPath(from, file) + (entry.isDirectory() ? '/' : '')),
      );
      const isIgnored =
        !leadsToProject &&
        (next.isIgnored || (verdicts.findLast((each) => each.ignored || each.unignored)?.ignored ?? false));
      if (entry.isDirectory()) {
        // The project's own folders come first, in case the repository is too large to see all of.
        const isNear = leadsToProject || (isInside(dir, file) && !isIgnored);
        if (leadsToProject || !OUTPUT_FOLDER.test(entry.name))
          queue[isNear ? 'push' : 'unshift']({ folder: file, rules, isIgnored });
      } else if (CODE_FILE.test(entry.name)) (isIgnored ? files : code).push(file);
      else if (isNamedPrivate(file) || (isIgnored && CONFIG_FILE.test(entry.name))) files.push(file);
    }
  }
  for (const folder of foldersUpFrom(top).slice(1))
    for (const { name } of entriesOf(folder))
      if (name.startsWith('.env') && isNamedPrivate(name)) files.push(path.join(folder, name));
  return { files, code };
}

function isNamedPrivate(file: string): boolean {
  const name = path.basename(file);
  const isInSecretsFolder = /^\.?(secrets?|credentials)$/i.test(path.basename(path.dirname(file)));
  const isCredentials =
    CREDENTIALS_FILE.test(name) || ((isInSecretsFolder || CREDENTIALS_WORD.test(name)) && CONFIG_FILE.test(name));
  return (ENV_FILE.test(name) || isCredentials) && !EXAMPLE.test(name);
}

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Empty for whatever is not a readable text file of at most this size. */
export function readText(file: string, maxBytes = CODE_FILE.test(file) ? MAX_CODE_BYTES : MAX_BYTES): string {
  try {
    const stats = fs.statSync(file);
    // Programs load such a file as UTF-8 whatever it was saved in, and that is the form in which a value gets out.
    const text = stats.isFile() && stats.size <= maxBytes ? decodeText(fs.readFileSync(file), 'utf-8') : '';
    return text.includes('\0') ? '' : text;
  } catch {
    return '';
  }
}

/** The parsers load on demand, since most projects have no such file and every review comes through here. */
const load = createRequire(import.meta.url);

export function settingsIn(file: string, text: string): Setting[] {
  const name = path.basename(file);
  if (CODE_FILE.test(name)) return stringsInCode(text);
  if (/^\s*\{/.test(text) || /\.json[c5]?$/.test(name))
    return leavesOf((load('jsonc-parser') as typeof Jsonc).parse(text), name);
  if (text.startsWith('-----BEGIN')) return text.includes('PRIVATE KEY') ? [['key', text.trim()]] : [];
  if (/netrc$/.test(name))
    return [...text.matchAll(/\b(login|password|account)\s+"?([^\s"]+)/g)].map(([, key, value]) => [key!, value!]);
  const tree = /\.ya?ml$/.test(name) ? parseYaml(text) : undefined;
  if (tree) return leavesOf(tree, name);
  // Line by line too, because the sections of an INI file repeat their keys.
  const lines = text.split(/\r?\n/).filter((line) => !/^\s*([#;[]|$)/.test(line));
  const assigned = (part: string): Setting[] =>
    (Object.entries(parseEnv(part)) as Setting[]).filter(([, value]) => /[^=]/.test(value));
  if (ENV_FILE.test(name)) return [text, ...lines].flatMap(assigned);
  return lines.flatMap((line): Setting[] => {
    const settings = assigned(line);
    return settings.length > 0
      ? settings
      : [[name, /^\.(pgpass|htpasswd)$/.test(name) ? line.split(':').at(-1)! : line.trim()]];
  });
}

function parseYaml(text: string): unknown {
  try {
    return (load('yaml') as typeof Yaml).parseAllDocuments(text).map((document) => document.toJS());
  } catch {
    return undefined;
  }
}

export function leavesOf(tree: unknown, name: string, depth = 0): Setting[] {
  if (typeof tree === 'string' || typeof tree === 'number') return [[name, String(tree)]];
  if (typeof tree !== 'object' || tree === null || depth > 20) return [];
  return Object.entries(tree).flatMap(([key, value]) => leavesOf(value, Array.isArray(tree) ? name : key, depth + 1));
}

/** Each literal as it is spelt, under the word before it. */
function stringsInCode(text: string): Setting[] {
  const settings: Setting[] = [];
  let name = '';
  for (const { type, value } of jsTokens(text)) {
    if (type === 'NumericLiteral') settings.push([name, value]);
    if (type === 'IdentifierName' && value !== 'string') name = value;
    if (type !== 'StringLiteral' && type !== 'NoSubstitutionTemplate') continue;
    if (!/^(from|import|require)$/.test(name)) settings.push([name, value.slice(1, -1)]);
    name = '';
  }
  return settings;
}
