import { groupBy, sum } from '../model/collections.js';
import type { Evidence } from '../model/evidence.js';
import type { Family } from '../model/mutant.js';
import type { Review, AutoFail } from '../model/review.js';
import { reviewAgain } from '../model/shell.js';
import { byPlace, byText } from '../project/paths.js';
import { describeEdit, explainGap } from '../rules/evidence/mutant-gap.js';
import type { Observations } from '../rules/evidence/observations.js';
import { isCreditedKill, isJudged } from '../rules/evidence/verdicts.js';
import { at, counted, nameTest, errorLine } from '../rules/evidence/wording.js';
import type { Area } from './area.js';
import type { Assessment, PackageAssessment } from './assess.js';
import { AUTO_FAILS } from './auto-fails.js';
import type { Entry } from './entries.js';
import { explainUnmeasured, mayBeCaughtUnseen, tooMuchUnmeasured } from './unmeasured.js';
import { baselineVersion } from './upgrade.js';

type Result = Pick<Review['result'], 'score' | 'decision' | 'reasoning'>;

export function resultOf(area: Area, whole: Assessment, packages: PackageAssessment[], blocking: Set<Entry>): Result {
  const { observed } = area;
  const { mode, shard, only, change, threshold } = observed.evidence;
  const unscored = (decision: Result['decision'], reasoning: string): Result => ({
    score: null,
    decision,
    reasoning,
  });
  if (mode === 'nothing')
    return unscored(
      'APPROVED',
      `There is nothing to review: no code or test changed${change ? ` since ${change.ref}` : ''}.`,
    );
  if (mode === 'static')
    return unscored(null, 'The tests were read and not run, so there are findings but no score and no decision.');
  if (mode === 'shard')
    return unscored(
      null,
      `This is shard ${shard?.index} of ${shard?.total}. Merge all shards for a score and a decision.`,
    );
  if (only?.mutant !== undefined) return { score: null, ...recheck(observed, only.mutant) };
  const decided = packages.filter(({ isUndecided }) => !isUndecided);
  const undecided = whyUndecided(observed.evidence) ?? whyTooBlind(area, [whole, ...decided], blocking);
  if (undecided !== null) return unscored(null, undecided);

  const failing = decided.filter(({ approved }) => !approved);
  const open = packages.filter(({ isUndecided }) => isUndecided).map(({ name }) => name);
  const sentences = [
    scoreSentence(whole, threshold),
    blockingSentence([whole, ...packages], blocking),
    failing.length > 0 &&
      `${counted(failing.length, 'package')} of ${packages.length} must improve: ${failing.map(nameWithScore).join(', ')}.`,
    open.length > 0 && `Too little of ${open.join(', ')} could be measured for a decision there.`,
  ];
  return {
    score: whole.actual.score,
    decision: whole.approved && failing.length === 0 ? 'APPROVED' : 'IMPROVE',
    reasoning: sentences.filter(Boolean).join(' '),
  };
}

function nameWithScore({ name, actual }: PackageAssessment): string {
  return `${name} (${actual.score})`;
}

function scoreSentence({ actual, deciding }: Assessment, threshold: number): string {
  const standing = `${deciding.score >= threshold ? 'reaches' : 'is under'} the threshold of ${threshold}`;
  if (deciding === actual) return `The score of ${actual.score} ${standing}.`;
  return `The score is ${actual.score}. The decision is taken as if the findings of the baseline were mended, on ${deciding.score}, which ${standing}.`;
}

