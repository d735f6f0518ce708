import { costOf, oddnessOf, sizeOf, smallerScenarios, type Taste } from '../inputs/shrink.js';
import { agreed, describeOutcome, fails, findCheck, type Outcome } from '../scenario/compare.js';
import { show } from '../scenario/print.js';
import { calleeKey, isData, type Scenario } from '../scenario/scenario.js';
import type { Run } from './execute.js';
import type { Lab } from './harness.js';
import type { Finding, Target } from './job.js';

const MAX_SHRINK_TRIES = 500;

export const isSound = (run: Run): boolean => !run.flaw && !run.touched;
/** What a mutant leaves running does not matter: the test has failed by then. */
export const isComparable = (mutated: Run): boolean =>
  !mutated.touched && (!mutated.flaw || mutated.flaw === 'unsettled');

export const isMisuse = (scenario: Scenario, target: Target, { api }: Taste): boolean =>
  !target.isDefensive && oddnessOf(scenario, api) > 0;

export const nearbyNumbers = ({ literals }: Target): number[] =>
  literals[0]!.numbers.slice(0, 4).flatMap((number) => [number, number + 1, number - 1]);

/** Runs both versions twice, so that what changes from run to run, or what the mutant did to a module's state, tells nothing apart. */
export async function examine(lab: Lab, target: Target, taste: Taste, scenario: Scenario): Promise<Finding | null> {
  if (isMisuse(scenario, target, taste)) return null;
  const first = await lab.original(scenario);
  if (!isSound(first) || first.handling.length < scenario.length) return null;
  const firstMutated = await lab.mutated(target, scenario);
  if (!isComparable(firstMutated) || !findCheck(first, firstMutated)) return null;
  // What follows the call at which the mutant throws adds nothing.
  if (firstMutated.handling.length < scenario.length)
    return examine(lab, target, taste, scenario.slice(0, firstMutated.handling.length));
  const original = agreed(first, await lab.original(scenario));
  const mutated = agreed(firstMutated, await lab.mutated(target, scenario));
  const check = original && mutated && findCheck(original, mutated);
  if (!check) return null;
  const kills = new Map([[target.id, results(check, original, mutated)]]);
  return { scenario, check, handling: original.handling, cost: costOf(scenario, check, taste), kills };
}

function results(check: Finding['check'], original: Outcome, mutated: Outcome): { original: string; mutated: string } {
  return { original: describeOutcome(check, original), mutated: describeOutcome(check, mutated) };
}

export async function shrink(lab: Lab, target: Target, taste: Taste, found: Finding): Promise<Finding> {
  let best = found;
  let tries = 0;
  for (let hasShrunk = true; hasShrunk;) {
    hasShrunk = false;
    const { cost } = best;
    for (const scenario of smallerScenarios(best.scenario, taste, nearbyNumbers(target))) {
      if (scenario.length === 0 || costOf(scenario, best.check, taste) >= cost) continue;
      if (tries++ >= MAX_SHRINK_TRIES) return best;
      const smaller = await examine(lab, target, taste, scenario);
      hasShrunk = smaller !== null && smaller.cost < cost;
      if (!hasShrunk) continue;
      best = smaller!;
      break;
    }
  }
  return best;
}

/** Few tests for all the mutants: the best findings first, each with every other mutant that it also exposes. */
export async function merge(lab: Lab, targets: Target[], findings: Finding[]): Promise<Finding[]> {
  const open = new Set(targets);
  const chosen: Finding[] = [];
  for (const finding of findings.toSorted((a, b) => a.cost - b.cost)) {
    const own = [...open].find(({ id }) => finding.kills.has(id));
    if (!own) continue;
    open.delete(own);
    chosen.push(finding);
    const original = await lab.original(finding.scenario);
    const reached = [...open].filter(
      (target) => !lab.actsAtLoad(target) && target.probes.mayDiffer.some((probe) => lab.readings.counts[probe]),
    );
    for (const target of reached) {
      const mutated = await lab.mutated(target, finding.scenario);
      if (!isComparable(mutated) || !fails(finding.check, mutated)) continue;
      finding.kills.set(target.id, results(finding.check, original, mutated));
      open.delete(target);
    }
  }
  return chosen;
}

const MAX_TRIES = 60;
const MAX_LENGTH = 160;

const calleeOf = (scenario: Scenario): string => calleeKey(scenario.at(-1)!);

function expectsNothing({ check }: Finding): boolean {
  return (
    check.kind === 'equals' &&
    (show(check.expected) === '[]' || (/^(length|size)$/.test(String(check.path.at(-1))) && check.expected === 0))
  );
}

/**
 * Code that always returned nothing would pass a file that only ever expects nothing of it. For each such function
 * this finds one test, made from the known scenarios, that expects something. It kills no mutant.
 */
export async function companionsOf(lab: Lab, findings: Finding[], known: Scenario[]): Promise<Finding[]> {
  const covered = new Set(
    findings
      .filter((finding) => finding.check.kind === 'equals' && !expectsNothing(finding))
      .map(({ scenario }) => calleeOf(scenario)),
  );
  const lonely = new Set(
    findings
      .filter(expectsNothing)
      .map(({ scenario }) => calleeOf(scenario))
      .filter((callee) => !covered.has(callee)),
  );
  const companions: Finding[] = [];
  for (const callee of lonely) {
    const candidates = known
      .map((scenario) => scenario.slice(0, scenario.findLastIndex((step) => calleeKey(step) === callee) + 1))
      .filter(({ length }) => length > 0);
    for (const scenario of candidates.sort((a, b) => sizeOf(a) - sizeOf(b)).slice(0, MAX_TRIES)) {
      const first = await lab.original(scenario);
      const { subject, value } = (isSound(first) && agreed(first, await lab.original(scenario))?.seen[0]) || {};
      if (!subject || value === undefined || !isData(value) || show(value).length > MAX_LENGTH) continue;
      const companion: Finding = {
        scenario,
        handling: first.handling,
        check: { kind: 'equals', subject, path: [], expected: value, strict: false },
        cost: 0,
        kills: new Map(),
      };
      if (!expectsNothing(companion) && companions.push(companion)) break;
    }
  }
  return companions;
}
