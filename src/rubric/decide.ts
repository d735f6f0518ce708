import type { Evidence } from '../model/evidence.js';
import type { Review } from '../model/review.js';
import { OWN_VERSION } from '../project/own-package.js';
import { observe } from '../rules/evidence/observations.js';
import { judgePart } from './assess.js';
import { listAutoFails } from './auto-fail-results.js';
import { mendedInBaseline } from './baseline.js';
import { listCategories } from './categories.js';
import { byPlace } from './collections.js';
import { SCORING_VERSION } from './criteria.js';
import { type Entry, findEverything, keepListed } from './entries.js';
import { rankFixes } from './fixes.js';
import { fileIssues, summarise } from './issues.js';
import { listMutations } from './mutations.js';
import { describePackage, judgePackages, selectedFiles } from './packages.js';
import { partOf } from './part.js';
import { alertsOf, noticesOf } from './remarks.js';
import { outcomeOf } from './result.js';
import { rankFiles } from './risk.js';
import { describeScope } from './scope.js';
import { summariseSuite } from './suite.js';

/** Turns evidence into a review. The same evidence, in any order, gives the same review. */
export function decide(evidence: Evidence): Review {
  const observed = observe(evidence);
  const isRecheck = evidence.only?.mutant !== undefined;
  const isSelected = selectedFiles(observed);
  const all = evidence.mode === 'nothing' ? [] : findEverything(observed);
  const listed = isRecheck
    ? aboutTheMutant(evidence, all)
    : keepListed(observed, all).filter(({ file }) => isSelected(file) || evidence.failure?.file === file);

  const part = partOf(observed, isRecheck ? () => false : isSelected);
  const whole = judgePart(part, listed, all);
  const packages = isRecheck ? [] : judgePackages(observed, isSelected, listed, all);
  const blocking = new Set(isRecheck ? listed : [whole, ...packages].flatMap(({ deciding }) => [...deciding.blocking]));
  const outcome = outcomeOf(observed, whole, packages, blocking);
  const hasScore = outcome.score !== null;

  const autoFails = listAutoFails(evidence, whole, packages);
  const filed = fileIssues(part, listed, blocking, autoFails);
  const issues = filed.map(({ issue }) => issue);
  return {
    schema_version: '1.3.0',
    validator: {
      name: 'test-architect',
      version: OWN_VERSION,
      model: null,
      adl_schema: null,
      tokens: { input_tokens: 0, output_tokens: 0 },
    },
    target: evidence.target,
    launcher: evidence.commands?.start,
    timestamp: evidence.timestamp,
    result: {
      score: outcome.score,
      max_score: 100,
      decision: outcome.decision,
      threshold: evidence.threshold,
      reasoning: outcome.reasoning,
    },
    categories: listCategories(whole.actual.tallies, filed, hasScore),
    summary: summarise(issues),
    auto_fail: autoFails,
    mutations: listMutations(observed),
    fixes: rankFixes(observed, listed, hasScore ? whole.actual.tallies : [], blocking),
    files: rankFiles(part, issues),
    packages: packages.map((verdict) => describePackage(verdict, hasScore)),
    waivers: evidence.waivers
      .filter((waiver) => waiver.reason !== '' && part.holds(waiver.file) && observed.scope.hasFile(waiver.file))
      .sort(byPlace)
      .map(({ file, line, target, reason }) => ({ file_path: file, line_number: line, target, reason })),
    baseline: evidence.baseline && {
      known: issues.filter((issue) => issue.baselined).length,
      mended: mendedInBaseline(
        observed,
        evidence.baseline,
        new Set([...all, ...issues].map(({ id }) => id)),
        isSelected,
      ),
      score_without_known: hasScore ? whole.deciding.score : null,
    },
    alerts: alertsOf(evidence),
    notices: noticesOf(part),
    trend: null,
    suite: summariseSuite(part),
    scope: describeScope(part),
    seed: evidence.seed,
    scoring_version: SCORING_VERSION,
  };
}

/** `--mutant` asks one question, which no waiver, setting or baseline answers. */
function aboutTheMutant({ only, failure }: Evidence, entries: Entry[]): Entry[] {
  return entries
    .filter((entry) => (failure ? entry.info.fatal : entry.mutantId === only?.mutant))
    .map((entry) => ({ ...entry, waived: undefined, baselined: false, setting: undefined, inherited: false }));
}
