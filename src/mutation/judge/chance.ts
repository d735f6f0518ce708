// A kill that takes luck is no kill: a run that chance has a part in must be red every time.
import { isCaught } from '../../model/mutant.js';
import type { Instrumented } from '../../model/probes.js';
import type { TrialResult } from '../../runner/trial.js';
import type { Attempt } from './attempt.js';
import { controlTests } from './control.js';
import { readTrial } from './read-trial.js';

/** With random data, a mutant that is caught half the time passes for caught in one case of 128. Waiting for a timeout costs more. */
export const RUNS = { withRandomData: 7, withRandomTimeouts: 3, withTraceOfChance: 2 };

/**
 * Gives the first run that is not red, or else one that is. `runSome` lets the killer be repeated without the other
 * tests, which may be slow, and may be all that draws.
 */
export async function despiteChance(
  attempt: Attempt,
  code: Instrumented,
  run: () => Promise<TrialResult>,
  runSome?: (tests: number[]) => Promise<TrialResult>,
): Promise<TrialResult> {
  const isRed = (result: TrialResult): boolean => isCaught(readTrial(result, attempt.testFile));
  const repeat = async (first: TrialResult, again: typeof run, done: number): Promise<TrialResult> => {
    let result = first;
    for (let left = runsNeeded(first, attempt, code) - done; left > 0 && isRed(result); left--) result = await again();
    return result;
  };
  const first = await run();
  if (!isRed(first) || runsNeeded(first, attempt, code) === 1) return first;
  const killers = runSome && controlTests(attempt, first, readTrial(first, attempt.testFile), true);
  if (killers && killers.length < first.ran.length) {
    const alone = (): Promise<TrialResult> => runSome(killers);
    const last = await repeat(await alone(), alone, 2);
    if (isRed(last) && !last.staleCode) return first;
  }
  return repeat(first, run, 1);
}

/** Most numbers that other sources draw are ids, which decide nothing. Those that do show in the probes of unmutated runs. */
function runsNeeded(result: TrialResult, { mutant, testFile }: Attempt, { sources }: Instrumented): number {
  const { noisy, operandsVary, result: usual } = testFile.dryRun;
  const drawers = result.drawers ?? usual.drawers ?? [];
  const varies = noisy || operandsVary;
  if (
    drawers.some((file) => varies || file === mutant.file || file === testFile.dryRun.file.file || !sources.has(file))
  )
    return readTrial(result, testFile).status === 'timeout' && !result.isProved
      ? RUNS.withRandomTimeouts
      : RUNS.withRandomData;
  // In a crowd, a test that waits on the clock may have been woken late.
  const mayBeLate = result.isCrowded && (result.idleMs ?? 0) >= 1;
  return drawers.length > 0 || noisy || mayBeLate ? RUNS.withTraceOfChance : 1;
}
