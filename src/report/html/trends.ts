import type { Category, Review } from '../../model/review.js';
import { groupBy } from '../../rubric/collections.js';
import { readIssueId } from '../../rubric/issue-id.js';
import { RULES } from '../../rules/index.js';
import type { HistoryEntry } from '../history-entry.js';
import { shortCommit } from '../wording.js';
import { chart, MARKERS } from './chart.js';
import { type Content, html, type Markup } from './markup.js';
import { count, decisionTag, formatNumber, formatTime, type Section, table } from './parts.js';

const CHARTED_RUNS = 60;

export function trendsSection(review: Review, history: HistoryEntry[]): Section | null {
  if (history.length === 0) return null;
  const section = { id: 'history', label: 'History', title: 'History' };
  if (history.length === 1) {
    const hint = html`The chart starts with the second whole-project review. In CI, keep the file that <code>--history</code> names between jobs.`;
    return { ...section, lead: hint, body: runsTable(review, history) };
  }
  const runs = history.slice(-CHARTED_RUNS);
  const which =
    runs.length < history.length ? `The last ${runs.length} of ${formatNumber(history.length)}` : runs.length;
  return {
    ...section,
    lead: `${which} whole-project reviews. A line joins only runs that were measured the same way.`,
    body: html`<div class="card charts">
        ${scoreChart(review, runs)}
        <div class="multiples">${review.categories.map((category) => categoryChart(category, runs))}</div>
      </div>
      ${mended(review)}
      <details class="fold"><summary>The runs as a table</summary>${runsTable(review, runs)}</details>`,
  };
}

function describe(run: HistoryEntry): string {
  return [
    `Score ${run.score}, ${run.decision}`,
    count(run.open_issues.length, 'open issue'),
    method(run),
    run.commit && shortCommit(run.commit),
    formatTime(run.timestamp),
  ]
    .filter(Boolean)
    .join(' · ');
}

function method(run: HistoryEntry): string {
  return [
    `${run.depth} depth`,
    `scoring ${run.scoring_version}`,
    run.sampled && `seed ${run.seed}`,
    run.cut_short && 'cut short',
    run.not_measured.length > 0 && `${run.not_measured.length} not measured`,
    run.rules_off.length > 0 && `${count(run.rules_off.length, 'rule')} off`,
  ]
    .filter(Boolean)
    .join(', ');
}

function scoreChart({ result }: Review, runs: HistoryEntry[]): Markup {
  const lowest = Math.min(result.threshold, ...runs.map((run) => run.score));
  const ticks = [0, 20, 40, 60, 80, 100].filter((tick) => tick >= lowest - 20);
  const depths = Object.entries(MARKERS).filter(([depth]) => runs.some((run) => run.depth === depth));
  const last = runs.length - 1;
  return html`<p class="readout" data-values="${JSON.stringify(runs.map(describe))}">${describe(runs[last]!)}</p>
    <div class="plot" role="group" tabindex="0" aria-label="Score over time. The arrow keys choose a run.">
      ${chart({ label: `Score from ${runs[0]!.score} to ${runs[last]!.score}`, runs, valueOf: (run) => run.score, ticks, threshold: result.threshold })}
    </div>
    <p class="axis"><span>${runs[0]!.timestamp.slice(0, 10)}</span><span>${runs[last]!.timestamp.slice(0, 10)}</span></p>
    <p class="legend">
      ${depths.map(([depth, path]) => html`<span><svg class="point ${depth}" viewBox="-6 -6 12 12" aria-hidden="true"><path d="${path}"/></svg> ${depth}</span>`)}
      <span><svg viewBox="0 0 12 12" aria-hidden="true"><line class="threshold" x2="12" y1="6" y2="6"/></svg> threshold ${result.threshold}</span>
    </p>`;
}

function categoryChart({ id, name, max_points }: Category, runs: HistoryEntry[]): Markup {
  const values = runs.map((run) => `${run.categories[id] ?? '–'}/${max_points}`);
  return html`<figure><figcaption>${name} <strong data-values="${JSON.stringify(values)}">${values.at(-1)}</strong></figcaption>
    ${chart({ label: `${name} from ${values[0]} to ${values.at(-1)}`, runs, valueOf: (run) => run.categories[id], ticks: [0, max_points] })}
  </figure>`;
}

function mended({ trend }: Review): Content {
  if (!trend?.mended_issues.length) return null;
  const byRule = Array.from(
    groupBy(trend.mended_issues, (id) => readIssueId(id).rule),
    ([rule, ids]) => html`<li>${RULES.find(({ id }) => id === rule)?.title ?? rule}: ${formatNumber(ids.length)}</li>`,
  );
  return html`<details class="fold" id="mended" open>
    <summary>${count(trend.mended_issues.length, 'issue')} mended since ${formatTime(trend.since.timestamp)}</summary><ul>${byRule}</ul>
  </details>`;
}

function runsTable({ categories }: Review, runs: HistoryEntry[]): Markup {
  const rows = runs
    .toReversed()
    .map((run) => [
      html`${formatTime(run.timestamp)}<span class="note">${run.commit && `${shortCommit(run.commit)}, `}${method(run)}</span>`,
      decisionTag(run.decision),
      run.score,
      ...categories.map(({ id }) => run.categories[id] ?? '–'),
      formatNumber(run.open_issues.length),
    ]);
  return table(
    'Runs, newest first',
    ['Run', 'Decision', 'Score', ...categories.map(({ name }) => name), 'Open issues'],
    rows,
  );
}
