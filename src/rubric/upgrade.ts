import { isComponent } from '../project/layout/names.js';
import { FINER_MUTATORS } from '../../mutators/index.js';
import type { Evidence } from '../model/evidence.js';
import type { RuleInfo } from '../model/finding.js';
import type { Mutant } from '../model/mutant.js';
import { touchedBy, type Observations } from '../rules/evidence/observations.js';
import type { EvidenceFinding } from '../rules/evidence/rule.js';
import { isDetected } from '../rules/evidence/verdicts.js';
import { SCORING_VERSION } from './criteria.js';

/** The scoring version whose findings the baseline holds. A change cannot lower it. Without a baseline, it is today's. */
export function baselineVersion({ baseline, baselineScoring = SCORING_VERSION, change }: Evidence): number {
  return baseline ? Math.max(baselineScoring, change?.baselineScoringAtBase ?? 0) : SCORING_VERSION;
}

/** Version 1 had these in the family `other`, and so reported them under another rule. */
function isForcedCondition({ engine, family, mutator }: Mutant): boolean {
  return engine === 'stryker' && family === 'logic' && mutator === 'ConditionalExpression';
}

/** These compare a change with its base, so they are never old debt, and no baseline could list them. */
const ABOUT_A_CHANGE = new Set(['untested-change', 'unnoticed-change', 'passes-without-change', 'lost-kill']);

/** Tells the findings that the baseline's scoring version could not have made. */
export function newerThanBaseline(observed: Observations): (finding: EvidenceFinding, rule: RuleInfo) => boolean {
  const version = baselineVersion(observed.evidence);
  const followsFromVersion2 = version < 2 ? consequencesOfVersion2(observed) : () => false;
  return (finding, rule) =>
    !ABOUT_A_CHANGE.has(rule.id) && ((rule.since ?? 1) > version || followsFromVersion2(finding, rule));
}

/** What the older rules find only since some tests lost their credit, real edits stand in for probes, and there are more mutants. */
function consequencesOfVersion2({
  evidence,
  tests,
  credited,
}: Observations): (finding: EvidenceFinding, rule: RuleInfo) => boolean {
  const helpers = new Set(evidence.testFiles.flatMap(({ file, isHelper }) => (isHelper ? file : [])));
  const lostCredit = (testId?: string | null): boolean => {
    const test = tests.get(testId ?? '');
    return (
      test !== undefined && (test.discounted !== undefined || (helpers.has(test.file) && test.kind !== 'effective'))
    );
  };
  const touched = touchedBy(evidence, ({ testId, state }) => state === 'passed' && lostCredit(testId));
  const mutants = new Map(
    [...evidence.mutants, ...evidence.lostKills.map(({ mutant }) => mutant)].map((each) => [each.id, each]),
  );
  return ({ file, testId, subjectId, mutantId = '' }, { id, criterion }) => {
    const mutant = mutants.get(mutantId);
    if (isComponent(file) || helpers.has(file) || FINER_MUTATORS.some(({ name }) => name === mutant?.mutator))
      return true;
    if (mutant)
      return (
        (id === 'uncaught-inversion' && isForcedCondition(mutant)) || (isDetected(mutant) && touched.loaded.has(file))
      );
    if (subjectId === undefined) return criterion === 'no_trivial_tests' && lostCredit(testId);
    return (
      touched.functions.has(subjectId) ||
      touched.sites.has(subjectId) ||
      touched.unprobed.has(file) ||
      credited.unprobed.has(file)
    );
  };
}
