import type { JudgedMutant, Mutant } from '../../model/mutant.js';
import { stableHash, stableRandom } from '../../model/stable-hash.js';
import type { Journal } from '../../runner/dry-run.js';
import type { Pool } from '../../runner/pool.js';
import type { Runner } from '../../runner/trial.js';
import {
  decisiveAttempts,
  isDetection,
  openAttempts,
  planAttempt,
  type Attempt,
  type MutantPlan,
  type TestFile,
  type Outcome,
} from './attempt.js';
import { judgeFromTheStart } from './global-setup.js';
import { judgeByRealEdit, type JudgeContext } from './real-edit.js';
import { inRunOrder, runPlans } from './schedule.js';
import { verdictOf, type PlaceTest } from './verdict.js';
import { judgeWarm } from './warm.js';

/** A file whose warm worker keeps being spoilt is cheaper to run fresh. */
const MOST_SPOILT_WORKERS = 5;

export interface Judging extends JudgeContext {
  pool: Pool;
  judges: TestFile[];
  seed: number;
  journal: Journal;
  realEditsOnly: boolean;
  /** Probes that the config, global setup and the processes it started have hit. */
  setupProbes: Set<number>;
  placeTest: PlaceTest;
  /** Called each time a mutant's verdict is settled, and once at the start for those that need no run. */
  onSettled(count: number): void;
  onAudit(): void;
}

export async function judgeMutants(mutants: Mutant[], judging: Judging): Promise<JudgedMutant[]> {
  const { pool, code, journal } = judging;
  const judges = narrowestFirst(judging.judges);
  const planOf = (mutant: Mutant): MutantPlan =>
    inRunOrder(judges.flatMap((testFile) => planAttempt(mutant, testFile, code, judging.realEditsOnly) ?? []));
  const byMutant = new Map(mutants.map((mutant) => [mutant, planOf(mutant)]));
  const plans = [...byMutant.values()];
  const recall = (attempt: Attempt): Outcome | undefined =>
    attempt.testFile.barredBy.length > 0 ? undefined : journal.get<Outcome>(keyOf(attempt));
  for (const attempt of plans.flat()) attempt.outcome ??= recall(attempt);

  const settled = new Set(plans.filter((plan) => openAttempts(plan).length === 0));
  judging.onSettled(settled.size);
  const spoilt = new Map<TestFile, number>();

  const decide = async (runner: Runner, attempt: Attempt): Promise<Outcome> => {
    const { testFile } = attempt;
    const tryWarm = attempt.way === 'warm' && (spoilt.get(testFile) ?? 0) < MOST_SPOILT_WORKERS;
    const warm = tryWarm ? await judgeWarm(runner, attempt, judging) : null;
    if (tryWarm) spoilt.set(testFile, warm ? 0 : (spoilt.get(testFile) ?? 0) + 1);
    const outcome = warm ?? (await judgeByRealEdit(runner, attempt, judging));
    if (
      outcome.status !== 'not-measured' &&
      outcome.status !== 'ignored' &&
      !testFile.dryRun.result.effects.includes('shared-resource')
    )
      journal.set(keyOf(attempt), outcome);
    return outcome;
  };
  const judge = async (runner: Runner, attempt: Attempt, plan: MutantPlan): Promise<void> => {
    attempt.outcome = await decide(runner, attempt);
    if (settled.has(plan) || openAttempts(plan).length > 0) return;
    settled.add(plan);
    judging.onSettled(1);
  };
  const byRealEdit = (attempt: Attempt): Attempt => {
    const edit: Attempt = { ...attempt, way: 'edit' };
    return { ...edit, outcome: recall(edit) };
  };

  await runPlans(pool, judges, plans, judge);

  // One warm verdict that the real edit contradicts voids all that its test file gave.
  const audits = chooseAudits(plans, judging.seed).map((warm) => ({ warm, edit: byRealEdit(warm) }));
  if (audits.length > 0) judging.onAudit();
  await runPlans(
    pool,
    judges,
    audits.map(({ edit }) => [edit]),
    async (runner, edit) => void (edit.outcome = await decide(runner, edit)),
  );
  const contradicted = audits.filter(
    ({ warm, edit }) =>
      edit.outcome?.status === 'ignored' ||
      (edit.outcome?.status !== 'not-measured' && isDetection(warm.outcome) !== isDetection(edit.outcome)),
  );
  const discredited = new Set(contradicted.map(({ warm }) => warm.testFile));
  for (const attempt of plans.flat())
    if (attempt.way === 'warm' && discredited.has(attempt.testFile)) Object.assign(attempt, byRealEdit(attempt));
  await runPlans(pool, judges, plans, judge);

  const runsInSetup = ({ id, file }: Mutant): boolean => {
    const reach = code.mutants.get(id)?.reach ?? -1;
    const isLoaded = judging.setupProbes.has(code.sources.get(file)?.loaded ?? -1);
    return judging.setupProbes.has(reach) || (isLoaded && judges.some(({ outside }) => outside.has(reach)));
  };
  const reachedInSetup = mutants.filter(
    (mutant) => runsInSetup(mutant) && !byMutant.get(mutant)?.some(({ outcome }) => outcome?.credited),
  );
  for (const mutant of reachedInSetup)
    byMutant.set(mutant, await judgeFromTheStart(pool.first, mutant, judges, judging));
  if (reachedInSetup.length > 0) await pool.first.restart(code.texts);

  return [...byMutant].map(([mutant, plan]) => ({
    ...mutant,
    ...verdictOf(mutant, plan, judges, code, judging.placeTest),
  }));
}

