import { within } from '../../model/within.js';
import { testMs } from '../../runner/dry-run.js';
import type { Pool } from '../../runner/pool.js';
import { usesSharedResource, type Runner } from '../../runner/trial.js';
import { isOwnTestFile, openAttempts, type Attempt, type MutantPlan, type TestFile } from './attempt.js';

/** About what it costs to start a worker, on top of a first run of the file. */
const WORKER_START_MS = 400;
/** About what a warm trial costs, on top of its tests. */
const TRIAL_MS = 10;

interface Job {
  attempt: Attempt;
  plan: MutantPlan;
}

/** Jobs before one test file. */
type Queue = Job[];

export type Judge = (runner: Runner, attempt: Attempt, plan: MutantPlan) => Promise<void>;

/** Puts a mutant's attempts in the order in which `runPlans` comes to them. */
export function inRunOrder(attempts: Attempt[]): MutantPlan {
  return inRounds(attempts, (attempt) => attempt).flat();
}

/** Runners may get ahead of each other; `openAttempts` makes the verdicts the same however they do. */
export async function runPlans(pool: Pool, judges: TestFile[], plans: MutantPlan[], judge: Judge): Promise<void> {
  const jobs = plans.flatMap((plan) => openAttempts(plan).map((attempt) => ({ attempt, plan })));
  const queues = inRounds(jobs, ({ attempt }) => attempt).flatMap((round) => queuesOf(round, judges));
  for (let left = queues.filter(hasWork); left.length > 0; left = left.filter(hasWork)) {
    const scheduler = new Scheduler(left, pool.first, judge);
    await pool.together((runner) => scheduler.work(runner));
  }
}

/** A source's own test file is by far the likeliest to kill its mutants, so it has the first round and all others the second. */
function inRounds<Item>(items: Item[], attemptOf: (item: Item) => Attempt): Item[][] {
  const [first, second]: [Item[], Item[]] = [[], []];
  for (const item of items) {
    const { testFile, mutant } = attemptOf(item);
    (testFile.effective.size > 0 && isOwnTestFile(testFile, mutant) ? first : second).push(item);
  }
  return [first, second];
}

function queuesOf(jobs: Job[], judges: TestFile[]): Queue[] {
  const queues = new Map(judges.map((testFile): [TestFile, Queue] => [testFile, []]));
  for (const job of jobs) queues.get(job.attempt.testFile)?.push(job);
  // A real edit ends the warm worker, so those go last.
  return [...queues.values()].map((queue) =>
    queue.sort((a, b) => Number(a.attempt.way === 'edit') - Number(b.attempt.way === 'edit')),
  );
}

/**
 * The runners at work on the queues. Each stays with one test file while it can, since starting a worker costs more
 * than a hundred trials in it. A runner that finds nothing to do leaves, so a scheduler may end with work left.
 */
class Scheduler {
  private readonly taken = new Set<Queue>();
  private readonly running = new Map<MutantPlan, Promise<void>>();
  private stopped = false;

  constructor(
    private readonly queues: Queue[],
    private readonly firstRunner: Runner,
    private readonly judge: Judge,
  ) {}

  async work(runner: Runner): Promise<void> {
    let project: string | undefined;
    try {
      for (let queue = this.nextQueue(runner); queue && !this.stopped; queue = this.nextQueue(runner, project)) {
        project = projectOf(queue);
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
  private nextQueue(runner: Runner, project?: string): Queue | undefined {
    // Turning to another project may start another host.
    const isAtHand = (queue: Queue): number => Number(projectOf(queue) === project);
    const allowed = this.allowedOn(runner).sort((a, b) => isAtHand(b) - isAtHand(a));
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
      const due = queue.find((job) => job.attempt.way === way && this.isDue(job));
      if (!due && this.isBetterOffElsewhere(runner, queue)) return;
      const job = due ?? queue.find(this.isFree);
      if (job) await this.run(runner, queue, job);
      else if (!(await this.freesUpSoon(queue))) return;
    }
  }

  private run(runner: Runner, queue: Queue, job: Job): Promise<void> {
    const { attempt, plan } = job;
    queue.splice(queue.indexOf(job), 1);
    const done = this.judge(runner, attempt, plan).finally(() => this.running.delete(plan));
    this.running.set(plan, done);
    return done;
  }

  /** The queue's mutants are all before other runners. One that takes long there may be an endless loop, not worth running twice. */
  private async freesUpSoon(queue: Queue): Promise<boolean> {
    await within(WORKER_START_MS / 2, Promise.race(this.running.values()));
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
        (runner === this.firstRunner || !usesSharedResource(queue[0]!.attempt.testFile.dryRun.result)),
    );
  }

  /** It still matters, and no other runner has its mutant. */
  private readonly isFree = (job: Job): boolean => !this.running.has(job.plan) && isOpen(job);

  /** It is free and no earlier file may yet kill its mutant, so the work cannot be in vain. */
  private readonly isDue = ({ attempt, plan }: Job): boolean =>
    !this.running.has(plan) && openAttempts(plan)[0] === attempt;

  private readonly isWorthJoining = (queue: Queue): boolean =>
    this.taken.has(queue) && workMs(queue.filter(this.isDue)) > 2 * WORKER_START_MS;
}

function projectOf(queue: Queue): string {
  return queue[0]!.attempt.testFile.dryRun.file.project;
}

function isOpen({ attempt, plan }: Job): boolean {
  return openAttempts(plan).includes(attempt);
}

/** Drops the jobs at the front that no longer matter, and says whether any is left. */
function hasWork(queue: Queue): boolean {
  while (queue[0] && !isOpen(queue[0])) queue.shift();
  return queue.length > 0;
}

function workMs(jobs: Job[]): number {
  return jobs.reduce(
    (sum, { attempt: { way, testFile } }) =>
      sum +
      (way === 'edit'
        ? WORKER_START_MS + testFile.dryRun.result.ms
        : (TRIAL_MS + testMs(testFile.dryRun.result.tests)) / 2),
    0,
  );
}
