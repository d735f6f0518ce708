import { generateCall, seededRandom } from '../inputs/generate.js';
import { nudgeScenario, type Parent, type ScenarioSupply } from '../inputs/mutate-scenario.js';
import { blemishes, oddnessOf, sizeOf, type Taste } from '../inputs/shrink.js';
import { findCheck, isAccident, outcomesDiffer } from '../scenario/compare.js';
import { calleeKey, isNamed, withoutOrphans, type Scenario, type Step } from '../scenario/scenario.js';
import { createPool, idsAfter, materialOf, parentOf, pathReader, type Closeness, type Pool } from './corpus.js';
import type { Run } from './execute.js';
import { companionsOf, examine, isComparable, isMisuse, isSound, merge, nearbyNumbers, shrink } from './findings.js';
import type { Lab } from './harness.js';
import type { Attempt, Ban, Finding, Job, Note, Target } from './job.js';

/** Calls for each mutant in each round. Counted and not timed, so that a seed gives the same tests on any machine. */
const ROUNDS = [150, 450, 900, 1500, 2000];
/** A mutant that has a test with blemishes gets this many rounds to find a better one, and one that no call reaches as many to be reached. */
const POLISH_ROUNDS = 3;

interface Quarry extends Attempt {
  target: Target;
  taste: Taste;
  pool: Pool;
  best?: Finding;
  blemishes: number;
  /** Runs that reached it and left something running. */
  unsettled: number;
}

