import type { Issue, Review, ReviewWithTexts } from '../../model/review.js';
import { RULES } from '../../rules/index.js';
import { rankedIssues } from '../ranking.js';
import { clip } from '../wording.js';
import { gapOf, GAPS } from './lists.js';
import { splitProse } from './markup.js';

const LINES_BEFORE = 2;
const LINES_AFTER = 4;
const LONGEST_LINE = 240;

/** What the page's script draws its lists from. */
export function pageData({ review, texts }: ReviewWithTexts): object {
  const issues = listIssues(review);
  const cited = new Set(issues.map((issue) => issue.mutant));
  const mutants = review.mutations
    .map((mutation) => ({ ...mutation, gap: gapOf(mutation), detail: splitProse(mutation.detail ?? '') }))
    .filter((mutant) => mutant.gap !== null || cited.has(mutant.id));
  const aMutantOf = new Map(review.mutations.map((mutation) => [mutation.file_path, mutation.id]));
  return {
    issues,
    mutants,
    gaps: GAPS,
    files: review.files.map((file) => ({ ...file, mutant: aMutantOf.get(file.file_path) })),
    rules: RULES.map(({ id, title, why, example }) => ({ id, title, why: splitProse(why), example })),
    lines: quotedLines([...issues, ...mutants], texts),
  };
}

function listIssues(review: Review): Pick<Issue, 'file_path' | 'line_number' | 'mutant'>[] {
  const added = new Set(review.trend?.new_issues);
  const categories = new Map(
    review.categories.flatMap(({ id, findings }) =>
      findings.flatMap(({ issues }) => issues.map((issue) => [issue, id])),
    ),
  );
  return rankedIssues(review).map((issue) => ({
    ...issue,
    description: splitProse(issue.description),
    fix: splitProse(issue.fix),
    category: categories.get(issue),
    new: added.has(issue.id) || undefined,
  }));
}

/** By file and line number, only the lines that an excerpt shows. */
function quotedLines(places: { file_path: string; line_number: number }[], texts: Record<string, string>): object {
  const files = new Map<string, { all: string[]; quoted: Record<number, string> }>();
  for (const { file_path: file, line_number: line } of places) {
    if (!Object.hasOwn(texts, file) || line < 1) continue;
    if (!files.has(file)) files.set(file, { all: texts[file]!.trimEnd().split(/\r\n|\r|\n/), quoted: {} });
    const { all, quoted } = files.get(file)!;
    for (let number = Math.max(1, line - LINES_BEFORE); number <= Math.min(all.length, line + LINES_AFTER); number++) {
      quoted[number] = clip(all[number - 1]!, LONGEST_LINE);
    }
  }
  return { before: LINES_BEFORE, after: LINES_AFTER, files: [...files].map(([file, { quoted }]) => [file, quoted]) };
}
