// Old tests that a change makes depend on order by editing what surrounds them, such as a hook that reset their state.
import { passedIn, type Order } from '../../independence/file-trials.js';
import type { Instability } from '../../model/run.js';
import { originalIndexes } from '../../mutation/judge/read-trial.js';
import { limitsFor } from '../../runner/dry-run.js';
import type { TrialResult } from '../../runner/trial.js';
import type { Syntax } from '../../syntax/syntax.js';
import type { ParsedProject } from '../load-project.js';
import type { SuiteDryRun } from '../run-suite.js';
import type { Diff } from './diff.js';
import { isAmong } from './suspect-tests.js';
import { editedTests, piecesOf } from './test-pieces.js';

/** The ids of today's tests that are not as they were, with their hooks, mocks and variables. */
export function testsWithNewSetUp(base: Syntax, { syntax, project, testFiles }: ParsedProject): string[] {
  return testFiles.flatMap(({ file, tests }) => {
    if (!base.project.tests.includes(file)) return [];
    const [now, was] = [syntax, base].map((side) =>
      piecesOf(side.sourceFile(file).compilerNode, (specifier) => project.resolveImport(file, specifier) ?? specifier),
    );
    const lines = editedTests(now!, was!);
    return tests.filter(({ title, line }) => isAmong(lines, { name: title, line })).map(({ id }) => id);
  });
}

/** Marks the findings on those of the suspects that pass at the base, in the order in which they fail today. */
export async function markBroken(
  findings: Instability[],
  suite: SuiteDryRun,
  suspects: string[],
  { baseOverlay }: Diff,
): Promise<Instability[]> {
  const broken = new Set<string | null>();
  for (const { dryRun, observations } of suite.examinations) {
    const runAtBase = (order: Order): Promise<TrialResult> =>
      suite.runnable.pool.first.run({ ...order, ...limitsFor(dryRun, 4), file: dryRun.file, overlay: baseOverlay });
    let whole: TrialResult | undefined;
    for (const observation of observations) {
      const id = suite.factsOf(dryRun, observation.test)?.id ?? '';
      if (observation.kind !== 'order' || !suspects.includes(id) || broken.has(id)) continue;
      whole ??= await runAtBase({});
      const atBase = originalIndexes(dryRun.result.tests, whole.tests);
      const test = atBase(observation.test);
      const tests = observation.order.tests?.flatMap((each) => atBase(each) ?? []);
      if (test !== undefined && passedIn(await runAtBase({ ...observation.order, tests }), test)) broken.add(id);
    }
  }
  return findings.map((found) => (broken.has(found.testId) ? { ...found, passedAtBase: true } : found));
}
