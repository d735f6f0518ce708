import type { Review } from '../../model/review.js';
import { html } from './markup.js';
import { searchBox, type Section, select } from './parts.js';

/** The controls; the page's script fills the table. */
export function filesSection({ files }: Review): Section | null {
  if (files.length === 0) return null;
  return {
    id: 'files',
    label: 'Files',
    title: 'Files and functions by risk',
    lead: 'Where a bug would most likely go unnoticed. Open a file for its functions.',
    body: html`<form class="filters" role="search" aria-label="Files and functions">
      ${searchBox('name', 'Search files and functions', 'Path or function name')}
      ${select('rows', 'Rows', [
        ['files', 'Files'],
        ['functions', 'Functions'],
      ])}
    </form><div class="list"></div>`,
  };
}
