import type { PackageResult } from '../model/review.js';

/** Failing packages first, then the lowest scores. */
export function worstFirst(packages: PackageResult[]): PackageResult[] {
  const fails = ({ decision }: PackageResult): number => Number(decision === 'IMPROVE');
  return packages.toSorted((a, b) => fails(b) - fails(a) || (a.score ?? 101) - (b.score ?? 101));
}
