// Answers about a review that is over: its uncaught mutants, and one mutant or issue in full.
import { UserError } from '../../model/user-error.js';
import type { Mutation, Review, ReviewWithTexts } from '../../model/review.js';
import { isUncaught } from '../../rules/evidence/verdicts.js';
import { RULES } from '../../rules/index.js';
import { terminalText } from '../escape.js';
import type { RenderOptions } from '../options.js';
import { allIssues, groupsOf } from '../ranking.js';
import { explain } from '../reference/explain.js';
import { whatIsMissing } from '../survivor.js';
import { counted, headlineText, placeOf } from '../wording.js';
import { diffLines, recheckBlocks } from './findings.js';
import { createScreen, joinBlocks, labelled, paragraph, type Screen } from './screen.js';

function scopeOf({ scope }: Review): string[] {
  return [
    ...(scope.since ? [`That review was of the changes since ${scope.since.ref}.`] : []),
    ...(scope.files ? [`That review was of ${scope.files.join(', ')}.`] : []),
  ];
}

/** What the list leaves out, if anything. */
function extentOf(review: Review): string[] {
  const { scope, mutations } = review;
  const unjudged = mutations.filter(({ status }) => status === 'not-measured').length + (scope.left_out?.mutants ?? 0);
  return [
    ...scopeOf(review),
    ...(scope.depth === 'full' ? [] : [`At ${scope.depth} depth not every mutant is tried; --depth full tries all.`]),
    ...(unjudged > 0 ? [`${counted(unjudged, 'mutant')} could not be judged.`] : []),
  ];
}

function lineRows(screen: Screen, mutants: [Mutation, ...Mutation[]], texts: Record<string, string>): string[] {
  const { colors } = screen;
  return [
    colors.cyan(terminalText(placeOf(mutants[0]))),
    ...mutants.flatMap((mutation) => [
      ...diffLines(screen, mutation, texts, 2),
      ...paragraph(screen, `${mutation.id}  ${whatIsMissing(mutation)}`, 4, 3).map(colors.dim),
    ]),
  ];
}

/** Every uncaught mutant, by file and line. With `files`, only theirs. */
export function listSurvivors({ review, texts }: ReviewWithTexts, files: string[], options: RenderOptions): string {
  const { test_files: tests, source_files: sources } = review.scope;
  const testFile = files.find((file) => tests.includes(file) && !sources.includes(file));
  if (testFile)
    throw new UserError(
      `${testFile} is a test file, and has no mutants.`,
      'Name a source, or no file for all. For the sources that a test file reaches, review that file first.',
    );
  const screen = createScreen(options);
  const judged = review.mutations.filter(({ file_path }) => files.length === 0 || files.includes(file_path));
  const uncaught = judged.filter(isUncaught);
  // Without this, a suite that does not run would read as one without gaps.
  if (review.mutations.length === 0)
    return joinBlocks([
      paragraph(
        screen,
        `The last review tried no mutant. ${headlineText(review)}. ${review.result.reasoning}`,
        0,
        Infinity,
      ),
    ]);
  const summary =
    judged.length === 0
      ? `The last review tried no mutant in ${files.join(', ')}.`
      : `${counted(uncaught.length, 'uncaught mutant')} in the last review.`;
  return joinBlocks([
    ...groupsOf(uncaught, placeOf).map((mutants) => lineRows(screen, mutants, texts)),
    paragraph(screen, [summary, ...extentOf(review)].join(' '), 0, Infinity),
  ]);
}

/** A mutant's id, or a rule's with the digits of one finding. */
const RESULT_ID = /^([a-z-]+:[\da-f]{14}|[\da-f]{12})$/;

/** The id of a result is looked up in the last review, and any other in the reference. */
export function explainId(
  id: string | undefined,
  lastReview: () => ReviewWithTexts | undefined,
  options: RenderOptions,
  inOwnTerms: Parameters<typeof explain>[2],
): string {
  const pasted = id?.replace(/^[\s"'`[(]+|[\s"'`\]).,]+$/g, '').toLowerCase() ?? '';
  if (!RESULT_ID.test(pasted)) return explain(id, options, inOwnTerms);
  const last = lastReview();
  const found = last && explainResult(last, pasted, options);
  if (found) return found;
  throw new UserError(
    [`The last review has no mutant or issue "${pasted}".`, ...(last ? scopeOf(last.review) : [])].join(' '),
    'An id changes when its code does. Review again, and take the id from that report.',
  );
}

/** Null when the review has no mutant or issue of this id. */
function explainResult({ review, texts }: ReviewWithTexts, id: string, options: RenderOptions): string | null {
  const screen = createScreen(options);
  const issue = allIssues(review).find((each) => each.id === id || each.mutant === id);
  const mutation = review.mutations.find((each) => each.id === (issue?.mutant ?? id));
  if (!issue && !mutation) return null;
  const field = (label: string, text: string | undefined): string[] =>
    text ? labelled(screen, label, text, Infinity) : [];
  const about = issue && [
    `${screen.colors.bold(terminalText(issue.title))}  ${screen.colors.cyan(terminalText(placeOf(issue)))}`,
    ...field('Issue', `${issue.id} (${issue.priority}, ${issue.failure_code})`),
    ...field('Found', issue.description),
    ...field('Matters', RULES.find((rule) => rule.id === issue.rule)?.why),
    ...field('Fix', issue.fix),
    ...field('Waived', issue.waived),
    // Never wrapped or cut: it is there to be pasted.
    ...(issue.command ? [`  $ ${terminalText(issue.command)}`] : []),
  ];
  return joinBlocks([...(mutation ? recheckBlocks(screen, mutation, texts) : []), about ?? []]);
}
