import path from 'node:path';
import type { Node } from 'oxc-parser';
import { CONFIG_TOOLS, DEFAULT_FRAMEWORK, oneOf } from '../../frameworks/conventions.js';
import type { SuiteInfo } from '../../model/project.js';
import { manifestIn } from '../package-manager.js';
import { nodesIn, parse, stringOf } from '../parse.js';
import { folderOf, foldersUpFrom } from '../paths.js';
import type { Tree } from './tree.js';

type Alias = SuiteInfo['aliases'][number];
type Setting = [key: string, value: Node];

const CONFIG_FILE = new RegExp(String.raw`(^|/)${oneOf(CONFIG_TOOLS)}\.config\.\w+$`);

/** What the test framework's config says in plain literals, for a review that runs nothing. */
export interface UnrunConfig extends Pick<SuiteInfo, 'aliases' | 'supportFiles'> {
  /** Globs of test files. `include` is empty when the config does not spell it out. */
  include: string[];
  exclude: string[];
  coverage: Pick<SuiteInfo['coverage'], 'globs'>;
}

export function readUnrunConfig(tree: Tree, packageFolders: string[], named: string | null): UnrunConfig {
  const inPackages = tree.files.filter((file) => CONFIG_FILE.test(file) && packageFolders.includes(folderOf(file)));
  const main =
    named === null
      ? CONFIG_TOOLS.map((tool) => inPackages.find((file) => file.startsWith(`${tool}.`))).find(Boolean)
      : path.posix.normalize(named);
  const configs = [...new Set([...(main ? [main] : []), ...inPackages])];
  const parsed = [...configs, 'package.json'].map((file) => ({
    dir: folderOf(file),
    settings: settingsOf(file, tree.read(file) ?? ''),
  }));
  const setupFiles = parsed.flatMap(({ dir, settings }) =>
    ['setupFiles', 'setupFilesAfterEnv', 'globalSetup']
      .flatMap((key) => valuesNamed(settings, key))
      .flatMap((value) => textsOf(value).map((file) => inFolder(dir, file))),
  );
  const mainSettings = main ? parsed[0]!.settings : [];
  const blocks = valuesNamed(mainSettings, 'test').filter(({ type }) => type === 'ObjectExpression');
  const test = propertiesOf(blocks.length === 1 ? blocks[0] : undefined);
  // With any of these, the globs start from another folder.
  const isPlain = !mainSettings.some(([key]) => ['projects', 'workspace', 'root', 'dir'].includes(key));
  const coverage = propertiesOf(test.get('coverage'));
  return {
    aliases: parsed.flatMap(({ dir, settings }) =>
      aliasesIn(settings, path.join(tree.root, dir)).map((alias) =>
        dir !== '' && packageFolders.includes(dir) ? { ...alias, within: dir } : alias,
      ),
    ),
    supportFiles: [...configs, ...setupFiles].filter(tree.has),
    include: isPlain ? wholeList(test.get('include')) : [],
    exclude: isPlain ? literalItems(test.get('exclude')) : [],
    coverage: {
      globs: [
        {
          dir: '',
          include: wholeList(coverage.get('include')),
          exclude: literalItems(coverage.get('exclude')),
          matchAnywhere: DEFAULT_FRAMEWORK.coverageMatchesAnywhere!(
            installedVersion(tree.root, DEFAULT_FRAMEWORK.name),
          ),
        },
      ],
    },
  };
}

/** Empty when it is not installed. */
function installedVersion(root: string, name: string): string {
  const versions = foldersUpFrom(root).map((dir) => manifestIn(path.join(dir, 'node_modules', name)).version);
  return String(versions.find(Boolean) ?? '');
}

/** Every property of a config, at any depth. */
function settingsOf(file: string, text: string): Setting[] {
  return nodesIn(parse(file, file.endsWith('.json') ? `(${text}\n)` : text).program).flatMap(settingAt);
}

function settingAt(node: Node): Setting[] {
  if (node.type !== 'Property' || node.shorthand) return [];
  const key = node.key.type === 'Identifier' && !node.computed ? node.key.name : stringOf(node.key);
  return key === undefined ? [] : [[key, bare(node.value)]];
}

/** The literal in `[…] as const`, `{…} satisfies T` or `[…].filter(Boolean)`. */
function bare(node: Node): Node {
  if (node.type === 'TSAsExpression' || node.type === 'TSSatisfiesExpression') return bare(node.expression);
  const receiver =
    node.type === 'CallExpression' && node.callee.type === 'MemberExpression' && bare(node.callee.object);
  return receiver && receiver.type === 'ArrayExpression' ? receiver : node;
}

function valuesNamed(settings: Setting[], name: string): Node[] {
  return settings.filter(([key]) => key === name).map(([, value]) => value);
}

function propertiesOf(node: Node | undefined): Map<string, Node> {
  return new Map(node?.type === 'ObjectExpression' ? node.properties.flatMap(settingAt) : []);
}

function itemsOf(node: Node | undefined): Node[] {
  return node?.type === 'ArrayExpression' ? node.elements.flatMap((item) => (item ? bare(item) : [])) : [];
}

/** The strings in a value, and the fixed parts of its templates. */
function textsOf(value: Node | undefined): string[] {
  return (value ? nodesIn(value) : [])
    .sort((a, b) => a.start - b.start)
    .flatMap(
      (node) =>
        (node.type === 'TemplateElement' ? node.value.cooked : node.type === 'Literal' ? stringOf(node) : null) ?? [],
    );
}

function literalItems(list: Node | undefined): string[] {
  return itemsOf(list).flatMap((item) => stringOf(item) ?? []);
}

/** A list with a computed item says nothing sure about what is not in it. */
function wholeList(list: Node | undefined): string[] {
  const items = literalItems(list);
  return items.length === itemsOf(list).length ? items : [];
}

function aliasesIn(settings: Setting[], dir: string): Alias[] {
  // `resolve(__dirname, 'src', 'lib')` and `new URL('./src/', import.meta.url) + '$1'` both name the join of their strings.
  const alias = (find: string, isRegExp: boolean, value: Node | undefined): Alias[] => {
    const parts = textsOf(itemsOf(value)[0] ?? value).map((part) => part.replace('<rootDir>', '.'));
    return parts.length > 0 && find !== '' && (!isRegExp || isPattern(find))
      ? [{ find, isRegExp, replacement: path.join(dir, ...parts) }]
      : [];
  };
  const ofVite = valuesNamed(settings, 'alias').flatMap((value) => [
    ...[...propertiesOf(value)].flatMap(([find, target]) => alias(find, false, target)),
    ...itemsOf(value)
      .map(propertiesOf)
      .flatMap((entry) => {
        const find = entry.get('find');
        const pattern = find && 'regex' in find ? find.regex.pattern : undefined;
        return alias(pattern ?? textsOf(find)[0] ?? '', pattern !== undefined, entry.get('replacement'));
      }),
  ]);
  // Jest replaces the whole name, not only the part that matched.
  const ofJest = valuesNamed(settings, 'moduleNameMapper').flatMap((value) =>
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
