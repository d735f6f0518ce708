import type { Family } from '../../model/mutant.js';
import type { Mutation, Review } from '../../model/review.js';
import { isDetected } from '../../rules/evidence/verdicts.js';
import { containmentFact } from '../facts.js';
import { isUncredited } from '../survivor.js';
import { html, type Markup } from './markup.js';
import { formatNumber, searchBox, type Section, select, table, tally } from './parts.js';

const FAMILIES: Record<Family, string> = {
  logic: 'Inverted logic',
  boundary: 'Shifted boundary',
  guard: 'Removed guard',
  body: 'Emptied function',
  other: 'Other changes',
};

const OUTCOMES = {
  killed: 'Caught',
  uncredited: 'Caught without credit',
  survived: 'Survived',
  'no-coverage': 'Not reached',
  'not-measured': 'Not measured',
  ignored: 'Ignored',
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

export function mutantsSection(review: Review): Section | null {
  const { mutations } = review;
  const contained = containmentFact(review);
  if (mutations.length === 0) return null;
  const byGap = tally(mutations, (mutation) => gapOf(mutation) ?? '');
  const gaps = Object.entries(GAPS).filter(([gap]) => byGap.has(gap));
  return {
    id: 'mutants',
    label: 'Mutants',
    title: 'Mutants',
    lead: html`Each is a small bug put into the code to see whether a test fails. <a href="#mutant">See them in the source</a>.`,
    body: html`${familyTable(mutations)}
      ${contained && html`<p class="paging">Contained ${contained}.</p>`}
      ${
        gaps.length > 0 &&
        html`<h3>Not caught</h3><form class="filters" role="search" aria-label="Mutants">
        ${searchBox('code', 'Search mutants', 'Path, code or id')}
        ${select('gap', 'Reason', [['', 'All'], ...gaps.map(([gap, text]): [string, string] => [gap, `${text} (${formatNumber(byGap.get(gap)!)})`])])}
      </form><div class="list"></div>`
      }`,
  };
}

function outcomeOf(mutation: Mutation): string {
  if (isUncredited(mutation)) return 'uncredited';
  return isDetected(mutation) ? 'killed' : mutation.status;
}

function familyTable(mutations: Mutation[]): Markup {
  const seen = new Set(['killed', 'survived', ...mutations.map(outcomeOf)]);
  const columns = Object.entries(OUTCOMES).filter(([outcome]) => seen.has(outcome));
  const rows = Object.entries(FAMILIES).flatMap(([family, name]) => {
    const counts = tally(
      mutations.filter((mutation) => mutation.family === family),
      outcomeOf,
    );
    return counts.size === 0 ? [] : [[name, ...columns.map(([outcome]) => formatNumber(counts.get(outcome) ?? 0))]];
  });
  return html`${table('Mutants by family', ['Family', ...columns.map(([, heading]) => heading)], rows)}
    ${seen.has('uncredited') && html`<p class="paging">A mutant earns no credit when only ineffective tests fail on it.</p>`}`;
}
