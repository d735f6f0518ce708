import { generateCall, seededRandom, type Random } from '../inputs/generate.js';
import { mutateScenario, type Parent, type ScenarioContext } from '../inputs/mutate-scenario.js';
import { argumentMisfit, penaltyOf, sizeOf, type Preferences } from '../inputs/shrink.js';
import { isAccident, observationsDiffer } from '../scenario/compare.js';
import { calleeKey, isNamed, withoutOrphans, type Scenario, type Step } from '../scenario/scenario.js';
import {
  checkFor,
  examine,
  findNonEmptyCases,
  isComparable,
  isMisuse,
  isSound,
  merge,
  nearbyNumbers,
  shrink,
} from './candidates.js';
import {
  createCorpus,
  dictionaryOf,
  idsAfter,
  parentOf,
  pathReader,
  type Closeness,
  type Corpus,
  type CorpusEntry,
} from './corpus.js';
import type { Run } from './execute.js';
import type { Harness } from './harness.js';
import type { Attempt, Ban, Candidate, Job, Note, Target } from './job.js';
import { ZONE } from './traps.js';

/** Calls for each mutant in each round. Counted and not timed, so that a seed gives the same tests on any machine. */
const ROUNDS = [150, 450, 900, 1500, 2000];
/** A mutant whose test has a penalty gets this many rounds to find a better one, and one that no call reaches as many to be reached. */
const POLISH_ROUNDS = 3;

/** Where the search stands with one mutant. */
interface TargetState extends Attempt {
  target: Target;
  preferences: Preferences;
  corpus: Corpus;
  best?: Candidate;
  /** That of `best`. */
  penalty: number;
  /** Runs that reached it and left something running. */
  unsettled: number;
  /** Whether a call reached it and was given up for using the local time zone. */
  usesZone?: boolean;
}

interface Search {
  job: Job;
  harness: Harness;
  note(note: Note): void;
  isLate(): boolean;
  random: Random;
  /** What inputs are made from, whatever the mutant. */
  context: Omit<ScenarioContext, 'literals' | 'wanted'>;
  states: TargetState[];
  /** An input for each path through the file, whether or not it comes near a mutant. */
  fileCorpus: Corpus;
  pathTaken: ReturnType<typeof pathReader>;
  bans: Map<string, Ban>;
  isAllowed(step: Step): boolean;
}

/** Replays the suite's calls, fuzzes from those that come near a mutant, and notes each input that tells it from the original. */
export async function search(
  job: Job,
  harness: Harness,
  note: (note: Note) => void,
  isLate: () => boolean,
): Promise<void> {
  const seeds = job.seeds.filter(harness.canImport);
  const search: Search = { job, harness, note, isLate, ...startingState(job, harness, seeds) };
  if (!harness.loadFailure) {
    for (const seed of seeds) await replay(search, seed);
    for (const round of ROUNDS.keys()) for (const state of search.states) await takeTurn(search, state, round);
  }
  const best = search.states.flatMap((state) => state.best ?? []);
  const killing = await merge(harness, job.targets, best);
  const allowedSeeds = seeds.filter((seed) => seed.every(search.isAllowed));
  const candidates = [...killing, ...(await findNonEmptyCases(harness, killing, allowedSeeds))];
  const attempts = new Map(search.states.map((state) => [state.target.id, attemptOf(search, state)]));
  note({ kind: 'end', candidates, attempts });
}

function startingState(
  job: Job,
  harness: Harness,
  seeds: Scenario[],
): Omit<Search, 'job' | 'harness' | 'note' | 'isLate'> {
  const { api, file } = job;
  const random = seededRandom(job.seed);
  const { examples, recorded } = dictionaryOf(seeds);
  const familiar = new Set(recorded);
  const states = job.targets.map((target): TargetState => {
    const nearby = new Set([...nearbyNumbers(target), ...target.literals[0]!.strings]);
    const subject = target.isPublic ? target.functionName : undefined;
    const preferences = { api, file, subject, examples, familiar, nearby };
    return {
      target,
      preferences,
      corpus: createCorpus(random),
      reached: 0,
      unsettled: 0,
      finished: false,
      penalty: Infinity,
    };
  });
  const bans = new Map<string, Ban>();
  return {
    random,
    context: { random, api, examples, recorded, newId: idsAfter(seeds) },
    states,
    fileCorpus: createCorpus(random, 300),
    pathTaken: pathReader(job.guides, harness.readings.counts),
    bans,
    isAllowed: (step) => !bans.has(calleeKey(step)),
  };
}

