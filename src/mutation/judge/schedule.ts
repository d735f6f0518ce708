import type { Pool } from '../../runner/pool.js';
import type { Runner } from '../../runner/runner.js';
import { within } from '../../runner/within.js';
import { isOwnJury, testMs, type Attempt, type Jury } from './attempt.js';
import { openAttempts, type Docket } from './docket.js';

/** About what it costs to start a worker, on top of a first run of the file. */
const WORKER_START_MS = 400;
/** About what a warm trial costs, on top of its tests. */
const TRIAL_MS = 10;

interface Hearing {
  attempt: Attempt;
  docket: Docket;
}

/** Hearings before one test file. */
type Queue = Hearing[];

type Judge = (runner: Runner, attempt: Attempt, docket: Docket) => Promise<void>;

/** Puts a mutant's attempts in the order in which `runDockets` comes to them. */
export function docketOf(attempts: Attempt[]): Docket {
  return inRounds(attempts, (attempt) => attempt).flat();
}

/** Runners may get ahead of each other; `openAttempts` makes the verdicts the same however they do. */
export async function runDockets(pool: Pool, juries: Jury[], dockets: Docket[], judge: Judge): Promise<void> {
  const hearings = dockets.flatMap((docket) => openAttempts(docket).map((attempt) => ({ attempt, docket })));
  const queues = inRounds(hearings, ({ attempt }) => attempt).flatMap((round) => queuesOf(round, juries));
  for (let left = queues.filter(hasWork); left.length > 0; left = left.filter(hasWork)) {
    const sitting = new Sitting(left, pool.first, judge);
    await pool.onEach((runner) => sitting.attend(runner));
  }
}

/** A source's own test file is by far the likeliest to kill its mutants, so it has the first round and all others the second. */
function inRounds<Item>(items: Item[], attemptOf: (item: Item) => Attempt): Item[][] {
  const [first, second]: [Item[], Item[]] = [[], []];
  for (const item of items) {
    const { jury, mutant } = attemptOf(item);
    (jury.effective.size > 0 && isOwnJury(jury, mutant) ? first : second).push(item);
  }
  return [first, second];
}

function queuesOf(hearings: Hearing[], juries: Jury[]): Queue[] {
  const queues = new Map(juries.map((jury): [Jury, Queue] => [jury, []]));
  for (const hearing of hearings) queues.get(hearing.attempt.jury)?.push(hearing);
  // A real edit ends the warm worker, so those go last.
  return [...queues.values()].map((queue) =>
    queue.sort((a, b) => Number(a.attempt.way === 'edit') - Number(b.attempt.way === 'edit')),
  );
}

/**
 * The runners at work on the queues. Each stays with one test file while it can, since starting a worker costs more
 * than a hundred trials in it. A runner that finds nothing to do leaves, so a sitting may end with work left.
 */
class Sitting {
  private readonly taken = new Set<Queue>();
  private readonly inHearing = new Map<Docket, Promise<void>>();
  private stopped = false;

  constructor(
    private readonly queues: Queue[],
    private readonly firstRunner: Runner,
    private readonly judge: Judge,
  ) {}

  async attend(runner: Runner): Promise<void> {
    try {
      for (let queue = this.nextQueue(runner); queue && !this.stopped; queue = this.nextQueue(runner)) {
        const joins = this.taken.has(queue);
        this.taken.add(queue);
        await this.workThrough(runner, queue);
        if (!joins) this.taken.delete(queue);
      }
    } catch (error) {
      this.stopped = true;
      throw error;
    }
  }

  /** Best is due work that nobody has, then a share of another runner's, then work that may prove needless. */
  private nextQueue(runner: Runner): Queue | undefined {
    const allowed = this.allowedOn(runner);
    const untaken = allowed.filter((queue) => !this.taken.has(queue));
    return (
      untaken.find((queue) => queue.some(this.isDue)) ??
      allowed.find(this.isWorthJoining) ??
      untaken.find((queue) => queue.some(this.isFree))
    );
  }

  private async workThrough(runner: Runner, queue: Queue): Promise<void> {
    while (!this.stopped && hasWork(queue)) {
      const { way } = queue[0]!.attempt;
      const due = queue.find((hearing) => hearing.attempt.way === way && this.isDue(hearing));
      if (!due && this.isBetterOffElsewhere(runner, queue)) return;
      const hearing = due ?? queue.find(this.isFree);
      if (hearing) await this.hear(runner, queue, hearing);
      else if (!(await this.freesUpSoon(queue))) return;
    }
  }

  private hear(runner: Runner, queue: Queue, hearing: Hearing): Promise<void> {
    const { attempt, docket } = hearing;
    queue.splice(queue.indexOf(hearing), 1);
    const heard = this.judge(runner, attempt, docket).finally(() => this.inHearing.delete(docket));
    this.inHearing.set(docket, heard);
    return heard;
  }

  /** The queue's mutants are all before other runners. One that takes long there may be an endless loop, not worth running twice. */
  private async freesUpSoon(queue: Queue): Promise<boolean> {
    await within(WORKER_START_MS / 2, Promise.race(this.inHearing.values()));
    return queue.some(this.isFree);
  }

  private isBetterOffElsewhere(runner: Runner, queue: Queue): boolean {
    return (
      this.allowedOn(runner).some((other) => other !== queue && this.isWorthJoining(other)) && !queue.some(this.isDue)
    );
  }

  private allowedOn(runner: Runner): Queue[] {
    return this.queues.filter(
      (queue) =>
        hasWork(queue) &&
        (runner === this.firstRunner || !queue[0]!.attempt.jury.baseline.result.effects.includes('shared-resource')),
    );
  }

  /** It still matters, and no other runner has its mutant. */
  private readonly isFree = (hearing: Hearing): boolean => !this.inHearing.has(hearing.docket) && isOpen(hearing);

  /** It is free and no earlier file may yet kill its mutant, so the work cannot be in vain. */
  private readonly isDue = ({ attempt, docket }: Hearing): boolean =>
    !this.inHearing.has(docket) && openAttempts(docket)[0] === attempt;

  private readonly isWorthJoining = (queue: Queue): boolean =>
    this.taken.has(queue) && workMs(queue.filter(this.isDue)) > 2 * WORKER_START_MS;
}

function isOpen({ attempt, docket }: Hearing): boolean {
  return openAttempts(docket).includes(attempt);
}

/** Drops the hearings at the front that no longer matter, and says whether any is left. */
function hasWork(queue: Queue): boolean {
  while (queue[0] && !isOpen(queue[0])) queue.shift();
  return queue.length > 0;
}

function workMs(hearings: Hearing[]): number {
  return hearings.reduce(
    (sum, { attempt: { way, jury } }) =>
      sum +
      (way === 'edit'
        ? WORKER_START_MS + jury.baseline.result.ms
        : (TRIAL_MS + testMs(jury.baseline.result.tests)) / 2),
    0,
  );
}
