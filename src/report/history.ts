import { appendFileSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { Depth } from '../model/evidence.js';
import type { CategoryId, CriterionId } from '../model/finding.js';
import type { Decision, Review, Trend } from '../model/review.js';
import { UserError } from '../model/user-error.js';
import { explainWriteFailure } from '../project/user-files.js';
import { allIssues } from './ranking.js';

export const HISTORY_VERSION = 1;

/** One line of `history.jsonl`. */
export interface HistoryEntry {
  version: typeof HISTORY_VERSION;
  timestamp: string;
  commit: string | null;
  depth: Depth;
  scoring_version: number;
  seed: number;
  /** The seed chose which mutants ran. */
  sampled: boolean;
  /** `--budget` ended before the work did. */
  cut_short: boolean;
  not_measured: CriterionId[];
  rules_off: string[];
  score: number;
  decision: Decision;
  categories: Partial<Record<CategoryId, number | null>>;
  open_issues: string[];
}

/** Null unless the review scored the whole project. */
export function entryFor(review: Review): HistoryEntry | null {
  const { scope, result } = review;
  const whole =
    scope.mode === 'review' && !scope.since && !scope.projects && !scope.files && !scope.mutant && !scope.shard;
  if (!whole || result.score === null || result.decision === null) return null;
  const criteria = review.categories.flatMap((category) => category.findings);
  return {
    version: HISTORY_VERSION,
    timestamp: review.timestamp,
    commit: scope.commit,
    depth: scope.depth,
    scoring_version: review.scoring_version,
    seed: review.seed,
    sampled: review.mutations.some((mutation) => mutation.weight > 1),
    cut_short: scope.left_out !== null && scope.left_out.mutants + scope.left_out.independence_files > 0,
    not_measured: criteria.filter((criterion) => criterion.measured === 'no').map((criterion) => criterion.id),
    rules_off: scope.rules_off ?? [],
    score: result.score,
    decision: result.decision,
    categories: Object.fromEntries(review.categories.map((category) => [category.id, category.score])),
    open_issues: allIssues(review)
      .filter((issue) => issue.waived === undefined)
      .map((issue) => issue.id)
      .sort(),
  };
}

/** Whether a difference between two runs tells of the suite, and not of how it was measured. */
export function comparable(a: HistoryEntry, b: HistoryEntry): boolean {
  return (
    a.depth === b.depth &&
    a.scoring_version === b.scoring_version &&
    (a.seed === b.seed || !(a.sampled || b.sampled)) &&
    !a.cut_short &&
    !b.cut_short &&
    a.not_measured.join() === b.not_measured.join() &&
    a.rules_off.join() === b.rules_off.join()
  );
}

const isStrings = (value: unknown): boolean => Array.isArray(value) && value.every((item) => typeof item === 'string');
const isScore = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 100;

// No schema library here: a review with nothing to do reads the history too, and must start fast.
const FIELDS: Record<keyof HistoryEntry, (value: unknown) => boolean> = {
  version: (value) => value === HISTORY_VERSION,
  timestamp: (value) =>
    typeof value === 'string' && /^\d{4}-\d\d-\d\dT/.test(value) && !Number.isNaN(Date.parse(value)),
  commit: (value) => value === null || typeof value === 'string',
  depth: (value) => value === 'quick' || value === 'standard' || value === 'full',
  scoring_version: Number.isFinite,
  seed: Number.isFinite,
  sampled: (value) => typeof value === 'boolean',
  cut_short: (value) => typeof value === 'boolean',
  not_measured: isStrings,
  rules_off: isStrings,
  score: isScore,
  decision: (value) => value === 'APPROVED' || value === 'IMPROVE',
  categories: (value) =>
    typeof value === 'object' && value !== null && Object.values(value).every((each) => each === null || isScore(each)),
  open_issues: isStrings,
};

export function isEntry(value: object): value is HistoryEntry {
  return Object.entries(FIELDS).every(([field, valid]) => valid((value as Record<string, unknown>)[field]));
}

interface History {
  /** Oldest first. */
  entries: HistoryEntry[];
  notices: string[];
}

/** Throws a `UserError` when the file cannot be read or holds something else than a history. */
export function readHistory(file: string): History {
  return parseHistory(file, loadHistoryFile(file).text);
}

/**
 * Adds a whole-project review to the history and compares it with the last comparable one; any other review only reads.
 * Trouble with the file becomes a notice: it must not cost a finished review.
 */
export function recordReview(
  file: string,
  review: Review,
): { history: HistoryEntry[]; trend: Trend | null; notices: string[] } {
  const entry = entryFor(review);
  let past: History = { entries: [], notices: [] };
  try {
    const loaded = loadHistoryFile(file);
    past = parseHistory(file, loaded.text);
    if (entry) appendLine(file, loaded, JSON.stringify(entry));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    past.notices.push(`${entry ? 'This review was not recorded. ' : ''}${error.message.replaceAll('\n', ' ')}`);
  }
  if (!entry) return { history: past.entries, trend: null, notices: past.notices };
  const last = past.entries.findLast((earlier) => comparable(earlier, entry));
  return {
    history: [...past.entries, entry],
    trend: last ? trendSince(last, entry, review) : null,
    notices: past.notices,
  };
}

function trendSince(last: HistoryEntry, entry: HistoryEntry, review: Review): Trend {
  const known = new Set(last.open_issues);
  // Waived issues count as still there: a waiver mends nothing.
  const stillThere = new Set(allIssues(review).map((issue) => issue.id));
  return {
    since: { timestamp: last.timestamp, commit: last.commit, score: last.score },
    new_issues: entry.open_issues.filter((id) => !known.has(id)),
    mended_issues: last.open_issues.filter((id) => !stillThere.has(id)),
  };
}

function parseHistory(file: string, text: string): History {
  const entries: HistoryEntry[] = [];
  const lines: Record<'later' | 'torn' | 'foreign', number[]> = { later: [], torn: [], foreign: [] };
  text.split(/\r\n|\r|\n/).forEach((line, index) => {
    if (line.trim() === '') return;
    const read = parseLine(line.trim());
    if (typeof read === 'string') lines[read].push(index + 1);
    else entries.push(read);
  });
  if (entries.length + lines.later.length === 0 && lines.foreign.length > 0) {
    throw new UserError(
      `${file} is not a history of reviews: line ${lines.foreign[0]} is no entry, and nor is any other.`,
      'Move that file away, or give --history another path.',
    );
  }
  const damaged = [...lines.torn, ...lines.foreign].sort((a, b) => a - b);
  const notices = [
    damaged.length > 0 && `Skipped ${nameLines(damaged)} of ${file}: incomplete or damaged, and safe to delete.`,
    lines.later.length > 0 &&
      `Skipped ${nameLines(lines.later)} of ${file}: written by a later test-architect, and left untouched.`,
  ].filter((notice) => notice !== false);
  // Merging two branches' histories interleaves their lines.
  return { entries: entries.sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp)), notices };
}

