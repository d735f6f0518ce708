import type { Category, CriterionResult } from '../../model/review.js';
import { markdownText } from '../escape.js';
import { groupsOf } from '../issues.js';
import { percent, placeOf } from '../wording.js';
import { blocks, bullets, firstOf, type Page, section, withDetails } from './page.js';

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
