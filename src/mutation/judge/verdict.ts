import type { Mutant, TestRef, Verdict } from '../../model/mutant.js';
import type { Instrumented } from '../../model/probes.js';
import { WHOLE_FILE, type Baseline } from '../../runner/baseline.js';
import { isDetection, isOwnJury, OUTSIDE_TESTS, type Attempt, type Jury } from './attempt.js';
import { decisiveAttempts, type Docket } from './docket.js';

export type PlaceTest = (baseline: Baseline, index: number) => TestRef;

export function verdictOf(
  mutant: Mutant,
  docket: Docket,
  juries: Jury[],
  code: Instrumented,
  placeTest: PlaceTest,
): Verdict {
  const [decisive] = decisiveAttempts(docket);
  if (decisive?.outcome && isDetection(decisive.outcome)) {
    const { status, test = WHOLE_FILE, how, credited } = decisive.outcome;
    return { status, killedBy: placeTest(decisive.jury.baseline, test), how, credited };
  }
  const refused = docket.find(({ outcome }) => outcome?.status === 'ignored');
  if (refused) return { status: 'ignored', note: refused.outcome?.note, refused: true };
  const unmeasured = docket.find(({ outcome }) => outcome?.status !== 'survived');
  if (unmeasured) return { status: 'not-measured', note: unmeasured.outcome?.note };

  const nearest = nearestTest(mutant, juries, code);
  const nearestRef = nearest ? { nearestTest: placeTest(nearest.jury.baseline, nearest.test) } : {};
  if (docket.length === 0) return { status: 'no-coverage', ...nearestRef };
  return { status: 'survived', reason: docket.some(differed) ? 'not-asserted' : 'never-differs', ...nearestRef };
}

function differed({ probes, jury, way, tests }: Attempt): boolean {
  if (typeof probes?.differed !== 'number' || !jury.baseline.probed)
    return way !== 'none' && (tests.length > 0 || !jury.hits.has(probes?.reach ?? -1));
  return jury.hits.has(probes.differed) || jury.outside.has(probes.differed);
}

/** The test that comes closest to the mutant, preferring an effective one in the source file's own test file. */
function nearestTest(mutant: Mutant, juries: Jury[], code: Instrumented): { jury: Jury; test: number } | null {
  const probes = code.mutants.get(mutant.id);
  const ordered = [...juries.filter((jury) => isOwnJury(jury, mutant)), ...juries];
  for (const probe of [
    probes?.differed,
    probes?.reach,
    code.functions.get(mutant.functionId ?? ''),
    code.sources.get(mutant.file)?.loaded,
  ]) {
    const jury =
      typeof probe === 'number' && ordered.find(({ hits, outside }) => hits.has(probe) || outside.has(probe));
    if (!jury) continue;
    const hitting = (jury.hits.get(probe) ?? []).filter((test) => test !== OUTSIDE_TESTS);
    const tests = hitting.length > 0 ? hitting : jury.baseline.result.ran;
    return { jury, test: tests.find((test) => jury.effective.has(test)) ?? tests[0] ?? WHOLE_FILE };
  }
  return null;
}
