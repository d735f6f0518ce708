import type { Review } from '../../model/review.js';
import { type Content, html } from './markup.js';
import { count, place, type Section } from './parts.js';
import { prose } from './prose.js';

const OPEN_UP_TO = 8;

/** What the review left out, and what else its reader should know. */
export function notesSection({ notices, scope, waivers }: Review): Section | null {
  const { left_out: leftOut } = scope;
  const budget = leftOut
    ? [
        `The time budget left out ${count(leftOut.mutants, 'mutant')} and the independence checks of ${count(leftOut.independence_files, 'file')}.`,
      ]
    : [];
  const lists = [
    list('Notices', [...budget, ...notices.map(prose)]),
    list(
      'Not measured',
      scope.not_measured.map(({ file_path, why }) => html`${place(file_path, 0)}: ${why}`),
    ),
    list(
      'Waivers',
      waivers.map(
        (waiver) =>
          html`${place(waiver.file_path, waiver.line_number)} waives <code>${waiver.target}</code>: ${waiver.reason}`,
      ),
    ),
    scope.since &&
      list(
        'Files in this review',
        [...scope.source_files, ...scope.test_files].map((file) => place(file, 0)),
      ),
  ].filter(Boolean);
  return lists.length === 0
    ? null
    : { id: 'notes', label: 'Notes', title: 'Notes on this review', body: html`<div class="card rows">${lists}</div>` };
}

function list(title: string, items: Content[]): Content {
  return (
    items.length > 0 &&
    html`<details ${items.length <= OPEN_UP_TO && 'open'}>
    <summary><span class="title">${title}</span> <span class="muted">${items.length}</span></summary>
    <div class="inside"><ul>${items.map((item) => html`<li>${item}</li>`)}</ul></div>
  </details>`
  );
}
