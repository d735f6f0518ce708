import { filesThatMeet, findInterference } from '../independence/between-files.js';
import { describeInterference, describeObservation, type FactsOf } from '../independence/describe-findings.js';
import { examineFile, type Examination } from '../independence/examine-file.js';
import { trialsOf } from '../independence/file-trials.js';
import { shareTestsAlone } from '../independence/orders.js';
import type { Instrumented } from '../model/probes.js';
import type { TestFileRef } from '../model/project.js';
import type { Independence, Instability } from '../model/run.js';
import { byText } from '../project/paths.js';
import { allProbesHit, NO_JOURNAL, type DryRun } from '../runner/dry-run.js';
import type { Runner, TrialResult } from '../runner/trial.js';
import type { RunnableProject } from './load-project.js';
import type { MeasureOptions } from './measure.js';
import { inReportOrder } from './report-order.js';

export interface ExaminedSuite {
  dryRuns: DryRun[];
  independence: Independence;
  /** Files that were due for reordering when the budget had no time for it. */
  filesLeftOut: number;
}

/** Runs every test file with probes, and finds out which tests are steady and independent. */
export async function examineSuite(
  runnable: RunnableProject,
  files: TestFileRef[],
  code: Instrumented,
  factsOf: FactsOf,
  options: MeasureOptions,
): Promise<ExaminedSuite> {
  const { project, pool } = runnable;
  const { depth, seed, journal = NO_JOURNAL, checked = () => true, inShare = () => true, budget } = options;
  const testCounts = new Map(runnable.testFiles.map(({ file, tests }) => [file, tests.length]));
  const checkedFiles = files.filter(({ file }) => checked(file));
  const shares = shareTestsAlone(
    checkedFiles.map(({ file }) => testCounts.get(file) ?? 0),
    depth,
  );
  const reachProbes = options.mutants.flatMap(({ id }) => code.mutants.get(id)?.reach ?? []);
  const reachesMutant = (result: TrialResult): boolean => {
    const hit = allProbesHit(result);
    return reachProbes.some((probe) => hit.has(probe));
  };

  const examined = new Map<TestFileRef, Examination>();
  const report = (): void => options.onProgress?.({ step: 'run', done: examined.size, total: files.length });
  report();
  // The longest files go first, so that no runner is left with one of them at the end.
  const longestFirst = files.toSorted(
    (a, b) => (project.texts[b.file]?.length ?? 0) - (project.texts[a.file]?.length ?? 0),
  );
  const isDue = (file: TestFileRef): boolean => checked(file.file) && inShare(file);
  const examine = async (runner: Runner, file: TestFileRef): Promise<void> => {
    const examination = await examineFile(trialsOf(runner, file, code), {
      depth,
      seed,
      journal,
      testsAlone: shares[checkedFiles.indexOf(file)] ?? 0,
      needsRepeats: (result) => checked(file.file) || reachesMutant(result),
      needsReordering: () => isDue(file) && (budget?.hasTimeToReorder(examined.size / files.length) ?? true),
      fingerprintOf: (result) => options.fingerprintOf?.(file, result, code) ?? '',
    });
    examined.set(file, examination);
    report();
  };
  await pool.share(longestFirst, examine);
  // Two files on one port or one database may have tripped each other, so those that faltered get a turn alone.
  const sharing = files.filter((file) => examined.get(file)?.dryRun.result.effects.includes('shared-resource'));
  if (sharing.length > 0) await pool.onEach((runner) => runner.reset());
  for (const file of sharing.length > 1 ? sharing : []) {
    const { dryRun, observations } = examined.get(file)!;
    if (observations.length + dryRun.unreliable.length + dryRun.doubted.length === 0) continue;
    await examine(pool.first, file);
  }

  const examinations = files.flatMap((file) => examined.get(file) ?? []);
  const dryRuns = examinations.map(({ dryRun }) => dryRun);
  const findings = examinations.flatMap(({ dryRun, observations }) =>
    observations.map((seen) => describeObservation(seen, dryRun, project, factsOf)),
  );
  const meeting = filesThatMeet(dryRuns, pool.first.info.isolate);
  const isFlaky = (dryRun: DryRun, test: number): boolean =>
    dryRun.doubted.includes(test) ||
    (examined.get(dryRun.file)?.observations.some((seen) => seen.test === test && seen.kind !== 'always-fails') ??
      false);
  const isDueBetween = meeting.some(({ file }) => checked(file.file));
  const checksBetween = isDueBetween && (budget?.hasTimeToReorder(1) ?? true);
  if (checksBetween) options.onProgress?.({ step: 'independence', done: 0, total: 1 });
  const between = checksBetween
    ? (await findInterference(pool.first, meeting, isFlaky)).map((found) =>
        describeInterference(found, project, factsOf),
      )
    : [];

  const reordered = examinations.filter(({ testsRunAlone }) => testsRunAlone !== null);
  return {
    dryRuns,
    independence: {
      findings: inReportOrder([
        ...findings.filter((finding) => !between.some(({ test }) => isSameTest(test, finding.test))),
        ...between,
      ]),
      filesChecked: [...new Set(reordered.map(({ dryRun }) => dryRun.file.file))].sort(byText),
      testsRunAlone: reordered.reduce((sum, { testsRunAlone }) => sum + (testsRunAlone ?? 0), 0),
    },
    filesLeftOut: Math.max(
      files.filter(isDue).length - reordered.length,
      isDueBetween && !checksBetween ? meeting.length : 0,
    ),
  };
}

function isSameTest(a: Instability['test'], b: Instability['test']): boolean {
  return a.file === b.file && a.line === b.line && a.name === b.name;
}
