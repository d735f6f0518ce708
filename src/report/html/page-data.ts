import type { Review, ReviewWithTexts } from '../../model/review.js';
import { RULES } from '../../rules/index.js';
import { SEVERITIES } from './issues.js';
import { gapOf, GAPS } from './mutants.js';

const LINES_BEFORE = 2;
const LINES_AFTER = 4;
const LONGEST_LINE = 240;

/** What the page's script draws its lists from. */
export function pageData({ review, texts }: ReviewWithTexts): object {
  const issues = listIssues(review);
  const cited = new Set(issues.map((issue) => issue.mutant));
  const mutants = review.mutations
    .map((mutation) => ({ ...mutation, gap: gapOf(mutation) }))
    .filter((mutant) => mutant.gap !== null || cited.has(mutant.id));
  const aMutantOf = new Map(review.mutations.map((mutation) => [mutation.file_path, mutation.id]));
  return {
    issues,
    mutants,
    gaps: GAPS,
    files: review.files.map((file) => ({ ...file, mutant: aMutantOf.get(file.file_path) })),
    rules: RULES,
    lines: quotedLines([...issues, ...mutants], texts),
  };
}

function listIssues(review: Review) {
  const added = new Set(review.trend?.new_issues);
  const rank = new Map(review.fixes.flatMap((fix, index) => fix.issues.map((id) => [id, index])));
  const unranked = review.fixes.length;
  return review.categories
    .flatMap((category) => category.findings.flatMap((criterion) => criterion.issues).map((issue) => ({
      ...issue,
      category: category.id,
      new: added.has(issue.id) || undefined,
    })))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || (rank.get(a.id) ?? unranked) - (rank.get(b.id) ?? unranked));
}

/** By file and line number, only the lines that an excerpt shows. */
function quotedLines(places: { file_path: string; line_number: number }[], texts: Record<string, string>): object {
  const files = new Map<string, { all: string[]; quoted: Record<number, string> }>();
  for (const { file_path: file, line_number: line } of places) {
    if (!Object.hasOwn(texts, file) || line < 1) continue;
    if (!files.has(file)) files.set(file, { all: texts[file]!.trimEnd().split(/\r\n|\r|\n/), quoted: {} });
    const { all, quoted } = files.get(file)!;
    for (let number = Math.max(1, line - LINES_BEFORE); number <= Math.min(all.length, line + LINES_AFTER); number++) {
      const text = all[number - 1]!;
      quoted[number] = text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text;
    }
  }
  return { before: LINES_BEFORE, after: LINES_AFTER, files: [...files].map(([file, { quoted }]) => [file, quoted]) };
}
