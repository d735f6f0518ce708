import type { Issue, RankedFix, ReviewWithTexts } from '../../model/review.js';
import { terminalText } from '../escape.js';
import { allIssues } from '../issues.js';
import { isUndetected, recheckFlag, whatIsMissing } from '../survivor.js';
import { clip, placeOf, pointsGain } from '../wording.js';
import { diffLines } from './mutant.js';
import { paragraph, type Screen } from './screen.js';

const FIXES_SHOWN = 5;
const INDENT = 5;

export function fixLines(screen: Screen, { review, texts }: ReviewWithTexts): string[] {
  const shown = review.fixes.slice(0, FIXES_SHOWN);
  if (shown.length === 0) return [];
  const issues = new Map(allIssues(review).map((issue) => [issue.id, issue]));
  const title = review.result.decision === 'APPROVED' ? 'Worth fixing' : 'Fix first';
  const more =
    review.fixes.length > shown.length ? screen.colors.dim(` (${shown.length} of ${review.fixes.length})`) : '';
  return [
    screen.colors.bold(title) + more,
    ...shown.flatMap((fix, index) => {
      const members = fix.issues.flatMap((id) => issues.get(id) ?? []);
      const issue = members.find(({ line_number }) => line_number === fix.line_number) ?? members[0];
      return [fixHeading(screen, fix, index + 1), ...fixBody(screen, fix, issue, { review, texts })];
    }),
  ];
}

function fixHeading({ colors }: Screen, fix: RankedFix, rank: number): string {
  const gain = pointsGain(fix.points);
  const others = fix.issues.length > 1 ? colors.dim(` and ${fix.issues.length - 1} more`) : '';
  return [
    `  ${rank}. ${colors.bold(clip(terminalText(fix.title), 70))}`,
    colors.cyan(terminalText(placeOf(fix))) + others,
    gain && colors.green(gain),
    fix.blocking && colors.red('blocks'),
  ]
    .filter(Boolean)
    .join('  ');
}

function fixBody(
  screen: Screen,
  fix: RankedFix,
  issue: Issue | undefined,
  { review, texts }: ReviewWithTexts,
): string[] {
  const mutation = issue?.mutant ? review.mutations.find(({ id }) => id === issue.mutant) : undefined;
  // A lost kill is about the test that used to catch the mutant, which only its description names.
  if (mutation && isUndetected(mutation) && fix.rule !== 'lost-kill') {
    const nearest = mutation.nearest_test ? `nearest test ${terminalText(placeOf(mutation.nearest_test))}, ` : '';
    return [
      ...diffLines(screen, mutation, texts, INDENT),
      ...paragraph(screen, whatIsMissing(mutation), INDENT, 2),
      ' '.repeat(INDENT) + screen.colors.dim(`${nearest}recheck with ${terminalText(recheckFlag(mutation))}`),
    ];
  }
  // Whoever is blocked needs the cause as well as the cure. An auto-fail has summed up its own above, so one of those is enough.
  const needsCause = issue && fix.blocking && (!issue.auto_fail || fix === review.fixes[0]);
  const cause = needsCause ? paragraph(screen, issue.description, INDENT, 7) : [];
  return [...cause, ...paragraph(screen, fix.fix, INDENT, 3)];
}
