import os from 'node:os';
import { judgeWithStockRunner, refuseUnfitStockRunner } from '../mutation/stryker/stock-runner.js';
import { describeAct, needsAllowing } from '../runner/sandbox/acts.js';
import { prepareStage } from '../runner/stage.js';
import type { MeasureOptions } from './measure.js';
import type { Request } from './request.js';
import type { Workbench } from './workbench.js';

/** Hands Stryker's mutants to its own Vitest runner, in a sandbox of their own whose copy Stryker may rewrite. */
export function stockJudge(
  { root, omit, signal, workers = os.availableParallelism() }: Request,
  { project, pool }: Workbench,
): MeasureOptions['judgeStrykers'] {
  const { info, isolation, setup, setupActs } = pool.first;
  const vitestVersion = info.version;
  refuseUnfitStockRunner(vitestVersion);
  return async (mutants, juries, placeTest) => {
    if (mutants.length === 0) return [];
    // Only a teardown that has run shows what it does.
    if (setup.runs) await pool.first.restart();
    // Stryker's runner cannot be told to leave out a file's verdicts, nor say which mutant was stopped.
    const [barring] = [...juries.flatMap(({ barredBy }) => barredBy), ...setupActs().filter(needsAllowing)];
    if (barring) return { declined: `the tests would ${describeAct(barring)}` };
    const tests = juries.flatMap(({ baseline, effective }) =>
      baseline.result.ran.map((test) => ({ ...placeTest(baseline, test), effective: effective.has(test) })),
    );
    const stage = await prepareStage({ root, omit, signal, config: project.config });
    try {
      stage.sandbox.usesNamespaces = isolation.isOn === true;
      const permit = [...setupActs(), ...juries.flatMap(({ baseline }) => baseline.result.acts ?? [])];
      const verdicts = await judgeWithStockRunner({
        stage,
        permit,
        project,
        mutants,
        tests,
        workers,
        vitestVersion,
        signal,
      });
      if (!(verdicts instanceof Map)) return { declined: `a mutant tried to ${describeAct(verdicts)}` };
      return mutants.map((mutant) => ({ ...mutant, status: 'not-measured', ...verdicts.get(mutant.id) }));
    } finally {
      await stage.close();
    }
  };
}
