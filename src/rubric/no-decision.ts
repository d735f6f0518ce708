import type { Evidence } from '../model/evidence.js';
import type { Family } from '../model/mutant.js';
import { byText } from '../project/paths.js';
import { isJudged } from '../rules/evidence/verdicts.js';
import { at, counted, errorLine } from '../rules/evidence/wording.js';
import { byPlace } from './collections.js';

const SCORED_FAMILIES: Family[] = ['logic', 'boundary', 'guard', 'body'];
const MOST_UNJUDGED = 1 / 5;
const FAIR_IN_FAMILY = 5;
const FAIR_IN_ALL = 30;
const GO_ON = 'Run again to continue, or raise --budget.';

/** Why too little was measured to decide, or null when there is enough. */
export function whyUndecided(evidence: Evidence): string | null {
  if (!evidence.run) return null;
  if (evidence.leftOut?.lostKills) return `The budget ended before lost kills were looked for. ${GO_ON}`;
  return (
    tooManyUnjudged(evidence) ??
    allStopped(evidence) ??
    (isFairSample(evidence) ? null : `The budget ended before a fair sample was measured. ${GO_ON}`)
  );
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
