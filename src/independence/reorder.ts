import { limitsFor, type DryRun } from '../runner/dry-run.js';
import type { TrialResult } from '../runner/trial.js';
import { brokeIn, errorOf, passedIn, type Observation, type Order, type FileTrials } from './file-trials.js';
import { findOther } from './find-other.js';
import { planOrders, type OrderPlan } from './orders.js';
import { finishes, inTime, type Pace, type Purpose } from './pace.js';
import { plainRound, waveringIn } from './repeat.js';

/** One polluter often fails many tests. Finding the other test costs a dozen runs, so it is done for the first few. */
const MOST_TRACED = 5;
const SEEDS_TRIED = 12;
const WORKER_START_MS = 500;
/** A run starts only with time for this many: a trace that is broken off shows nothing, and a proof may have to follow. */
const RUNS_IN_HAND: Record<Purpose, number> = { prove: 1, trace: 4 };

interface Runs {
  /** The quickest run that the file allows. It points at suspects and proves nothing. */
  quick(order: Order): Promise<TrialResult>;
  fresh(order: Order): Promise<TrialResult>;
  /** Two fresh runs of the untouched code, shared by all who ask about that order. */
  twice(order: Order): Promise<TrialResult[]>;
  trials: FileTrials;
}

export interface Reordered {
  observations: Observation[];
  /** Null when the time ran out before every order had been tried and no fault had shown. */
  testsRunAlone: number | null;
  hasOldFaults?: boolean;
  isCutShort?: boolean;
}

/** Runs a file's tests in other orders and alone, and traces each change of result to its cause. */
export async function reorderFile(
  trials: FileTrials,
  dryRun: DryRun,
  alwaysFailing: number[],
  plan: OrderPlan,
  pace: Pace,
): Promise<Reordered> {
  let showProgress = (): void => {};
  const runsFor = runsOf(trials, dryRun, pace, () => showProgress());
  const [proving, tracing] = [runsFor('prove'), runsFor('trace')];
  const ran = dryRun.result.tests.filter(({ state }) => state !== 'skipped');
  const steady = ran.filter(({ index }) => !dryRun.unreliable.includes(index)).map(({ index }) => index);
  const { orders, alone } = planOrders(ran, plan, dryRun.isSlowToStart);
  if (ran.length < 2 || plan.changed?.length === 0) return { observations: [], testsRunAlone: alone.length };

  const suspects = new Map<number, Order[]>();
  const [reverse, ...others] = orders;
  const noteBroken = (order: Order, result: TrialResult): void => {
    // What an earlier order left in the worker can raise a false suspicion, which must not hide the one from a new process.
    const broken = steady.filter(
      (test) =>
        (order.tests?.includes(test) ?? true) && brokeIn(result, test) && (order === reverse || !suspects.has(test)),
    );
    for (const test of broken)
      suspects.set(test, [...(suspects.get(test) ?? []), result.ran.includes(test) ? { tests: result.ran } : order]);
  };
  const triedAll = await finishes(async () => {
    const singles = alone.filter((test) => steady.includes(test)).map((test) => ({ tests: [test] }));
    for (const order of [...singles, ...others]) noteBroken(order, await tracing.quick(order));
  });
  let old: number[] = [];
  const hasSuspects = await finishes(async () => {
    // A warm worker may still hold, in a package or a prototype, the very state that a test needs from another.
    if (reverse) noteBroken(reverse, await proving.fresh(reverse));
    // A test that fails where it stands may be sound, and broken by one above it.
    for (const test of alwaysFailing)
      if (passedIn(await proving.quick({ tests: [test] }), test)) suspects.set(test, [{}]);
    if (plan.changed) old = await brokenWithout(plan.changed, suspects, proving);
  });
  for (const test of old) suspects.delete(test);

  const observations: Observation[] = [];
  let isCutShort = !triedAll || !hasSuspects;
  for (const [done, [test, suspected]] of (hasSuspects ? [...suspects] : []).sort(([a], [b]) => a - b).entries()) {
    showProgress = () => pace.onTracing(done, suspects.size);
    const trace = observations.filter(({ kind }) => kind === 'order').length < MOST_TRACED;
    let found: Observation[] = [];
    const isTraced = await finishes(async () => {
      // With little time, one proof is all that a file needs.
      const order = await firstThatBreaks(observations.length > 0 ? tracing : proving, test, suspected);
      if (!order) return;
      found = untraced(await proving.twice(order), dryRun, test);
      found = await diagnose(tracing, dryRun, test, order, trace);
    });
    isCutShort ||= !isTraced;
    observations.push(...found);
  }
  const testsRunAlone = triedAll ? alone.length : 0;
  return {
    observations,
    testsRunAlone: isCutShort && observations.length === 0 ? null : testsRunAlone,
    hasOldFaults: old.length > 0,
    isCutShort,
  };
}

/** What is known before any tracing: the test passed in each run of the file's own order, and failed twice in this one. */
function untraced(inOrder: TrialResult[], { unreliable, doubted }: DryRun, test: number): Observation[] {
  if ([...unreliable, ...doubted].includes(test) || !inOrder.every((run) => brokeIn(run, test))) return [];
  const relation = inOrder[0]!.ran[0] === test ? 'needs' : 'unknown';
  const order = relation === 'needs' ? { tests: [test] } : { shuffleSeed: 1 };
  return [{ kind: 'order', relation, test, other: null, error: errorOf(inOrder[0]!, test), order }];
}

