// A reporter or a teardown of the project's own can fail a run whose tests all pass. Trials have neither.
import type { TestFileRef } from '../../model/project.js';
import type { Runner, WholeRun } from '../../runner/trial.js';
import { needsAllowing } from '../../sandbox/acts.js';
import { BuildError } from '../../sandbox/sandbox.js';
import type { Attempt, Outcome, TestFile } from './attempt.js';
import { refusedOutcome, whyBarred } from './read-trial.js';
import { editedText, type JudgeContext } from './real-edit.js';

/** Returns a function that judges a survivor by the exit code of a run with its real edit. It takes the attempts that could differ. */
export function wholeRunJudge(
  runner: Runner,
  judges: TestFile[],
  { texts, allow }: JudgeContext,
): (attempts: Attempt[]) => Promise<Outcome> {
  const controls = new Map<string, WholeRun>();
  const controlOf = async (files: TestFileRef[]): Promise<WholeRun> => {
    const key = JSON.stringify(files);
    if (!controls.has(key)) controls.set(key, await runner.runWhole(files));
    return controls.get(key)!;
  };

  return async (attempts) => {
    const { mutant, testFile } = attempts[0]!;
    const reaching = attempts.map((attempt) => attempt.testFile.dryRun.file);
    // A reporter may insist on the whole suite.
    const files = (await controlOf(reaching)).isGreen ? reaching : judges.map(({ dryRun }) => dryRun.file);
    const control = await controlOf(files);
    // A run that is red anyway can tell no more than its tests have.
    if (!control.isGreen) return { status: 'survived' };
    const barring = control.acts.filter(needsAllowing);
    if (barring.length > 0) return { status: 'not-measured', note: whyBarred('The whole run', barring, allow) };

    const overlay = new Map([[mutant.file, editedText(texts[mutant.file]!, mutant)]]);
    const edit = { overlay, permit: control.acts, patienceMs: 60_000 + 10 * control.ms };
    try {
      for (let reds = 0; reds < 2; reds++) {
        const { isGreen, refused } = await runner.runWhole(files, edit);
        if (refused) return refusedOutcome(refused);
        if (isGreen) return { status: 'survived' };
      }
    } catch (error) {
      if (!(error instanceof BuildError)) throw error;
      return { status: 'not-measured', note: 'The build command fails with this edit.' };
    }
    return { status: 'killed', how: 'crash', credited: testFile.effective.size > 0 };
  };
}
