import os from 'node:os';
import { judgeWithStockRunner, refuseUnfitStockRunner } from '../mutation/stryker/stock-runner.js';
import { makeCopy } from '../project/copy/disposable-copy.js';
import type { MeasureOptions } from './measure.js';
import type { Request } from './request.js';
import type { Workbench } from './workbench.js';

/** Hands Stryker's mutants to its own Vitest runner, in a copy of their own that Stryker may rewrite. */
export function stockJudge({ root, omit, signal, workers = os.availableParallelism() }: Request, { project, pool }: Workbench): MeasureOptions['judgeStrykers'] {
  const vitestVersion = pool.first.info.version;
  refuseUnfitStockRunner(vitestVersion);
  return async (mutants, juries, placeTest) => {
    if (mutants.length === 0) return [];
    const tests = juries.flatMap(({ baseline, effective }) => baseline.result.ran.map((test) => ({ ...placeTest(baseline, test), effective: effective.has(test) })));
    const copy = await makeCopy(root, { omit, signal });
    try {
      const verdicts = await judgeWithStockRunner({ dir: copy.dir, project, mutants, tests, workers, vitestVersion, signal });
      return mutants.map((mutant) => ({ ...mutant, status: 'not-measured', ...verdicts.get(mutant.id) }));
    } finally {
      copy.remove();
    }
  };
}
