import { limitsFor, sameCounts, sameStates, type ProbedCode } from '../../runner/baseline.js';
import type { Runner } from '../../runner/runner.js';
import { testMs, type Jury } from './attempt.js';

/** The check costs one run of the file's tests. Past this, a new worker is the cheaper way. */
const MOST_TEST_MS = 600;

const declined = new WeakSet<Jury>();

/**
 * Whether the file may be judged in a worker that other files have used, which has their packages loaded already.
 * The first time it meets such a worker, an unmutated run has to repeat its own first run, probe for probe.
 */
export async function borrowWorker(runner: Runner, jury: Jury, code: ProbedCode): Promise<boolean> {
  const { baseline } = jury;
  if (declined.has(jury) || baseline.noisy || testMs(baseline.result.tests) > MOST_TEST_MS) return false;
  const trial = {
    file: baseline.file,
    overlay: code.texts,
    warm: true,
    borrow: true,
    probes: { size: code.probeCount, observe: true },
    ...limitsFor(baseline),
  };
  if (!runner.wouldBorrow(trial)) return true;
  const check = await runner.run(trial);
  if (!check.staleCode && !check.refused && sameStates(check, baseline.result) && sameCounts(check, baseline.result))
    return true;
  declined.add(jury);
  await runner.reset();
  return false;
}
