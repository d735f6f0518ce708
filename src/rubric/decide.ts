import { conventionsOf } from '../frameworks/conventions.js';
import type { Evidence } from '../model/evidence.js';
import type { Review, Scope } from '../model/review.js';
import { OWN_VERSION } from '../project/own-package.js';
import { byPlace, byText } from '../project/paths.js';
import { observe } from '../rules/evidence/observations.js';
import { at, counted } from '../rules/evidence/wording.js';
import { areaOf, type Area } from './area.js';
import {
  type Assessment,
  assessArea,
  describePackage,
  assessPackages,
  selectedFiles,
  isIntegrationOnly,
} from './assess.js';
import { listHunks } from './change.js';
import { SCORING_VERSION } from './criteria.js';
import { mendedInBaseline, type Entry, findEverything, isLive, keepListed } from './entries.js';
import { rankFixes } from './fixes.js';
import { fileIssues, summarise } from './issues.js';
import { listMutations } from './mutations.js';
import { listCategories } from './points.js';
import { rankFiles } from './rankings.js';
import { listAutoFails, resultOf } from './result.js';
import { summariseSuite } from './suite.js';
import { leftOutFiles, tooMuchUnmeasured } from './unmeasured.js';
import { baselineVersion } from './upgrade.js';

/** Turns evidence into a review. The same evidence, in any order, gives the same review. */
export function decide(evidence: Evidence): Review {
  const observed = observe(evidence);
  const isRecheck = evidence.only?.mutant !== undefined;
  const isSelected = selectedFiles(observed);
  const all = evidence.mode === 'nothing' ? [] : findEverything(observed);
  const listed = isRecheck
    ? aboutTheMutant(evidence, all)
    : keepListed(observed, all).filter(({ file }) => isSelected(file) || evidence.failure?.file === file);

  const area = areaOf(observed, isRecheck ? () => false : isSelected);
  const whole = assessArea(area, listed, all);
  const packages = isRecheck ? [] : assessPackages(observed, isSelected, listed, all);
  const blocking = new Set(isRecheck ? listed : [whole, ...packages].flatMap(({ deciding }) => [...deciding.blocking]));
  const result = resultOf(area, whole, packages, blocking);
  const hasScore = result.score !== null;

  const autoFails = listAutoFails(evidence, whole, packages);
  const filed = fileIssues(area, listed, hasScore ? whole.actual.criterionScores : [], blocking, autoFails);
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
      score: result.score,
      max_score: 100,
      decision: result.decision,
      threshold: evidence.threshold,
      reasoning: result.reasoning,
    },
    categories: listCategories(whole.actual.criterionScores, filed, hasScore),
    summary: summarise(issues),
    auto_fail: autoFails,
    mutations: listMutations(observed),
    change: listHunks(area),
    fixes: rankFixes(observed, listed, hasScore ? whole.actual.criterionScores : [], blocking),
    files: rankFiles(area, issues),
    packages: packages.map((assessment) => describePackage(assessment, hasScore)),
    waivers: evidence.waivers
      .filter((waiver) => waiver.reason !== '' && area.holds(waiver.file) && observed.scope.hasFile(waiver.file))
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
    notices: noticesOf(area, whole, listed),
    trend: null,
    suite: summariseSuite(area),
    scope: describeScope(area),
    seed: evidence.seed,
    scoring_version: SCORING_VERSION,
  };
}

/** The ids of the mutants behind the findings that block. */
export function blockingMutants(evidence: Evidence): Set<string> {
  const { categories } = decide(evidence);
  const issues = categories.flatMap(({ findings }) => findings.flatMap((finding) => finding.issues));
  return new Set(issues.flatMap(({ priority, mutant }) => (priority === 'critical' && mutant ? [mutant] : [])));
}

/** `--mutant` asks one question, which no waiver, setting or baseline answers. */
function aboutTheMutant({ only, failure }: Evidence, entries: Entry[]): Entry[] {
  return entries
    .filter((entry) => (failure ? entry.info.fatal : entry.mutantId === only?.mutant))
    .map((entry) => ({
      ...entry,
      waived: undefined,
      baselined: false,
      isNewer: false,
      setting: undefined,
      inherited: false,
    }));
}

