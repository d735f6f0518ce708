import type { Pool } from '../../runner/pool.js';
import type { Runner } from '../../runner/runner.js';
import { within } from '../../runner/within.js';
import { isDetection, isOwnJury, type Attempt, type Jury } from './attempt.js';

/** About what it costs to start a worker, on top of a first run of the file. */
const WORKER_START_MS = 400;

/** A mutant's attempts, in the order in which their results count. */
export type Docket = Attempt[];

interface Hearing {
  attempt: Attempt;
  docket: Docket;
}

type Judge = (runner: Runner, attempt: Attempt, docket: Docket) => Promise<void>;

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

/** A source's own test file is by far the likeliest to kill its mutants. */
export function goesFirst({ jury, mutant }: Attempt): boolean {
  return jury.effective.size > 0 && isOwnJury(jury, mutant);
}

/** Runners may get ahead of each other; `openAttempts` makes the verdicts the same however they do. */
export async function runDockets(pool: Pool, juries: Jury[], dockets: Docket[], judge: Judge): Promise<void> {
  const queues = new Map(juries.map((jury) => [jury, [] as Hearing[]]));
  for (const docket of dockets) for (const attempt of openAttempts(docket)) queues.get(attempt.jury)?.push({ attempt, docket });
  // A real edit ends the warm worker, so those go last.
  const all = [...queues.values()].map((queue) => queue.sort((a, b) => Number(a.attempt.way === 'edit') - Number(b.attempt.way === 'edit')));
  const inTurn = [...all.map((queue) => queue.filter(({ attempt }) => goesFirst(attempt))), ...all.map((queue) => queue.filter(({ attempt }) => !goesFirst(attempt)))];
  for (let left = inTurn.filter(hasWork); left.length > 0; left = left.filter(hasWork)) await runQueues(pool, left, judge);
}

/** Works one test file at a time, since starting a worker costs more than a hundred trials in it. */
async function runQueues(pool: Pool, queues: Hearing[][], judge: Judge): Promise<void> {
  const taken = new Set<Hearing[]>();
  const inHearing = new Map<Docket, Promise<void>>();
  let stopped = false;

  const isFree = (hearing: Hearing): boolean => !inHearing.has(hearing.docket) && isOpen(hearing);
  /** No earlier file may yet kill its mutant, so the work cannot be in vain. */
  const isDue = ({ attempt, docket }: Hearing): boolean => !inHearing.has(docket) && openAttempts(docket)[0] === attempt;
  const allowedOn = (runner: Runner): Hearing[][] =>
    queues.filter((queue) => hasWork(queue) && (runner === pool.first || !queue[0]!.attempt.jury.baseline.result.effects.includes('shared-resource')));
  const isWorthJoining = (queue: Hearing[]): boolean => taken.has(queue) && workMs(queue.filter(isDue)) > 2 * WORKER_START_MS;
  const nextQueue = (runner: Runner): Hearing[] | undefined => {
    const allowed = allowedOn(runner);
    const untaken = allowed.filter((queue) => !taken.has(queue));
    return untaken.find((queue) => queue.some(isDue)) ?? allowed.find(isWorthJoining) ?? untaken.find((queue) => queue.some(isFree));
  };
  const workThrough = async (runner: Runner, queue: Hearing[]): Promise<void> => {
    while (!stopped && hasWork(queue)) {
      const due = queue.findIndex((hearing) => hearing.attempt.way === queue[0]?.attempt.way && isDue(hearing));
      if (due < 0 && allowedOn(runner).some((other) => other !== queue && isWorthJoining(other)) && !queue.some(isDue)) return;
      const position = due < 0 ? queue.findIndex(isFree) : due;
      if (position >= 0) {
        const { attempt, docket } = queue.splice(position, 1)[0]!;
        inHearing.set(docket, judge(runner, attempt, docket).finally(() => inHearing.delete(docket)));
        await inHearing.get(docket);
      } else {
        // The rest are before other runners. One that takes long there may be an endless loop, not worth running twice.
        await within(WORKER_START_MS / 2, Promise.race(inHearing.values()));
        if (!queue.some(isFree)) return;
      }
    }
  };

  await pool.onEach(async (runner) => {
    try {
      for (let queue = nextQueue(runner); queue && !stopped; queue = nextQueue(runner)) {
        const joins = taken.has(queue);
        taken.add(queue);
        await workThrough(runner, queue);
        if (!joins) taken.delete(queue);
      }
    } catch (error) {
      stopped = true;
      throw error;
    }
  });
}

function isOpen({ attempt, docket }: Hearing): boolean {
  return openAttempts(docket).includes(attempt);
}

/** Drops the hearings at the front that no longer matter, and says whether any is left. */
function hasWork(queue: Hearing[]): boolean {
  while (queue[0] && !isOpen(queue[0])) queue.shift();
  return queue.length > 0;
}

function workMs(queue: Hearing[]): number {
  return queue.reduce((sum, { attempt: { way, jury } }) => sum + (way === 'edit' ? WORKER_START_MS + jury.baseline.result.ms : testMs(jury) / 2), 0);
}

function testMs({ baseline }: Jury): number {
  return baseline.result.tests.reduce((sum, { ms }) => sum + ms, 10);
}
