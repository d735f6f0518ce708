// A kill that takes luck is no kill: a run that chance has a part in must be red every time.
import { isCaught } from '../../model/mutant.js';
import type { Instrumented } from '../../model/probes.js';
import type { TrialResult } from '../../runner/trial.js';
import type { Attempt } from './attempt.js';
import { readTrial } from './read-trial.js';

/** With random data, a mutant that is caught half the time passes for caught in one case of 128. Waiting for a timeout costs more. */
const RUNS = { withRandomData: 7, withRandomTimeouts: 3, withTraceOfChance: 2 };

/** Gives the first run that is not red, or else the last. */
export async function despiteChance(
  attempt: Attempt,
  code: Instrumented,
  run: () => Promise<TrialResult>,
): Promise<TrialResult> {
  let result = await run();
  const runs = runsNeeded(result, attempt, code);
  for (let done = 1; done < runs && isCaught(readTrial(result, attempt.testFile)); done++) result = await run();
  return result;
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