const LINE_START = '{"version":';

function parseLine(line: string): HistoryEntry | 'later' | 'torn' | 'foreign' {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    // A power cut can leave zero bytes where the end of the line should be.
    return LINE_START.startsWith(line.slice(0, LINE_START.length).replaceAll('\0', '')) ? 'torn' : 'foreign';
  }
  if (typeof value !== 'object' || value === null || !('version' in value)) return 'foreign';
  if (typeof value.version === 'number' && value.version > HISTORY_VERSION) return 'later';
  return isEntry(value) ? value : 'foreign';
}

function nameLines(numbers: number[]): string {
  if (numbers.length === 1) return `line ${numbers[0]}`;
  return `lines ${numbers.slice(0, 5).join(', ')}${numbers.length > 5 ? ` and ${numbers.length - 5} more` : ''}`;
}

const MAX_MEGABYTES = 256;

export interface HistoryFile {
  text: string;
  encoding: 'utf8' | 'utf16le';
}

/** A file that is not there yet reads as empty. */
export function loadHistoryFile(file: string): HistoryFile {
  const bytes = readBytes(file);
  // Windows PowerShell saves what is piped to a file as UTF-16, and a new line must be added in the same.
  const encoding = getBOMEncoding(bytes) === 'utf-16le' ? 'utf16le' : 'utf8';
  return { text: bytes.toString(encoding), encoding };
}

function readBytes(file: string): Buffer {
  try {
    const stats = statSync(file);
    if (!stats.isFile())
      throw new UserError(`The history ${file} is not a file.`, 'Give --history the path of a .jsonl file.');
    if (stats.size > MAX_MEGABYTES * 2 ** 20) {
      throw new UserError(`The history ${file} is over ${MAX_MEGABYTES} MB.`, 'Move its oldest lines to another file.');
    }
    return readFileSync(file);
  } catch (error) {
    const code = (error as NodeJS.ErrnoException).code;
    if (code === 'ENOENT') return Buffer.alloc(0);
    throw code
      ? new UserError(`Cannot read the history ${file} (${code}).`, 'Make it readable, or give --history another path.')
      : error;
  }
}

/** One append and no rewrite, so that neither a crash nor a second run can cost an earlier line. */
function appendLine(file: string, loaded: HistoryFile, line: string): void {
  const endOfTornLine = loaded.text === '' || loaded.text.endsWith('\n') ? '' : '\n';
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    appendFileSync(file, `${endOfTornLine}${line}\n`, loaded.encoding);
  } catch (error) {
    throw explainWriteFailure(error, file);
  }
}
