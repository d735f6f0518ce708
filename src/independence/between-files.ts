import type { TestFileRef } from '../model/project.js';
import type { DryRun } from '../runner/dry-run.js';
import type { Pool } from '../runner/pool.js';
import { usesSharedResource, type FailedTest, type Runner } from '../runner/trial.js';
import { findOther } from './find-other.js';
import { finishes, requireTime, type Pace } from './pace.js';

/** Each one costs several whole runs to trace. */
const MOST_TRACED = 3;
const HOST_START_MS = 1500;

export interface Interference {
  victim: DryRun;
  test: number;
  error: string;
  relation: 'breaks' | 'needs';
  other: DryRun;
}

/** The files that could affect each other: all of them when they share a process, else those that meet in files or services. */
export function filesThatMeet(dryRuns: DryRun[], isolate: boolean): DryRun[] {
  const does = ({ result }: DryRun, ...effects: string[]): boolean =>
    result.effects.some((effect) => effects.includes(effect));
  // What a child does with a temp folder cannot be seen.
  const sharesAny = (dryRun: DryRun): boolean =>
    does(dryRun, 'shares-files', 'shared-resource') || (does(dryRun, 'writes') && does(dryRun, 'spawns'));
  const finishing = dryRuns.filter(({ result }) => result.end === 'done');
  const meeting = isolate
    ? finishing.filter((dryRun) => does(dryRun, 'reads', 'writes', 'shared-resource'))
    : finishing;
  return meeting.length > 1 && (!isolate || meeting.some(sharesAny)) ? meeting : [];
}

/** Every file has run alone on clean files. This runs them together, forwards and backwards, and traces what changes. */
export async function findInterference(
  pool: Pool,
  dryRuns: DryRun[],
  isFlaky: (dryRun: DryRun, test: number) => boolean,
  pace: Pace,
): Promise<{ found: Interference[]; isCutShort: boolean }> {
  const found: Interference[] = [];
  const together = (files: DryRun[], runner: Runner = pool.first): Promise<FailedTest[] | null> => {
    const usualMs = files.reduce((sum, { result }) => sum + result.ms, HOST_START_MS);
    requireTime(pace.leftMs('prove'), usualMs);
    pace.onTracing(failures.size, orders.length);
    return runner.runTogether(files.map(({ file }) => file));
  };
  const orders = [dryRuns, dryRuns.toReversed()];
  const failures = new Map<DryRun[], FailedTest[] | null>();
  const runOrder = async (runner: Runner, order: DryRun[]): Promise<void> =>
    void failures.set(order, await together(order, runner));
  const hasRun = await finishes(async () => {
    if (dryRuns.every(({ result }) => !usesSharedResource(result))) return pool.share(orders, runOrder);
    for (const order of orders) await runOrder(pool.first, order);
  });
  const hasTraced = await finishes(async () => {
    for (const order of orders) await traceInterference(order, failures.get(order) ?? null, together, isFlaky, found);
  });
  return { found, isCutShort: !hasRun || !hasTraced };
}

async function traceInterference(
  order: DryRun[],
  failed: FailedTest[] | null,
  together: (files: DryRun[]) => Promise<FailedTest[] | null>,
  isFlaky: (dryRun: DryRun, test: number) => boolean,
  found: Interference[],
): Promise<void> {
  const failureOf = (failed: FailedTest[], { file, project }: TestFileRef, index: number): FailedTest | undefined =>
    failed.find((test) => test.file === file && test.project === project && test.index === index);
  let hasSearchedInVain = false;
  let repeated: FailedTest[] | null = null;

  for (const [position, victim] of order.entries()) {
    const errorAlone = (index: number): string | undefined =>
      victim.result.tests[index]?.error?.message ??
      victim.result.failsAlone?.find((test) => test.index === index)?.error;
    const changes = (run: FailedTest[] | null, index: number): boolean =>
      run !== null && (failureOf(run, victim.file, index) !== undefined) !== (errorAlone(index) !== undefined);
    // Tests that a failing hook skipped have no result to compare.
    if (victim.result.errors.length > 0) continue;
    const test = victim.result.tests.find(({ index }) => changes(failed, index) && !isFlaky(victim, index));
    if (!test || found.length >= MOST_TRACED || found.some((known) => known.victim === victim)) continue;
    const hasEffect = async (some: DryRun[]): Promise<boolean> =>
      changes(await together([...some, victim]), test.index);
    // The cheapest run goes first: a change that needs no other file has none to search for.
    if (await hasEffect([])) continue;
    // A busy machine fails tests once, and a search for each costs a whole run. One more run clears them all.
    if (hasSearchedInVain) repeated ??= (await together(order)) ?? failed;
    if (repeated && !changes(repeated, test.index)) continue;
    const other = await findOther(order.slice(0, position), hasEffect);
    hasSearchedInVain ||= !other;
    if (!other || !(await hasEffect([other])) || (await hasEffect([])) || !(await hasEffect([other]))) continue;
    const error = errorAlone(test.index) ?? failureOf(failed ?? [], victim.file, test.index)?.error ?? '';
    found.push({
      victim,
      test: test.index,
      error,
      relation: errorAlone(test.index) === undefined ? 'breaks' : 'needs',
      other,
    });
  }
}
