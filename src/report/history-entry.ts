import type { Depth } from '../model/evidence.js';
import type { CategoryId, CriterionId } from '../model/finding.js';
import type { Decision, Review } from '../model/review.js';
import { allIssues } from './issues.js';

export const HISTORY_VERSION = 1;

/** One line of `history.jsonl`. */
export interface HistoryEntry {
  version: typeof HISTORY_VERSION;
  timestamp: string;
  commit: string | null;
  depth: Depth;
  scoring_version: number;
  seed: number;
  /** The seed chose which mutants ran. */
  sampled: boolean;
  /** `--budget` ended before the work did. */
  cut_short: boolean;
  not_measured: CriterionId[];
  rules_off: string[];
  score: number;
  decision: Decision;
  categories: Partial<Record<CategoryId, number | null>>;
  open_issues: string[];
}

/** Null unless the review scored the whole project. */
export function entryFor(review: Review): HistoryEntry | null {
  const { scope, result } = review;
  const whole = scope.mode === 'review' && !scope.since && !scope.projects && !scope.mutant && !scope.shard;
  if (!whole || result.score === null || result.decision === null) return null;
  const criteria = review.categories.flatMap((category) => category.findings);
  return {
    version: HISTORY_VERSION,
    timestamp: review.timestamp,
    commit: scope.commit,
    depth: scope.depth,
    scoring_version: review.scoring_version,
    seed: review.seed,
    sampled: review.mutations.some((mutation) => mutation.weight > 1),
    cut_short: scope.left_out !== null && scope.left_out.mutants + scope.left_out.independence_files > 0,
    not_measured: criteria.filter((criterion) => criterion.measured === 'no').map((criterion) => criterion.id),
    rules_off: scope.rules_off ?? [],
    score: result.score,
    decision: result.decision,
    categories: Object.fromEntries(review.categories.map((category) => [category.id, category.score])),
    open_issues: allIssues(review)
      .filter((issue) => issue.waived === undefined)
      .map((issue) => issue.id)
      .sort(),
  };
}

/** Whether a difference between two runs tells of the suite, and not of how it was measured. */
export function comparable(a: HistoryEntry, b: HistoryEntry): boolean {
  return (
    a.depth === b.depth &&
    a.scoring_version === b.scoring_version &&
    (a.seed === b.seed || !(a.sampled || b.sampled)) &&
    !a.cut_short &&
    !b.cut_short &&
    a.not_measured.join() === b.not_measured.join() &&
    a.rules_off.join() === b.rules_off.join()
  );
}

const isStrings = (value: unknown): boolean => Array.isArray(value) && value.every((item) => typeof item === 'string');
const isScore = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 100;

// No schema library here: a review with nothing to do reads the history too, and must start fast.
const FIELDS: Record<keyof HistoryEntry, (value: unknown) => boolean> = {
  version: (value) => value === HISTORY_VERSION,
  timestamp: (value) =>
    typeof value === 'string' && /^\d{4}-\d\d-\d\dT/.test(value) && !Number.isNaN(Date.parse(value)),
  commit: (value) => value === null || typeof value === 'string',
  depth: (value) => value === 'quick' || value === 'standard' || value === 'full',
  scoring_version: Number.isFinite,
  seed: Number.isFinite,
  sampled: (value) => typeof value === 'boolean',
  cut_short: (value) => typeof value === 'boolean',
  not_measured: isStrings,
  rules_off: isStrings,
  score: isScore,
  decision: (value) => value === 'APPROVED' || value === 'IMPROVE',
  categories: (value) =>
    typeof value === 'object' && value !== null && Object.values(value).every((each) => each === null || isScore(each)),
  open_issues: isStrings,
};

export function isEntry(value: object): value is HistoryEntry {
  return Object.entries(FIELDS).every(([field, valid]) => valid((value as Record<string, unknown>)[field]));
}
