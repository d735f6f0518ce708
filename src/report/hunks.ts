// What every format says about the hunks of a change.
import type { Issue, Review, ReportedHunk } from '../model/review.js';
import { allIssues, isOpen } from './ranking.js';

export interface HunkNote extends ReportedHunk {
  title: string;
  text: string;
}

/** Stands where a format wants the id of a rule. */
export const HUNK_CHECK = 'changed-place';

const NOTES = {
  'not-run': ['Changed and never run', 'No effective test runs this change.'],
  unpinned: ['Changed and not pinned', 'Tests run this change, and none tells it from the old code.'],
  'not-measured': ['Changed and not measured', 'Whether a test pins this change could not be measured.'],
} as const;

/** The open issues of these rules on the lines of a hunk. */
function issuesAt({ file_path, line_number, end_line }: ReportedHunk, review: Review, rules: string[]): Issue[] {
  return allIssues(review)
    .filter((issue) => isOpen(issue) && rules.includes(issue.rule) && issue.file_path === file_path)
    .filter((issue) => line_number <= issue.line_number && issue.line_number <= end_line);
}

/** The hunks that no test pins, the gravest first. An input on which old and new differ stands as the note of its hunk. */
export function hunkNotes(review: Review): HunkNote[] {
  return Object.entries(NOTES).flatMap(([status, [title, text]]) =>
    (review.change?.hunks ?? [])
      .filter((hunk) => hunk.status === status)
      .map((hunk) => {
        const note = hunk.note ?? issuesAt(hunk, review, ['unnoticed-change'])[0]?.description;
        return { ...hunk, title, note, text: note ?? text };
      })
      .sort((a, b) => Number(!a.note) - Number(!b.note)),
  );
}

/** Those for a format that annotates lines, but for where an issue of the change says it already. */
export function hunkAnnotations(review: Review): HunkNote[] {
  const notes = review.change?.summary ? hunkNotes(review) : [];
  return notes.filter((note) => issuesAt(note, review, ['untested-change', 'unnoticed-change']).length === 0);
}

export function linesOfHunk({ line_number, end_line }: ReportedHunk): string {
  return end_line > line_number ? `${line_number}-${end_line}` : `${line_number}`;
}
