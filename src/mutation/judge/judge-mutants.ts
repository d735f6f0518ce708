import type { JudgedMutant, Mutant } from '../../model/mutant.js';
import { stableHash } from '../../model/stable-hash.js';
import type { Journal } from '../../runner/baseline.js';
import type { Pool } from '../../runner/pool.js';
import type { Runner } from '../../runner/runner.js';
import { isDetection, planAttempt, type Attempt, type Jury, type Outcome } from './attempt.js';
import { chooseAudits } from './audit.js';
import { openAttempts, type Docket } from './docket.js';
import { judgeFromTheStart } from './global-setup.js';
import { judgeByRealEdit, type Court } from './real-edit.js';
import { docketOf, runDockets } from './schedule.js';
import { verdictOf, type PlaceTest } from './verdict.js';
import { judgeWarm } from './warm.js';

/** A file whose warm worker keeps being spoilt is cheaper to run fresh. */
const MOST_SPOILT_WORKERS = 5;

export interface Judging extends Court {
  pool: Pool;
  juries: Jury[];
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
  const juries = inOrderOfHearing(judging.juries);
  const plan = (mutant: Mutant): Docket =>
    docketOf(juries.flatMap((jury) => planAttempt(mutant, jury, code, judging.realEditsOnly) ?? []));
  const byMutant = new Map(mutants.map((mutant) => [mutant, plan(mutant)]));
  const dockets = [...byMutant.values()];
  const recall = (attempt: Attempt): Outcome | undefined =>
    attempt.jury.barredBy.length > 0 ? undefined : journal.get<Outcome>(keyOf(attempt));
  for (const attempt of dockets.flat()) attempt.outcome ??= recall(attempt);

  const settled = new Set(dockets.filter((docket) => openAttempts(docket).length === 0));
  judging.onSettled(settled.size);
  const spoilt = new Map<Jury, number>();

  const decide = async (runner: Runner, attempt: Attempt): Promise<Outcome> => {
    const { jury } = attempt;
    const tryWarm = attempt.way === 'warm' && (spoilt.get(jury) ?? 0) < MOST_SPOILT_WORKERS;
    const warm = tryWarm ? await judgeWarm(runner, attempt, judging) : null;
    if (tryWarm) spoilt.set(jury, warm ? 0 : (spoilt.get(jury) ?? 0) + 1);
    const outcome = warm ?? (await judgeByRealEdit(runner, attempt, judging));
    if (
      outcome.status !== 'not-measured' &&
      outcome.status !== 'ignored' &&
      !jury.baseline.result.effects.includes('shared-resource')
    )
      journal.set(keyOf(attempt), outcome);
    return outcome;
  };
  const judge = async (runner: Runner, attempt: Attempt, docket: Docket): Promise<void> => {
    attempt.outcome = await decide(runner, attempt);
    if (settled.has(docket) || openAttempts(docket).length > 0) return;
    settled.add(docket);
    judging.onSettled(1);
  };
  const byRealEdit = (attempt: Attempt): Attempt => {
    const edit: Attempt = { ...attempt, way: 'edit' };
    return { ...edit, outcome: recall(edit) };
  };

  await runDockets(pool, juries, dockets, judge);

  // One warm verdict that the real edit contradicts voids all that its test file gave.
  const audits = chooseAudits(dockets, judging.seed).map((warm) => ({ warm, edit: byRealEdit(warm) }));
  if (audits.length > 0) judging.onAudit();
  await runDockets(
    pool,
    juries,
    audits.map(({ edit }) => [edit]),
    async (runner, edit) => void (edit.outcome = await decide(runner, edit)),
  );
  const contradicted = audits.filter(
    ({ warm, edit }) =>
      edit.outcome?.status === 'ignored' ||
      (edit.outcome?.status !== 'not-measured' && isDetection(warm.outcome) !== isDetection(edit.outcome)),
  );
  const discredited = new Set(contradicted.map(({ warm }) => warm.jury));
  for (const attempt of dockets.flat())
    if (attempt.way === 'warm' && discredited.has(attempt.jury)) Object.assign(attempt, byRealEdit(attempt));
  await runDockets(pool, juries, dockets, judge);

  const runsInSetup = ({ id, file }: Mutant): boolean => {
    const reach = code.mutants.get(id)?.reach ?? -1;
    const isLoaded = judging.setupProbes.has(code.sources.get(file)?.loaded ?? -1);
    return judging.setupProbes.has(reach) || (isLoaded && juries.some(({ outside }) => outside.has(reach)));
  };
  const reachedInSetup = mutants.filter(
    (mutant) => runsInSetup(mutant) && !byMutant.get(mutant)?.some(({ outcome }) => outcome?.credited),
  );
  for (const mutant of reachedInSetup)
    byMutant.set(mutant, await judgeFromTheStart(pool.first, mutant, juries, judging));
  if (reachedInSetup.length > 0) await pool.first.restart(code.texts);

  return [...byMutant].map(([mutant, docket]) => ({
    ...mutant,
    ...verdictOf(mutant, docket, juries, code, judging.placeTest),
  }));
}

/** Narrow files first: they are quick, and the likeliest to check closely what they reach. No timing goes into the order. */
export function inOrderOfHearing(juries: Jury[]): Jury[] {
  const breadth = ({ hits, baseline, effective }: Jury): number =>
    hits.size + (baseline.probed ? 0 : 2 ** 40) + (effective.size > 0 ? 0 : 2 ** 41);
  return juries.toSorted((a, b) => breadth(a) - breadth(b));
}

function keyOf({ mutant, jury, way }: Attempt): string {
  const { fingerprint, unreliable } = jury.baseline;
  return stableHash(
    'attempt',
    fingerprint,
    way,
    mutant.file,
    mutant.span.start,
    mutant.span.end,
    mutant.replacement,
    unreliable.join(),
    [...jury.effective].join(),
  );
}
