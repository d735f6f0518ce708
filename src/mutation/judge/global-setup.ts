import type { Mutant } from '../../model/mutant.js';
import { limitsFor } from '../../runner/baseline.js';
import { BuildError, StartError, type Runner } from '../../runner/runner.js';
import type { Attempt, Jury } from './attempt.js';
import type { Docket } from './docket.js';
import { readTrial } from './read-trial.js';
import { editedText, type Court } from './real-edit.js';

/** Code that the config or global setup runs can reach any test, so Vitest starts anew on the real edit and every file judges. */
export async function judgeFromTheStart(runner: Runner, mutant: Mutant, juries: Jury[], { texts }: Court): Promise<Docket> {
  const overlay = new Map([[mutant.file, editedText(texts[mutant.file] ?? '', mutant)]]);
  const attemptOf = (jury: Jury, outcome: Attempt['outcome']): Attempt => ({ mutant, probes: undefined, jury, way: 'edit', tests: [], outcome });
  try {
    await runner.restart(overlay);
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    if (error instanceof BuildError) return juries.slice(0, 1).map((jury) => attemptOf(jury, { status: 'not-measured', note: 'The build command fails with this edit.' }));
    return juries.slice(0, 1).map((jury) => attemptOf(jury, { status: 'killed', how: 'crash', credited: jury.effective.size > 0 }));
  }
  const docket: Docket = [];
  for (const jury of juries) {
    const outcome = readTrial(await runner.run({ file: jury.baseline.file, overlay, ...limitsFor(jury.baseline, 2) }), jury);
    docket.push(attemptOf(jury, outcome));
    if (outcome.credited) break;
  }
  return docket;
}