function attemptOf({ job, harness: { loadFailure }, bans }: Search, state: TargetState): Attempt {
  const { reached, finished, ban, unsettled } = state;
  const obstacle = state.usesZone ? 'local-time' : (state.obstacle ?? (unsettled > reached ? 'unsettled' : undefined));
  return {
    reached,
    finished,
    ban: loadFailure && loadFailure !== 'error' ? { callee: job.file, touches: loadFailure } : ban,
    obstacle: loadFailure ? 'will-not-load' : obstacle,
    otherBans: [...bans.values()],
  };
}

/** A recorded test goes on after a call that throws or is banned, so its other calls get their turn too. */
async function replay(search: Search, seed: Scenario): Promise<void> {
  const { isAllowed, isLate } = search;
  for (let rest = withoutOrphans(seed.filter(isAllowed)); rest.length > 0 && !isLate();) {
    const run = await tryInput(search, rest);
    if (isSound(run) && run.handling.length === rest.length) return;
    rest = withoutOrphans(rest.toSpliced(run.handling.length - 1, 1).filter(isAllowed));
  }
}

async function takeTurn(search: Search, state: TargetState, round: number): Promise<void> {
  const { harness, fileCorpus, isAllowed, isLate } = search;
  // A mutant that acts at load sat out the replay, and sits out the first round: each turn of its own costs a reload.
  const isCostly = harness.actsAtLoad(state.target);
  for (const { scenario } of isCostly && round === 1 ? fileCorpus.all() : []) {
    if (!state.best && scenario.every(isAllowed) && !isLate()) await tryInput(search, scenario, state);
  }
  const isHopeless = round >= POLISH_ROUNDS && state.reached === 0;
  if (!isHopeless && (round > 0 || !isCostly)) await fuzz(search, state, round);
  state.finished = round === ROUNDS.length - 1 && !isLate();
}

async function fuzz(search: Search, state: TargetState, round: number): Promise<void> {
  const { harness, isAllowed, isLate } = search;
  const nextInput = inputMaker(search, state);
  const wantsMore = (): boolean => (round < POLISH_ROUNDS ? state.penalty > 0 : !state.best);
  for (let left = ROUNDS[round]!; left > 0 && !isLate() && wantsMore();) {
    const scenario = withoutOrphans(nextInput().filter(isAllowed));
    left -= Math.max(1, scenario.length * 0.75);
    if (scenario.length === 0 || !harness.canImport(scenario)) continue;
    // A call that never ends costs as much as a great many others.
    if ((await tryInput(search, scenario, state)).flaw === 'never-ends') left -= 10;
  }
}

/** Returns a function that mutates an input of the corpus or, now and then, makes a call from the parameter types. */
function inputMaker({ job, random, fileCorpus, context: shared }: Search, state: TargetState): () => Scenario {
  const context: ScenarioContext = { ...shared, literals: state.target.literals, wanted: state.target.functionName };
  const exported = [...job.api.callables.values()].filter(({ callee, file }) => callee && file === job.file);
  const named = exported.filter(({ callee }) => isNamed(callee!, context.wanted));
  return () => {
    const entry = (random.chance(0.9) ? state.corpus.pick() : undefined) ?? fileCorpus.pick();
    if (exported.length > 0 && (!entry || random.chance(state.reached > 0 ? 0.1 : 0.3))) {
      const before: Scenario = [];
      const callable = random.pick(named.length > 0 && random.chance(0.7) ? named : exported);
      const call = generateCall(callable, { ...context, before });
      return [...before, call];
    }
    return entry ? mutateScenario(entry.parent(), { ...context, operands: entry.operands }) : [];
  };
}

