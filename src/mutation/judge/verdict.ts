import { isCaught, type Mutant, type TestRef, type Verdict } from '../../model/mutant.js';
import type { Instrumented } from '../../model/probes.js';
import { WHOLE_FILE, type DryRun } from '../../runner/dry-run.js';
import {
  decisiveAttempts,
  isOwnTestFile,
  OUTSIDE_TESTS,
  type Attempt,
  type MutantPlan,
  type TestFile,
} from './attempt.js';

export type PlaceTest = (dryRun: DryRun, index: number) => TestRef;

export function verdictOf(
  mutant: Mutant,
  plan: MutantPlan,
  judges: TestFile[],
  code: Instrumented,
  placeTest: PlaceTest,
): Verdict {
  const [decisive] = decisiveAttempts(plan);
  if (decisive?.outcome && isCaught(decisive.outcome)) {
    const { status, test = WHOLE_FILE, how, credited } = decisive.outcome;
    return { status, killedBy: placeTest(decisive.testFile.dryRun, test), how, credited };
  }
  const refused = plan.find(({ outcome }) => outcome?.status === 'ignored');
  if (refused) return { status: 'ignored', note: refused.outcome?.note, refused: true };
  const unmeasured = plan.find(({ outcome }) => outcome?.status !== 'survived');
  if (unmeasured) return { status: 'not-measured', note: unmeasured.outcome?.note };

  const nearest = nearestTest(mutant, judges, code);
  const nearestRef = nearest ? { nearestTest: placeTest(nearest.testFile.dryRun, nearest.test) } : {};
  if (plan.every(({ isUnreached }) => isUnreached)) return { status: 'no-coverage', ...nearestRef };
  const reason = plan.some(differed) ? 'not-asserted' : 'never-differs';
  const isUnprobed = plan.every(({ isUnreached, testFile }) => isUnreached || !testFile.dryRun.probed);
  const isAssumed = reason === 'not-asserted' && !plan.some((each) => each.testFile.dryRun.probed && differed(each));
  const unprobed = isUnprobed || (isAssumed && 'in-part');
  return { status: 'survived', reason, ...(unprobed ? { unprobed } : {}), ...nearestRef };
}

function differed({ probes, testFile, way, tests, isUnreached, differsInCompany }: Attempt): boolean {
  if (isUnreached) return false;
  if (differsInCompany !== undefined) return differsInCompany;
  if (typeof probes?.differed !== 'number' || !testFile.dryRun.probed)
    return way !== 'none' && (tests.length > 0 || !testFile.hits.has(probes?.reach ?? -1));
  return testFile.hits.has(probes.differed) || testFile.outside.has(probes.differed);
}

/** The test that comes closest to the mutant, preferring an effective one in the source file's own test file. */
function nearestTest(
  mutant: Mutant,
  judges: TestFile[],
  code: Instrumented,
): { testFile: TestFile; test: number } | null {
  const probes = code.mutants.get(mutant.id);
  const ordered = [...judges.filter((testFile) => isOwnTestFile(testFile, mutant)), ...judges];
  for (const probe of [
    probes?.differed,
    ...(probes?.mayDiffer ?? []),
    probes?.reach,
    code.functions.get(mutant.functionId ?? ''),
    code.sources.get(mutant.file)?.loaded,
  ]) {
    const testFile =
      typeof probe === 'number' && ordered.find(({ hits, outside }) => hits.has(probe) || outside.has(probe));
    if (!testFile) continue;
    const hitting = (testFile.hits.get(probe) ?? []).filter((test) => test !== OUTSIDE_TESTS);
    const tests = hitting.length > 0 ? hitting : testFile.dryRun.result.ran;
    return { testFile, test: tests.find((test) => testFile.effective.has(test)) ?? tests[0] ?? WHOLE_FILE };
  }
  return null;
}