/** The old tests that each of their suspected orders still breaks when the changed tests are taken out of it. */
async function brokenWithout(changed: number[], suspects: Map<number, Order[]>, runs: Runs): Promise<number[]> {
  const results = new Map<string, TrialResult>();
  const broken: number[] = [];
  for (const [test, orders] of suspects) {
    let isOld = !changed.includes(test);
    for (const order of orders) {
      const tests = order.tests?.filter((other) => !changed.includes(other));
      if (isOld && tests && !results.has(tests.join())) results.set(tests.join(), await runs.fresh({ tests }));
      isOld &&= tests !== undefined && brokeIn(results.get(tests.join())!, test);
    }
    if (isOld) broken.push(test);
  }
  return broken;
}

async function firstThatBreaks(runs: Runs, test: number, orders: Order[]): Promise<Order | null> {
  for (const order of orders) if ((await runs.twice(order)).some((run) => brokeIn(run, test))) return order;
  return null;
}

async function diagnose(
  runs: Runs,
  dryRun: DryRun,
  test: number,
  order: Order,
  trace: boolean,
): Promise<Observation[]> {
  const inOrder = (await runs.twice(order))[0]!;
  const alone = await runs.twice({ tests: [test] });
  const failsAlone = alone.every((run) => brokeIn(run, test));
  const error = errorOf(inOrder, test);

  // Two results that agree could still be luck, so both sides of the difference are run further before it is blamed on order.
  const [bad, good] = failsAlone ? [{ tests: [test] }, {}] : [order, { tests: [test] }];
  for (const [side, holds] of [
    [bad, brokeIn],
    [good, passedIn],
  ] as const) {
    const seen = [...(await runs.twice(side)), ...(trace ? [await runs.fresh(side), await runs.fresh(side)] : [])];
    if (seen.every((run) => holds(run, test))) continue;
    const more = [...(await runs.twice(side)), ...(await plainRound(runs.trials, side, 4))];
    if (more.every((run) => holds(run, test))) continue;
    const wavering = waveringIn(more, test, side);
    return wavering ? [wavering] : [];
  }

  const before = (ran: number[]): number[] => (ran.includes(test) ? ran.slice(0, ran.indexOf(test)) : ran);
  const holds = failsAlone ? passedIn : brokeIn;
  // A run that broke off does not say which tests it had run.
  const ranInOrder =
    inOrder.end === 'done' ? inOrder.ran : (order.tests ?? dryRun.result.ran.filter((index) => index !== test));
  const candidates = before(failsAlone ? dryRun.result.ran : ranInOrder);
  const found = trace
    ? await findOther(candidates, async (some) =>
        holds(await (failsAlone ? runs.fresh : runs.quick)({ tests: [...some, test] }), test),
      )
    : null;
  const other =
    found !== null && (await runs.twice({ tests: [found, test] })).every((run) => holds(run, test)) ? found : null;
  if (failsAlone) {
    const own = errorOf(alone[0]!, test);
    return [
      { kind: 'order', relation: 'needs', test, other, error: own, order: { tests: [test] } },
      { kind: 'fails-alone', test, error: own },
    ];
  }
  const tests = other === null ? [...candidates, test] : [other, test];
  return [{ kind: 'order', relation: 'breaks', test, other, error, order: await asUserCanRun(runs, test, tests) }];
}

/** No framework can be given an order, only a seed. This looks for a seed under which the test fails. */
async function asUserCanRun(runs: Runs, test: number, tests: number[]): Promise<Order> {
  const declared = tests.toSorted((a, b) => a - b);
  const selection = tests.length > 2 ? undefined : declared;
  if (declared.every((index, position) => index === tests[position])) return { tests };
  for (let shuffleSeed = 1; shuffleSeed <= SEEDS_TRIED; shuffleSeed++) {
    if (brokeIn(await runs.quick({ tests: selection, shuffleSeed }), test)) return { tests: selection, shuffleSeed };
  }
  return { shuffleSeed: 1 };
}

function runsOf(all: FileTrials, dryRun: DryRun, pace: Pace, onRun: () => void): (purpose: Purpose) => Runs {
  const limits = limitsFor(dryRun, 4);
  const pairs = new Map<string, TrialResult[]>();
  return (purpose) => {
    const paced =
      (run: FileTrials['probed']): FileTrials['plain'] =>
      (trial = {}) => {
        onRun();
        return inTime(pace.leftMs(purpose), RUNS_IN_HAND[purpose] * (dryRun.result.ms + WORKER_START_MS), trial, run);
      };
    const trials = { ...all, probed: paced(all.probed), plain: paced(all.plain) };
    return {
      trials,
      async quick(order) {
        if (!dryRun.probed) return trials.plain({ ...order, ...limits });
        const result = await trials.probed({ ...order, ...limits, warm: dryRun.warm });
        // A failed test may have left the worker in a state that would fail the next.
        if (result.tests.some(({ state, index }) => state === 'failed' && !dryRun.unreliable.includes(index)))
          await trials.reset();
        return result;
      },
      fresh: (order) => (dryRun.probed ? trials.probed : trials.plain)({ ...order, ...limits }),
      async twice(order) {
        const key = JSON.stringify(order);
        const known = pairs.get(key) ?? [
          await trials.plain({ ...order, ...limits }),
          await trials.plain({ ...order, ...limits }),
        ];
        pairs.set(key, known);
        return known;
      },
    };
  };
}
