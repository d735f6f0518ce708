import { groupBy, sum, rounded } from '../model/collections.js';
import type { Category, CriterionResult } from '../model/review.js';
import { isIneffective } from '../rules/evidence/observations.js';
import { counted } from '../rules/evidence/wording.js';
import type { Area } from './area.js';
import { type Criterion, pointsAt, CATEGORIES } from './criteria.js';
import { type Denominator, notMeasured, DENOMINATORS } from './denominators.js';
import { type Entry, showsIneffective } from './entries.js';
import type { FiledIssue } from './issues.js';

/** How one criterion came to its points. */
export interface CriterionScore extends Pick<Denominator, 'measured' | 'total' | 'padTo' | 'note' | 'isBorrowed'> {
  criterion: Criterion;
  count: number;
  rate: number;
  margin?: number;
  points: number;
  /** The points that its unmeasured part would have earned, were it faultless. */
  withheld: number;
  /** Each finding that counted, with its share of the lost points. */
  costs: Map<Entry, number>;
}

/** Findings with a flat cost do not block by default, so they must not add up to a failing score. */
const MOST_FLAT_COST = 3;

export function scoreCriterion(area: Area, criterion: Criterion, entries: Entry[]): CriterionScore {
  const denominator = denominatorOf(area, criterion);
  const charges = entries.flatMap((entry) => {
    if (entry.info.flatCost) return [];
    const charge = denominator.isBorrowed || countsAgainst(area, criterion, entry) ? denominator.charge(entry) : null;
    return charge ? [{ ...charge, entry }] : [];
  });
  const items = [...groupBy(charges, (charge) => charge.item).values()];
  const count = sum(items, ([first]) => first.weight);
  const total = Math.max(denominator.total, count);
  const rate = total === 0 ? 0 : count / Math.max(total, denominator.padTo ?? 0);
  // What was not measured earns nothing, or measuring less could score more.
  const { unmeasured = 0 } = denominator;
  const measuredShare = unmeasured === 0 ? 1 : total / (total + unmeasured);
  const byRate = denominator.measured === 'no' ? 0 : rounded(pointsAt(criterion, rate) * measuredShare, 9);
  const lost = criterion.max * measuredShare - byRate;
  const flat = entries.filter((entry) => entry.info.flatCost && entry.info.criterion === criterion.id);
  const flatLoss = Math.min(
    byRate,
    MOST_FLAT_COST,
    sum(flat, ({ info }) => info.flatCost!),
  );
  const exact = byRate - flatLoss;
  const flatNote = flat[0] && `${counted(Math.round(flatLoss), 'point')} off for ${flat[0].rule}`;
  return {
    criterion,
    measured: total + flat.length === 0 && denominator.measured === 'yes' ? 'not-applicable' : denominator.measured,
    note: [denominator.note, flatNote].filter(Boolean).join('; ') || undefined,
    padTo: denominator.padTo,
    isBorrowed: denominator.isBorrowed,
    count,
    total,
    rate,
    margin: denominator.margin?.(rate),
    points: Math.round(exact),
    withheld: Math.round(exact + criterion.max * (1 - measuredShare)) - Math.round(exact),
    costs: new Map([
      ...items.flatMap((item) =>
        item.map(({ entry, weight }) => [entry, (lost * weight) / count / item.length] as const),
      ),
      ...flat.map((entry) => [entry, flatLoss / flat.length] as const),
    ]),
  };
}

function denominatorOf(area: Area, { id }: Criterion): Denominator {
  const { failure, only, mode } = area.observed.evidence;
  if (mode === 'nothing') return { measured: 'not-applicable', total: 0, charge: () => null };
  if (failure?.kind === 'no-tests') return notMeasured('there are no tests');
  return only?.mutant === undefined ? DENOMINATORS[id](area) : notMeasured('only one mutant was tried');
}

/** It is the finding that makes its test ineffective. */
export function marksIneffectiveTest({ observed }: Area, entry: Entry): boolean {
  return showsIneffective(entry) && isIneffective(observed.tests.get(entry.testId ?? ''));
}

function countsAgainst(area: Area, { id }: Criterion, entry: Entry): boolean {
  if (id === 'behavior_not_implementation' && marksIneffectiveTest(area, entry)) return true;
  return entry.info.criterion === id && !entry.advisory;
}

export function listCategories(criterionScores: CriterionScore[], issues: FiledIssue[], hasScore: boolean): Category[] {
  return CATEGORIES.map(({ id, name }) => {
    const own = criterionScores.filter(({ criterion }) => criterion.category === id);
    return {
      id,
      name,
      score: hasScore ? sum(own, (score) => score.points) : null,
      max_points: sum(own, ({ criterion }) => criterion.max),
      findings: own.map((score) => describeCriterion(score, issues, hasScore)),
    };
  });
}

function describeCriterion(score: CriterionScore, issues: FiledIssue[], hasScore: boolean): CriterionResult {
  const { criterion } = score;
  return {
    id: criterion.id,
    criterion: criterion.name,
    points_earned: hasScore ? score.points : null,
    points_possible: criterion.max,
    measured: score.measured,
    count: Math.round(score.count),
    total: Math.round(score.total),
    unit: unitOf(score),
    rate: rounded(score.rate, 9),
    zero_at: criterion.zeroAt,
    margin: score.margin === undefined ? undefined : rounded(score.margin, 4),
    context: contextOf(score),
    issues: issues.filter((filed) => filed.criterion === criterion.id).map((filed) => filed.issue),
  };
}

function unitOf({ criterion, isBorrowed }: CriterionScore): string {
  return isBorrowed ? 'mutants' : criterion.unit;
}

function contextOf(score: CriterionScore): string {
  const { criterion, measured, count, total, padTo = 0, note } = score;
  const unit = unitOf(score);
  if (measured === 'no') return `Not measured: ${note}.`;
  if (measured === 'not-applicable') return `There are no ${unit} to judge.`;
  const about = Number.isInteger(count) && Number.isInteger(total) ? '' : 'About ';
  const notes = [count > 0 && total < padTo && `counted as out of ${padTo}`, note].filter(Boolean).join('; ');
  return `${about}${Math.round(count)} of ${Math.round(total)} ${unit} ${criterion.fault}${notes && ` (${notes})`}.`;
}
