import type { Issue, Review } from '../../model/review.js';
import { terminalText } from '../escape.js';
import { groupsOf, isOpen, rankedIssues, takeTurns } from '../issues.js';
import { clip, counted, placeOf } from '../wording.js';
import { paragraph, type Screen } from './screen.js';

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