function blockingSentence(assessments: Assessment[], blocking: Set<Entry>): string {
  if (blocking.size === 0) return 'No issue is critical.';
  const triggered = assessments.flatMap(({ deciding }) => deciding.triggers).filter(({ proof }) => proof.length > 0);
  const proof = new Set(triggered.flatMap((trigger) => trigger.proof));
  const causes = [
    ...AUTO_FAILS.filter(({ id }) => triggered.some((trigger) => trigger.id === id)).map(
      ({ id, title }) => `${id} ${title}`,
    ),
    ...[
      ...groupBy(
        [...blocking].filter((entry) => !proof.has(entry)),
        (entry) => entry.info.title,
      ),
    ].map(([title, [first, ...rest]]) => `${title} (${at(first)}${rest.length > 0 ? ` and ${rest.length} more` : ''})`),
  ];
  return `${counted(blocking.size, 'critical issue')} must be mended: ${causes.join('; ')}.`;
}

function recheck(observed: Observations, id: string): Omit<Result, 'score'> {
  const { failure, mutants } = observed.evidence;
  if (failure) return { decision: 'IMPROVE', reasoning: `Mutant ${id} could not be tried, because no test ran.` };
  const mutant = mutants.find((candidate) => candidate.id === id);
  if (!mutant) return { decision: null, reasoning: `The project has no mutant ${id}.` };
  const subject = `Mutant ${id} at ${at(mutant)}, ${describeEdit(mutant)},`;
  if (!isJudged(mutant))
    return {
      decision: null,
      reasoning: `${subject} was not judged: ${mutant.ignoredBecause ?? mutant.note ?? mutant.status}`,
    };
  if (isCreditedKill(mutant))
    return {
      decision: 'APPROVED',
      reasoning: `${subject} is caught${mutant.killedBy ? ` by ${nameTest(mutant.killedBy)}` : ''}.`,
    };
  return { decision: 'IMPROVE', reasoning: `${subject} is not caught: ${explainGap(observed, mutant).detail}.` };
}

const SCORED_FAMILIES: Family[] = ['logic', 'boundary', 'guard', 'body'];
const MOST_UNJUDGED = 1 / 5;
const FAIR_IN_FAMILY = 5;
const FAIR_IN_ALL = 30;
const GO_ON = 'Run again to continue, or raise --budget.';

/** Why too little was measured to decide, or null when there is enough. */
export function whyUndecided(evidence: Evidence): string | null {
  if (!evidence.run) return null;
  if (evidence.lostKillsUnknown) return evidence.lostKillsUnknown;
  if (evidence.leftOut?.lostKills) return `The budget ended before lost kills were looked for. ${GO_ON}`;
  return (
    tooManyUnjudged(evidence) ??
    allStopped(evidence) ??
    (isFairSample(evidence) ? null : `The budget ended before a fair sample was measured. ${GO_ON}`)
  );
}

/** Code that could not be measured is our limit, so it never makes the decision IMPROVE. */
function whyTooBlind(area: Area, assessments: Assessment[], blocking: Set<Entry>): string | null {
  const { run, threshold } = area.observed.evidence;
  // A red suite is red however little of the code was seen.
  if (!run || [...blocking].some((entry) => entry.info.fatal)) return null;
  if (baselineVersion(area.observed.evidence) < 2) return null;
  const failing = assessments.filter(({ approved }) => !approved);
  const turnsOnIt =
    failing.length > 0 &&
    failing.every(
      ({ atBest: { score, blocking, criterionScores } }) =>
        blocking.size === 0 && score + sum(criterionScores, ({ withheld }) => withheld) >= threshold,
    );
  const tooMuch = tooMuchUnmeasured(area);
  if (tooMuch !== null || !turnsOnIt) return tooMuch;
  const charged = failing.flatMap(({ deciding }) => deciding.criterionScores.flatMap(({ costs }) => [...costs.keys()]));
  for (const entry of [...[...blocking].sort(byPlace), ...charged.sort(byPlace)]) {
    const test = mayBeCaughtUnseen(area.observed, entry);
    if (test)
      return `The decision depends on edits that no test here notices, such as the one at ${at(entry)}. ${test.file} may, but runs ${test.how} and was left out. Add ${JSON.stringify(entry.file)} to "exclude" in the config to review the rest.`;
  }
  return `Whether the score reaches the threshold of ${threshold} depends on logic that could not be measured. ${explainUnmeasured(area)}`;
}

