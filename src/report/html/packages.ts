import type { Review } from '../../model/review.js';
import { worstFirst } from '../packages.js';
import { html } from './markup.js';
import { decisionTag, type Section, table } from './parts.js';

export function packagesSection({ packages, categories }: Review): Section | null {
  if (packages.length === 0) return null;
  const headings = categories.map(({ name, max_points }) => html`${name} <span class="muted">/${max_points}</span>`);
  const rows = worstFirst(packages).map((each) => [
    html`${each.name}<span class="note place">${each.dir}</span>`,
    html`${decisionTag(each.decision)}<span class="note">${each.auto_fail.join(', ')}</span>`,
    html`<strong>${each.score ?? '–'}</strong>`,
    ...categories.map(({ id }) => each.categories[id] ?? '–'),
    each.critical_issues,
  ]);
  return {
    id: 'packages',
    label: 'Packages',
    title: 'Packages',
    lead: 'Failing packages first, then the lowest scores.',
    body: table('Scores by package', ['Package', 'Decision', 'Score', ...headings, 'Critical issues'], rows),
  };
}
