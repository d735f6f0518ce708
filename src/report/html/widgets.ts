import { type Grade, gradeOf } from '../wording.js';
import { type Content, html, type Markup } from './markup.js';

type Tone = Grade | 'plain';

export interface Section {
  id: string;
  /** In the navigation bar. */
  label: string;
  title: string;
  lead?: Content;
  body: Content;
}

export function renderSection({ id, title, lead, body }: Section): Markup {
  return html`<section id="${id}" aria-labelledby="${id}-title">
    <div class="intro"><h2 id="${id}-title">${title}</h2>${lead ? html`<p class="lead">${lead}</p>` : null}</div>
    ${body}
  </section>`;
}

export function formatNumber(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function count(amount: number, noun: string): string {
  return `${formatNumber(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

export function formatTime(timestamp: string): string {
  return `${new Date(timestamp).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

export function place(file: string, line: number): Markup {
  return html`<span class="place">${file}${line > 0 && `:${line}`}</span>`;
}

export function tag(text: string, tone: Tone = 'plain'): Markup {
  return html`<span class="tag ${tone}">${text}</span>`;
}

export function decisionTag(decision: string | null): Markup {
  if (decision === null) return tag('No decision');
  return decision === 'APPROVED' ? tag('✓ APPROVED', 'good') : tag('✕ IMPROVE', 'bad');
}

/** Decoration: the figure always stands beside it. */
export function bar(value: number | null, max: number): Markup {
  const share = (value ?? 0) / max;
  const tone: Tone = value === null ? 'plain' : gradeOf(share);
  return html`<span class="bar ${tone}" aria-hidden="true"><span style="width:${Math.round(share * 100)}%"></span></span>`;
}

/** The script fills it with these issues when the `<details>` around it opens. */
export function evidenceSlot(issueIds: string[], rules: string[] = []): Markup {
  return html`<div class="evidence" data-issues="${JSON.stringify(issueIds)}" data-rules="${JSON.stringify(rules)}"></div>`;
}

/** On a phone each row is a card, whose cells carry their headings. */
export function table(label: string, headings: string[], rows: Content[][]): Markup {
  return html`<div class="card scrolls" role="region" aria-label="${label}" tabindex="0"><table>
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map(([name, ...cells]) => html`<tr><th scope="row">${name}</th>${cells.map((cell, index) => html`<td data-label="${headings[index + 1]}">${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

export function select(name: string, label: string, options: [value: string, text: string][]): Markup {
  return html`<div class="field"><label for="filter-${name}">${label}</label><select id="filter-${name}" name="${name}">
    ${options.map(([value, text]) => html`<option value="${value}">${text}</option>`)}
  </select></div>`;
}

export function searchBox(name: string, label: string, hint: string): Markup {
  return html`<div class="field wide"><label for="filter-${name}">${label}</label>
    <input id="filter-${name}" name="${name}" type="search" placeholder="${hint}" autocomplete="off"></div>`;
}

export function countBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return counts;
}
