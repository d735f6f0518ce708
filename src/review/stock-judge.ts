import os from 'node:os';
import { judgeWithStockRunner, refuseUnfitStockRunner } from '../mutation/stryker/stock-runner.js';
import { describeAct, needsAllowing } from '../sandbox/acts.js';
import { openSandbox } from '../sandbox/sandbox.js';
import type { RunnableProject } from './load-project.js';
import type { MeasureOptions } from './measure.js';
import type { Request } from './request.js';

/** Hands Stryker's mutants to its own Vitest runner, in a sandbox of their own whose copy Stryker may rewrite. */
export function stockJudge(
  { root, omit, signal, workers = os.availableParallelism() }: Request,
  { project, pool }: RunnableProject,
): MeasureOptions['judgeStrykers'] {
  const { info, isolation, setup, setupActs } = pool.first;
  const frameworkVersion = info.version;
  refuseUnfitStockRunner(frameworkVersion);
  return async (mutants, judges, placeTest) => {
    if (mutants.length === 0) return [];
    // Only a teardown that has run shows what it does.
    if (setup.runs) await pool.first.restart();
    // Stryker's runner cannot be told to leave out a file's verdicts, nor say which mutant was stopped.
    const [barring] = [...judges.flatMap(({ barredBy }) => barredBy), ...setupActs().filter(needsAllowing)];
    if (barring) return { declined: `the tests would ${describeAct(barring)}` };
    const tests = judges.flatMap(({ dryRun, effective }) =>
      dryRun.result.ran.map((test) => ({ ...placeTest(dryRun, test), effective: effective.has(test) })),
    );
    const sandbox = await openSandbox({ root, omit, signal, config: project.config });
    try {
      sandbox.containment.usesNamespaces = isolation.isOn === true;
      const permit = [...setupActs(), ...judges.flatMap(({ dryRun }) => dryRun.result.acts ?? [])];
      const verdicts = await judgeWithStockRunner({
        sandbox,
        permit,
        project,
        mutants,
        tests,
        workers,
        frameworkVersion,
        signal,
      });
      if (!(verdicts instanceof Map)) return { declined: `a mutant tried to ${describeAct(verdicts)}` };
      return mutants.map((mutant) => ({ ...mutant, status: 'not-measured', ...verdicts.get(mutant.id) }));
    } finally {
      await sandbox.close();
    }
  };
}
