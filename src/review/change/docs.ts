import path from 'node:path';
import { git } from '../../project/git.js';
import {
  hasHelperName,
  isBesideProduct,
  isCode,
  isComponent,
  isTestMaterial,
  isToolConfig,
} from '../../project/layout/names.js';

const PAPERWORK =
  /(^|\/)(readme|licen[cs]e|copying|notice|changelog|changes|history|authors|contributors|contributing|security|codeowners)([-_.][a-z-]+)?$/i;
const PROSE = /\.(md|mdx|markdown|rst|adoc)$/i;
const DOCS_FOLDER = /(^|\/)(docs?|documentation)\/|^\.github\/(ISSUE_TEMPLATE|assets|images)\//;
const PICTURE_OR_PAGE = /\.(png|jpe?g|gif|svg|webp|avif|ico|mp4|pdf|txt|html|css|drawio|mmd|puml)$/i;
const PRODUCT_FOLDER = /(^|\/)(src|lib|app|templates?|prompts?|content)\//;

/** Those of the files that only people read. Markdown that is a fixture, or that the code or a test names, is not among them. */
export async function documentsAmong(root: string, files: string[]): Promise<Set<string>> {
  const byName = files.filter(looksLikeDocument);
  const names = [...new Set(byName.map((file) => path.posix.basename(file)))];
  const used = await namedInCode(root, names);
  return new Set(byName.filter((file) => !used.has(path.posix.basename(file))));
}

function looksLikeDocument(file: string): boolean {
  if (isCode(file) || isComponent(file) || isTestMaterial(file) || /(^|\/)_*snapshots?_*\//.test(file)) return false;
  const inDocs = DOCS_FOLDER.exec(file);
  // `docs/testing.md` is no test helper; `test/docs/page.md` is a fixture.
  const place = inDocs ? file.slice(0, inDocs.index + 1) : `${path.posix.dirname(file)}/`;
  if (hasHelperName(place)) return false;
  const bare = file.replace(PROSE, '').replace(/\.txt$/i, '');
  if (PAPERWORK.test(bare) && !/\.(json|ya?ml|csv|xml|sql|html|css|sh|py)$/.test(bare)) return true;
  return !PRODUCT_FOLDER.test(place) && (PROSE.test(file) || (inDocs !== null && PICTURE_OR_PAGE.test(file)));
}

async function namedInCode(root: string, names: string[]): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  const patterns = names.flatMap((name) => ["'", '"', '?raw'].map((end) => name + end).concat(`/${name}\``));
  const found = await git(
    root,
    ['grep', '--untracked', '-I', '-z', '--only-matching', '--no-color', '--fixed-strings', '-f', '-'],
    patterns.join('\n'),
  );
  const used = new Set<string>();
  for (const line of found.stdout.toString().split('\n')) {
    const [file = '', ...rest] = line.split('\0');
    const runsInTests =
      isCode(file) && !isBesideProduct(file) && !isToolConfig(file) && !file.includes('node_modules/');
    if (runsInTests) used.add(rest.at(-1)?.replace(/^\/|(['"`]|\?raw)$/g, '') ?? '');
  }
  return used;
}
