import type { Config } from '../../model/project.js';
import type { Baseline } from '../../runner/baseline.js';
import { describeAct, describeWithRemedy, needsAllowing, type Act } from '../../runner/sandbox/acts.js';
import type { Jury, Outcome } from './attempt.js';

/** What a test file's unmutated run does that no mutant may. With any such act, it judges no mutants. */
export function barringActs({ result }: Baseline): Act[] {
  return [...(result.acts ?? []).filter(needsAllowing), ...(result.refused ? [result.refused] : [])];
}

export function refusedOutcome(act: Act): Outcome {
  return {
    status: 'ignored',
    note: `It tried to ${describeAct(act)}, which the unmutated tests do not do, and was stopped.`,
  };
}

export function barredOutcome({ baseline, barredBy }: Jury, allow: Config['allow']): Outcome {
  return { status: 'not-measured', note: whyBarred(baseline.file.file, barredBy, allow) };
}

/** `who` is the subject of the sentence. */
export function whyBarred(who: string, acts: Act[], allow: Config['allow']): string {
  return `${who} judged no mutants, because the unmutated code would ${describeWithRemedy(acts, allow)}`;
}
