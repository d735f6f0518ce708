import { groupBy } from '../../model/collections.js';
import type { FileRisk, Issue, Mutation, Review, ReviewWithTexts } from '../../model/review.js';
import { isUncaught } from '../../rules/evidence/verdicts.js';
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
  const cited = new Set([...issues, ...review.fixes].map(({ mutant }) => mutant));
  const mutants = review.mutations
    .map((mutation) => ({ ...mutation, gap: gapOf(mutation), detail: splitProse(mutation.detail ?? '') }))
    .filter((mutant) => mutant.gap !== null || cited.has(mutant.id));
  const inFile = groupBy(review.mutations, ({ file_path }) => file_path);
  return {
    issues,
    mutants,
    gaps: GAPS,
    files: review.files.map((file) => withMutants(file, inFile.get(file.file_path) ?? [])),
    rules: RULES.map(({ id, title, why, example }) => ({ id, title, why: splitProse(why), example })),
    lines: quotedLines([...issues, ...mutants], texts),
  };
}

/** The file and each of its functions with a mutant at which the source view can open: an uncaught one, if there is one. */
function withMutants(file: FileRisk, mutations: Mutation[]): object {
  const functions = file.functions.map((fn) => {
    const own = mutations.filter(
      ({ line_number: line }) => fn.line_number <= line && line <= (fn.end_line ?? Infinity),
    );
    return { ...fn, mutant: (own.find(isUncaught) ?? own[0])?.id };
  });
  return { ...file, functions, mutant: mutations.at(-1)?.id };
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