/** Replays the suite's calls, nudges those that come near a mutant, and notes each input that tells it from the original. */
export async function search(job: Job, lab: Lab, note: (note: Note) => void, isLate: () => boolean): Promise<void> {
  const { api } = job;
  const { counts, closest } = lab.readings;
  const random = seededRandom(job.seed);
  const seeds = job.seeds.filter(lab.canImport);
  const { examples, recorded } = materialOf(seeds);
  const familiar = new Set(recorded);
  const quarries = job.targets.map((target): Quarry => {
    const nearby = new Set([...nearbyNumbers(target), ...target.literals[0]!.strings]);
    const taste = {
      api,
      file: job.file,
      subject: target.isPublic ? target.functionName : undefined,
      examples,
      familiar,
      nearby,
    };
    return { target, taste, pool: createPool(random), reached: 0, unsettled: 0, finished: false, blemishes: Infinity };
  });
  const everything = createPool(random, 300);
  const pathTaken = pathReader(job.guides, counts);
  const bans = new Map<string, Ban>();
  const isAllowed = (step: Step): boolean => !bans.has(calleeKey(step));
  const mayDiffer = ({ target }: Quarry): boolean => target.probes.mayDiffer.some((probe) => counts[probe]);
  const closeness = (quarry: Quarry): Closeness => {
    const { probes, functionProbe = -1 } = quarry.target;
    return mayDiffer(quarry) ? 0 : counts[probes.reach] ? 1 : counts[functionProbe] ? 2 : 3;
  };

  function ban({ touches, step }: NonNullable<Run['touched']>): void {
    const made = { callee: calleeKey(step), touches };
    bans.set(made.callee, made);
    note({ kind: 'ban', ban: made });
    for (const quarry of quarries) {
      if (closeness(quarry) < 3) quarry.ban ??= made;
      if (quarry.best && !quarry.best.scenario.every(isAllowed))
        Object.assign(quarry, { best: undefined, blemishes: Infinity, ban: made });
    }
  }

  async function compare(quarry: Quarry, scenario: Scenario, original: Run): Promise<void> {
    const mutated = await lab.mutated(quarry.target, scenario);
    if (mutated.flaw === 'never-ends') quarry.obstacle = 'never-ends';
    if (mutated.touched) quarry.obstacle ??= 'mutant-reaches-out';
    if (!isComparable(mutated)) return;
    const check = original.thrown && original.isPrivate ? null : findCheck(original, mutated);
    if (!check && (original.isPrivate || mutated.isPrivate)) quarry.obstacle ??= 'private';
    if (!check && outcomesDiffer(original, mutated))
      quarry.obstacle ??= original.thrown && isAccident(original.thrown) ? 'accident' : 'unassertable';
    if (!check || blemishes(scenario, check, quarry.taste) >= quarry.blemishes) return;
    const found = await examine(lab, quarry.target, quarry.taste, scenario);
    const shrunk = found && (await shrink(lab, quarry.target, quarry.taste, found));
    if (isMisuse(scenario, quarry.target, quarry.taste)) quarry.obstacle ??= 'misuse';
    if (!shrunk?.scenario.every(isAllowed) || (quarry.best && quarry.best.cost <= shrunk.cost)) return;
    Object.assign(quarry, { best: shrunk, blemishes: blemishes(shrunk.scenario, shrunk.check, quarry.taste) });
    note({ kind: 'finding', finding: shrunk });
  }

  /** Without a focus, or when the run takes a new path, every mutant gets a look. Resolves to the run of the original. */
  async function tryOut(whole: Scenario, focus?: Quarry): Promise<Run> {
    let taken: ReturnType<typeof pathTaken> | undefined;
    const concerned = (): Quarry[] =>
      (taken ??= pathTaken()).isNew || !focus ? quarries.filter((quarry) => quarry.blemishes > 0) : [focus];
    const isWorthComparing = (quarry: Quarry): boolean =>
      lab.actsAtLoad(quarry.target) ? quarry === focus : mayDiffer(quarry);
    const run = await lab.original(whole, () => concerned().some(isWorthComparing));
    const scenario = whole.slice(0, run.handling.length);
    if (run.touched) ban(run.touched);
    if (run.flaw === 'unsettled') for (const quarry of concerned()) if (closeness(quarry) < 2) quarry.unsettled++;
    if (!isSound(run)) return run;

    const rivals = concerned().filter(isWorthComparing);
    const size = sizeOf(scenario) + 100 * oddnessOf(scenario, api) + (run.thrown && isAccident(run.thrown) ? 1000 : 0);
    let parent: Parent | undefined;
    const { results, thrown } = run;
    const kept = { scenario, size, parent: (): Parent => (parent ??= parentOf(scenario, { results, thrown }, job)) };
    if (taken!.isNew || (!focus && taken!.path !== 0)) everything.offer(3, taken!.path, kept);
    for (const quarry of concerned()) {
      const level = closeness(quarry);
      const operands = closest.get(quarry.target.boundaryProbe ?? -1);
      if (level < 2 || rivals.includes(quarry)) quarry.reached++;
      if (level < 3) quarry.pool.offer(level, taken!.path, { ...kept, operands });
    }
    for (const quarry of rivals) await compare(quarry, scenario, run);
    return run;
  }

  /** A recorded test goes on after a call that throws or is banned, so its other calls get their turn too. */
  async function replay(seed: Scenario): Promise<void> {
    for (let rest = withoutOrphans(seed.filter(isAllowed)); rest.length > 0 && !isLate();) {
      const run = await tryOut(rest);
      if (isSound(run) && run.handling.length === rest.length) return;
      rest = withoutOrphans(rest.toSpliced(run.handling.length - 1, 1).filter(isAllowed));
    }
  }

  const entries = [...api.callables.values()].filter(({ callee, file }) => callee && file === job.file);
  const shared = { random, api, examples, recorded, newId: idsAfter(seeds) };

  async function hunt(quarry: Quarry, calls: number, polishes: boolean): Promise<void> {
    const supply: ScenarioSupply = { ...shared, literals: quarry.target.literals, wanted: quarry.target.functionName };
    const named = entries.filter(({ callee }) => isNamed(callee!, supply.wanted));
    for (let left = calls; left > 0 && !isLate() && (polishes ? quarry.blemishes > 0 : !quarry.best);) {
      const kept = (random.chance(0.9) ? quarry.pool.pick() : undefined) ?? everything.pick();
      let scenario: Scenario = [];
      if (entries.length > 0 && (!kept || random.chance(quarry.reached > 0 ? 0.1 : 0.3))) {
        scenario.push(
          generateCall(random.pick(named.length > 0 && random.chance(0.7) ? named : entries), {
            ...supply,
            before: scenario,
          }),
        );
      } else if (kept) {
        scenario = nudgeScenario(kept.parent(), { ...supply, operands: kept.operands });
      }
      scenario = withoutOrphans(scenario.filter(isAllowed));
      left -= Math.max(1, scenario.length * 0.75);
      // A call that never ends costs as much as a great many others.
      if (scenario.length > 0 && lab.canImport(scenario) && (await tryOut(scenario, quarry)).flaw === 'never-ends')
        left -= 10;
    }
  }

  if (!lab.loadFailure) {
    for (const seed of seeds) await replay(seed);
    for (const [round, calls] of ROUNDS.entries()) {
      for (const quarry of quarries) {
        // A mutant that acts at load sat out the replay, and sits out the first round: each turn of its own costs a reload.
        const isCostly = lab.actsAtLoad(quarry.target);
        for (const { scenario } of isCostly && round === 1 ? everything.all() : []) {
          if (!quarry.best && scenario.every(isAllowed) && !isLate()) await tryOut(scenario, quarry);
        }
        const isHopeless = round >= POLISH_ROUNDS && quarry.reached === 0;
        if (!isHopeless && (round > 0 || !isCostly)) await hunt(quarry, calls, round < POLISH_ROUNDS);
        quarry.finished = round === ROUNDS.length - 1 && !isLate();
      }
    }
  }

  const findings = await merge(
    lab,
    job.targets,
    quarries.flatMap(({ best }) => best ?? []),
  );
  findings.push(
    ...(await companionsOf(
      lab,
      findings,
      seeds.filter((seed) => seed.every(isAllowed)),
    )),
  );
  const loadBan: Ban | undefined =
    lab.loadFailure && lab.loadFailure !== 'error' ? { callee: job.file, touches: lab.loadFailure } : undefined;
  const attempts = quarries.map(({ target, reached, finished, obstacle, unsettled, ban: own }): [string, Attempt] => [
    target.id,
    {
      reached,
      finished,
      ban: loadBan ?? own,
      obstacle: lab.loadFailure ? 'will-not-load' : (obstacle ?? (unsettled > reached ? 'unsettled' : undefined)),
      otherBans: [...bans.values()],
    },
  ]);
  note({ kind: 'end', findings, attempts: new Map(attempts) });
}
