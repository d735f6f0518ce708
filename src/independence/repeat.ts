import { allProbesHit, sameCounts, sameStates, testMs, WHOLE_FILE, type Trust } from '../runner/dry-run.js';
import type { TrialError, TrialResult } from '../runner/trial.js';
import {
  errorOf,
  failedIn,
  failuresOf,
  passedIn,
  retriesOf,
  type Observation,
  type Order,
  type FileTrials,
} from './file-trials.js';

export interface Repeated {
  /** The run to compare later trials with. */
  result: TrialResult;
  trust: Trust;
  observations: Observation[];
}

const RUNS_PER_ROUND = 3;
const CHANCE_SHARE = 0.02;
const SLOW_START_MS = 500;
const MOST_PLAIN_RUNS = 12;
/** A worker is free to be replaced between runs; a few tries are enough to see two runs share one. */
const MOST_RUNS_TO_COMPARE = 2;

/** Repeats a file's first run, to learn which of its tests are steady and whether it may run warm. */
export async function repeatFile(trials: FileTrials, first: TrialResult, repeats: number): Promise<Repeated> {
  const later = await runAgain(trials, first, repeats);
  const differs = later.some((run) => !sameCounts(run, first));
  const runs = [first, ...later];
  // Counts that settle after the first run mean state kept in the worker. Counts that never settle mean chance.
  const noisy = later.some((run) => !sameCounts(run, later[0]!));
  const warm =
    later.some((run) => !run.fresh) &&
    runs.every((run) => sameStates(run, first) && !run.staleCode) &&
    (!differs || (noisy && keepsReach(first, later)));
  const operandsVary = later.some((run) => run.closest?.join() !== first.closest?.join());
  const keepers = later.find((run) => run.keepers)?.keepers;
  const trust: Trust = {
    probed: true,
    warm,
    noisy,
    unreliable: [],
    doubted: [],
    selectable: true,
    keepers,
    operandsVary,
    isSlowToStart: runs.every((run) => run.ms - testMs(run.tests) > SLOW_START_MS),
  };
  const repeated = runs.every((run) => failuresOf(run).length === 0)
    ? { result: first, trust, observations: [] }
    : await explainFailures(trials, runs, trust);
  return explainRetries(trials, runs, repeated);
}

/** A test that passes only on a retry has failed and passed on the same code. Two new processes have to show it. */
async function explainRetries(trials: FileTrials, probedRuns: TrialResult[], repeated: Repeated): Promise<Repeated> {
  const { trust, observations } = repeated;
  const retried = [...new Set(probedRuns.flatMap(retriesOf))].filter(
    (test) => !trust.unreliable.includes(test) && !observations.some((each) => each.test === test),
  );
  const plain: TrialResult[] = [];
  const failuresOfTest = (test: number): TrialError[] =>
    plain.flatMap(({ tests }) => tests[test]?.retried ?? tests[test]?.error ?? []);
  const isOpen = (test: number): boolean =>
    failuresOfTest(test).length < 2 && plain.length < (failuresOfTest(test).length + 1) * (MOST_PLAIN_RUNS / 2);
  if (retried.length > 0) await trials.reset();
  while (retried.some(isOpen) && plain.at(-1)?.end !== 'hung') plain.push(await trials.plain({ keepScratch: true }));
  const found = retried.flatMap((test): Observation[] => {
    const failures = failuresOfTest(test);
    const real = failures.find(({ kind }) => kind !== 'timeout');
    const error = `Before a retry passed: ${(real ?? failures[0])?.message}`;
    return failures.length < 2
      ? []
      : [real ? { kind: 'flaky', test, error, isRetried: true } : { kind: 'slow', test, error }];
  });
  return {
    ...repeated,
    trust: { ...trust, doubted: [...new Set([...trust.doubted, ...retried])] },
    observations: [...observations, ...found],
  };
}

/** Stops at the first run whose tests end otherwise. Where counts differ, one more run tells state from chance. */
async function runAgain(trials: FileTrials, first: TrialResult, repeats: number): Promise<TrialResult[]> {
  const later: TrialResult[] = [];
  const again = async (): Promise<unknown> =>
    later.push(await trials.probed({ warm: true, observe: true, keepScratch: true }));
  const isSteady = (): boolean => later.every((run) => sameStates(run, first));
  while (first.tests.length > 0 && later.length < repeats && isSteady()) await again();
  if (isSteady() && later.some((run) => !sameCounts(run, first)))
    while (later.length < MOST_RUNS_TO_COMPARE) await again();
  return later;
}

/** Something failed. Fresh runs of the untouched code tell a bad test from an effect of the probes or of a warm worker. */
async function explainFailures(trials: FileTrials, probedRuns: TrialResult[], trust: Trust): Promise<Repeated> {
  const first = probedRuns[0]!;
  const plain = await runUntilClear(trials, probedRuns);
  const isSoundWhenPlain = (test: number): boolean => plain.every((run) => !failedIn(run, test));
  const isBroken = (run: TrialResult): boolean =>
    failuresOf(run).some(isSoundWhenPlain) || run.tests.length < plain[0]!.tests.length;
  await trials.reset();
  const probed = isBroken(first) ? await trials.probed({ observe: true }) : first;
  const probesBreakIt = isBroken(probed);

  const { observations, unreliable, doubted } = sortFailures(probedRuns, plain, probesBreakIt);
  const calmest = plain.reduce((best, run) => (failuresOf(run).length < failuresOf(best).length ? run : best));
  // A run that stopped early at its import knows little, so what the probed one loaded is kept as well.
  const result = probesBreakIt ? { ...calmest, outside: [...allProbesHit(probed)] } : withStatesOf(calmest, probed);
  return {
    result,
    trust: { ...trust, probed: !probesBreakIt, warm: trust.warm && probed === first, unreliable, doubted },
    observations,
  };
}

