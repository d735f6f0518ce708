import type { Review, Trend } from '../model/review.js';
import { UserError } from '../model/user-error.js';
import { comparable, entryFor, HISTORY_VERSION, type HistoryEntry, isEntry } from './history-entry.js';
import { appendLine, loadHistoryFile } from './history-file.js';
import { allIssues } from './issues.js';

export type { HistoryEntry };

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
