import { groupBy } from '../model/collections.js';
import type { Issue, Review, Severity, PackageResult } from '../model/review.js';

/** Worst first. */
const SEVERITIES: Severity[] = ['critical', 'high', 'medium', 'low', 'info'];

export function allIssues(review: Review): Issue[] {
  return review.categories.flatMap(({ findings }) => findings.flatMap(({ issues }) => issues));
}

/** Neither waived nor in the baseline. */
export function isOpen(issue: Issue): boolean {
  return issue.waived === undefined && !issue.baselined;
}

/** Every issue, most important first: open ones lead, by severity, then by what their fix would win. */
export function rankedIssues(review: Review): Issue[] {
  const fixRank = new Map(review.fixes.flatMap((fix, rank) => fix.issues.map((id) => [id, rank] as const)));
  const rankOf = (issue: Issue): number => fixRank.get(issue.id) ?? review.fixes.length;
  return allIssues(review).sort(
    (a, b) =>
      Number(isOpen(b)) - Number(isOpen(a)) ||
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      rankOf(a) - rankOf(b),
  );
}

/** The groups without their keys, in the order of their first members. */
export function groupsOf<T>(items: T[], keyOf: (item: T) => string): [T, ...T[]][] {
  return [...groupBy(items, keyOf).values()];
}

/** Every group's first member, then every group's second, and so on, so that one long group hides no other. */
export function takeTurns<T>(groups: T[][]): T[] {
  return groups
    .flatMap((group) => group.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}

/** Failing packages first, then the lowest scores. */
export function worstFirst(packages: PackageResult[]): PackageResult[] {
  const fails = ({ decision }: PackageResult): number => Number(decision === 'IMPROVE');
  return packages.toSorted((a, b) => fails(b) - fails(a) || (a.score ?? 101) - (b.score ?? 101));
}
