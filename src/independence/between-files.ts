import type { TestFileRef } from '../model/project.js';
import type { Baseline } from '../runner/baseline.js';
import type { FailedTest, Runner } from '../runner/runner.js';
import { findOther } from './find-other.js';

/** Each one costs several whole runs to trace. */
const MOST_TRACED = 3;

export interface Interference {
  victim: Baseline;
  test: number;
  error: string;
  relation: 'breaks' | 'needs';
  other: Baseline;
}

/** The files that could affect each other: all of them when they share a process, else those that meet in files or services. */
export function filesThatMeet(baselines: Baseline[], isolate: boolean): Baseline[] {
  const does = ({ result }: Baseline, ...effects: string[]): boolean =>
    result.effects.some((effect) => effects.includes(effect));
  const finishing = baselines.filter(({ result }) => result.end === 'done');
  const meeting = isolate
    ? finishing.filter((baseline) => does(baseline, 'reads', 'writes', 'shared-resource'))
    : finishing;
  return meeting.length > 1 && (!isolate || meeting.some((baseline) => does(baseline, 'writes', 'shared-resource')))
    ? meeting
    : [];
}

/** Every baseline ran alone on clean files. This runs them together, forwards and backwards, and traces what changes. */
export async function findInterference(
  runner: Runner,
  baselines: Baseline[],
  isFlaky: (baseline: Baseline, test: number) => boolean,
): Promise<Interference[]> {
  const found: Interference[] = [];
  const failureOf = (failed: FailedTest[], { file, project }: TestFileRef, index: number): FailedTest | undefined =>
    failed.find((test) => test.file === file && test.project === project && test.index === index);
  const together = (files: Baseline[]): Promise<FailedTest[] | null> =>
    runner.runTogether(files.map(({ file }) => file));

  for (const order of baselines.length > 0 ? [baselines, baselines.toReversed()] : []) {
    const failed = await together(order);
    for (const [position, victim] of order.entries()) {
      const changes = (run: FailedTest[] | null, index: number): boolean =>
        run !== null &&
        (failureOf(run, victim.file, index) !== undefined) !== (victim.result.tests[index]?.state === 'failed');
      // Tests that a failing hook skipped have no result to compare.
      if (victim.result.errors.length > 0) continue;
      const test = victim.result.tests.find(({ index }) => changes(failed, index) && !isFlaky(victim, index));
      if (!test || found.length >= MOST_TRACED || found.some((known) => known.victim === victim)) continue;
      const hasEffect = async (some: Baseline[]): Promise<boolean> =>
        changes(await together([...some, victim]), test.index);
      const other = await findOther(order.slice(0, position), hasEffect);
      if (!other || !(await hasEffect([other])) || (await hasEffect([])) || !(await hasEffect([other]))) continue;
      const error = test.error?.message ?? failureOf(failed ?? [], victim.file, test.index)?.error ?? '';
      found.push({ victim, test: test.index, error, relation: test.state === 'failed' ? 'needs' : 'breaks', other });
    }
  }
  return found;
}
