// Some compilers, such as Angular's, read the sources once, as the host starts. They never see an overlay that comes later.
import { FALLBACK_PROBES_PATH } from '../model/probes.js';
import type { Isolation } from './isolation.js';
import type { Trial, TrialResult } from './trial.js';

type Run = (trial: Trial) => Promise<TrialResult>;

/** The modules that ran without the overlay's probes, or with probes where it has a real edit. */
function staleIn({ compiled = [] }: TrialResult, { overlay }: Trial): string[] {
  const isInstrumented = (file: string): boolean | undefined => overlay?.get(file)?.includes(FALLBACK_PROBES_PATH);
  return compiled
    .filter(({ file, hasProbes }) => hasProbes !== (isInstrumented(file) ?? hasProbes))
    .map(({ file }) => file);
}

/**
 * Proves that each new worker ran the overlay. Where it did not, the trial is repeated on a host that has started on
 * that overlay. If that helps, the project's hosts do so from then on. What is left is the result's `stale`.
 */
export function provingOverlay(run: Run, reset: () => Promise<void>, { compilesOnce, neverCompiled }: Isolation): Run {
  return async (trial) => {
    const { project } = trial.file;
    const hadRestart = compilesOnce.has(project);
    const result = await run({ ...trial, startsHost: hadRestart });
    const stale = staleIn(result, trial);
    if (hadRestart || stale.every((file) => neverCompiled.has(file))) return { ...result, stale };
    await reset();
    const again = await run({ ...trial, startsHost: true });
    const left = staleIn(again, trial);
    if (left.length < stale.length) compilesOnce.add(project);
    for (const file of left) neverCompiled.add(file);
    return { ...again, stale: left };
  };
}
