import { isCaught, type JudgedMutant, type Mutant, type Verdict } from '../../model/mutant.js';
import { OUTSIDE_TESTS, type TestFile } from './attempt.js';
import { judgeMutants, WITHOUT_EXTRAS, type Judging } from './judge-mutants.js';

/** A test whose only checks compare a call with itself. A table of cases has several indexes. */
export interface SelfComparison {
  testId: string;
  testFile: TestFile;
  indexes: number[];
}

const FIRST_WAVE = 8;

/**
 * Judging ends at a mutant's first killer, and these tests count as none. So each is tried by itself on the caught
 * mutants that it reaches: on all that have no credit yet, and on the others until it has failed once. Only a failed
 * comparison counts: a test with no check at all would crash as well.
 */
export async function trySelfComparisons(
  judged: JudgedMutant[],
  comparisons: SelfComparison[],
  judging: Judging,
): Promise<JudgedMutant[]> {
  const byId = new Map(judged.map((mutant) => [mutant.id, mutant]));
  const failsOnAny = async (comparison: SelfComparison, mutants: Mutant[]): Promise<boolean> => {
    const verdicts = await judgeMutants(mutants, { ...judging, judges: [narrowed(comparison)], ...WITHOUT_EXTRAS });
    const kills = verdicts.filter(
      ({ status, how, credited, killedBy }) => status === 'killed' && how === 'assertion' && credited && killedBy?.name,
    );
    for (const { id, status, killedBy, how, credited } of kills) {
      const before = byId.get(id)!;
      const kill: Partial<Verdict> = before.credited ? {} : { status, killedBy, how, credited };
      byId.set(id, { ...before, ...kill, failedComparisons: [...(before.failedComparisons ?? []), comparison.testId] });
    }
    return kills.length > 0;
  };
  const caught = judged.filter(isCaught);
  for (const comparison of caught.length > 0 ? comparisons : []) {
    const others = caught.filter(({ credited }) => credited);
    let hasFailed = await failsOnAny(
      comparison,
      caught.filter(({ credited }) => !credited),
    );
    for (let size = FIRST_WAVE; !hasFailed && others.length > 0; size *= 4)
      hasFailed = await failsOnAny(comparison, others.splice(0, size));
  }
  return [...byId.values()];
}

function narrowed({ testFile, indexes }: SelfComparison): TestFile {
  const hits = [...testFile.hits]
    .map(([probe, tests]) => [probe, tests.filter((test) => test === OUTSIDE_TESTS || indexes.includes(test))] as const)
    .filter(([, tests]) => tests.length > 0);
  return { ...testFile, effective: new Set(indexes), hits: new Map(hits) };
}
