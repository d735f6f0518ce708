import type { Mutation, Review } from '../../model/review.js';
import { isDetected, isUndetected } from '../../rules/evidence/verdicts.js';
import { markdownCode } from '../escape.js';
import { groupsOf, rankedIssues, takeTurns } from '../ranking.js';
import { isUncredited, oneLineDiff, recheckFlag, shownStatus, whatIsMissing } from '../survivor.js';
import { clip, counted, placeOf } from '../wording.js';
import { type Page, section, table } from './page.js';

const FAMILIES = ['logic', 'boundary', 'guard', 'body', 'other'];
const SPOT_CHECKS = 3;
const IN_CELL = { inCell: true };

export function mutationSection(page: Page): string {
  const { review, detail } = page;
  if (review.mutations.length === 0)
    return review.scope.mode === 'review' ? section('Mutation Analysis', 'No mutant was run.') : '';
  const uncaught = review.mutations.filter(isUndetected);
  const shown = mostTelling(review, uncaught).slice(0, detail.survivors);
  // With few gaps, some catches show what was tried.
  const caught = takeTurns(byFamily(review.mutations.filter(isDetected))).slice(
    0,
    Math.max(0, Math.min(SPOT_CHECKS, detail.survivors) - shown.length),
  );
  return section(
    'Mutation Analysis',
    table(
      ['Family', 'Caught', 'Survived', 'Not reached', 'Not measured', 'Ignored'],
      byFamily(review.mutations).map(familyRow),
    ),
    table(
      ['Mutation', 'Location', 'Caught?', 'Gap'],
      [...shown, ...caught].map((mutation) => mutationRow(page, mutation)),
    ),
    uncaught.length > shown.length &&
      `${counted(uncaught.length - shown.length, 'more uncaught mutant')} in index.html and mutation.json.`,
  );
}

function byFamily(mutations: Mutation[]): [Mutation, ...Mutation[]][] {
  return groupsOf(mutations, ({ family }) => family).sort(
    ([a], [b]) => FAMILIES.indexOf(a.family) - FAMILIES.indexOf(b.family),
  );
}

function familyRow(mutations: [Mutation, ...Mutation[]]): string[] {
  const others = ['survived', 'no-coverage', 'not-measured', 'ignored'].map(
    (wanted) => mutations.filter((mutation) => shownStatus(mutation) === wanted).length,
  );
  const uncredited = mutations.filter(isUncredited).length;
  const caught = `${mutations.filter(isDetected).length}${uncredited > 0 ? ` (${uncredited} by ineffective tests)` : ''}`;
  return [mutations[0].family, caught, ...others.map(String)];
}

/** Those behind the most important issues, the families taking turns, and one to a line before any line gets a second. */
function mostTelling(review: Review, uncaught: Mutation[]): Mutation[] {
  const rank = new Map(
    rankedIssues(review)
      .map(({ mutant }, index) => [mutant, index] as const)
      .reverse(),
  );
  const ranked = uncaught.toSorted(
    (a, b) => (rank.get(a.id) ?? Number.MAX_SAFE_INTEGER) - (rank.get(b.id) ?? Number.MAX_SAFE_INTEGER),
  );
  const mixed = [true, false].flatMap((hasIssue) =>
    takeTurns(
      groupsOf(
        ranked.filter(({ id }) => rank.has(id) === hasIssue),
        ({ family }) => family,
      ),
    ),
  );
  return takeTurns(groupsOf(mixed, placeOf));
}

function mutationRow(page: Page, mutation: Mutation): string[] {
  const { before, after } = oneLineDiff(mutation, page.texts, Math.min(70, page.detail.name));
  const diff = `${markdownCode(before, IN_CELL)} → ${after === '' ? 'removed' : markdownCode(after, IN_CELL)}`;
  return [diff, page.place(mutation, IN_CELL), ...(isDetected(mutation) ? ['Yes', '-'] : ['No', gap(page, mutation)])];
}

function gap({ prose, place, text }: Page, mutation: Mutation): string {
  const test = mutation.nearest_test;
  const nearest = test
    ? ` Nearest test: ${test.test ? `"${text(clip(test.test, 80))}", ` : ''}${place(test, IN_CELL)}.`
    : '';
  return `${prose(whatIsMissing(mutation), IN_CELL)}${nearest} Recheck: ${markdownCode(recheckFlag(mutation), IN_CELL)}`;
}
