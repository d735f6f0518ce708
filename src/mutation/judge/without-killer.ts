import { withoutKill, type JudgedMutant, type Verdict } from '../../model/mutant.js';
import { testRef } from '../../runner/dry-run.js';
import type { TestFile } from './attempt.js';
import { judgeMutants, WITHOUT_EXTRAS, type Judging } from './judge-mutants.js';

/**
 * A flake may show on one machine and not on the next. So for each kill by a test that could be flaky, a shard also
 * finds the verdict that it would have given had it seen that test waver.
 */
export async function withSecondVerdicts(
  judged: JudgedMutant[],
  mayBeFlaky: (testFile: TestFile) => boolean,
  judging: Judging,
): Promise<JudgedMutant[]> {
  const seconds = new Map<string, Verdict>();
  for (const testFile of judging.judges.filter(mayBeFlaky))
    for (const test of testFile.dryRun.result.ran) {
      const { id: testId } = testRef(testFile.dryRun, test);
      const kills = judged.filter(({ killedBy }) => killedBy?.id === testId);
      if (kills.length === 0) continue;
      const judges = judging.judges.map((each) => (each === testFile ? distrusting(each, test) : each));
      const mutants = kills.map(withoutKill);
      for (const mutant of await judgeMutants(mutants, { ...judging, ...WITHOUT_EXTRAS, judges })) {
        const { status, killedBy, how, credited, reason, unprobed, nearestTest, note, refused } = mutant;
        seconds.set(mutant.id, { status, killedBy, how, credited, reason, unprobed, nearestTest, note, refused });
      }
    }
  return judged.map((mutant) =>
    seconds.has(mutant.id) ? { ...mutant, withoutKiller: seconds.get(mutant.id) } : mutant,
  );
}

function distrusting(testFile: TestFile, test: number): TestFile {
  const { dryRun, effective } = testFile;
  return {
    ...testFile,
    dryRun: { ...dryRun, unreliable: [...dryRun.unreliable, test] },
    effective: new Set([...effective].filter((index) => index !== test)),
  };
}
