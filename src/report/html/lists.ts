import type { Family } from '../../model/mutant.js';
import type { Review, Mutation } from '../../model/review.js';
import { byText } from '../../project/paths.js';
import { isDetected } from '../../rules/evidence/verdicts.js';
import { containmentFact } from '../facts.js';
import { allIssues } from '../ranking.js';
import { isUncredited, shownStatus } from '../survivor.js';
import { html, type Markup } from './markup.js';
import { formatNumber, searchBox, type Section, select, countBy, table } from './widgets.js';

const PRIORITIES = ['critical', 'suggested', 'backlog'];

/** The filters; the page's script fills the list. */
export function issuesSection(review: Review): Section | null {
  const issues = allIssues(review);
  if (issues.length === 0) return null;
  // The script adds the counts, which depend on the other filters.
  const options = (choices: [value: string, text: string, isThere: boolean][]): [string, string][] => [
    ['', 'All'],
    ...choices.flatMap(([value, text, isThere]): [string, string][] => (isThere ? [[value, text]] : [])),
  ];
  const files = [...new Set(issues.map((issue) => issue.file_path))].filter((file) => file !== '').sort(byText);
  const states = options([
    ['new', 'New', (review.trend?.new_issues.length ?? 0) > 0],
    ['baselined', 'In the baseline', issues.some((issue) => issue.baselined)],
    ['waived', 'Waived', issues.some((issue) => issue.waived !== undefined)],
  ]);
  return {
    id: 'issues',
    label: 'Issues',
    title: 'Issues',
    body: html`<form class="filters" autocomplete="off" role="search" aria-label="Issues">
      ${searchBox('words', 'Search issues', 'Title, test, path, rule, or the id of an issue or mutant')}
      ${select('priority', 'Priority', options(PRIORITIES.map((name) => [name, name, issues.some(({ priority }) => priority === name)])))}
      ${select('category', 'Category', options(review.categories.map(({ id, name, findings }) => [id, name, findings.some((each) => each.issues.length > 0)])))}
      ${select('file', 'File', options(files.map((file) => [file, file, true])))}
      ${states.length > 1 && select('state', 'State', states)}
      <button type="reset">Clear</button>
    </form><div class="list"></div>`,
  };
}

/** The controls; the page's script fills the table. */
export function filesSection({ files }: Review): Section | null {
  if (files.length === 0) return null;
  return {
    id: 'files',
    label: 'Files',
    title: 'Files and functions by risk',
    lead: 'Where a bug would most likely go unnoticed. Open a file for its functions.',
    body: html`<form class="filters" autocomplete="off" role="search" aria-label="Files and functions">
      ${searchBox('name', 'Search files and functions', 'Path or function name')}
      ${select('rows', 'Rows', [
        ['files', 'Files'],
        ['functions', 'Functions'],
      ])}
    </form><div class="list"></div>`,
  };
}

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
  survived: 'An input or an assertion is missing',
  uncredited: 'Only an ineffective test fails',
  'no-coverage': 'No test reaches it',
  'not-measured': 'Not measured',
};

export function gapOf(mutation: Mutation): keyof typeof GAPS | null {
  const { reason, reason_unsure } = mutation;
  const status = shownStatus(mutation);
  if (isUncredited(mutation)) return 'uncredited';
  if (status === 'survived') return reason_unsure ? 'survived' : (reason ?? 'survived');
  return status === 'no-coverage' || status === 'not-measured' ? status : null;
}

export function mutantsSection(review: Review): Section | null {
  const { mutations } = review;
  const contained = containmentFact(review);
  if (mutations.length === 0) return null;
  const byGap = countBy(mutations, (mutation) => gapOf(mutation) ?? '');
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
        html`<h3>Not caught</h3><form class="filters" autocomplete="off" role="search" aria-label="Mutants">
        ${searchBox('code', 'Search mutants', 'Path, code or id')}
        ${select('gap', 'Reason', [['', 'All'], ...gaps])}
      </form><div class="list"></div>`
      }`,
  };
}

function outcomeOf(mutation: Mutation): string {
  if (isUncredited(mutation)) return 'uncredited';
  return isDetected(mutation) ? 'killed' : shownStatus(mutation);
}

function familyTable(mutations: Mutation[]): Markup {
  const present = new Set(['killed', 'survived', ...mutations.map(outcomeOf)]);
  const columns = Object.entries(OUTCOMES).filter(([outcome]) => present.has(outcome));
  const rows = Object.entries(FAMILIES).flatMap(([family, name]) => {
    const counts = countBy(
      mutations.filter((mutation) => mutation.family === family),
      outcomeOf,
    );
    return counts.size === 0 ? [] : [[name, ...columns.map(([outcome]) => formatNumber(counts.get(outcome) ?? 0))]];
  });
  return html`${table('Mutants by family', ['Family', ...columns.map(([, heading]) => heading)], rows)}
    ${present.has('uncredited') && html`<p class="paging">A mutant earns no credit when only ineffective tests fail on it.</p>`}`;
}