function tooManyUnjudged({ mutants }: Evidence): string | null {
  const tried = mutants.filter((mutant) => mutant.status !== 'ignored' && !mutant.widened);
  const unjudged = tried.filter((mutant) => mutant.status === 'not-measured');
  const [first] = unjudged.toSorted((a, b) => byPlace(a, b) || byText(a.id, b.id));
  if (!first || unjudged.length <= tried.length * MOST_UNJUDGED) return null;
  return `${unjudged.length} of ${counted(tried.length, 'mutant')} could not be judged, which is over a fifth. At ${at(first)}: ${errorLine(first.note ?? '')}`;
}

function allStopped({ mutants }: Evidence): string | null {
  const [first] = mutants.filter(({ refused }) => refused).toSorted((a, b) => byPlace(a, b) || byText(a.id, b.id));
  return first && !mutants.some(isJudged)
    ? `Every mutant had to be stopped, so none was judged. At ${at(first)}: ${errorLine(first.note ?? '')}`
    : null;
}

function isFairSample({ leftOut, mutants, population, independence, depth }: Evidence): boolean {
  if (!leftOut) return true;
  if (leftOut.independenceFiles > 0 && !independence?.filesChecked.length) return false;
  if (leftOut.mutants === 0) return true;
  const judgedIn = (family: Family): number =>
    mutants.filter((mutant) => mutant.family === family && isJudged(mutant)).length;
  if (SCORED_FAMILIES.every((family) => judgedIn(family) >= population[family])) return true;
  const least = depth === 'quick' ? 1 : FAIR_IN_FAMILY;
  return (
    mutants.filter(isJudged).length >= FAIR_IN_ALL &&
    SCORED_FAMILIES.every((family) => judgedIn(family) >= Math.min(least, population[family]))
  );
}

/** An auto-fail of any package is an auto-fail of the whole. */
export function listAutoFails(evidence: Evidence, whole: Assessment, packages: PackageAssessment[]): AutoFail[] {
  const areas = [
    { ...whole, label: '' },
    ...packages.map((assessment) => ({ ...assessment, label: `In ${assessment.name}: ` })),
  ];
  return AUTO_FAILS.map(({ id, title }) => {
    if (evidence.only?.mutant !== undefined)
      return { id, title, triggered: false, measured: false, evidence: 'Only one mutant was tried.', issues: [] };
    const triggersOf = (side: 'actual' | 'deciding') =>
      areas.flatMap((area) =>
        area[side].triggers
          .filter((trigger) => trigger.id === id)
          .map((trigger) => ({ ...trigger, label: area.label })),
      );
    const all = triggersOf('actual');
    const fired = all.filter(({ proof }) => proof.length > 0);
    const shown = fired[0] ?? all[0];
    const proof = fired.flatMap((trigger) => trigger.proof);
    const baselined = fired.length > 0 && triggersOf('deciding').every((trigger) => trigger.proof.length === 0);
    return {
      id,
      title,
      triggered: fired.length > 0,
      measured: shown?.measured ?? false,
      baselined: baselined || undefined,
      evidence: `${shown?.label}${shown?.evidence}${baselined ? ' The baseline accepts this as known debt, so it does not block.' : ''}`,
      command: proof[0] && (proof[0].command ?? reviewCommand(evidence)),
      issues: [...new Set(proof.map((entry) => entry.id))],
    };
  });
}

function reviewCommand({ mode, change, only, commands }: Evidence): string {
  const flags = [
    ...(mode === 'static' ? ['--static'] : ['--depth', 'quick']),
    ...(change ? ['--since', change.ref] : []),
    ...(only?.projects ?? []).flatMap((name) => ['--project', name]),
  ];
  return reviewAgain(commands, flags);
}
