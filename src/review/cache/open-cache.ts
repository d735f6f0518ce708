import fs from 'node:fs';
import path from 'node:path';
import { stableHash } from '../../model/stable-hash.js';
import { pnpFolder } from '../../project/copy/plug-and-play.js';
import { foldersUpFrom, projectPath } from '../../project/paths.js';
import { writeAtomically } from '../../project/user-files.js';
import type { Journal } from '../../runner/dry-run.js';
import type { Input } from '../../sandbox/inputs.js';
import type { Gathered } from '../gathered.js';

/** About 20 MB. Beyond it, the results that were used longest ago go. */
const MOST_RESULTS = 200_000;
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

export function openCache(root: string): Cache | null {
  const folder = cacheFolder(root);
  if (folder === null) return null;
  const journalFile = path.join(folder, 'results.jsonl');
  const reviewFile = (key: string): string => path.join(folder, `review-${key}.json`);
  const results = new Map<string, unknown>();
  const notices = new Set<string>();

  const drop = (): void => {
    notices.add(DAMAGED);
    results.clear();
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
  const rewriteJournal = (): void => writeAtomically(journalFile, [...results].slice(-MOST_RESULTS).map(seal).join(''));
  const loadJournal = (): void => {
    const lines = fs.existsSync(journalFile) ? fs.readFileSync(journalFile, 'utf8').split('\n') : [''];
    // A run that was killed may have left its last line unfinished.
    const torn = lines.pop() !== '';
    for (const line of lines) {
      const entry = unseal<[string, unknown]>(line);
      if (!entry) return drop();
      results.set(...entry);
    }
    if (torn && lines.length === 0) drop();
    else if (torn) rewriteJournal();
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
      attempt(loadJournal);
      return {
        get<Value>(key: string) {
          const value = results.get(key);
          if (results.delete(key)) results.set(key, value);
          return value as Value | undefined;
        },
        set(key, value) {
          results.set(key, value);
          attempt(() => fs.appendFileSync(journalFile, seal([key, value])));
        },
      };
    },
    close() {
      if (results.size > MOST_RESULTS) attempt(rewriteJournal);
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

const CACHE_FORMAT = 1;

/** JSON behind a checksum, so that damage is noticed and never read as a result. */
export function seal(value: unknown): string {
  const json = JSON.stringify(value);
  return `${stableHash(CACHE_FORMAT, json)} ${json}\n`;
}

/** Undefined for a line that is damaged. */
function unseal<Value>(line: string): Value | undefined {
  const json = line.slice(line.indexOf(' ') + 1).trimEnd();
  return line.startsWith(`${stableHash(CACHE_FORMAT, json)} `) ? (JSON.parse(json) as Value) : undefined;
}
