// A review for a coding agent: plain, short, and with all that it takes to close each gap.
import { isUndetected } from '../rules/evidence/verdicts.js';
import type { Issue, Mutation, Review, ReviewWithTexts } from '../model/review.js';
import { oneLine } from '../model/shorten.js';
import { terminalText } from './escape.js';
import { caveats, mutantsFact } from './facts.js';
import { groupsOf, isOpen, rankedIssues } from './ranking.js';
import { isUncredited, oneLineDiff, whatIsMissing } from './survivor.js';
import { clip, counted, headlineText, placeOf } from './wording.js';

const MOST_TOKENS = 1400;
const EDITS_OF_A_LINE = 2;
/** Their issues only point to others. */
const POINTERS = ['poor-mutation-score', 'unverified-behavior'];

/** More than a tokeniser would count: a token for each short word or pair of signs, each digit, and each byte beyond ASCII. */
function tokensIn(lines: string[]): number {
  const text = Buffer.from(lines.join('\n')).toString('latin1');
  return (text.match(/[A-Za-z][a-z]{0,6}|[!-/:-@[-`{-~]{1,2}|[^ ]| {2,}/g)?.length ?? 0) + 2;
}

function mutantLines(mutation: Mutation, issue: Issue, texts: Record<string, string>): string[] {
  const { before, after } = oneLineDiff(mutation, texts, 90);
  const test = isUncredited(mutation) ? mutation.killed_by : mutation.nearest_test;
  const { witness } = mutation;
  return [
    `  edit: ${before}  =>  ${after || '(removed)'}`,
    `    ${clip(issue.rule === 'lost-kill' ? issue.description : whatIsMissing({ ...mutation, witness: undefined }), 220)}`,
    ...(test ? [`    extend: ${placeOf(test)}${test.test ? ` "${oneLine(test.test, 70)}"` : ''}`] : []),
    ...(witness
      ? [
          `    input: ${clip(witness.call, 120)} gives ${clip(witness.original, 60)}, the mutant ${clip(witness.mutated, 60)}`,
        ]
      : []),
    ...(issue.command ? [`    recheck: ${issue.command}`] : []),
  ];
}

function issueLines({ description, fix, command }: Issue): string[] {
  return [`  ${clip(description, 260)}`, `    fix: ${clip(fix, 220)}`, ...(command ? [`    recheck: ${command}`] : [])];
}

/** The issues of one line. Its mutants say all that a finding on their site would. */
function lineBlock(issues: [Issue, ...Issue[]], { review, texts }: ReviewWithTexts): string[] {
  const mutants = issues.flatMap((issue) => {
    const mutation = review.mutations.find(({ id }) => id === issue.mutant);
    return mutation && (isUndetected(mutation) || isUncredited(mutation)) ? { mutation, issue } : [];
  });
  const others = issues.filter(({ mutant, rule }) => !mutant && !(mutants.length > 0 && /^untested-[eb]/.test(rule)));
  const hidden = Math.max(0, mutants.length - EDITS_OF_A_LINE) + Math.max(0, others.length - 1);
  return [
    '',
    placeOf(issues[0]) + (issues.some(({ priority }) => priority === 'critical') ? ' (blocks)' : ''),
    ...others.slice(0, 1).flatMap(issueLines),
    ...mutants.slice(0, EDITS_OF_A_LINE).flatMap(({ mutation, issue }) => mutantLines(mutation, issue, texts)),
    ...(hidden > 0 ? [`  and ${hidden} more on this line`] : []),
  ];
}

function headLines(review: Review): string[] {
  const mutants = review.scope.mutant === null ? mutantsFact(review) : null;
  const limits = caveats(review).filter(([label]) => label === 'Budget' || label === 'Unmeasured');
  return [
    `${headlineText(review)}. ${clip(review.result.reasoning, 400)}`,
    ...review.alerts.slice(0, 2).map((alert) => clip(alert, 160)),
    ...(review.change?.summary ? [review.change.summary] : []),
    ...(mutants ? [`Mutants: ${mutants}.`] : []),
    ...limits.map(([label, text]) => `${label}: ${clip(text, 160)}.`),
  ];
}

/** The most important issues come first, and the rest are counted. */
export function renderAgent(reviewed: ReviewWithTexts): string {
  const groups = groupsOf(
    rankedIssues(reviewed.review).filter((issue) => isOpen(issue) && !POINTERS.includes(issue.rule)),
    placeOf,
  );
  // Beyond ASCII, a short line can be many tokens.
  const lines = headLines(reviewed.review)
    .map(terminalText)
    .map((line) => (tokensIn([line]) > MOST_TOKENS / 7 ? clip(line, 50) : line));
  let shown = 0;
  for (const group of groups) {
    const block = lineBlock(group, reviewed).map(terminalText);
    if (tokensIn([...lines, ...block]) > MOST_TOKENS) break;
    lines.push(...block);
    shown++;
  }
  const hidden = groups.length - shown;
  if (hidden > 0) lines.push('', `${counted(hidden, 'more line')} with issues. Mend these, then review again.`);
  return `${lines.join('\n')}\n`;
}
