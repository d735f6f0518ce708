import type { TestFileRef } from '../model/project.js';
import { stableHash } from '../model/stable-hash.js';
import { NO_JOURNAL, type DryRun, type Journal, type ProbedCode, type Trust } from '../runner/dry-run.js';
import { partOf } from '../runner/parts.js';
import type { Pool } from '../runner/pool.js';
import { usesSharedResource, type Runner, type TrialResult } from '../runner/trial.js';
import { failuresOf, retriesOf, trialsOf, type Observation, type FileTrials } from './file-trials.js';
import { EFFORT, type OrderPlan } from './orders.js';
import { UNHURRIED, type Pace } from './pace.js';
import { reorderFile, type Reordered } from './reorder.js';
import { repeatFile } from './repeat.js';

export interface Examination {
  dryRun: DryRun;
  observations: Observation[];
  /** Null when its tests were not reordered. */
  testsRunAlone: number | null;
  /** The budget ended its reordering. */
  isCutShort?: boolean;
}

export interface ExaminationPlan extends Omit<OrderPlan, 'changed'> {
  changedIn?(dryRun: DryRun): number[];
  /** Asked once the file has run, since the answers depend on what it reached and on the time left. */
  needsRepeats(result: TrialResult): boolean;
  needsReordering(): boolean;
  fingerprintOf(result: TrialResult): string;
  journal: Journal;
  pace?: Pace;
}

const UNCHECKED: Trust = { probed: true, warm: false, noisy: false, unreliable: [], doubted: [], selectable: false };

interface SuitePlan {
  planOf(file: TestFileRef): ExaminationPlan;
  lengthOf?(file: TestFileRef): number;
  onExamined?(count: number): void;
}

/** The result is in the order of `files`. */
export async function examineFiles(
  pool: Pool,
  files: TestFileRef[],
  code: ProbedCode,
  { planOf, lengthOf = () => 0, onExamined }: SuitePlan,
): Promise<Examination[]> {
  const examined = new Map<TestFileRef, Examination>();
  let refusals = new Map<TestFileRef, TrialResult>();
  const examine = async (runner: Runner, file: TestFileRef): Promise<void> => {
    examined.set(file, await examineFile(trialsOf(runner, file, code), planOf(file), refusals.get(file)));
    onExamined?.(examined.size);
  };
  // The longest files go first, so that no runner is left with one of them at the end.
  // Each part of the suite has a host of its own, so its files stay together.
  const partAt = (file: TestFileRef): number => pool.first.parts.indexOf(partOf(pool.first.parts, file).part);
  const longestFirst = files.toSorted((a, b) => partAt(a) - partAt(b) || lengthOf(b) - lengthOf(a));
  // With no types to check, a lone file goes to the first runner, where its mutants will find its worker warm.
  const typeCheck = pool.first.parts.some(({ ready }) => ready.checksTypes) ? [null] : [];
  await pool.share([...typeCheck, ...longestFirst], async (runner, file) => {
    if (file) await examine(runner, file);
    else refusals = await refusedByTypes(runner, longestFirst, code);
  });
  await pool.share([...refusals.keys()], examine);

  // Two files on one port or one database may have tripped each other, so those that faltered get a turn alone.
  const sharing = files.filter((file) => usesSharedResource(examined.get(file)!.dryRun.result));
  if (sharing.length > 0) await pool.onEach((runner) => runner.reset());
  for (const file of sharing.length > 1 ? sharing : []) {
    const { dryRun, observations } = examined.get(file)!;
    if (observations.length + dryRun.unreliable.length + dryRun.doubted.length > 0) await examine(pool.first, file);
  }
  return files.map((file) => examined.get(file)!);
}