/** Plain runs, until no failure is left that more of them could explain. */
async function runUntilClear(trials: FileTrials, probedRuns: TrialResult[]): Promise<TrialResult[]> {
  const hasLoaded = probedRuns[0]!.tests.length > 0;
  const plain = await plainRound(trials, {}, hasLoaded ? RUNS_PER_ROUND : 1);
  const needsMore = (): boolean =>
    hasLoaded
      ? everFailed([...probedRuns, ...plain]).some((test) => isUnclear(test, probedRuns, plain))
      : plain.length < RUNS_PER_ROUND && plain[0]!.tests.length > 0;
  while (plain.length < MOST_PLAIN_RUNS && plain.at(-1)?.end !== 'hung' && needsMore()) {
    // A test that leaves a file behind passes only in an empty temp folder.
    if (plain.length === MOST_PLAIN_RUNS / 2) await trials.reset();
    plain.push(await trials.plain({ keepScratch: true }));
  }
  return plain;
}

/** A test that has both passed and failed is followed until it has done each twice, unless warm runs explain it. */
function isUnclear(test: number, probedRuns: TrialResult[], plain: TrialResult[]): boolean {
  const freshRuns = [...plain, probedRuns[0]!];
  const passes = freshRuns.filter((run) => passedIn(run, test)).length;
  const failures = freshRuns.filter((run) => failedIn(run, test)).length;
  const isEarly = plain.length < MOST_PLAIN_RUNS / 2;
  if (failures === 0) return isEarly;
  if (passes === 0) return probedRuns.slice(1).some((run) => passedIn(run, test));
  // Probes that break a test do so every time.
  if (failures === 1 && probedRuns.length > 1 && probedRuns.every((run) => failedIn(run, test))) return isEarly;
  return passes < 2 || failures < 2;
}

/** Says of each test that has failed whether it always does, is flaky, or is only in doubt. */
function sortFailures(
  probedRuns: TrialResult[],
  plain: TrialResult[],
  probesBreakIt: boolean,
): Pick<Trust, 'unreliable' | 'doubted'> & { observations: Observation[] } {
  const observations: Observation[] = [];
  const unreliable: number[] = [];
  const doubted: number[] = [];
  for (const test of everFailed([...probedRuns, ...plain])) {
    const failures = plain.filter((run) => failedIn(run, test));
    if (failures.length === plain.length) {
      unreliable.push(test);
      if (test !== WHOLE_FILE) observations.push({ kind: 'always-fails', test, error: errorOf(failures[0]!, test) });
      continue;
    }
    const wavering = waveringIn(probesBreakIt ? plain : [...plain, probedRuns[0]!], test);
    if (wavering) observations.push(wavering);
    if (wavering?.kind === 'flaky') unreliable.push(test);
    else if (!probesBreakIt || failures.length > 0) doubted.push(test);
  }
  return { observations, unreliable, doubted };
}

function everFailed(runs: TrialResult[]): number[] {
  return [...new Set(runs.flatMap(failuresOf))].sort((a, b) => a - b);
}

/** Runs that share a home and a temp folder, as runs on one machine do. */
export async function plainRound(trials: FileTrials, order: Order, runs: number): Promise<TrialResult[]> {
  await trials.reset();
  const results: TrialResult[] = [];
  while (results.length < runs && results.at(-1)?.end !== 'hung')
    results.push(await trials.plain({ ...order, keepScratch: true }));
  return results;
}

/** Flaky takes two passes and two failures on the same code in the same order. Running out of time is only slow. */
export function waveringIn(runs: TrialResult[], test: number, order?: Order): Observation | null {
  const failures = runs.filter((run) => failedIn(run, test));
  const passes = runs.filter((run) => passedIn(run, test));
  const real = failures.filter(
    (run) => (run.tests[test]?.error ?? run.errors[0])?.kind !== 'timeout' && run.end !== 'hung',
  );
  if (real.length >= 2 && passes.length >= 2) return { kind: 'flaky', test, error: errorOf(real[0]!, test), order };
  return failures.length > 0 && real.length === 0
    ? { kind: 'slow', test, error: errorOf(failures[0]!, test), order }
    : null;
}

function withStatesOf(plain: TrialResult, probed: TrialResult): TrialResult {
  if (plain.tests.length !== probed.tests.length) return probed;
  const tests = probed.tests.map((test, index) => ({
    ...test,
    state: plain.tests[index]!.state,
    error: plain.tests[index]!.error,
  }));
  return { ...probed, tests, errors: plain.errors };
}

/** Whether the later runs, between them, still reach what the first did, apart from the odd branch that only chance takes. */
function keepsReach(first: TrialResult, later: TrialResult[]): boolean {
  const reached = new Set(later.flatMap((run) => [...allProbesHit(run)]));
  const atFirst = [...allProbesHit(first)];
  return atFirst.filter((probe) => !reached.has(probe)).length <= CHANCE_SHARE * atFirst.length;
}
