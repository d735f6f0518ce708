import type { Review } from '../model/review.js';
import { describeEdit, explainGap } from '../rules/evidence/mutant-gap.js';
import type { Observations } from '../rules/evidence/observations.js';
import { isCreditedKill, isJudged } from '../rules/evidence/verdicts.js';
import { at, counted, nameTest } from '../rules/evidence/wording.js';
import type { Verdict } from './assess.js';
import { AUTO_FAILS } from './auto-fails.js';
import { groupBy } from './collections.js';
import type { Entry } from './entries.js';
import { whyUndecided } from './no-decision.js';
import type { PackageVerdict } from './packages.js';

type Outcome = Pick<Review['result'], 'score' | 'decision' | 'reasoning'>;

export function outcomeOf(
  observed: Observations,
  whole: Verdict,
  packages: PackageVerdict[],
  blocking: Set<Entry>,
): Outcome {
  const { mode, shard, only, change, threshold } = observed.evidence;
  const unscored = (decision: Outcome['decision'], reasoning: string): Outcome => ({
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
  const undecided = whyUndecided(observed.evidence);
  if (undecided !== null) return unscored(null, undecided);

  const failing = packages.filter(({ approved }) => !approved);
  const sentences = [
    scoreSentence(whole, threshold),
    blockingSentence([whole, ...packages], blocking),
    failing.length > 0 &&
      `${counted(failing.length, 'package')} of ${packages.length} must improve: ${failing.map(nameWithScore).join(', ')}.`,
  ];
  return {
    score: whole.actual.score,
    decision: whole.approved && failing.length === 0 ? 'APPROVED' : 'IMPROVE',
    reasoning: sentences.filter(Boolean).join(' '),
  };
}

function nameWithScore({ name, actual }: PackageVerdict): string {
  return `${name} (${actual.score})`;
}

function scoreSentence({ actual, deciding }: Verdict, threshold: number): string {
  const standing = `${deciding.score >= threshold ? 'reaches' : 'is under'} the threshold of ${threshold}`;
  if (deciding === actual) return `The score of ${actual.score} ${standing}.`;
  return `The score is ${actual.score}. The decision is taken as if the findings of the baseline were mended, on ${deciding.score}, which ${standing}.`;
}

function blockingSentence(verdicts: Verdict[], blocking: Set<Entry>): string {
  if (blocking.size === 0) return 'No issue is critical.';
  const triggered = verdicts.flatMap(({ deciding }) => deciding.triggers).filter(({ proof }) => proof.length > 0);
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

function recheck(observed: Observations, id: string): Omit<Outcome, 'score'> {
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