/** Where the project's run checks types, a file can fail by those alone. No probed run shows that, so each is loaded untouched. */
async function refusedByTypes(
  runner: Runner,
  files: TestFileRef[],
  code: ProbedCode,
): Promise<Map<TestFileRef, TrialResult>> {
  const refusals = new Map<TestFileRef, TrialResult>();
  const isRefusal = ({ tests, errors }: TrialResult): boolean => tests.length === 0 && errors.length > 0;
  for (const part of runner.parts.filter(({ ready }) => ready.checksTypes)) {
    const own = files
      .filter((file) => partOf(runner.parts, file).part === part)
      .map((file) => trialsOf(runner, file, code));
    if (part.ready.sharesProcess && own[0] && !isRefusal(await own[0].plain({ tests: [], company: 'loaded' })))
      continue;
    for (const { file, plain } of own) {
      const result = await plain({ tests: [], warm: true, borrow: true });
      if (isRefusal(result)) refusals.set(file, result);
    }
  }
  return refusals;
}

/** Runs a test file with probes, then repeats and reorders it in the same worker. */
async function examineFile(trials: FileTrials, plan: ExaminationPlan, refusal?: TrialResult): Promise<Examination> {
  const first = refusal ?? (await trials.probed({ warm: true, observe: true, keepScratch: true }));
  const fingerprint = plan.fingerprintOf(first);
  const isClean = failuresOf(first).length + retriesOf(first).length === 0;
  // A failure may be the machine's or a service's doing, so it is never taken from an earlier run or kept for a later one.
  const journal = isClean && !usesSharedResource(first) ? plan.journal : NO_JOURNAL;
  const repeatKey = stableHash('repeat', fingerprint, plan.depth);
  const known = journal.get<Trust>(repeatKey);
  const needsRepeats = !known && (!isClean || plan.needsRepeats(first));
  const repeated = needsRepeats
    ? await repeatFile(trials, first, EFFORT[plan.depth].repeats)
    : { result: first, trust: known ?? UNCHECKED, observations: [] };
  if (needsRepeats && repeated.trust.unreliable.length + repeated.trust.doubted.length === 0)
    journal.set(repeatKey, repeated.trust);

  const dryRun: DryRun = {
    ...repeated.trust,
    ...(first.stale?.length ? { probed: false, warm: false } : {}),
    file: trials.file,
    result: repeated.result,
    fingerprint: repeated.result === first ? fingerprint : plan.fingerprintOf(repeated.result),
  };
  if (!plan.needsReordering()) return { dryRun, observations: repeated.observations, testsRunAlone: null };

  const alwaysFailing = repeated.observations.filter(({ kind }) => kind === 'always-fails').map(({ test }) => test);
  const changed = plan.changedIn?.(dryRun);
  const orderKey = stableHash('reorder', fingerprint, plan.depth, plan.seed, plan.testsAlone, changed?.join() ?? 'all');
  let reordered = journal.get<Reordered>(orderKey);
  if (!reordered) {
    if (first.effects.includes('writes')) await trials.reset();
    reordered = await reorderFile(trials, dryRun, alwaysFailing, { ...plan, changed }, plan.pace ?? UNHURRIED);
    if (!reordered.isCutShort && reordered.observations.every(({ kind }) => kind === 'order' || kind === 'fails-alone'))
      journal.set(orderKey, reordered);
  }

  const { observations, testsRunAlone, hasOldFaults, isCutShort } = reordered;
  const explained = new Set(observations.filter(({ kind }) => kind === 'order').map(({ test }) => test));
  const flaky = observations.filter(({ kind }) => kind === 'flaky').map(({ test }) => test);
  return {
    // A test that wavers only in another order still judges in the file's own, since only one shard would know of it.
    dryRun: {
      ...dryRun,
      doubted: [...dryRun.doubted, ...flaky],
      selectable: dryRun.selectable && observations.length === 0 && !hasOldFaults && !isCutShort,
    },
    observations: [
      ...repeated.observations.filter(({ kind, test }) => kind !== 'always-fails' || !explained.has(test)),
      ...observations,
    ],
    testsRunAlone,
    isCutShort,
  };
}
