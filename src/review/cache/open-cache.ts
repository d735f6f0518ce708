import fs from 'node:fs';
import path from 'node:path';
import { stableHash } from '../../model/stable-hash.js';
import { pnpFolder } from '../../project/copy/plug-and-play.js';
import { foldersUpFrom, projectPath } from '../../project/paths.js';
import { writeAtomically } from '../../project/user-files.js';
import type { Journal } from '../../runner/dry-run.js';
import type { Input } from '../../sandbox/inputs.js';
import type { Gathered } from '../gathered.js';
import {
  addResult,
  noResults,
  readResults,
  seal,
  trimResults,
  unseal,
  useResult,
  type Results,
} from './results-file.js';

const MOST_REVIEWS = 4;
const DAMAGED = 'The cache was damaged and has been dropped. Everything was measured again.';

/** It holds while its inputs are in this state. */
export interface KeptReview {
  gathered: Gathered;
  inputs: Input[];
  state: string;
}

/** Whole reviews, for when nothing has changed, and single results, each written as it comes so that a killed run resumes. */
export interface Cache {
  review(key: string): KeptReview | undefined;
  keepReview(key: string, evidence: KeptReview): void;
  journal(): Journal;
  /** Trims the cache, and returns what the user should know about it. */
  close(): string[];
}

/** `results` are those that the same reviewer has read before. */
export function openCache(root: string, results: Results = noResults()): Cache | null {
  const folder = cacheFolder(root);
  if (folder === null) return null;
  const journalFile = path.join(folder, 'results.jsonl');
  const reviewFile = (key: string): string => path.join(folder, `review-${key}.json`);
  const notices = new Set<string>();

  const drop = (): void => {
    notices.add(DAMAGED);
    Object.assign(results, noResults(journalFile));
    for (const name of fs.readdirSync(folder))
      if (name !== '.gitignore') fs.rmSync(path.join(folder, name), { recursive: true, force: true });
  };
  /** A cache that cannot be read or written costs time, never the review. */
  const attempt = <Value>(work: () => Value): Value | undefined => {
    try {
      return work();
    } catch (error) {
      notices.add(
        `The cache could not be used (${(error as NodeJS.ErrnoException).code ?? 'it cannot be written'}), so the next review starts cold.`,
      );
      return undefined;
    }
  };

  return {
    review: (key) =>
      attempt(() => {
        if (!fs.existsSync(reviewFile(key))) return undefined;
        const evidence = unseal<KeptReview>(fs.readFileSync(reviewFile(key), 'utf8'));
        if (!evidence) drop();
        return evidence;
      }),
    keepReview: (key, evidence) =>
      attempt(() => {
        const kept = fs
          .readdirSync(folder)
          .filter((name) => name.startsWith('review-'))
          .map((name) => path.join(folder, name));
        const age = (file: string): number => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
        for (const file of kept.sort((a, b) => age(b) - age(a)).slice(MOST_REVIEWS - 1))
          fs.rmSync(file, { force: true });
        writeAtomically(reviewFile(key), seal(evidence));
      }),
    journal() {
      attempt(() => readResults(journalFile, results) || drop());
      return {
        get: (key) => useResult(results, key),
        set: (key, value) => attempt(() => addResult(results, key, value)),
      };
    },
    close() {
      attempt(() => trimResults(results));
      return [...notices];
    },
  };
}

/** The folder that `TEST_ARCHITECT_CACHE_DIR` names, which may lie inside the project. */
export function chosenCacheRoot(): string | undefined {
  return process.env.TEST_ARCHITECT_CACHE_DIR ? path.resolve(process.env.TEST_ARCHITECT_CACHE_DIR) : undefined;
}

/** The project's own folder in the cache; null when it has nowhere to keep one. */
export function cacheFolder(root: string): string | null {
  const pnp = pnpFolder(root);
  const holder = pnp ?? foldersUpFrom(root).find((dir) => fs.existsSync(path.join(dir, 'node_modules')));
  if (!holder) return null;
  const cacheRoot =
    chosenCacheRoot() ?? path.join(holder, pnp ? '.yarn/test-architect-cache' : 'node_modules/.cache/test-architect');
  const folder = path.join(cacheRoot, stableHash(projectPath(holder, root)));
  try {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, '.gitignore'), '*\n');
    return folder;
  } catch {
    return null;
  }
}
