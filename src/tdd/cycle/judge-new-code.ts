import type { TestFileRun } from '../../model/run.js';
import { chooseMutants } from '../../mutation/make/choose-mutants.js';
import { describeChange } from '../../review/change/describe-change.js';
import type { Diff } from '../../review/change/diff.js';
import { measure } from '../../review/measure.js';
import { describeSurvivors } from './describe-survivors.js';
import type { PhaseInput } from './phase.js';

const SEED = 1;

/** Mutates the lines that the cycle added to its implementation, and runs the test files that load it. `runs` have probes. */
export async function judgeNewCode(
  { cycle, runnable, options }: PhaseInput,
  suite: TestFileRun[],
): Promise<{ warnings: string[]; runs: TestFileRun[] }> {
  const { impl, test, snapshots } = cycle;
  const before = snapshots.start.texts[impl] ?? null;
  const files = [{ now: impl, was: before === null ? null : impl }];
  const diff: Diff = { ref: '', base: '', files, outside: [], docsOnly: false, baseOverlay: new Map([[impl, before]]) };
  const change = await describeChange({ diff, ...runnable });
  const { mutants, notices } = await chooseMutants({
    ...runnable,
    depth: 'standard',
    seed: SEED,
    change,
    signal: options.signal,
  });
  const loaders = new Set([test, ...suite.filter(({ loaded }) => loaded.includes(impl)).map(({ file }) => file)]);
  const measured = await measure(runnable, {
    mutants: mutants.filter(({ widened }) => !widened),
    files: runnable.pool.first.info.testFiles.filter(({ file }) => loaders.has(file)),
    depth: 'quick',
    seed: SEED,
    checked: () => false,
    onProgress: options.onProgress,
  });
  return { warnings: [...describeSurvivors(measured.mutants), ...notices], runs: measured.run?.files ?? [] };
}
