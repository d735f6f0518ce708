import type { Pool } from '../../runner/pool.js';
import type { Runner } from '../../runner/runner.js';
import { isDetection, type Attempt, type Jury } from './attempt.js';

/** About what it costs to start a worker, on top of a first run of the file. */
const WORKER_START_MS = 400;

/** A mutant's attempts, in the order in which their results count. */
export type Docket = Attempt[];

/** The attempts that can still change the verdict: none after a kill that earns credit. */
export function openAttempts(docket: Docket): Attempt[] {
  const open: Attempt[] = [];
  let detected = false;
  for (const attempt of docket) {
    if (attempt.outcome?.credited) break;
    if (!attempt.outcome && !(detected && attempt.jury.effective.size === 0)) open.push(attempt);
    detected ||= isDetection(attempt.outcome);
  }
  return open;
}

/**
 * Works through the dockets one test file at a time, since starting a worker costs more than a hundred trials in it.
 * Runners may get ahead of each other; `openAttempts` makes the verdicts the same however they do.
 */
export async function runDockets(pool: Pool, juries: Jury[], dockets: Docket[], judge: (runner: Runner, attempt: Attempt, docket: Docket) => Promise<void>): Promise<void> {
  const queues = new Map(juries.map((jury) => [jury, [] as { attempt: Attempt; docket: Docket }[]]));
  for (const docket of dockets) for (const attempt of openAttempts(docket)) queues.get(attempt.jury)?.push({ attempt, docket });
  // A real edit ends the warm worker, so those go last.
  for (const queue of queues.values()) queue.sort((a, b) => Number(a.attempt.way === 'edit') - Number(b.attempt.way === 'edit'));
  const started = new Set<Jury>();
  let stopped = false;

  const remaining = (jury: Jury): { attempt: Attempt; docket: Docket }[] => {
    const queue = (queues.get(jury) ?? []).filter(({ attempt, docket }) => openAttempts(docket).includes(attempt));
    queues.set(jury, queue);
    return queue;
  };
  const workMs = (jury: Jury): number =>
    remaining(jury).reduce((sum, { attempt }) => sum + (attempt.way === 'edit' ? WORKER_START_MS + jury.baseline.result.ms : testMs(jury) / 2), 0);

  const nextJury = (runner: Runner): Jury | undefined => {
    const allowed = juries.filter(({ baseline }) => runner === pool.first || !baseline.result.effects.includes('shared-resource'));
    const untouched = allowed.find((jury) => !started.has(jury) && remaining(jury).length > 0);
    const busiest = untouched ?? allowed.filter((jury) => workMs(jury) > 2 * WORKER_START_MS).sort((a, b) => workMs(b) - workMs(a))[0];
    if (busiest) started.add(busiest);
    return busiest;
  };
  /** Prefers a mutant that no earlier file may yet kill, so that little work is done twice. */
  const nextAttempt = (jury: Jury): { attempt: Attempt; docket: Docket } | undefined => {
    const queue = queues.get(jury) ?? [];
    while (queue[0] && !openAttempts(queue[0].docket).includes(queue[0].attempt)) queue.shift();
    const due = queue.findIndex(({ attempt, docket }) => attempt.way === queue[0]?.attempt.way && openAttempts(docket)[0] === attempt);
    return queue.splice(Math.max(due, 0), 1)[0];
  };

  await pool.onEach(async (runner) => {
    try {
      for (let jury = nextJury(runner); jury && !stopped; jury = nextJury(runner)) {
        for (let next = nextAttempt(jury); next && !stopped; next = nextAttempt(jury)) await judge(runner, next.attempt, next.docket);
      }
    } catch (error) {
      stopped = true;
      throw error;
    }
  });
}

function testMs({ baseline }: Jury): number {
  return baseline.result.tests.reduce((sum, { ms }) => sum + ms, 10);
}
