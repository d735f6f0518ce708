// What every format says about the hunks of a change.
import type { Review, ReportedHunk } from '../model/review.js';
import { isOpen } from './ranking.js';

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

/** The hunks that no test pins, the gravest first. */
export function hunkNotes({ change }: Review): HunkNote[] {
  return Object.entries(NOTES).flatMap(([status, [title, text]]) =>
    (change?.hunks ?? [])
      .filter((hunk) => hunk.status === status)
      .map((hunk) => ({ ...hunk, title, text: hunk.note ?? text })),
  );
}

/** Those for a format that annotates lines, where an issue of the change says it already. */
export function hunkAnnotations(review: Review): HunkNote[] {
  const issues = review.categories
    .flatMap(({ findings }) => findings.flatMap((finding) => finding.issues))
    .filter((issue) => isOpen(issue) && ['untested-change', 'unnoticed-change'].includes(issue.rule));
  const hasIssue = ({ file_path, line_number, end_line }: HunkNote): boolean =>
    issues.some(
      (issue) => issue.file_path === file_path && line_number <= issue.line_number && issue.line_number <= end_line,
    );
  return review.change?.summary ? hunkNotes(review).filter((note) => !hasIssue(note)) : [];
}

export function linesOfHunk({ line_number, end_line }: ReportedHunk): string {
  return end_line > line_number ? `${line_number}-${end_line}` : `${line_number}`;
}
