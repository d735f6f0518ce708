import type { Mutant } from '../../model/mutant.js';
import { limitsFor } from '../../runner/dry-run.js';
import type { Runner } from '../../runner/trial.js';
import { NOT_SET_UP } from '../../sandbox/namespaces.js';
import { BuildError, StartError } from '../../sandbox/sandbox.js';
import type { Attempt, MutantPlan, TestFile, Outcome } from './attempt.js';
import { barredOutcome, readTrial, refusedOutcome, whyBarred } from './read-trial.js';
import { editedText, type JudgeContext } from './real-edit.js';

/** Code that the config or global setup runs can reach any test, so the host starts anew on the real edit and every file judges. */
export async function judgeFromTheStart(
  runner: Runner,
  mutant: Mutant,
  judges: TestFile[],
  { texts, allow }: JudgeContext,
): Promise<MutantPlan> {
  const overlay = new Map([[mutant.file, editedText(texts[mutant.file] ?? '', mutant)]]);
  const attemptOf = (testFile: TestFile, outcome: Attempt['outcome']): Attempt => ({
    mutant,
    probes: undefined,
    testFile,
    way: 'edit',
    tests: [],
    outcome,
  });
  const forAll = (outcomeOf: (testFile: TestFile) => Outcome): MutantPlan =>
    judges.slice(0, 1).map((testFile) => attemptOf(testFile, outcomeOf(testFile)));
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
    return forAll((testFile) => ({ status: 'killed', how: 'crash', credited: testFile.effective.size > 0 }));
  }
  const plan: MutantPlan = [];
  for (const testFile of judges) {
    const trial = { file: testFile.dryRun.file, overlay, ...limitsFor(testFile.dryRun, 2) };
    const outcome =
      testFile.barredBy.length > 0 ? barredOutcome(testFile, allow) : readTrial(await runner.run(trial), testFile);
    plan.push(attemptOf(testFile, outcome));
    if (outcome.credited) break;
  }
  return plan;
}
