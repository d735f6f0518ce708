import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { TestFileRun } from '../../model/run.js';
import { MAX_FILE_BYTES, openTree } from '../../project/layout/tree.js';
import { byText } from '../../project/paths.js';
import type { RunnableProject } from '../../review/load-project.js';
import { judgeTests } from '../../rules/tests/index.js';
import { testCodeOf } from '../imports.js';
import { ownFolders } from '../sdd-folder.js';
import type { Snapshot, WrittenTest } from './state.js';

export interface Scope {
  impl: string;
  test: string;
}

export type Hashes = Snapshot['hashes'];

/** A checkout that only converts line ends has edited nothing. */
function hashOf(file: string): string {
  const { size } = statSync(file);
  const content = size > MAX_FILE_BYTES ? String(size) : readFileSync(file, 'latin1').replaceAll('\r\n', '\n');
  return createHash('sha256').update(content, 'latin1').digest('hex').slice(0, 16);
}

export async function hashFiles(root: string, { impl, test }: Scope): Promise<Hashes> {
  const { files } = await openTree(root, undefined, ownFolders(root));
  const hashes = [...new Set([...files, impl, test])].flatMap((file) => {
    try {
      return [[file, hashOf(path.join(root, file))] as const];
    } catch {
      return [];
    }
  });
  return Object.fromEntries(hashes);
}

export function changedFiles(before: Hashes, after: Hashes): string[] {
  return Object.keys({ ...before, ...after })
    .filter((file) => before[file] !== after[file])
    .sort(byText);
}

export function snapshotFileOf(test: string): string {
  return path.posix.join(path.posix.dirname(test), '__snapshots__', `${path.posix.basename(test)}.snap`);
}

export function textOnDisk(root: string, file: string): string | null {
  return existsSync(path.join(root, file)) ? readFileSync(path.join(root, file), 'utf8') : null;
}

/** Formatters change quotes, spaces and last commas, and none of these changes a check. */
const withoutLayout = (code: string): string =>
  code
    .replace(/["`]/g, "'")
    .replace(/\s+|;/g, '')
    .replace(/,(?=[)\]}])/g, '');

export function writtenTests({ testFiles }: RunnableProject, test: string): WrittenTest[] {
  const files = testFiles.filter(({ file }) => file === test);
  const judgements = judgeTests(files, null);
  return files
    .flatMap((file) => file.tests)
    .map(({ id, bodyHash, checks }) => ({
      id,
      bodyHash,
      isEffective: judgements.get(id)?.kind === 'effective',
      checks: checks
        .filter(({ flaw }) => !flaw)
        .map(({ text, strength }) => ({ text: withoutLayout(text), isWeak: strength === 'weak' })),
    }));
}

function namesByFile(runs: TestFileRun[], state: 'passed' | 'failed'): Record<string, string[]> {
  const names: Record<string, string[]> = {};
  for (const { file, tests, errors } of runs) {
    const own = [
      ...tests.filter((test) => test.state === state).map(({ name }) => name),
      ...(state === 'failed' && errors.length > 0 ? [''] : []),
    ];
    if (own.length > 0) names[file] = [...(names[file] ?? []), ...own];
  }
  return names;
}

export function takeSnapshot(
  runnable: RunnableProject,
  { impl, test }: Scope,
  hashes: Hashes,
  runs: TestFileRun[],
): Snapshot {
  const kept = [impl, ...testCodeOf(runnable.project, test), snapshotFileOf(test)];
  return {
    hashes,
    texts: Object.fromEntries(kept.map((file) => [file, textOnDisk(runnable.project.root, file)])),
    written: writtenTests(runnable, test),
    passing: namesByFile(runs, 'passed'),
    failing: namesByFile(runs, 'failed'),
  };
}
