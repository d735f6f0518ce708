import { sum } from '../model/collections.js';
import type { WorkspacePackage } from '../model/evidence.js';
import type { AutoFailId, CategoryId } from '../model/finding.js';
import type { PackageResult } from '../model/review.js';
import { byText } from '../project/paths.js';
import type { Observations } from '../rules/evidence/observations.js';
import { isCreditedKill } from '../rules/evidence/verdicts.js';
import { type Area, areaOf } from './area.js';
import { AUTO_FAILS, PATTERN, type Trigger, TRIGGERS } from './auto-fails.js';
import { CRITERIA, CATEGORIES } from './criteria.js';
import { type Entry, isLive, mayBlock, stopsEverything } from './entries.js';
import { isSevereByDefault } from './issues.js';
import { type CriterionScore, scoreCriterion } from './points.js';
import { weightOf } from './sample.js';
import { mayBeCaughtUnseen, tooMuchUnmeasured } from './unmeasured.js';
import { baselineVersion } from './upgrade.js';

interface Scoring {
  criterionScores: CriterionScore[];
  score: number;
  triggers: (Trigger & { id: AutoFailId })[];
  /** The findings with priority `critical`. */
  blocking: Set<Entry>;
  /** No mutation criterion blocks alone. */
  isLenient: boolean;
}

/** An area as it is, and as it would be with the findings of the baseline mended. The second decides. */
export interface Assessment {
  actual: Scoring;
  deciding: Scoring;
  /** As `deciding`, if the tests that were left out caught all that they may. */
  atBest: Scoring;
  approved: boolean;
}

/** `all` holds every finding, also those of rules that are off. */
export function assessArea(area: Area, listed: Entry[], all: Entry[]): Assessment {
  const live = listed.filter(
    (entry) => (area.holds(entry.file) || stopsEverything(area.observed, entry)) && isLive(entry),
  );
  const actual = scoreArea(area, live, all);
  const isSpared = baselineVersion(area.observed.evidence) < 2;
  const fresh = live.filter((entry) => !entry.baselined);
  const deciding = isSpared || fresh.length < live.length ? scoreArea({ ...area, isSpared }, fresh, all) : actual;
  const certain = fresh.filter((entry) => !mayBeCaughtUnseen(area.observed, entry));
  return {
    actual,
    deciding,
    atBest: certain.length < fresh.length && !isSpared ? scoreArea(area, certain, all) : deciding,
    approved: deciding.score >= area.observed.evidence.threshold && deciding.blocking.size === 0,
  };
}

function scoreArea(area: Area, live: Entry[], all: Entry[]): Scoring {
  const { strict, change } = area.observed.evidence;
  const open = live.filter(mayBlock);
  const openIds = new Set(open.map((entry) => entry.id));
  const excused = all.filter((entry) => !openIds.has(entry.id));
  const criterionScores = CRITERIA.map((criterion) => scoreCriterion(area, criterion, live));
  const triggers = AUTO_FAILS.map(({ id }) => ({ id, ...TRIGGERS[id](area, open, excused) }));
  const isLenient = isIntegrationOnly(area) && (area.isSpared || catchesEnough(area, excused));
  const blocking = new Set([
    ...triggers.flatMap((trigger) => trigger.proof),
    ...criterionScores.flatMap((score) => behindZero(score, isLenient)),
    ...open.filter(
      (entry) =>
        entry.info.fatal ||
        entry.setting === 'high' ||
        (change && entry.blocksChange) ||
        (strict && isSevereByDefault(entry)),
    ),
  ]);
  return { criterionScores, score: sum(criterionScores, (score) => score.points), triggers, blocking, isLenient };
}

/** The severe findings of a criterion that earned nothing on a pattern of findings. */
function behindZero({ criterion, points, withheld, costs, isBorrowed }: CriterionScore, isLenient: boolean): Entry[] {
  if (points + withheld > 0 || costs.size < PATTERN || isBorrowed) return [];
  if (criterion.category === 'mutation_resistance' && isLenient) return [];
  return [...costs.keys()].filter(
    (entry) => entry.info.criterion === criterion.id && mayBlock(entry) && isSevereByDefault(entry),
  );
}

const LEAST_CAUGHT = 1 / 4;

/** Integration tests check loosely, but those that catch next to nothing of what they reach have no such excuse. */
function catchesEnough({ mutants }: Area, excused: Entry[]): boolean {
  const mended = new Set(excused.map((entry) => entry.mutantId));
  const reached = mutants.filter((mutant) => mutant.status !== 'no-coverage');
  const caught = reached.filter((mutant) => isCreditedKill(mutant) || mended.has(mutant.id));
  return weightOf(caught) >= weightOf(reached) * LEAST_CAUGHT;
}

export function isIntegrationOnly({ observed, holds }: Area): boolean {
  const withTests = observed.evidence.testFiles.filter((file) => file.tests.length > 0);
  const own = withTests.filter(({ file }) => holds(file));
  const files = own.length > 0 ? own : withTests;
  return files.length > 0 && files.every((file) => file.layer !== 'unit');
}

export interface PackageAssessment extends WorkspacePackage, Assessment {
  /** Too much of it is unmeasured, and nothing blocks. It neither passes nor fails. */
  isUndecided: boolean;
}

/** The files that the arguments and `--project` select. */
export function selectedFiles(observed: Observations): (file: string) => boolean {
  const inScope = observed.evidence.only?.inScope && new Set(observed.evidence.only.inScope);
  const isInProjects = filesOfProjects(observed);
  return (file) => (inScope?.has(file) ?? true) && isInProjects(file);
}

/** A name that is no package's is a project of the test framework, which the run has already narrowed to. */
function filesOfProjects({ evidence, packageOf }: Observations): (file: string) => boolean {
  const names = evidence.only?.projects ?? [];
  const selected = names.map(
    (wanted) => evidence.packages.find(({ name, dir }) => wanted === name || wanted === dir)?.dir,
  );
  if (names.length === 0 || selected.includes(undefined)) return () => true;
  return (file) => selected.includes(packageOf(file)?.dir ?? '\0');
}

/** Files belong to packages by location alone; reach and kills come from the tests of every package. */
export function assessPackages(
  observed: Observations,
  isSelected: (file: string) => boolean,
  listed: Entry[],
  all: Entry[],
): PackageAssessment[] {
  const files = [...observed.sources, ...observed.evidence.testFiles]
    .map(({ file }) => file)
    .filter((file) => observed.scope.hasFile(file));
  const inReview = new Set(
    [...files, ...listed.map(({ file }) => file)].filter(isSelected).map((file) => observed.packageOf(file)),
  );
  return observed.evidence.packages
    .filter((workspace) => inReview.has(workspace))
    .sort((a, b) => byText(a.dir, b.dir))
    .map((workspace) => {
      const area = areaOf(observed, (file) => observed.packageOf(file) === workspace);
      const assessment = assessArea(area, listed, all);
      const isBlind = baselineVersion(observed.evidence) >= 2 && tooMuchUnmeasured(area) !== null;
      return { ...workspace, ...assessment, isUndecided: isBlind && assessment.atBest.blocking.size === 0 };
    });
}

export function describePackage(
  { name, dir, actual, deciding, approved, isUndecided }: PackageAssessment,
  reviewHasScore: boolean,
): PackageResult {
  const hasScore = reviewHasScore && !isUndecided;
  const pointsIn = (id: CategoryId): number =>
    sum(actual.criterionScores, ({ criterion, points }) => (criterion.category === id ? points : 0));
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
