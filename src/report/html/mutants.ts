import type { Family } from '../../model/mutant.js';
import type { Mutation, Review } from '../../model/review.js';
import { html } from './markup.js';
import { formatNumber, searchBox, type Section, select, table, tally } from './parts.js';

const FAMILIES: Record<Family, string> = {
  logic: 'Inverted logic',
  boundary: 'Shifted boundary',
  guard: 'Removed guard',
  body: 'Emptied function',
  other: 'Other changes',
};

/** Why a mutant was not caught. */
export const GAPS = {
  'not-asserted': 'An assertion is missing',
  'never-differs': 'An input is missing',
  survived: 'No test failed',
  'no-coverage': 'No test reaches it',
  'not-measured': 'Not measured',
};

export function gapOf({ status, reason }: Mutation): keyof typeof GAPS | null {
  if (status === 'survived') return reason ?? 'survived';
  return status === 'no-coverage' || status === 'not-measured' ? status : null;
}

export function mutantsSection({ mutations }: Review): Section | null {
  if (mutations.length === 0) return null;
  const counts = tally(mutations, ({ family, status }) => `${family} ${status === 'timeout' ? 'killed' : status}`);
  const rows = Object.entries(FAMILIES)
    .filter(([family]) => mutations.some((mutation) => mutation.family === family))
    .map(([family, name]) => [
      name,
      ...['killed', 'survived', 'no-coverage', 'not-measured', 'ignored'].map((status) => formatNumber(counts.get(`${family} ${status}`) ?? 0)),
    ]);
  const byGap = tally(mutations, (mutation) => gapOf(mutation) ?? '');
  const gaps = Object.entries(GAPS).filter(([gap]) => byGap.has(gap));
  return {
    id: 'mutants',
    label: 'Mutants',
    title: 'Mutants',
    lead: html`Each is a small bug put into the code to see whether a test fails. <a href="#mutant">See them in the source</a>.`,
    body: html`${table('Mutants by family', ['Family', 'Caught', 'Survived', 'Not reached', 'Not measured', 'Ignored'], rows)}
      ${gaps.length > 0 && html`<h3>Not caught</h3><form class="filters" role="search" aria-label="Mutants">
        ${searchBox('code', 'Search mutants', 'Path, code or id')}
        ${select('gap', 'Reason', [['', 'All'], ...gaps.map(([gap, text]): [string, string] => [gap, `${text} (${formatNumber(byGap.get(gap)!)})`])])}
      </form><div class="list"></div>`}`,
  };
}
