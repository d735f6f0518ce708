import path from 'node:path';
import type { SuiteInfo } from '../../model/project.js';
import { folderOf } from '../paths.js';
import { itemsOf, propertiesOf, textsOf, tokensOf, valuesNamed, type Tokens } from './config-literals.js';
import type { Tree } from './tree.js';

type Alias = SuiteInfo['aliases'][number];

/** What the runner's config says in plain literals, for a review that runs nothing. */
export interface UnrunConfig extends Pick<SuiteInfo, 'aliases' | 'supportFiles'> {
  /** Globs of test files. `include` is empty when the config does not spell it out. */
  include: string[];
  exclude: string[];
  coverage: { include: string[]; exclude: string[] };
}

export function readUnrunConfig(tree: Tree, packageFolders: string[], named: string | null): UnrunConfig {
  const inPackages = tree.files.filter(
    (file) => /(^|\/)(vitest|vite|jest)\.config\.\w+$/.test(file) && packageFolders.includes(folderOf(file)),
  );
  const main =
    named === null
      ? ['vitest', 'vite'].map((tool) => inPackages.find((file) => file.startsWith(`${tool}.`))).find(Boolean)
      : path.posix.normalize(named);
  const configs = [...new Set([...(main ? [main] : []), ...inPackages])];
  const parsed = [...configs, 'package.json'].map((file) => ({
    file,
    dir: folderOf(file),
    tokens: tokensOf(tree.read(file) ?? ''),
  }));
  const setupFiles = parsed.flatMap(({ dir, tokens }) =>
    ['setupFiles', 'setupFilesAfterEnv', 'globalSetup']
      .flatMap((key) => valuesNamed(tokens, key))
      .flatMap((value) => textsOf(value).map((file) => inFolder(dir, file))),
  );
  const mainTokens = main ? parsed[0]!.tokens : [];
  const blocks = valuesNamed(mainTokens, 'test').filter((value) => value[0] === '{');
  const test = propertiesOf(blocks.length === 1 ? blocks[0]! : []);
  // With any of these, the globs start from another folder.
  const isPlain = ['projects', 'workspace', 'root', 'dir'].every((key) => valuesNamed(mainTokens, key).length === 0);
  const coverage = propertiesOf(test.get('coverage') ?? []);
  return {
    aliases: parsed.flatMap(({ dir, tokens }) => aliasesIn(tokens, path.join(tree.root, dir))),
    supportFiles: [...configs, ...setupFiles].filter(tree.has),
    include: isPlain ? wholeList(test.get('include')) : [],
    exclude: isPlain ? literalItems(test.get('exclude')) : [],
    coverage: { include: wholeList(coverage.get('include')), exclude: literalItems(coverage.get('exclude')) },
  };
}

function literalItems(list: Tokens = []): string[] {
  return list[0] === '['
    ? itemsOf(list)
        .filter((item) => item.length === 1)
        .flatMap((item) => textsOf(item))
    : [];
}

/** A list with a computed item says nothing sure about what is not in it. */
function wholeList(list: Tokens = []): string[] {
  const items = literalItems(list);
  return items.length === itemsOf(list).length ? items : [];
}

function aliasesIn(tokens: Tokens, dir: string): Alias[] {
  // `resolve(__dirname, 'src', 'lib')` and `new URL('./src/', import.meta.url) + '$1'` both name the join of their strings.
  const alias = (find: string, isRegExp: boolean, value: Tokens = []): Alias[] => {
    const parts = textsOf(value[0] === '[' ? itemsOf(value)[0] : value).map((part) => part.replace('<rootDir>', '.'));
    return parts.length > 0 && find !== '' && (!isRegExp || isPattern(find))
      ? [{ find, isRegExp, replacement: path.join(dir, ...parts) }]
      : [];
  };
  const ofVite = valuesNamed(tokens, 'alias').flatMap((value) => {
    if (value[0] !== '[') return [...propertiesOf(value)].flatMap(([find, target]) => alias(find, false, target));
    return itemsOf(value)
      .map(propertiesOf)
      .flatMap((entry) => {
        const pattern = /^\/(.+)\/\w*$/.exec(entry.get('find')?.[0] ?? '')?.[1];
        return alias(pattern ?? textsOf(entry.get('find'))[0] ?? '', pattern !== undefined, entry.get('replacement'));
      });
  });
  // Jest replaces the whole name, not only the part that matched.
  const ofJest = valuesNamed(tokens, 'moduleNameMapper').flatMap((value) =>
    [...propertiesOf(value)].flatMap(([find, target]) => alias(`^.*?(?:${find}).*$`, true, target)),
  );
  return [...ofVite, ...ofJest];
}

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

function inFolder(dir: string, file: string): string {
  return path.posix.join(dir, file.replace('<rootDir>', '.'));
}
