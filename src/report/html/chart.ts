import type { Depth } from '../../model/evidence.js';
import { comparable, type HistoryEntry } from '../history-entry.js';
import { html, type Markup } from './markup.js';

export const MARKERS: Record<Depth, string> = {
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
export function chart({ label, runs, valueOf, ticks, threshold }: Chart): Markup {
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
