import type { Issue, RankedFix, Review, ReviewWithTexts } from '../../model/review.js';
import { terminalText } from '../escape.js';
import { allIssues, groupBy, isOpen, rankedIssues, takeTurns } from '../issues.js';
import { isUncaught, recheckFlag, whatIsMissing } from '../survivor.js';
import { clip, counted, placeOf, pointsGain } from '../wording.js';
import { diffLines } from './mutant.js';
import { paragraph, type Screen } from './screen.js';

const FIXES_SHOWN = 5;
const FINDINGS_SHOWN = 12;
const INDENT = 5;

export function fixLines(screen: Screen, { review, texts }: ReviewWithTexts): string[] {
  const shown = review.fixes.slice(0, FIXES_SHOWN);
  if (shown.length === 0) return [];
  const issues = new Map(allIssues(review).map((issue) => [issue.id, issue]));
  const title = review.result.decision === 'APPROVED' ? 'Worth fixing' : 'Fix first';
  const more = review.fixes.length > shown.length ? screen.colors.dim(` (${shown.length} of ${review.fixes.length})`) : '';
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
  ].filter(Boolean).join('  ');
}

function fixBody(screen: Screen, fix: RankedFix, issue: Issue | undefined, { review, texts }: ReviewWithTexts): string[] {
  const mutation = issue?.mutant ? review.mutations.find(({ id }) => id === issue.mutant) : undefined;
  if (mutation && isUncaught(mutation) && !fix.blocking) {
    const nearest = mutation.nearest_test ? `nearest test ${terminalText(placeOf(mutation.nearest_test))}, ` : '';
    return [
      ...diffLines(screen, mutation, texts, INDENT),
      ...paragraph(screen, whatIsMissing(mutation), INDENT, 2),
      ' '.repeat(INDENT) + screen.colors.dim(`${nearest}recheck with ${terminalText(recheckFlag(mutation))}`),
    ];
  }
  // Whoever is blocked needs the cause as well as the cure.
  const cause = issue && fix.blocking ? paragraph(screen, issue.description, INDENT, 3) : [];
  return [...cause, ...paragraph(screen, fix.fix, INDENT, 2)];
}

/** Under `--static` the findings are the whole result: a count for each rule, then the most important ones. */
export function findingBlocks(screen: Screen, review: Review): string[][] {
  const { colors } = screen;
  const open = rankedIssues(review).filter(isOpen);
  const rules = groupBy(open, ({ rule }) => rule);
  const chosen = new Set(takeTurns(rules).slice(0, FINDINGS_SHOWN));
  const blocks = rules.map((group) => {
    const [first] = group;
    const shown = group.filter((issue) => chosen.has(issue));
    const paint = first.priority === 'critical' ? colors.red : first.priority === 'suggested' ? colors.yellow : colors.blue;
    const count = shown.length < group.length ? `${shown.length} of ${group.length} shown` : counted(group.length, 'finding');
    return [
      `${paint(colors.bold(terminalText(first.title)))}  ${colors.dim(`${first.rule}, ${first.failure_code}, ${count}`)}`,
      ...shown.flatMap((issue) => [`  ${colors.cyan(terminalText(placeOf(issue)))}`, ...paragraph(screen, `${issue.description} ${issue.fix}`, 4, 2)]),
    ];
  });
  return [blocks.flat()];
}
