import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { TestFileRun } from '../../model/run.js';
import { UserError } from '../../model/user-error.js';
import { MAX_FILE_BYTES, openTree } from '../../project/layout/tree.js';
import { byText } from '../../project/paths.js';
import { readUserText, writeAtomically } from '../../project/user-files.js';
import type { ParsedProject } from '../../review/load-project.js';
import { judgeTests } from '../../rules/tests/index.js';
import { testCodeOf } from '../imports.js';
import { ownFolders, slugFolder, slugsWith } from '../sdd-folder.js';

const VERSION = 1;
const STATE_FILE = 'tdd-state.json';

const strings = z.array(z.string());
const count = z.number().int().nonnegative();

const writtenTest = z.object({
  id: z.string(),
  bodyHash: z.string(),
  isEffective: z.boolean(),
  checks: z.array(z.object({ text: z.string(), isWeak: z.boolean() })),
});

/** The project as a phase left it. */
const snapshot = z.object({
  hashes: z.record(z.string(), z.string()),
  /** The implementation, the test file and its helpers; null for a file that did not exist. */
  texts: z.record(z.string(), z.string().nullable()),
  /** The tests of the cycle's test file. */
  written: z.array(writtenTest),
  /** Names of tests, by file. */
  passing: z.record(z.string(), strings),
  failing: z.record(z.string(), strings),
});

/** `hasRun` is false for a test that RED took from the text, whose name may still be a template. */
const redTest = z.object({ name: z.string(), testId: z.string().nullable(), error: z.string(), hasRun: z.boolean() });

const cycle = z.object({
  number: count,
  phase: z.enum(['started', 'red', 'green', 'refactored']),
  behavior: z.string(),
  impl: z.string(),
  test: z.string(),
  /** The test config that the last phase ran with, when the framework would not find it by itself. */
  vitestConfig: z.string().optional(),
  /** The framework that it ran with, unless that is the default one. */
  runner: z.string().optional(),
  /** How the project's package manager runs a tool. */
  exec: z.string().optional(),
  doneCriteria: z.string(),
  relatedTests: strings,
  safetyNet: z.object({ isNew: z.boolean(), passed: count, total: count }),
  filesModified: strings,
  red: z.object({ tests: z.array(redTest) }).nullable(),
  green: z
    .object({ changed: strings, passed: count, cases: count, layer: z.enum(['unit', 'integration', 'e2e']) })
    .nullable(),
  refactor: z.object({ changed: strings, passed: count, summary: z.string() }).nullable(),
  /** Dropped when the cycle is complete. */
  snapshots: z.object({ start: snapshot, last: snapshot }).nullable(),
});

const storedState = z.object({
  version: z.literal(VERSION),
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
  cycles: z.array(cycle),
});

export type WrittenTest = z.infer<typeof writtenTest>;
export type Snapshot = z.infer<typeof snapshot>;
export type Cycle = z.infer<typeof cycle>;
export type RedTest = z.infer<typeof redTest>;
export type OpenCycle = Cycle & { snapshots: NonNullable<Cycle['snapshots']> };

/** The cycles of one slug. */
export interface TddState extends z.infer<typeof storedState> {
  slug: string;
}

export const isOpen = (candidate: Cycle | undefined): candidate is OpenCycle =>
  Boolean(candidate?.snapshots) && candidate?.phase !== 'refactored';

function readState(root: string, slug: string): TddState | null {
  const file = path.join(slugFolder(root, slug), STATE_FILE);
  if (!existsSync(file)) return null;
  const fix =
    'Restore it from version control, or move it away to start over; tdd-evidence.md beside it keeps its rows.';
  const text = readUserText(file);
  let stored: { version?: unknown } | null;
  try {
    stored = JSON.parse(text) as typeof stored;
  } catch {
    throw new UserError(`${file} is damaged: it is not valid JSON.`, fix);
  }
  if (typeof stored?.version === 'number' && stored.version > VERSION) {
    throw new UserError(
      `${file} has format ${stored.version}, and this test-architect reads format ${VERSION}.`,
      'Upgrade test-architect.',
    );
  }
  const parsed = storedState.safeParse(stored);
  if (!parsed.success)
    throw new UserError(`${file} is damaged at ${['$', ...(parsed.error.issues[0]?.path ?? [])].join('.')}.`, fix);
  return { ...parsed.data, slug };
}

/** The named slug's cycles; without a name, those of the slug that was used last. */
export function findState(root: string, slug: string | undefined): TddState | null {
  if (slug !== undefined) return readState(root, slug);
  const slugs = slugsWith(root, STATE_FILE);
  return (
    slugs.flatMap((name) => readState(root, name) ?? []).sort((a, b) => byText(b.updatedAt, a.updatedAt))[0] ?? null
  );
}

/** A phase takes a while, and another command may have recorded one meanwhile. */
export function refuseIfOvertaken(root: string, slug: string, read: TddState | null): void {
  if (readState(root, slug)?.updatedAt === read?.updatedAt) return;
  throw new UserError(
    `Another tdd command changed the cycles of "${slug}" while this one ran.`,
    'Nothing was recorded. Run this command again.',
  );
}

export function writeState(root: string, slug: string, cycles: Cycle[], createdAt?: string): void {
  const updatedAt = new Date().toISOString();
  const stored: z.infer<typeof storedState> = {
    version: VERSION,
    createdAt: createdAt ?? updatedAt,
    updatedAt,
    cycles,
  };
  writeAtomically(path.join(slugFolder(root, slug), STATE_FILE), `${JSON.stringify(stored, null, 2)}\n`);
}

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

export function writtenTests({ testFiles }: ParsedProject, test: string): WrittenTest[] {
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
  parsed: ParsedProject,
  { impl, test }: Scope,
  hashes: Hashes,
  runs: TestFileRun[],
): Snapshot {
  const kept = [impl, ...testCodeOf(parsed.project, test), snapshotFileOf(test)];
  return {
    hashes,
    texts: Object.fromEntries(kept.map((file) => [file, textOnDisk(parsed.project.root, file)])),
    written: writtenTests(parsed, test),
    passing: namesByFile(runs, 'passed'),
    failing: namesByFile(runs, 'failed'),
  };
}
