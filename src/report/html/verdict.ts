import path from 'node:path';
import type { Review } from '../../model/review.js';
import { autoFailsFact } from '../facts.js';
import { percent, shortCommit } from '../wording.js';
import { type Content, html, type Markup } from './markup.js';
import { bar, count, formatNumber, formatTime } from './parts.js';
import { prose } from './prose.js';

/** The target is relative to the working folder, and most often just a dot. */
export function projectName({ target }: Review): string {
  return path.basename(path.resolve(target)) || 'Test suite';
}

/** The top of the page: where the suite stands. */
export function verdict(review: Review): Markup {
  const scored = review.result.score !== null;
  return html`<div class="heading"><h1>${projectName(review)}</h1><p class="muted">${describeRun(review)}</p></div>
    ${review.alerts.map((alert) => html`<p class="alert"><strong>Alert:</strong> ${alert}</p>`)}
    <div class="card verdict ${review.result.decision?.toLowerCase()}">
      <div class="outcome">${outcome(review)}</div>
      ${scored && categories(review)}
      ${review.scope.mode !== 'nothing' && figures(review)}
    </div>`;
}

function describeRun({ scope, timestamp }: Review): string {
  return [
    scope.since && `Changes since ${scope.since.ref}`,
    scope.projects && `Only ${scope.projects.join(', ')}`,
    scope.mutant && `Only mutant ${scope.mutant}`,
    scope.shard && `Shard ${scope.shard.index} of ${scope.shard.total}`,
    scope.mode === 'static' ? 'Tests read, not run' : scope.mode !== 'nothing' && `${scope.depth} depth`,
    scope.commit && `commit ${shortCommit(scope.commit)}`,
    formatTime(timestamp),
  ]
    .filter(Boolean)
    .join(' · ');
}

function outcome(review: Review): Markup {
  const { score, decision, threshold, reasoning } = review.result;
  const word = decision
    ? html`<span aria-hidden="true">${decision === 'APPROVED' ? '✓' : '✕'}</span> ${decision}`
    : 'No decision';
  const unscored = review.scope.mode === 'nothing' ? 'Nothing to review' : 'Not scored';
  return html`<div class="headline">
      <p class="score">${score === null ? html`<span class="unscored">${unscored}</span>` : html`<strong>${score}</strong>/100`}</p>
      <p class="decision">${word}</p>
    </div>
    ${
      score !== null &&
      html`<div class="meter"><span class="fill" style="width:${score}%"></span>
      <span class="mark ${threshold < 30 && 'low'}" style="left:${threshold}%"><span>threshold ${threshold}</span></span></div>`
    }
    <p class="reasoning">${prose(reasoning)}</p>
    ${score !== null && html`<p class="aside"><a href="#auto-fails">Auto-fails</a>: ${autoFailsFact(review)}.</p>`}
    ${baselineLine(review)}
    ${trendLine(review)}`;
}

function baselineLine({ baseline }: Review): Content {
  if (!baseline) return null;
  return html`<p class="aside">The baseline accepts ${count(baseline.known, 'known issue')}; the decision counts them as mended${
    baseline.score_without_known !== null && `, which would score ${baseline.score_without_known}`
  }.
    ${baseline.mended.length > 0 && `${formatNumber(baseline.mended.length)} in the baseline can be dropped from it.`}</p>`;
}

function trendLine({ trend, result }: Review): Content {
  if (!trend || result.score === null) return null;
  const change = result.score - trend.since.score;
  const movement =
    change === 0 ? 'Same score' : `${change > 0 ? '▲ Up' : '▼ Down'} ${count(Math.abs(change), 'point')}`;
  const since = trend.since.commit ? shortCommit(trend.since.commit) : formatTime(trend.since.timestamp);
  const added = count(trend.new_issues.length, 'new issue');
  const mended = `${formatNumber(trend.mended_issues.length)} mended`;
  return html`<p class="aside" id="trend"><strong>${movement}</strong> since ${since}:
    ${trend.new_issues.length > 0 ? html`<a href="#issues" data-filter="${JSON.stringify({ state: 'new' })}">${added}</a>` : added},
    ${trend.mended_issues.length > 0 ? html`<a href="#mended">${mended}</a>` : mended}.</p>`;
}

function categories(review: Review): Markup {
  return html`<ul class="categories" aria-label="Points by category">${review.categories.map(
    ({ id, name, score, max_points }) => html`<li>
    <a href="#${id}">${name}</a><span class="points"><strong>${score ?? '–'}</strong>/${max_points}</span>${bar(score, max_points)}
  </li>`,
  )}</ul>`;
}

function figures({ suite, summary, scope }: Review): Markup {
  const { coverage, mutation_score: caught, mutation_margin: margin } = suite;
  const blocking = summary.by_priority.critical;
  const outcomes = [
    suite.failed > 0 && `${formatNumber(suite.failed)} failing`,
    suite.skipped > 0 && `${formatNumber(suite.skipped)} skipped`,
  ];
  const figure = (label: string, value: string, note: Content): Markup =>
    html`<div><dt>${label}</dt><dd><strong>${value}</strong> ${note}</dd></div>`;
  const measured = (label: string, value: number | null | undefined, note: Content): Content =>
    scope.mode !== 'static' &&
    (typeof value === 'number' ? figure(label, percent(value), note) : figure(label, '–', 'not measured'));
  return html`<dl class="figures">
    ${figure('Tests', formatNumber(suite.tests), [`in ${count(suite.test_files, 'file')}`, ...outcomes].filter(Boolean).join(', '))}
    ${figure('Ineffective tests', formatNumber(suite.ineffective), `of ${formatNumber(suite.effective + suite.ineffective)} as written`)}
    ${measured('Mutants caught', caught, margin ? `± ${percent(Math.max(1, margin))}, from a sample` : null)}
    ${measured('Line coverage', coverage?.lines, coverage?.source === 'estimate' && 'estimated')}
    ${figure('Issues', formatNumber(summary.total_issues), summary.total_issues > 0 && (blocking > 0 ? `of which ${formatNumber(blocking)} blocking` : 'none blocking'))}
  </dl>`;
}
