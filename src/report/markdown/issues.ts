import type { Issue, Priority, Category, CriterionResult } from '../../model/review.js';
import { markdownText } from '../escape.js';
import { issuesFact } from '../facts.js';
import { groupsOf, isOpen, rankedIssues, takeTurns } from '../ranking.js';
import { counted, placeOf, percent } from '../wording.js';
import { blocks, bullets, firstOf, type Page, section, withDetails } from './page.js';

const HEADINGS: [Priority, string][] = [
  ['critical', '🔴 Critical (must fix)'],
  ['suggested', '🟡 Warnings (should fix)'],
  ['backlog', '🔵 Suggestions (consider)'],
];

/** Under each heading, the groups and the remainder add up to the count in `report.json`. */
export function issuesSection(page: Page): string {
  const issues = rankedIssues(page.review);
  return section(
    'Issues Found',
    `Total issues: ${issuesFact(page.review)}`,
    ...HEADINGS.map(([priority, heading]) =>
      priorityBlock(
        page,
        heading,
        issues.filter((issue) => issue.priority === priority),
        page.detail[priority],
      ),
    ),
  );
}

function standing(issue: Issue): string {
  return isOpen(issue) ? '' : issue.waived === undefined ? ' (in the baseline)' : ' (waived)';
}

function priorityBlock(page: Page, heading: string, issues: Issue[], limit: number): string {
  if (issues.length === 0) return '';
  // While there is room, each issue that blocks is told in full.
  const apart = issues[0]!.priority === 'critical' && issues.length <= Math.min(limit, page.detail.fixes);
  const groups = groupsOf(issues, (issue) =>
    apart ? issue.id : `${issue.rule} ${issue.failure_code}${standing(issue)}`,
  );
  const rest = groups.slice(limit);
  const kinds = firstOf(rest, page.detail.notes, (group) => `${page.text(group[0].rule)} ×${group.length}`);
  return blocks(
    `### ${heading}: ${issues.length}`,
    bullets([
      ...groups.slice(0, limit).map((group) => groupItem(page, group)),
      rest.length > 0 && `${counted(rest.flat().length, 'more issue')}: ${kinds}`,
    ]),
  );
}

function groupItem({ review, detail, text, place, prose, command }: Page, group: [Issue, ...Issue[]]): string {
  const [first] = group;
  const others = takeTurns(groupsOf(group, placeOf)).slice(1);
  const fresh = new Set(review.trend?.new_issues);
  const newCount = group.filter(({ id }) => fresh.has(id)).length;
  const times = group.length > 1 ? ` ×${group.length}` : '';
  const news = newCount === 0 ? '' : group.length === 1 ? ' (new)' : ` (${newCount} new)`;
  const reproduce = first.priority === 'critical' && command(first.command);
  return withDetails(
    `**${text(first.title)}**${times}: ${place(first)} [${first.failure_code}]${standing(first)}${news}`,
    [
      prose(first.description),
      isOpen(first) && `Fix: ${prose(first.fix)}`,
      reproduce && `Reproduce: ${reproduce}`,
      others.length > 0 && `Also: ${firstOf(others, detail.places, (issue) => place(issue))}`,
    ],
  );
}

/** Every lost point, with where it was lost and why. */
export function reasoningSection(page: Page): string {
  return page.review.result.score === null
    ? ''
    : section('Reasoning Trace', ...page.review.categories.map((category) => categoryTrace(page, category)));
}

function pointsLost({ points_possible, points_earned }: CriterionResult): number {
  return points_possible - (points_earned ?? points_possible);
}

function categoryTrace(page: Page, { name, score, max_points, findings }: Category): string {
  const noted = findings.filter((finding) => pointsLost(finding) > 0 || finding.measured === 'no');
  const heading = `**${markdownText(name)}** (${score}/${max_points}):`;
  if (noted.length === 0) return `${heading} no points lost.`;
  // Without a run, criteria lose their points for one reason, which is said once.
  const alike = groupsOf(noted, ({ id, issues, context }) => (issues.length > 0 ? id : context));
  return blocks(heading, bullets(alike.map((group) => criterionTrace(page, group))));
}

function criterionTrace({ detail, place, prose }: Page, group: [CriterionResult, ...CriterionResult[]]): string {
  const [{ issues, context, measured, margin }] = group;
  const lost = group.reduce((sum, finding) => sum + pointsLost(finding), 0);
  const estimate = margin ? ` (sampled, ±${percent(margin * 100)})` : ' (estimated)';
  const how = measured === 'no' ? ' (not measured)' : measured === 'estimated' ? estimate : '';
  const places = groupsOf(
    issues.filter(({ waived }) => waived === undefined),
    placeOf,
  ).map(([issue]) => issue);
  return withDetails(
    `${group.map(({ criterion }) => markdownText(criterion)).join('; ')}: ${lost > 0 ? `-${lost}` : 0} pts${how}`,
    [
      places.length > 0 && `Evidence: ${firstOf(places, detail.places, (issue) => place(issue))}`,
      `Context: ${prose(context)}`,
    ],
  );
}
