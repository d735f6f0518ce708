import type { Mutant } from '../../model/mutant.js';
import { limitsFor } from '../../runner/baseline.js';
import { BuildError, StartError, type Runner } from '../../runner/runner.js';
import { NOT_SET_UP } from '../../runner/sandbox/namespaces.js';
import type { Attempt, Jury, Outcome } from './attempt.js';
import { barredOutcome, refusedOutcome, whyBarred } from './containment.js';
import type { Docket } from './docket.js';
import { readTrial } from './read-trial.js';
import { editedText, type Court } from './real-edit.js';

/** Code that the config or global setup runs can reach any test, so Vitest starts anew on the real edit and every file judges. */
export async function judgeFromTheStart(
  runner: Runner,
  mutant: Mutant,
  juries: Jury[],
  { texts, allow }: Court,
): Promise<Docket> {
  const overlay = new Map([[mutant.file, editedText(texts[mutant.file] ?? '', mutant)]]);
  const attemptOf = (jury: Jury, outcome: Attempt['outcome']): Attempt => ({
    mutant,
    probes: undefined,
    jury,
    way: 'edit',
    tests: [],
    outcome,
  });
  const forAll = (outcomeOf: (jury: Jury) => Outcome): Docket =>
    juries.slice(0, 1).map((jury) => attemptOf(jury, outcomeOf(jury)));
  try {
    const barring = await runner.restartMutated(overlay);
    if (barring.length > 0)
      return forAll(() => ({ status: 'not-measured', note: whyBarred('Global setup', barring, allow) }));
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    const { refused, message } = error;
    if (refused) return forAll(() => refusedOutcome(refused));
    if (message.includes(NOT_SET_UP)) return forAll(() => ({ status: 'not-measured', note: NOT_SET_UP }));
    if (error instanceof BuildError)
      return forAll(() => ({ status: 'not-measured', note: 'The build command fails with this edit.' }));
    return forAll((jury) => ({ status: 'killed', how: 'crash', credited: jury.effective.size > 0 }));
  }
  const docket: Docket = [];
  for (const jury of juries) {
    const trial = { file: jury.baseline.file, overlay, ...limitsFor(jury.baseline, 2) };
    const outcome = jury.barredBy.length > 0 ? barredOutcome(jury, allow) : readTrial(await runner.run(trial), jury);
    docket.push(attemptOf(jury, outcome));
    if (outcome.credited) break;
  }
  return docket;
}
