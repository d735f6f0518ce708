import type { WorkspacePackage } from '../model/evidence.js';
import type { CategoryId } from '../model/finding.js';
import type { PackageResult } from '../model/review.js';
import { byText } from '../project/paths.js';
import type { Observations } from '../rules/evidence/observations.js';
import { judgePart, type Verdict } from './assess.js';
import { sum } from './collections.js';
import { CATEGORIES } from './criteria.js';
import type { Entry } from './entries.js';
import { partOf } from './part.js';

export interface PackageVerdict extends WorkspacePackage, Verdict {}

/** The files that `--project` selects. A name that is no package's is a project of the test framework, which the run has already narrowed to. */
export function selectedFiles({ evidence, packageOf }: Observations): (file: string) => boolean {
  const names = evidence.only?.projects ?? [];
  const selected = names.map(
    (wanted) => evidence.packages.find(({ name, dir }) => wanted === name || wanted === dir)?.dir,
  );
  if (names.length === 0 || selected.includes(undefined)) return () => true;
  return (file) => selected.includes(packageOf(file)?.dir ?? '\0');
}

/** Files belong to packages by location alone; reach and kills come from the tests of every package. */
export function judgePackages(
  observed: Observations,
  isSelected: (file: string) => boolean,
  listed: Entry[],
  all: Entry[],
): PackageVerdict[] {
  const files = [...observed.sources, ...observed.evidence.testFiles]
    .map(({ file }) => file)
    .filter((file) => observed.scope.hasFile(file));
  const inReview = new Set(
    [...files, ...listed.map(({ file }) => file)].filter(isSelected).map((file) => observed.packageOf(file)),
  );
  return observed.evidence.packages
    .filter((workspace) => inReview.has(workspace))
    .sort((a, b) => byText(a.dir, b.dir))
    .map((workspace) => ({
      ...workspace,
      ...judgePart(
        partOf(observed, (file) => observed.packageOf(file) === workspace),
        listed,
        all,
      ),
    }));
}

export function describePackage(
  { name, dir, actual, deciding, approved }: PackageVerdict,
  hasScore: boolean,
): PackageResult {
  const pointsIn = (id: CategoryId): number =>
    sum(actual.tallies, ({ criterion, points }) => (criterion.category === id ? points : 0));
  const decision = approved ? 'APPROVED' : 'IMPROVE';
  return {
    name,
    dir,
    score: hasScore ? actual.score : null,
    decision: hasScore ? decision : null,
    categories: Object.fromEntries(
      CATEGORIES.map(({ id }) => [id, hasScore ? pointsIn(id) : null]),
    ) as PackageResult['categories'],
    auto_fail: actual.triggers.filter(({ proof }) => proof.length > 0).map(({ id }) => id),
    critical_issues: deciding.blocking.size,
  };
}
