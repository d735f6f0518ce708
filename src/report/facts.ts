import type { Mutation, Review, Suite } from '../model/review.js';
import type { ContainmentLayer } from '../model/run.js';
import { isDetected, isJudged } from '../rules/evidence/verdicts.js';
import { isUncredited } from './survivor.js';
import { counted, percent, shortCommit } from './wording.js';

/** Sentences about a review that several formats share. They are plain text: each format escapes them. */

export function scopeFact({ scope, seed }: Review): string {
  return [
    scope.mode === 'static' ? 'nothing was run' : `${scope.depth} depth`,
    scope.since && `changes since ${scope.since.ref}`,
    scope.projects && `only ${scope.projects.join(', ')}`,
    scope.files && `only ${scope.files[0]}${scope.files.length > 1 ? ` and ${scope.files.length - 1} more` : ''}`,
    scope.mode !== 'static' && `seed ${seed}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function testsFact({ suite }: Review): string {
  const details = [
    suite.failed > 0 && `${suite.failed} failing`,
    suite.skipped > 0 && `${suite.skipped} skipped`,
    suite.ineffective > 0 && `${suite.ineffective} ineffective`,
    suite.type_tests > 0 && counted(suite.type_tests, 'type test'),
  ].filter(Boolean);
  return `${suite.tests} in ${counted(suite.test_files, 'file')}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
}

export function coverageFact({ suite: { coverage } }: Review): string | null {
  if (!coverage || coverage.lines === null) return null;
  const branches = coverage.branches === null ? '' : `, ${percent(coverage.branches)} of branches`;
  return `${percent(coverage.lines)} of lines${branches} (${coverage.source === 'estimate' ? 'estimated' : coverage.source})`;
}

const isInScope = ({ widened, from_base }: Mutation): boolean => !widened && !from_base;

/** Counts only the mutants behind the mutation score, so that the figures of the line agree. */
export function mutantsFact(review: Review): string | null {
  const { mutations, suite } = review;
  if (mutations.length === 0) return null;
  const inScope = mutations.filter(isInScope);
  const unjudged = inScope.filter(({ status }) => status === 'not-measured').length;
  const outside = mutations.filter((each) => !isInScope(each) && isJudged(each)).length;
  return [
    caughtAndScore(inScope.filter(isJudged), scoreToShow(review), suite),
    unjudged > 0 && `${unjudged} not measured`,
    outside > 0 && `${outside} outside the change not scored`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** The score in the report has been rounded once already: 25 of 77 is 32.5 there, and must not be shown as 33%. */
export function scoreToShow({ mutations, suite: { mutation_score: score } }: Review): number | null {
  const judged = mutations.filter(isInScope).filter(isJudged);
  if (score === null || judged.length === 0 || judged.some(({ weight }) => weight !== 1)) return score;
  return (judged.filter(isDetected).length / judged.length) * 100;
}

function caughtAndScore(judged: Mutation[], score: number | null, { mutation_margin: margin }: Suite): string {
  if (judged.length === 0) return 'none to score';
  const caught = judged.filter(isDetected).length;
  const uncredited = judged.filter(isUncredited).length;
  const within = margin ? ` ±${Math.max(1, Math.round(margin))}` : '';
  // The mutants of a sample differ in weight, so their plain count would give another percentage.
  if (score !== null && judged.some(({ weight }) => weight !== 1))
    return `mutation score ${percent(score)}${within}, from a weighted sample of ${judged.length}${uncredited > 0 ? ` (${uncredited} caught only by ineffective tests)` : ''}`;
  const counts = `${caught} of ${judged.length} caught${uncredited > 0 ? ` (${uncredited} by ineffective tests)` : ''}`;
  return score === null ? counts : `${counts}, mutation score ${percent(score)}${within}`;
}

export function issuesFact({ summary: { total_issues, by_priority } }: Review): string {
  if (total_issues === 0) return 'none';
  return `${total_issues} (${by_priority.critical} critical, ${by_priority.suggested} suggested, ${by_priority.backlog} backlog)`;
}

function trendFact({ trend, result }: Review): string | null {
  if (!trend) return null;
  const { commit, timestamp, score } = trend.since;
  const moved =
    result.score === null || result.score === score ? 'score unchanged' : `score ${score} → ${result.score}`;
  const when = timestamp.slice(0, 10) + (commit ? ` (${shortCommit(commit)})` : '');
  return `${counted(trend.new_issues.length, 'new issue')}, ${trend.mended_issues.length} mended, ${moved} since ${when}`;
}

function baselineFact({ baseline, launcher = 'test-architect' }: Review): string | null {
  if (!baseline) return null;
  const score = baseline.score_without_known === null ? '' : `, on a score of ${baseline.score_without_known}`;
  const mended =
    baseline.mended.length > 0
      ? `; ${baseline.mended.length} mended since, which \`${launcher} baseline\` would drop`
      : '';
  return `decided as if ${counted(baseline.known, 'known issue')} were mended${score}${mended}`;
}

function budgetFact({ scope: { left_out } }: Review): string | null {
  if (!left_out) return null;
  const parts = [
    left_out.mutants > 0 && counted(left_out.mutants, 'mutant'),
    left_out.independence_files > 0 && `the order checks of ${counted(left_out.independence_files, 'test file')}`,
  ].filter(Boolean);
  return parts.length > 0 ? `ended early and left out ${parts.join(' and ')}; run again to continue` : null;
}

function unmeasuredFact({ scope: { not_measured } }: Review): string | null {
  const [first] = not_measured;
  if (!first) return null;
  return `${first.file_path} (${first.why})${not_measured.length > 1 ? ` and ${counted(not_measured.length - 1, 'more file')}` : ''}`;
}

export function describeLayers(layers: ContainmentLayer[]): string {
  return layers.includes('os') ? 'by the operating system and the guard inside Node' : 'by the guard inside Node alone';
}

export function containmentFact({ scope: { containment }, mutations }: Review): string | null {
  if (!containment) return null;
  const layers = describeLayers(containment);
  const stopped = mutations.filter(({ refused }) => refused).length;
  return stopped > 0 ? `${layers}; ${counted(stopped, 'mutant')} stopped and ignored` : layers;
}

export type Fact = [label: string, text: string];

export function present(facts: [string, string | null][]): Fact[] {
  return facts.filter((fact): fact is Fact => fact[1] !== null);
}

/** What qualifies the result: the trend, the baseline, waivers, and what was left out. */
export function caveats(review: Review): Fact[] {
  return present([
    ['Trend', trendFact(review)],
    ['Baseline', baselineFact(review)],
    ['Waivers', review.waivers.length > 0 ? `${review.waivers.length} in place` : null],
    ['Budget', budgetFact(review)],
    ['Unmeasured', unmeasuredFact(review)],
  ]);
}

export function autoFailsFact({ auto_fail }: Review): string {
  const quiet = auto_fail.filter(({ triggered }) => !triggered);
  const unmeasured = quiet.filter(({ measured }) => !measured).map(({ id }) => id);
  const triggered = auto_fail.length - quiet.length;
  if (triggered === 0 && unmeasured.length === 0) return `all ${quiet.length} clear`;
  return [
    triggered > 0 && `${triggered} triggered`,
    quiet.length > unmeasured.length && `${quiet.length - unmeasured.length} clear`,
    unmeasured.length > 0 && `${unmeasured.join(', ')} not measured`,
  ]
    .filter(Boolean)
    .join(', ');
}
