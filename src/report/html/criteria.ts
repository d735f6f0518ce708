import type { Category, CriterionResult, Review, AutoFail } from '../../model/review.js';
import { RULES } from '../../rules/index.js';
import { percent } from '../wording.js';
import { type Content, html, type Markup, prose } from './markup.js';
import { bar, count, evidenceSlot, formatNumber, type Section, tag } from './widgets.js';

const MEASURED: Record<CriterionResult['measured'], Content> = {
  yes: null,
  estimated: tag('Estimated'),
  no: tag('Not measured', 'warn'),
  'not-applicable': tag('Nothing to judge'),
};

export function criteriaSection(review: Review): Section | null {
  if (review.scope.mode === 'nothing') return null;
  return {
    id: 'criteria',
    label: 'Criteria',
    title: 'Criteria',
    lead: 'Open one for its rate, its evidence and an example of the mend.',
    body: html`${review.categories.map(categoryCard)}${allAutoFails(review)}`,
  };
}

function points(earned: number | null, possible: number): Content {
  return (
    earned !== null && html`${bar(earned, possible)}<span class="points"><strong>${earned}</strong>/${possible}</span>`
  );
}

function categoryCard({ id, name, score, max_points, findings }: Category): Markup {
  return html`<div class="card rows" id="${id}">
    <div class="group"><h3 class="grow">${name}</h3>${points(score, max_points)}</div>${findings.map(criterionRow)}
  </div>`;
}

function criterionRow(criterion: CriterionResult): Markup {
  const { id, issues } = criterion;
  const rules =
    issues.length > 0
      ? issues.map((issue) => issue.rule)
      : RULES.filter((rule) => rule.criterion === id)
          .slice(0, 1)
          .map((rule) => rule.id);
  return html`<details class="criterion" id="${id}">
    <summary><span class="grow">${criterion.criterion} ${MEASURED[criterion.measured]}
      ${issues.length > 0 && html`<span class="muted small whole">${count(issues.length, 'issue')}</span>`}</span>
      ${points(criterion.points_earned, criterion.points_possible)}</summary>
    <div class="inside"><p>${prose(criterion.context)}</p>${rate(criterion)}${evidenceSlot(
      issues.map((issue) => issue.id),
      [...new Set(rules)],
    )}</div>
  </details>`;
}

function rate({ measured, count: short, total, unit, rate: share, margin, zero_at }: CriterionResult): Content {
  if (measured === 'no' || measured === 'not-applicable') return null;
  const divisor = share > 0 ? Math.round(short / share) : total;
  const padding = !margin && divisor > total && `, as if out of ${divisor}, so that few do not weigh too much`;
  return html`<dl class="rate">
    <div><dt>Fall short</dt><dd>${formatNumber(short)} of ${formatNumber(total)} ${unit}</dd></div>
    <div><dt>Rate</dt><dd>${percent(share * 100)}${margin ? ` ± ${percent(margin * 100)}` : null}${padding}</dd></div>
    <div><dt>No points from</dt><dd>${percent(zero_at * 100)}</dd></div>
  </dl>`;
}

/** Stands right under the decision: a triggered auto-fail blocks whatever the score, unless the baseline accepts it. */
export function triggeredAutoFails(review: Review): Content {
  const triggered = review.auto_fail.filter((autoFail) => autoFail.triggered);
  return triggered.length > 0 && html`<div class="card rows triggered">${triggered.map(autoFailRow)}</div>`;
}

function allAutoFails(review: Review): Markup {
  return html`<div class="card rows" id="auto-fails"><div class="group"><h3>Auto-fails</h3></div>${review.auto_fail.map(autoFailRow)}</div>`;
}

function autoFailRow({ id, title, triggered, baselined, measured, evidence, command, issues }: AutoFail): Markup {
  const failure = baselined ? tag('Auto-fail, in the baseline', 'warn') : tag('✕ Auto-fail', 'bad');
  const state = triggered ? failure : measured ? tag('✓ Clear', 'good') : tag('Not measured');
  return html`<details>
    <summary><span class="grow"><span class="title">${title}</span> <span class="muted small whole">${id}</span>
      <span class="note">${prose(evidence)}</span></span>${state}</summary>
    <div class="inside">
      ${command ? html`<p class="label">Reproduce</p><pre class="command">${command}</pre>` : null}
      ${issues.length > 0 ? evidenceSlot(issues) : html`<p class="muted">No issue counts towards this auto-fail.</p>`}
    </div>
  </details>`;
}
