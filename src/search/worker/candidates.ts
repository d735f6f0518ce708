import { argumentMisfit, costOf, isOdd, sizeOf, smallerScenarios, type Preferences } from '../inputs/shrink.js';
import { agreed, describeObserved, fails, findCheck, type Observation } from '../scenario/compare.js';
import { show } from '../scenario/print.js';
import { calleeKey, isData, type Check, type Scenario } from '../scenario/scenario.js';
import type { Run } from './execute.js';
import type { Harness } from './harness.js';
import type { Candidate, Target } from './job.js';

const MAX_SHRINK_TRIES = 500;

export const isSound = (run: Run): boolean => !run.flaw && !run.touched;
/** What a mutant leaves running does not matter: the test has failed by then. */
export const isComparable = (mutated: Run): boolean =>
  !mutated.touched && (!mutated.flaw || mutated.flaw === 'unsettled');

export const isMisuse = (scenario: Scenario, target: Target, { api }: Preferences): boolean =>
  !target.isDefensive && argumentMisfit(scenario, api) > 0;

export const nearbyNumbers = ({ literals }: Target): number[] =>
  literals[0]!.numbers.slice(0, 4).flatMap((number) => [number, number + 1, number - 1]);

export function checkFor({ countsCrashes }: Target, original: Observation, mutated: Observation): Check | null {
  const { thrown } = original;
  return countsCrashes && thrown && !mutated.thrown
    ? { kind: 'throws', ...thrown, by: 'part' }
    : findCheck(original, mutated);
}

/** Runs both versions twice, so that what changes from run to run, or what the mutant did to a module's state, tells nothing apart. */
export async function examine(
  harness: Harness,
  target: Target,
  preferences: Preferences,
  scenario: Scenario,
): Promise<Candidate | null> {
  if (isMisuse(scenario, target, preferences)) return null;
  const first = await harness.original(scenario);
  if (!isSound(first) || first.handling.length < scenario.length) return null;
  const firstMutated = await harness.mutated(target, scenario);
  if (!isComparable(firstMutated) || !checkFor(target, first, firstMutated)) return null;
  // What follows the call at which the mutant throws adds nothing.
  if (firstMutated.handling.length < scenario.length)
    return examine(harness, target, preferences, scenario.slice(0, firstMutated.handling.length));
  const original = agreed(first, await harness.original(scenario));
  const mutated = agreed(firstMutated, await harness.mutated(target, scenario));
  const check = original && mutated && checkFor(target, original, mutated);
  if (!check) return null;
  const kills = new Map([[target.id, results(check, original, mutated)]]);
  const cost = costOf(scenario, check, preferences);
  return { scenario, check, handling: original.handling, cost, kills, isOdd: isOdd(scenario, check, preferences) };
}

function results(
  check: Candidate['check'],
  original: Observation,
  mutated: Observation,
): { original: string; mutated: string } {
  // Stryker's filler says nothing to one who has not seen the mutant.
  const other = describeObserved(check, mutated).replace(/Stryker was here!?/g, '…');
  return { original: describeObserved(check, original), mutated: other };
}

export async function shrink(
  harness: Harness,
  target: Target,
  preferences: Preferences,
  found: Candidate,
): Promise<Candidate> {
  let best = found;
  let tries = 0;
  for (let hasShrunk = true; hasShrunk;) {
    hasShrunk = false;
    const { cost } = best;
    for (const scenario of smallerScenarios(best.scenario, preferences, nearbyNumbers(target))) {
      if (scenario.length === 0 || costOf(scenario, best.check, preferences) >= cost) continue;
      if (tries++ >= MAX_SHRINK_TRIES) return best;
      const smaller = await examine(harness, target, preferences, scenario);
      hasShrunk = smaller !== null && smaller.cost < cost;
      if (!hasShrunk) continue;
      best = smaller!;
      break;
    }
  }
  return best;
}

/** Few tests for all the mutants: the best candidates first, each with every other mutant that it also exposes. */
export async function merge(harness: Harness, targets: Target[], candidates: Candidate[]): Promise<Candidate[]> {
  const open = new Set(targets);
  const chosen: Candidate[] = [];
  for (const candidate of candidates.toSorted(
    (a, b) => Number(a.isOdd ?? false) - Number(b.isOdd ?? false) || a.cost - b.cost,
  )) {
    const own = [...open].find(({ id }) => candidate.kills.has(id));
    if (!own) continue;
    open.delete(own);
    chosen.push(candidate);
    const original = await harness.original(candidate.scenario);
    const reached = [...open].filter(
      (target) =>
        !harness.actsAtLoad(target) && target.probes.mayDiffer.some((probe) => harness.readings.counts[probe]),
    );
    for (const target of reached) {
      const mutated = await harness.mutated(target, candidate.scenario);
      if (!isComparable(mutated) || !fails(candidate.check, mutated)) continue;
      candidate.kills.set(target.id, results(candidate.check, original, mutated));
      open.delete(target);
    }
  }
  return chosen;
}

const MAX_TRIES = 60;
const MAX_LENGTH = 160;

const calleeOf = (scenario: Scenario): string => calleeKey(scenario.at(-1)!);

function expectsNothing({ check }: Candidate): boolean {
  return (
    check.kind === 'equals' &&
    (show(check.expected) === '[]' || (/^(length|size)$/.test(String(check.path.at(-1))) && check.expected === 0))
  );
}

/**
 * Code that always returned nothing would pass a file that only ever expects nothing of it. For each such function
 * this finds one test, made from the known scenarios, that expects something. It kills no mutant.
 */
export async function findNonEmptyCases(
  harness: Harness,
  candidates: Candidate[],
  known: Scenario[],
): Promise<Candidate[]> {
  const covered = new Set(
    candidates
      .filter((candidate) => candidate.check.kind === 'equals' && !expectsNothing(candidate))
      .map(({ scenario }) => calleeOf(scenario)),
  );
  const lonely = new Set(
    candidates
      .filter(expectsNothing)
      .map(({ scenario }) => calleeOf(scenario))
      .filter((callee) => !covered.has(callee)),
  );
  const nonEmptyCases: Candidate[] = [];
  for (const callee of lonely) {
    const prefixes = known
      .map((scenario) => scenario.slice(0, scenario.findLastIndex((step) => calleeKey(step) === callee) + 1))
      .filter(({ length }) => length > 0);
    for (const scenario of prefixes.sort((a, b) => sizeOf(a) - sizeOf(b)).slice(0, MAX_TRIES)) {
      const first = await harness.original(scenario);
      const { subject, value } = (isSound(first) && agreed(first, await harness.original(scenario))?.seen[0]) || {};
      if (!subject || value === undefined || !isData(value) || show(value).length > MAX_LENGTH) continue;
      const nonEmptyCase: Candidate = {
        scenario,
        handling: first.handling,
        check: { kind: 'equals', subject, path: [], expected: value, strict: false },
        cost: 0,
        kills: new Map(),
      };
      if (expectsNothing(nonEmptyCase) || (await harness.needsZone(scenario))) continue;
      nonEmptyCases.push(nonEmptyCase);
      break;
    }
  }
  return nonEmptyCases;
}