/** Without a focus, or when the run takes a new path, every mutant gets a look. Resolves to the run of the original. */
async function tryInput(search: Search, whole: Scenario, focus?: TargetState): Promise<Run> {
  const { harness, states } = search;
  let taken: ReturnType<Search['pathTaken']> | undefined;
  const concerned = (): TargetState[] =>
    (taken ??= search.pathTaken()).isNew || !focus ? states.filter(({ penalty }) => penalty > 0) : [focus];
  const isWorthComparing = (state: TargetState): boolean =>
    harness.actsAtLoad(state.target) ? state === focus : closenessOf(harness, state) === 0;

  const run = await harness.original(whole, () => concerned().some(isWorthComparing));
  // A call that needs the zone only once has kept what it made of it.
  const usesZoneAgain = async (): Promise<boolean> =>
    (await harness.original(whole, () => false)).touched !== undefined;
  if (run.touched?.touches === ZONE && harness.isZoneLocal() && (await usesZoneAgain())) {
    for (const state of states) state.usesZone ||= closenessOf(harness, state) < 2;
  } else if (run.touched) ban(search, run.touched);
  if (run.flaw === 'unsettled') for (const state of concerned()) if (closenessOf(harness, state) < 2) state.unsettled++;
  if (!isSound(run)) return run;

  const compared = concerned().filter(isWorthComparing);
  const { path, isNew } = taken!;
  const entry = corpusEntry(whole.slice(0, run.handling.length), run, search.job);
  if (isNew || (!focus && path !== 0)) search.fileCorpus.offer(3, path, entry);
  for (const state of concerned()) {
    const closeness = closenessOf(harness, state);
    const operands = harness.readings.closest.get(state.target.boundaryProbe ?? -1);
    if (closeness < 2 || compared.includes(state)) state.reached++;
    if (closeness < 3) state.corpus.offer(closeness, path, { ...entry, operands });
  }
  for (const state of compared) await compare(search, state, entry.scenario, run);
  return run;
}

/** Of the last run. */
function closenessOf({ readings: { counts } }: Harness, { target }: TargetState): Closeness {
  if (target.probes.mayDiffer.some((probe) => counts[probe])) return 0;
  if (counts[target.probes.reach]) return 1;
  return counts[target.functionProbe ?? -1] ? 2 : 3;
}

function corpusEntry(scenario: Scenario, { results, thrown }: Run, job: Job): CorpusEntry {
  const size = sizeOf(scenario) + 100 * argumentMisfit(scenario, job.api) + (thrown && isAccident(thrown) ? 1000 : 0);
  let parent: Parent | undefined;
  return { scenario, size, parent: () => (parent ??= parentOf(scenario, { results, thrown }, job)) };
}

function ban({ harness, states, bans, note, isAllowed }: Search, { touches, step }: NonNullable<Run['touched']>): void {
  const made = { callee: calleeKey(step), touches };
  bans.set(made.callee, made);
  note({ kind: 'ban', ban: made });
  for (const state of states) {
    if (closenessOf(harness, state) < 3) state.ban ??= made;
    if (state.best && !state.best.scenario.every(isAllowed))
      Object.assign(state, { best: undefined, penalty: Infinity, ban: made });
  }
}

/** Runs the input on the mutant. If that gives a better test than the best so far, shrinks and keeps it. */
async function compare(search: Search, state: TargetState, scenario: Scenario, original: Run): Promise<void> {
  const { harness } = search;
  const { target, preferences } = state;
  const mutated = await harness.mutated(target, scenario);
  if (mutated.flaw === 'never-ends') state.obstacle = 'never-ends';
  if (mutated.touched) state.obstacle ??= 'mutant-reaches-out';
  if (!isComparable(mutated)) return;

  const check = original.thrown && original.isPrivate ? null : checkFor(target, original, mutated);
  if (!check) {
    state.obstacle ??= whyNoCheck(original, mutated);
    return;
  }
  if (penaltyOf(scenario, check, preferences) >= state.penalty) return;

  const found = await examine(harness, target, preferences, scenario);
  const shrunk = found && (await shrink(harness, target, preferences, found));
  if (isMisuse(scenario, target, preferences)) state.obstacle ??= 'misuse';
  if (!shrunk?.scenario.every(search.isAllowed) || (state.best && state.best.cost <= shrunk.cost)) return;
  if (await harness.needsZone(shrunk.scenario)) {
    // Each such look costs a reload, so the function that keeps what it made of the zone is given up.
    return ban(search, { touches: ZONE, step: shrunk.scenario.at(-1)! });
  }
  Object.assign(state, { best: shrunk, penalty: penaltyOf(shrunk.scenario, shrunk.check, preferences) });
  search.note({ kind: 'candidate', candidate: shrunk });
}

function whyNoCheck(original: Run, mutated: Run): Attempt['obstacle'] {
  if (original.isPrivate || mutated.isPrivate) return 'private';
  if (!observationsDiffer(original, mutated)) return undefined;
  return original.thrown && isAccident(original.thrown) ? 'accident' : 'unassertable';
}
