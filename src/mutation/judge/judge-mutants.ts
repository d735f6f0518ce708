import { isCaught, type JudgedMutant, type Mutant } from '../../model/mutant.js';
import { stableHash, stableRandom } from '../../model/stable-hash.js';
import type { Journal } from '../../runner/dry-run.js';
import type { Pool } from '../../runner/pool.js';
import {
  decisiveAttempts,
  openAttempts,
  planAttempt,
  type Attempt,
  type MutantPlan,
  type TestFile,
  type Outcome,
} from './attempt.js';
import { judgeFromTheStart } from './global-setup.js';
import { judgeByRealEdit, type JudgeContext } from './real-edit.js';
import { inRunOrder, runPlans, type Judge } from './schedule.js';
import { verdictOf, type PlaceTest } from './verdict.js';
import { judgeWarm } from './warm.js';

/** A file whose warm worker keeps being spoilt is cheaper to run fresh. */
const MOST_SPOILT_WORKERS = 5;

export interface Judging extends JudgeContext {
  pool: Pool;
  /** In the order in which they are tried, after a source's own test file. */
  judges: TestFile[];
  journal: Journal;
  realEditsOnly: boolean;
  /** Probes that the config, global setup and the processes it started have hit. */
  setupProbes: Set<number>;
  placeTest: PlaceTest;
  /** Judge a sample of the warm verdicts again by the real edit. */
  audit?: { seed: number; onStart(): void };
  /** Called each time a mutant's verdict is settled, and once at the start for those that need no run. */
  onSettled?(count: number): void;
  /** Called for each attempt that takes a run. */
  onAttempt?(attempt: Attempt): void;
}

/** The one loop by which every mutant is judged. */
export async function judgeMutants(mutants: Mutant[], judging: Judging): Promise<JudgedMutant[]> {
  const { pool, judges, code, audit } = judging;
  const byMutant = new Map(mutants.map((mutant) => [mutant, planMutant(mutant, judging)]));
  const plans = [...byMutant.values()];
  const decide = attemptJudge(judging);
  const judge = withProgress(decide, plans, judging.onSettled);

  await runPlans(pool, judges, plans, judge);
  if (audit) {
    await discreditByAudit(plans, audit, decide, judging);
    await runPlans(pool, judges, plans, judge);
  }
  const inSetup = mutants.filter(
    (mutant) => runsInSetup(mutant, judging) && !byMutant.get(mutant)?.some(({ outcome }) => outcome?.credited),
  );
  for (const mutant of inSetup) byMutant.set(mutant, await judgeFromTheStart(pool.first, mutant, judges, judging));
  if (inSetup.length > 0) await pool.first.restart(code.texts);

  return [...byMutant].map(([mutant, plan]) => ({
    ...mutant,
    ...verdictOf(mutant, plan, judges, code, judging.placeTest),
  }));
}

function planMutant(mutant: Mutant, { judges, code, realEditsOnly, journal }: Judging): MutantPlan {
  const plan = inRunOrder(judges.flatMap((testFile) => planAttempt(mutant, testFile, code, realEditsOnly) ?? []));
  for (const attempt of plan) attempt.outcome ??= recall(attempt, journal);
  return plan;
}

function recall(attempt: Attempt, journal: Journal): Outcome | undefined {
  return attempt.testFile.barredBy.length > 0 ? undefined : journal.get<Outcome>(keyOf(attempt));
}

/** Gives an attempt its outcome: in a warm worker where that can be trusted, else by the real edit. */
function attemptJudge(judging: Judging): Judge {
  const spoilt = new Map<TestFile, number>();
  return async (runner, attempt) => {
    const { testFile } = attempt;
    judging.onAttempt?.(attempt);
    const triesWarm = attempt.way === 'warm' && (spoilt.get(testFile) ?? 0) < MOST_SPOILT_WORKERS;
    const warm = triesWarm ? await judgeWarm(runner, attempt, judging) : null;
    if (triesWarm) spoilt.set(testFile, warm ? 0 : (spoilt.get(testFile) ?? 0) + 1);
    const outcome = warm ?? (await judgeByRealEdit(runner, attempt, judging));
    const isMeasured = outcome.status !== 'not-measured' && outcome.status !== 'ignored';
    if (isMeasured && !testFile.dryRun.result.effects.includes('shared-resource'))
      judging.journal.set(keyOf(attempt), outcome);
    attempt.outcome = outcome;
  };
}

function withProgress(judge: Judge, plans: MutantPlan[], onSettled: Judging['onSettled']): Judge {
  const settled = new Set(plans.filter((plan) => openAttempts(plan).length === 0));
  onSettled?.(settled.size);
  return async (runner, attempt, plan) => {
    await judge(runner, attempt, plan);
    if (settled.has(plan) || openAttempts(plan).length > 0) return;
    settled.add(plan);
    onSettled?.(1);
  };
}

/** One warm verdict that the real edit contradicts voids all that its test file gave. Those attempts are open again. */
async function discreditByAudit(
  plans: MutantPlan[],
  { seed, onStart }: NonNullable<Judging['audit']>,
  judge: Judge,
  { pool, judges, journal }: Judging,
): Promise<void> {
  const byRealEdit = (attempt: Attempt): Attempt => {
    const edit: Attempt = { ...attempt, way: 'edit' };
    return { ...edit, outcome: recall(edit, journal) };
  };
  const audits = chooseAudits(plans, seed).map((warm) => ({ warm, edit: byRealEdit(warm) }));
  if (audits.length > 0) onStart();
  const edits = audits.map(({ edit }) => [edit]);
  await runPlans(pool, judges, edits, judge);
  const contradicted = audits.filter(
    ({ warm, edit: { outcome } }) =>
      outcome?.status === 'ignored' ||
      (outcome?.status !== 'not-measured' && isCaught(warm.outcome) !== isCaught(outcome)),
  );
  const discredited = new Set(contradicted.map(({ warm }) => warm.testFile));
  for (const attempt of plans.flat())
    if (attempt.way === 'warm' && discredited.has(attempt.testFile)) Object.assign(attempt, byRealEdit(attempt));
}

function runsInSetup({ id, file }: Mutant, { code, judges, setupProbes }: Judging): boolean {
  const reach = code.mutants.get(id)?.reach ?? -1;
  const isLoaded = setupProbes.has(code.sources.get(file)?.loaded ?? -1);
  return setupProbes.has(reach) || (isLoaded && judges.some(({ outside }) => outside.has(reach)));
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
