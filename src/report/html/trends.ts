import { groupBy } from '../../model/collections.js';
import type { Depth } from '../../model/evidence.js';
import type { Category, Review } from '../../model/review.js';
import { readIssueId } from '../../rubric/entries.js';
import { RULES } from '../../rules/index.js';
import { type HistoryEntry, comparable } from '../history.js';
import { shortCommit } from '../wording.js';
import { type Content, html, type Markup } from './markup.js';
import { count, decisionTag, formatNumber, formatTime, type Section, table } from './widgets.js';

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

const MARKERS: Record<Depth, string> = {
  quick: 'M0-5L5 4H-5Z',
  standard: 'M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0',
  full: 'M-4-4h8v8h-8Z',
};

interface Chart {
  label: string;
  runs: HistoryEntry[];
  valueOf: (run: HistoryEntry) => number | null | undefined;
  /** The values that get a grid line, lowest first. The first and the last bound the chart. */
  ticks: number[];
  threshold?: number;
}

/** Placed in percentages, so that it fits any width without scaling its text. Each run is joined to the last comparable one. */
function chart({ label, runs, valueOf, ticks, threshold }: Chart): Markup {
  const [low, high] = [ticks[0]!, ticks.at(-1)!];
  const x = (index: number): string => `${(((index + 0.5) / runs.length) * 100).toFixed(2)}%`;
  const y = (value: number): string => `${(((high - value) / (high - low)) * 100).toFixed(2)}%`;
  const points = runs.flatMap((run, index) => {
    const value = valueOf(run);
    return typeof value === 'number' ? [{ run, index, x: x(index), y: y(value) }] : [];
  });
  const joins = points.map((to) => {
    const from = points.findLast((point) => point.index < to.index && comparable(point.run, to.run));
    return (
      from &&
      html`<line class="join ${to.run.depth}" data-runs="${from.index}-${to.index}" x1="${from.x}" y1="${from.y}" x2="${to.x}" y2="${to.y}"/>`
    );
  });
  const level = (kind: string, value: number): Markup =>
    html`<line class="${kind}" x1="0" x2="100%" y1="${y(value)}" y2="${y(value)}"/>`;
  return html`<svg class="chart" role="img" aria-label="${label}">
    ${ticks.map((tick) => html`${level('grid', tick)}<text x="-8" y="${y(tick)}" dy="4" text-anchor="end">${tick}</text>`)}
    ${threshold !== undefined && level('threshold', threshold)}
    ${joins}
    ${points.map(({ run, index, ...at }) => html`<svg class="point ${run.depth}" data-run="${index}" x="${at.x}" y="${at.y}"><path d="${MARKERS[run.depth]}"/></svg>`)}
  </svg>`;
}
