import { isCaught, type JudgedMutant, type Mutant } from '../../model/mutant.js';
import { stableHash, stableRandom } from '../../model/stable-hash.js';
import type { Journal } from '../../runner/dry-run.js';
import type { Pool } from '../../runner/pool.js';
import { usesSharedResource } from '../../runner/trial.js';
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
import { judgeWholeRuns } from './whole-run.js';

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
  /** Judge a sample of the warm verdicts again by the real edit, drawn with this seed. */
  auditSeed?: number;
  /** Of mutants that have been judged, the ids of those that block. They are judged again by real edits alone. */
  blockingAmong?(judged: JudgedMutant[]): Set<string>;
  /** Called as verdicts are confirmed in new processes. */
  onConfirmed?(done: number, total: number): void;
  /** Called each time a mutant's verdict is settled, and once at the start for those that need no run. */
  onSettled?(count: number): void;
  /** Each verdict as it first stands, before it is confirmed. */
  onVerdict?(mutant: JudgedMutant): void;
  /** The question is about some of the tests, and a whole run cannot leave the others out. */
  skipsWholeRuns?: boolean;
  /** The first verdicts will do. */
  isPreview?: boolean;
  /** Called for each attempt that takes a run. */
  onAttempt?(attempt: Attempt): void;
}

/** For a second question about mutants that have their verdicts. */
export const WITHOUT_EXTRAS = {
  auditSeed: undefined,
  blockingAmong: undefined,
  onSettled: undefined,
  onVerdict: undefined,
  skipsWholeRuns: true,
};

/** The one loop by which every mutant is judged. */
export async function judgeMutants(mutants: Mutant[], judging: Judging): Promise<JudgedMutant[]> {
  const { pool, judges, code, auditSeed, blockingAmong } = judging;
  const byMutant = new Map(mutants.map((mutant) => [mutant, planMutant(mutant, judging)]));
  const plans = [...byMutant.values()];
  const decide = attemptJudge(judging);
  const judged = (mutant: Mutant): JudgedMutant => ({
    ...mutant,
    ...verdictOf(mutant, byMutant.get(mutant)!, judges, code, judging.placeTest),
  });
  const judge = withProgress(decide, plans, (settled) => {
    judging.onSettled?.(settled.length);
    for (const [attempt] of judging.onVerdict ? settled : []) if (attempt) judging.onVerdict!(judged(attempt.mutant));
  });

  const verdicts = (): JudgedMutant[] => mutants.map(judged);
  await runPlans(pool, judges, plans, judge);
  if (judging.isPreview) return verdicts();
  /** Whatever real edits overturn opens other attempts, whose verdicts may be in doubt as well. */
  const settle = async (): Promise<void> => {
    for (;;) {
      await runPlans(pool, judges, plans, counted(judge, plans.flatMap(openAttempts).length, judging));
      const doubts = plans.flatMap(attemptsInDoubt);
      if (doubts.length === 0) return;
      await editForReal(doubts, plans, decide, judging);
    }
  };
  const blockingUnconfirmed = (): Attempt[] => {
    const blocking = blockingAmong?.(verdicts());
    return [...byMutant]
      .flatMap(([{ id }, plan]) => (blocking?.has(id) ? plan : []))
      .filter(({ isExact, isUnreached, outcome }) => !isExact && !isUnreached && outcome?.status === 'survived')
      .filter(({ way, outcome, mayShareWorker }) => way !== 'edit' || outcome?.bySwitch || mayShareWorker);
  };

  await settle();
  if (auditSeed !== undefined) await editForReal(chooseAudits(plans, auditSeed), plans, decide, judging);
  await settle();
  const inSetup = mutants.filter(
    (mutant) => runsInSetup(mutant, judging) && !byMutant.get(mutant)?.some(({ outcome }) => outcome?.credited),
  );
  for (const mutant of inSetup) byMutant.set(mutant, await judgeFromTheStart(pool.first, mutant, judges, judging));
  if (inSetup.length > 0) await pool.first.restart(code.texts);
  if (!judging.skipsWholeRuns) await judgeWholeRuns(byMutant, judging);
  for (let open = blockingUnconfirmed(); open.length > 0; open = blockingUnconfirmed()) {
    for (const attempt of open) attempt.isExact = true;
    await editForReal(open, plans, decide, judging);
    await settle();
  }
  return verdicts();
}

