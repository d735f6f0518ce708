// The files of the merge base, as git would check them out: with its line ends, filters, links and modes.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../model/user-error.js';
import type { Checkout } from '../../project/copy/disposable-copy.js';
import { makeScratchFolder, removeTree } from '../../project/copy/scratch-folder.js';
import { git } from '../../project/git.js';
import { isCodeOrComponent } from '../../project/layout/names.js';
import { MAX_FILE_BYTES } from '../../project/layout/tree.js';
import { entriesOf, listChanges, outputOf, type GitChange } from './changed-files.js';

/** How a repository's working tree differs from one of its commits. */
export interface Changes {
  top: string;
  base: string;
  changes: GitChange[];
}

/** A part of the base is not to be had, such as an object of Git LFS or the commit of a submodule. */
export class CheckoutError extends UserError {}

/** The base's text of these files, by their paths from the top. Data that is binary, large or behind a filter is left for `withBaseFiles`. */
export async function readBaseTexts(repository: Changes, wanted: GitChange[]): Promise<Map<string, string>> {
  const { top } = repository;
  const plain = wanted.filter(({ before }) => before?.kind === 'file');
  if (plain.length === 0) return new Map();
  const [sizes, filters] = await Promise.all([
    outputOf(top, ['cat-file', '--batch-check=%(objectsize)'], plain.map(({ before }) => before!.id).join('\n')),
    entriesOf(top, ['check-attr', '-z', '--stdin', 'filter'], plain.map(({ was }) => was).join('\0')),
  ]);
  const bytes = sizes.toString().split('\n').map(Number);
  const files = plain.flatMap(({ was }, at) =>
    !(bytes[at]! > MAX_FILE_BYTES) && (isCodeOrComponent(was!) || filters[at * 3 + 2] === 'unspecified') ? was! : [],
  );
  const scratch = makeScratchFolder();
  try {
    const folder = await checkOut(repository, await indexOf(repository, scratch), files);
    return new Map(
      files.flatMap((file) => {
        const content = fs.readFileSync(path.join(folder, file));
        return isUtf8(content) || !content.includes(0) ? [[file, content.toString()]] : [];
      }),
    );
  } finally {
    removeTree(scratch);
  }
}

/** Lends `job` all that turns a copy of the repository into the base. */
export async function withBaseFiles<T>(repository: Changes, job: (checkout: Checkout) => Promise<T>): Promise<T> {
  const scratch = makeScratchFolder();
  try {
    return await job(new Map(await baseFiles(repository, scratch)));
  } finally {
    removeTree(scratch);
  }
}

async function baseFiles(repository: Changes, scratch: string): Promise<[string, string | null][]> {
  const { top, changes } = repository;
  const index = await indexOf(repository, scratch);
  const added = changes.flatMap(({ now, was }) => (now !== null && now !== was ? path.join(top, now) : []));
  const edited = changes.flatMap(({ was, before }) => (was !== null && before?.kind !== 'submodule' ? was : []));
  const files = [...new Set([...edited, ...(await withOtherAttributes(repository, index))])];
  const folder = await checkOut(repository, index, files);
  const entries: [string, string | null][] = [
    ...added.map((file): [string, null] => [file, null]),
    ...files.map((file): [string, string] => [path.join(top, file), path.join(folder, file)]),
  ];
  for (const change of changes.filter(({ before }) => before?.kind === 'submodule'))
    entries.push(...(await submoduleFiles(top, change, scratch)));
  return entries;
}

async function submoduleFiles(
  outer: string,
  { now, was, before }: GitChange,
  scratch: string,
): Promise<[string, string | null][]> {
  const [top, base] = [path.join(outer, was!), before!.id];
  const isCloned = fs.existsSync(path.join(top, '.git'));
  // The tests run without it today, and so they can at the base.
  if (now === was && !isCloned) return [];
  if (!isCloned || !(await git(top, ['cat-file', '-e', `${base}^{commit}`])).ok)
    throw new CheckoutError(
      `The submodule ${was} is not here as the merge base had it, at commit ${base.slice(0, 12)}.`,
      isCloned ? 'Fetch its whole history.' : 'Move or remove it in a change that edits no test.',
    );
  return baseFiles({ top, base, changes: await listChanges(top, base) }, scratch);
}

const changesAttributes = ({ changes }: Changes): boolean =>
  changes.some(({ now, was }) => [now, was].some((file) => /(^|\/)\.gitattributes$/.test(file ?? '')));

/** The same content can be checked out in another way once its attributes change. */
async function withOtherAttributes(repository: Changes, index: string): Promise<string[]> {
  if (!changesAttributes(repository)) return [];
  const { top } = repository;
  const names = ['text', 'eol', 'filter', 'ident', 'working-tree-encoding'];
  const files = (await entriesOf(top, ['ls-files', '-z', '--stage'], '', index))
    .filter((entry) => entry.startsWith('100'))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1));
  const [then, now] = await Promise.all([
    entriesOf(top, ['check-attr', '--cached', '-z', '--stdin', ...names], files.join('\0'), index),
    entriesOf(top, ['check-attr', '-z', '--stdin', ...names], files.join('\0')),
  ]);
  return then.flatMap((value, at) => (value === now[at] ? [] : then[at - 2]!));
}

/** An index of the base in a folder of its own. The settings keep git from running a hook, or writing under `.git`. */
async function indexOf({ top, base }: Changes, scratch: string): Promise<string> {
  const folder = fs.mkdtempSync(path.join(scratch, 'base'));
  const settings = [`core.hooksPath=${folder}`, 'core.splitIndex=false', 'core.sparseCheckout=false'];
  const index = path.join(folder, 'index');
  const args = ['read-tree', '--no-recurse-submodules', base];
  await outputOf(top, [...settings.flatMap((setting) => ['-c', setting]), ...args], '', index);
  return index;
}

/** Returns the folder that holds the files. */
async function checkOut(repository: Changes, index: string, files: string[]): Promise<string> {
  const folder = path.join(path.dirname(index), 'files');
  fs.mkdirSync(folder);
  // Filters expect to start in the working tree, but there git would take today's attributes.
  const args = changesAttributes(repository)
    ? [`--work-tree=${folder}`, 'checkout-index']
    : ['checkout-index', `--prefix=${folder}/`];
  const { ok, stderr } = await git(repository.top, [...args, '-z', '--stdin'], files.join('\0'), index);
  if (ok) return folder;
  throw new CheckoutError(
    `Git could not check out the merge base: ${stderr.replace(/\s*\n\s*/g, ' ')}`,
    'Fetch what it lacks, as with `git lfs fetch`, or mend the filter.',
  );
}
