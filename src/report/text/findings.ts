import type { Issue, Review, RankedFix, ReviewWithTexts, Mutation, TestPlace } from '../../model/review.js';
import { isDetected, isUndetected } from '../../rules/evidence/verdicts.js';
import { terminalText } from '../escape.js';
import { groupsOf, isOpen, rankedIssues, takeTurns, allIssues } from '../ranking.js';
import { recheckFlag, whatIsMissing, isUncredited, oneLineDiff } from '../survivor.js';
import { clip, counted, placeOf, pointsGain } from '../wording.js';
import { paragraph, type Screen, labelled } from './screen.js';

const FINDINGS_SHOWN = 8;

/** Under `--static` the findings are the whole result: the most important in full, and a line for each other rule. */
export function findingBlocks(screen: Screen, review: Review): string[][] {
  const rules = groupsOf(rankedIssues(review).filter(isOpen), ({ rule }) => rule);
  const chosen = new Set(takeTurns(rules).slice(0, FINDINGS_SHOWN));
  const inFull = rules.slice(0, FINDINGS_SHOWN).map((group) => {
    const shown = group.filter((issue) => chosen.has(issue));
    const rest = group.length > shown.length ? [screen.colors.dim(`  and ${group.length - shown.length} more`)] : [];
    return [heading(screen, group), ...shown.flatMap((issue) => findingLines(screen, issue)), ...rest];
  });
  return [...inFull, rules.slice(FINDINGS_SHOWN).map((group) => heading(screen, group))];
}

function heading({ colors }: Screen, group: [Issue, ...Issue[]]): string {
  const [{ title, rule, failure_code, priority }] = group;
  const paint = { critical: colors.red, suggested: colors.yellow, backlog: colors.blue }[priority];
  return `${paint(colors.bold(terminalText(title)))}  ${colors.dim(`${rule}, ${failure_code}, ${counted(group.length, 'finding')}`)}`;
}

function findingLines(screen: Screen, issue: Issue): string[] {
  const place = terminalText(placeOf(issue));
  const title = issue.test
    ? ` "${clip(terminalText(issue.test), Math.max(20, screen.columns - place.length - 5))}"`
    : '';
  return [`  ${screen.colors.cyan(place)}${title}`, ...paragraph(screen, `${issue.description} ${issue.fix}`, 4)];
}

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
  const { gaps = fix.issues.length } = fix;
  const others = gaps > 1 ? colors.dim(` and ${gaps - 1} more`) : '';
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
  const example = issue?.test === undefined ? undefined : review.mutations.find(({ id }) => id === fix.mutant);
  const letThrough = example && [
    ' '.repeat(INDENT) +
      screen.colors.dim(
        terminalText(`It lets this through at ${placeOf(example)}; recheck with ${recheckFlag(example)}`),
      ),
    ...diffLines(screen, example, texts, INDENT),
  ];
  return [...cause, ...paragraph(screen, fix.fix, INDENT, 3), ...(letThrough ?? [])];
}

/** On one line when both sides fit, else one above the other. */
export function diffLines(
  { colors, columns }: Screen,
  mutation: Mutation,
  texts: Record<string, string>,
  indent: number,
): string[] {
  const { before, after } = oneLineDiff(mutation, texts, columns - indent - 2);
  const [removed, added] = [`- ${terminalText(before)}`, `+ ${terminalText(after) || '(removed)'}`];
  const sides = [colors.red(removed), colors.green(added)];
  const fits = indent + removed.length + 3 + added.length <= columns;
  return (fits ? [sides.join('   ')] : sides).map((line) => ' '.repeat(indent) + line);
}

function testAt(test: TestPlace): string {
  return `${placeOf(test)} ${test.test ? `"${test.test}"` : '(outside any test)'}`;
}

/** The answer to `--mutant`. */
export function recheckBlocks(screen: Screen, mutation: Mutation, texts: Record<string, string>): string[][] {
  const { colors } = screen;
  const paint = isDetected(mutation) ? colors.green : isUndetected(mutation) ? colors.red : colors.yellow;
  const status = paint(colors.bold(mutation.status.toUpperCase().replace('-', ' ')));
  const { killed_by, nearest_test, how, detail } = mutation;
  const why = isUndetected(mutation) ? whatIsMissing(mutation) : detail;
  return [
    [`${status}  mutant ${terminalText(mutation.id)} at ${terminalText(placeOf(mutation))}`],
    diffLines(screen, mutation, texts, 2),
    [
      ...labelled(screen, 'Mutator', `${mutation.mutator} (${mutation.engine}, ${mutation.family} family)`),
      ...(killed_by ? labelled(screen, 'Killed by', testAt(killed_by)) : []),
      ...(how
        ? labelled(
            screen,
            'How',
            how === 'assertion' ? 'an assertion failed' : 'the code crashed before any assertion failed',
          )
        : []),
      ...(isUncredited(mutation) ? labelled(screen, 'Points', 'none, because no effective test caught it') : []),
      ...(why ? labelled(screen, 'Why', why) : []),
      ...(nearest_test ? labelled(screen, 'Nearest', testAt(nearest_test)) : []),
    ],
  ];
}