function describeScope(area: Area): Scope {
  const {
    observed: { evidence, sources, scope },
    holds,
  } = area;
  const { mode, depth, commit, change, only, shard, leftOut } = evidence;
  const reviewed = (files: { file: string }[]): string[] =>
    files
      .map(({ file }) => file)
      .filter((file) => holds(file) && scope.hasFile(file))
      .sort(byText);
  return {
    mode,
    depth,
    commit,
    since: change && { ref: change.ref, base: change.base },
    projects: only?.projects ?? null,
    files: only?.files,
    mutant: only?.mutant ?? null,
    shard: shard && { index: shard.index, total: shard.total },
    left_out: leftOut && { mutants: leftOut.mutants, independence_files: leftOut.independenceFiles },
    rules_off: Object.keys(evidence.ruleSettings)
      .filter((rule) => evidence.ruleSettings[rule] === 'off')
      .sort(byText),
    containment: evidence.run?.containment,
    source_files: reviewed(sources),
    test_files: reviewed(evidence.testFiles.filter(({ isHelper }) => !isHelper)),
    not_measured: [...evidence.unmeasured.filter(({ file }) => !only?.files || holds(file)), ...leftOutFiles(area)]
      .sort((a, b) => byText(a.file, b.file))
      .map(({ file, why }) => ({ file_path: file, why })),
    tests_left_out: evidence.run?.leftOut?.tests.map(({ file, how }) => ({ file_path: file, why: `it runs ${how}` })),
  };
}

const WAIVERS_NAMED = 5;

/** What a reviewer must see first: the change excuses findings instead of mending them. */
function alertsOf({ change }: Evidence): string[] {
  if (!change) return [];
  const waivers = change.addedWaivers.toSorted(byPlace).map((waiver) => `${waiver.target} at ${at(waiver)}`);
  const named = [...waivers.slice(0, WAIVERS_NAMED), ...(waivers.length > WAIVERS_NAMED ? ['…'] : [])].join(', ');
  return [
    ...(change.loosenings ?? []),
    ...(change.baselineGrowth > 0
      ? [`This change adds ${counted(change.baselineGrowth, 'finding')} to the baseline.`]
      : []),
    ...(waivers.length > 0 ? [`This change adds ${counted(waivers.length, 'waiver')}: ${named}.`] : []),
  ];
}

function noticesOf(area: Area, whole: Assessment, listed: Entry[]): string[] {
  const { evidence } = area.observed;
  const { run, notices, only, mode } = evidence;
  if (!run || mode !== 'review' || only?.mutant !== undefined) return notices;
  const own = [upgradeNotice(area, listed), coverageNotice(evidence), integrationNotice(area, whole)];
  return [...notices, ...own.filter((notice) => notice !== null)];
}

function upgradeNotice(area: Area, listed: Entry[]): string | null {
  const { evidence } = area.observed;
  const version = baselineVersion(evidence);
  if (version >= SCORING_VERSION) return null;
  const spared = listed.filter((entry) => entry.isNewer && isLive(entry)).length;
  const blind = tooMuchUnmeasured(area);
  return (
    `The baseline was written under scoring version ${version}. What only version ${SCORING_VERSION} can find ` +
    `(${counted(spared, 'finding')} here) does not block until you run \`${evidence.commands?.start ?? 'test-architect'} baseline\` again.` +
    (blind ? ` Without that baseline there would be no decision. ${blind}` : '')
  );
}

function coverageNotice({ run, change, only, testSetup }: Evidence): string | null {
  // The review of a change or of named files never asks a provider, so none would help.
  if (change || only?.files || run?.coverage.source !== 'estimate') return null;
  if (run.hasCoverageProvider)
    return "Coverage is an estimate: the project's coverage provider failed, cannot see the whole suite in one run, or had no time in the budget.";
  const { title, advice } = conventionsOf(testSetup);
  return advice.coverageProvider
    ? `Coverage is an estimate. For exact figures, add a coverage provider such as \`${advice.coverageProvider}\`.`
    : `With ${title}, coverage is an estimate from the blocks that the tests entered.`;
}

function integrationNotice(area: Area, { deciding }: Assessment): string | null {
  if (!isIntegrationOnly(area)) return null;
  return deciding.isLenient
    ? 'Every test is an integration or end-to-end test, so no mutation criterion blocks alone. Consider adding unit tests for faster feedback.'
    : 'Every test is an integration or end-to-end test, but they catch under a quarter of the mutants that they reach, so they are judged as unit tests are.';
}
