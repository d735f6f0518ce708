import type { Category, CriterionResult } from '../model/review.js';
import { rounded, sum } from './collections.js';
import { CATEGORIES } from './criteria.js';
import type { FiledIssue } from './issues.js';
import type { Tally } from './tally.js';

export function listCategories(tallies: Tally[], issues: FiledIssue[], hasScore: boolean): Category[] {
  return CATEGORIES.map(({ id, name }) => {
    const own = tallies.filter(({ criterion }) => criterion.category === id);
    return {
      id,
      name,
      score: hasScore ? sum(own, (result) => result.points) : null,
      max_points: sum(own, ({ criterion }) => criterion.max),
      findings: own.map((result) => describeTally(result, issues, hasScore)),
    };
  });
}

function describeTally(result: Tally, issues: FiledIssue[], hasScore: boolean): CriterionResult {
  const { criterion } = result;
  return {
    id: criterion.id,
    criterion: criterion.name,
    points_earned: hasScore ? result.points : null,
    points_possible: criterion.max,
    measured: result.measured,
    count: Math.round(result.count),
    total: Math.round(result.total),
    unit: criterion.unit,
    rate: rounded(result.rate, 9),
    zero_at: criterion.zeroAt,
    margin: result.margin === undefined ? undefined : rounded(result.margin, 4),
    context: contextOf(result),
    issues: issues.filter((filed) => filed.criterion === criterion.id).map((filed) => filed.issue),
  };
}

function contextOf({ criterion: { unit, fault }, measured, count, total, padTo = 0, note }: Tally): string {
  if (measured === 'no') return `Not measured: ${note}.`;
  if (measured === 'not-applicable') return `There are no ${unit} to judge.`;
  const about = Number.isInteger(count) && Number.isInteger(total) ? '' : 'About ';
  const notes = [count > 0 && total < padTo && `counted as out of ${padTo}`, note].filter(Boolean).join('; ');
  return `${about}${Math.round(count)} of ${Math.round(total)} ${unit} ${fault}${notes && ` (${notes})`}.`;
}
