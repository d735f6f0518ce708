import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Examination } from '../independence/examine-file.js';
import type { Evidence } from '../model/evidence.js';
import type { Mutant } from '../model/mutant.js';
import type { Project, TestFileRef } from '../model/project.js';
import { stableHash } from '../model/stable-hash.js';
import { UserError } from '../model/user-error.js';
import { OWN_VERSION } from '../project/own-package.js';
import { isRecord, writeAtomically } from '../project/user-files.js';
import { testRef } from '../runner/dry-run.js';

type Share = Pick<Shard, 'index' | 'total'>;

/** Neighbours cost about the same to judge, so dealing them out in source order evens the shards. */
export function mutantsOfShard(mutants: Mutant[], { index, total }: Share): Mutant[] {
  let dealt = 0;
  return mutants.filter(({ ignoredBecause }) => (ignoredBecause === undefined ? dealt++ % total : 0) === index - 1);
}

/** The test files that this shard reorders: the longest are dealt first, each to the shard with the least so far. */
export function filesOfShard(files: TestFileRef[], project: Project, { index, total }: Share): Set<TestFileRef> {
  const sizeOf = ({ file }: TestFileRef): number => project.texts[file]?.length ?? 0;
  const loads = Array.from({ length: total }, () => 0);
  return new Set(
    files
      .toSorted((a, b) => sizeOf(b) - sizeOf(a))
      .filter((file) => {
        const lightest = loads.indexOf(Math.min(...loads));
        loads[lightest]! += sizeOf(file);
        return lightest === index - 1;
      }),
  );
}

/** The ids of the tests that wavered in their file's own order. */
export function flakyTests(examinations: Examination[]): string[] {
  return examinations.flatMap(({ dryRun, observations }) =>
    observations
      .filter(({ kind, test }) => kind === 'flaky' && dryRun.unreliable.includes(test))
      .map(({ test }) => testRef(dryRun, test).id),
  );
}

/** The same on every machine that has the same code, tests and mutants. */
export function shardFingerprint(project: Project, mutants: Mutant[]): string {
  return stableHash(
    OWN_VERSION,
    JSON.stringify(Object.entries(project.texts).sort()),
    mutants.map(({ id }) => id).join(),
  );
}

const SHARD_FILE = 'shard.json';
const VERSION = 1;

/** One machine's part of a review. */
export interface Shard {
  index: number;
  total: number;
  /** The project's folder inside its repository: the machine that merges may have no checkout. */
  pathPrefix: string;
  evidence: Evidence;
}

export interface StoredShard extends Shard {
  dir: string;
}

export function writeShard(out: string, shard: Shard): void {
  writeAtomically(
    path.join(out, SHARD_FILE),
    `${JSON.stringify({ version: VERSION, tool: OWN_VERSION, checksum: checksumOf(shard), shard })}\n`,
  );
}

/** The shard in a folder, or else those in its subfolders, as a CI system lays out the artifacts it downloads. */
export function readShards(dir: string): StoredShard[] {
  const fix = 'Pass the --out folder of each run with --shard.';
  if (!existsSync(dir) || !statSync(dir).isDirectory()) throw new UserError(`${dir} is not a folder.`, fix);
  const holdsShard = (folder: string): boolean => existsSync(path.join(folder, SHARD_FILE));
  const folders = holdsShard(dir)
    ? [dir]
    : readdirSync(dir)
        .map((entry) => path.join(dir, entry))
        .filter(holdsShard);
  if (folders.length === 0) throw new UserError(`${dir} holds no ${SHARD_FILE}.`, fix);
  return folders.map((folder) => ({ ...readShard(path.join(folder, SHARD_FILE)), dir: folder }));
}

function readShard(file: string): Shard {
  const stored = parse(file);
  if (typeof stored.tool === 'string' && (stored.version !== VERSION || stored.tool !== OWN_VERSION)) {
    throw new UserError(
      `${file} was written by test-architect ${stored.tool}, and this is ${OWN_VERSION}.`,
      'Run the shards and the merge with one version.',
    );
  }
  if (!isRecord(stored.shard) || stored.checksum !== checksumOf(stored.shard)) {
    throw new UserError(`${file} is incomplete or damaged.`, 'Run that shard again.');
  }
  return stored.shard as unknown as Shard;
}

function parse(file: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(readFileSync(file, 'utf8'));
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

function checksumOf(shard: object): string {
  return stableHash(JSON.stringify(shard));
}