/** Narrow files first: they are quick, and the likeliest to check closely what they reach. No timing goes into the order. */
export function narrowestFirst(judges: TestFile[]): TestFile[] {
  const breadth = ({ hits, dryRun, effective }: TestFile): number =>
    hits.size + (dryRun.probed ? 0 : 2 ** 40) + (effective.size > 0 ? 0 : 2 ** 41);
  return judges.toSorted((a, b) => breadth(a) - breadth(b));
}

function keyOf({ mutant, testFile, way }: Attempt): string {
  const { fingerprint, unreliable } = testFile.dryRun;
  return stableHash(
    'attempt',
    fingerprint,
    way,
    mutant.file,
    mutant.span.start,
    mutant.span.end,
    mutant.replacement,
    unreliable.join(),
    [...testFile.effective].join(),
  );
}

const AUDITED_SHARE = 0.01;
/** Packages are where a warm worker keeps state that nothing can reset, so files that use them are checked more. */
const FEWEST_WITH_PACKAGES = 4;
const SMALL = { survivors: 40, audited: 12 };

/**
 * A seeded sample of warm verdicts to judge again with the real edit. Most are survivors: a kill has had its
 * control run, while nothing else would notice state in a package that hides a mutant.
 */
export function chooseAudits(plans: MutantPlan[], seed: number): Attempt[] {
  const warm = plans.flatMap(decisiveAttempts).filter(({ way }) => way === 'warm');
  const ranks = new Map(
    warm.map((attempt) => [attempt, stableRandom(seed, 'audit', attempt.mutant.id, attempt.testFile.dryRun.file.file)]),
  );
  warm.sort((a, b) => ranks.get(a)! - ranks.get(b)!);
  const size = Math.max(1, Math.round(AUDITED_SHARE * plans.length));
  const kills = warm.filter(({ outcome }) => outcome?.status === 'killed').slice(0, Math.floor(size / 4));
  const survivors = warm.filter(({ outcome }) => outcome?.status === 'survived');
  const atRisk = survivors.filter(({ testFile }) => testFile.dryRun.result.usesPackages);
  const extra = atRisk.slice(0, atRisk.length <= SMALL.survivors ? SMALL.audited : FEWEST_WITH_PACKAGES);
  return [...new Set([...kills, ...survivors.slice(0, size - kills.length), ...extra])];
}