function planMutant(mutant: Mutant, { judges, code, realEditsOnly, journal }: Judging): MutantPlan {
  const plan = inRunOrder(judges.flatMap((testFile) => planAttempt(mutant, testFile, code, realEditsOnly) ?? []));
  for (const attempt of plan) attempt.outcome ??= recall(attempt, journal);
  for (const attempt of plan) if (attempt.way === 'none') attempt.outcome ??= { status: 'survived', inDoubt: true };
  return plan;
}

function recall(attempt: Attempt, journal: Journal): Outcome | undefined {
  const known = attempt.testFile.barredBy.length > 0 ? undefined : journal.get<Outcome>(keyOf(attempt));
  return attempt.isExact && known?.bySwitch ? undefined : known;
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
    settleAttempt(attempt, warm ?? (await judgeByRealEdit(runner, attempt, judging)), judging.journal);
  };
}

function settleAttempt(attempt: Attempt, outcome: Outcome, journal: Journal): void {
  const isMeasured = outcome.status !== 'not-measured' && outcome.status !== 'ignored';
  if (isMeasured && !usesSharedResource(attempt.testFile.dryRun.result)) journal.set(keyOf(attempt), outcome);
  attempt.outcome = outcome;
}

function withProgress(judge: Judge, plans: MutantPlan[], onSettled: (plans: MutantPlan[]) => void): Judge {
  const settled = new Set(plans.filter((plan) => openAttempts(plan).length === 0));
  onSettled([...settled]);
  return async (runner, attempt, plan) => {
    await judge(runner, attempt, plan);
    if (settled.has(plan) || openAttempts(plan).length > 0) return;
    settled.add(plan);
    onSettled([plan]);
  };
}

/** Shows the progress of attempts whose mutants have had a verdict already. */
function counted(judge: Judge, attempts: number, { onConfirmed }: Judging): Judge {
  let done = 0;
  return (runner, attempt, plan) => {
    onConfirmed?.(done++, attempts);
    return judge(runner, attempt, plan);
  };
}

/** The attempts on which the verdict rests, of those that a new process has yet to confirm. */
function attemptsInDoubt(plan: MutantPlan): Attempt[] {
  const credited = plan.find(({ outcome }) => outcome?.credited);
  return (credited ? [credited] : plan).filter(({ outcome }) => outcome?.inDoubt);
}

/**
 * Gives these attempts the outcomes of their real edits. A warm outcome that is overturned voids all that its test file
 * gave warm, and those attempts are open again.
 */
async function editForReal(attempts: Attempt[], plans: MutantPlan[], judge: Judge, judging: Judging): Promise<void> {
  const { pool, judges, journal } = judging;
  const reopen = (attempt: Attempt): void => {
    attempt.way = 'edit';
    attempt.outcome = recall(attempt, journal);
  };
  const warm = attempts.filter(({ way }) => way === 'warm').map((attempt) => ({ attempt, was: attempt.outcome }));
  attempts.forEach(reopen);
  const chosen = new Set(attempts);
  const edits = plans.map((plan) => plan.filter((attempt) => chosen.has(attempt)));
  await runPlans(pool, judges, edits, counted(judge, edits.flatMap(openAttempts).length, judging));
  const overturned = warm.filter(
    ({ was, attempt: { outcome } }) =>
      outcome !== undefined &&
      outcome.status !== 'not-measured' &&
      (outcome.status === 'ignored' || isCaught(was) !== isCaught(outcome)),
  );
  const discredited = new Set(overturned.map(({ attempt }) => attempt.testFile));
  for (const attempt of plans.flat()) if (attempt.way === 'warm' && discredited.has(attempt.testFile)) reopen(attempt);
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

/** A seeded sample of warm verdicts, against causes that no other check knows. Most are survivors, since a kill has had its control run. */
export function chooseAudits(plans: MutantPlan[], seed: number): Attempt[] {
  const warm = plans.flatMap(decisiveAttempts).filter(({ way }) => way === 'warm');
  const ranks = new Map(
    warm.map((attempt) => [attempt, stableRandom(seed, 'audit', attempt.mutant.id, attempt.testFile.dryRun.file.file)]),
  );
  warm.sort((a, b) => ranks.get(a)! - ranks.get(b)!);
  const size = Math.max(1, Math.round(AUDITED_SHARE * plans.length));
  const kills = warm.filter(({ outcome }) => outcome?.status === 'killed').slice(0, Math.floor(size / 4));
  const survivors = warm.filter(({ outcome }) => outcome?.status === 'survived');
  return [...kills, ...survivors.slice(0, size - kills.length)];
}
