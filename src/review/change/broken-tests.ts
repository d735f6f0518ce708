// Which faults of old tests are the change's doing, as when it edits a hook that reset their state.
import { failedIn, passedIn, type Order } from '../../independence/file-trials.js';
import type { Instability } from '../../model/run.js';
import { originalIndexes } from '../../mutation/judge/read-trial.js';
import { limitsFor, testRef } from '../../runner/dry-run.js';
import type { TrialResult } from '../../runner/trial.js';
import type { Syntax } from '../../syntax/syntax.js';
import type { ParsedProject } from '../load-project.js';
import type { SuiteDryRun } from '../run-suite.js';
import { pathsOf, type Diff } from './diff.js';
import { isSetting } from './settings.js';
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

/** The ids of the failing tests that fail at the base too. */
export async function failingAtBase({ dryRuns, runnable }: SuiteDryRun, diff: Diff): Promise<string[]> {
  const { baseOverlay } = diff;
  const ids: string[] = [];
  // An overlay brings back neither the base's packages nor its config, and either may be what broke a test.
  if (diff.outside.length > 0 || diff.files.flatMap(pathsOf).some(isSetting)) return ids;
  for (const dryRun of dryRuns) {
    const { file, result } = dryRun;
    const failing = result.tests.filter(({ state }) => state === 'failed');
    if (failing.length === 0 || baseOverlay.get(file.file) === null) continue;
    const atBase = await runnable.pool.first.run({ ...limitsFor(dryRun, 4), file, overlay: baseOverlay });
    const failed = atBase.refused ? [] : atBase.ran.filter((index) => failedIn(atBase, index));
    const failedIds = new Set(failed.map((index) => testRef({ file, result: atBase }, index).id));
    ids.push(...failing.map(({ index }) => testRef(dryRun, index).id).filter((id) => failedIds.has(id)));
  }
  return ids;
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
