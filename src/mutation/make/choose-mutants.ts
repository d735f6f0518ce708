import type { Change, Depth } from '../../model/evidence.js';
import { FAMILIES, type Family, type Mutant } from '../../model/mutant.js';
import type { SourceFacts, SourceFunction, Waiver } from '../../model/source.js';
import { stableRandom } from '../../model/stable-hash.js';
import { UserError } from '../../model/user-error.js';
import { byText } from '../../project/paths.js';
import type { Syntax } from '../../syntax/syntax.js';
import { startStrykerDiscovery, type StrykerDiscovery } from '../stryker/discovery.js';
import { createMutantMaker, idPrefix, type MutantMaker } from './mutant-maker.js';

const SAMPLE_SIZE = 300;
const QUICK_FUNCTIONS = 3;
const STRYKER_FUNCTIONS = 10;

interface ChoiceOptions {
  syntax: Syntax;
  sources: SourceFacts[];
  waivers: Waiver[];
  depth: Depth;
  seed: number;
  change: Change | null;
  /** The id of the one mutant wanted, whatever the depth. */
  only?: string;
  /** A discovery that the caller started early, and closes. */
  stryker?: StrykerDiscovery;
  signal?: AbortSignal;
}

interface Choice {
  mutants: Mutant[];
  population: Record<Family, number>;
  notices: string[];
}

const isLive = (mutant: Mutant): boolean => mutant.ignoredBecause === undefined;

function byCriticality(sources: SourceFacts[]): SourceFunction[] {
  return sources
    .flatMap(({ functions }) => functions)
    .sort((a, b) => b.criticality - a.criticality || byText(a.id, b.id));
}

/** The most critical functions, and for a family that they lack, the most critical function that has it. */
function quickMutants(maker: MutantMaker, sources: SourceFacts[]): Mutant[] {
  const all = maker.tsMorph(sources);
  const ranked = [...byCriticality(sources).map(({ id }) => id), null];
  const rankedWith = (mutants: Mutant[]): (string | null)[] => {
    const owners = new Set(mutants.filter(isLive).map(({ functionId }) => functionId));
    return ranked.filter((id) => owners.has(id));
  };
  const top = rankedWith(all).slice(0, QUICK_FUNCTIONS);
  const borrowed = (['logic', 'boundary', 'guard'] as const).flatMap((family) => {
    const members = all.filter((mutant) => mutant.family === family);
    const [best] = rankedWith(members);
    return best === undefined || top.includes(best) ? [] : members.filter(({ functionId }) => functionId === best);
  });
  return [...all.filter(({ functionId }) => top.includes(functionId)), ...borrowed];
}

async function criticalStrykerMutants(maker: MutantMaker, sources: SourceFacts[]): Promise<Mutant[]> {
  const top = byCriticality(sources).slice(0, STRYKER_FUNCTIONS);
  const mutants = await maker.stryker(sources, ({ file }) =>
    top.filter((each) => each.file === file).map(({ line, endLine }) => [line, endLine]),
  );
  return mutants.filter(({ functionId }) => top.some(({ id }) => id === functionId));
}

async function findOne(maker: MutantMaker, sources: SourceFacts[], id: string): Promise<Mutant> {
  const files = sources.filter(({ file }) => id.startsWith(idPrefix(file)));
  const mutant =
    maker.tsMorph(files).find((each) => each.id === id) ?? (await maker.stryker(files)).find((each) => each.id === id);
  if (mutant) return mutant;
  throw new UserError(
    `No mutant has the id "${id}".`,
    'An id changes when its code does. Review again without --mutant and take the id from that report.',
  );
}

async function candidates(maker: MutantMaker, { sources, depth, change, only }: ChoiceOptions): Promise<Mutant[]> {
  if (only !== undefined) return [await findOne(maker, sources, only)];
  if (change) {
    const functionIds = changedFunctionIds(change, sources);
    const changed = sources.filter(
      ({ file, functions }) => file in change.lines || functions.some(({ id }) => functionIds.has(id)),
    );
    return changedMutants(
      [...maker.tsMorph(changed), ...(depth === 'quick' ? [] : await maker.stryker(changed))],
      change,
      functionIds,
    );
  }
  if (depth === 'quick') return quickMutants(maker, sources);
  return [
    ...maker.tsMorph(sources),
    ...(await (depth === 'full' ? maker.stryker(sources) : criticalStrykerMutants(maker, sources))),
  ];
}

/**
 * Stryker's mutants in the most critical functions are chosen, not drawn, so each keeps a weight of 1 and stands
 * for itself alone. The ts-morph sample speaks for the rest of the project.
 */
function sampled(live: Mutant[], { depth, change, seed }: ChoiceOptions): Mutant[] {
  if (depth === 'full') return live;
  const own = live.filter(({ engine }) => engine === 'ts-morph');
  const strykers = live.filter(({ engine }) => engine === 'stryker');
  return [
    ...sampleByFamily(own, SAMPLE_SIZE, seed),
    ...(change ? sampleByFamily(strykers, SAMPLE_SIZE, seed) : strykers),
  ];
}

/** The mutants that a review judges, and those in its scope that are ignored, in source order. */
export async function chooseMutants(options: ChoiceOptions): Promise<Choice> {
  let started: StrykerDiscovery | undefined;
  const maker = createMutantMaker(
    options.syntax,
    options.waivers,
    options.only === undefined ? options.depth : 'full',
    () => options.stryker ?? (started ??= startStrykerDiscovery(options.signal)),
  );
  try {
    const all = await candidates(maker, options);
    const live = all.filter(isLive);
    const mutants = [...sampled(live, options), ...all.filter((mutant) => !isLive(mutant))].sort(
      (a, b) => byText(a.file, b.file) || a.span.start - b.span.start || b.span.end - a.span.end || byText(a.id, b.id),
    );
    const counts = FAMILIES.map((family) => [family, live.filter((mutant) => mutant.family === family).length]);
    return { mutants, population: Object.fromEntries(counts) as Record<Family, number>, notices: maker.notices };
  } finally {
    await started?.close();
  }
}

const FEWEST_MUTANTS = 3;
/** They are not scored, and a long function has hundreds. */
const MOST_WIDENED = 10;

function touches(change: Change, file: string, from: number, to: number): boolean {
  return change.lines[file]?.some(([first, last]) => first <= to && from <= last) ?? false;
}

/** A condition belongs to each of its lines. A block that is emptied or removed belongs to its first, or every edit would bring in its whole function. */
function isOnChangedLine(change: Change, { file, line, family, original }: Mutant): boolean {
  const extraLines = family === 'logic' || family === 'boundary' ? original.split('\n').length - 1 : 0;
  return touches(change, file, line, line + extraLines);
}

function changedFunctionIds(change: Change, sources: SourceFacts[]): Set<string> {
  const touched = sources
    .flatMap(({ functions }) => functions)
    .filter(({ file, line, endLine }) => touches(change, file, line, endLine));
  return new Set([...change.changedFunctions, ...touched.map(({ id }) => id)]);
}

/** The mutants on changed lines and, when those are too few to tell anything, the nearest in the functions around them. */
function changedMutants(mutants: Mutant[], change: Change, functionIds: Set<string>): Mutant[] {
  const onLines = new Set(mutants.filter((mutant) => isOnChangedLine(change, mutant)));
  if ([...onLines].filter((mutant) => !mutant.ignoredBecause).length >= FEWEST_MUTANTS) return [...onLines];
  const around = mutants.filter(
    (mutant) => !onLines.has(mutant) && mutant.functionId !== null && functionIds.has(mutant.functionId),
  );
  const distance = ({ file, line }: Mutant): number =>
    Math.min(Number.MAX_SAFE_INTEGER, ...(change.lines[file] ?? []).flat().map((changed) => Math.abs(changed - line)));
  const nearest = around
    .filter(isLive)
    .sort((a, b) => distance(a) - distance(b) || byText(a.id, b.id))
    .slice(0, MOST_WIDENED);
  return [...onLines, ...nearest.map((mutant) => ({ ...mutant, widened: true }))];
}

/**
 * At most `limit` mutants. Each family decides a criterion of its own, so each gets an equal share, and what a
 * small one cannot use goes to the rest. A mutant's draw depends on its id alone, so it stays in as code moves.
 */
export function sampleByFamily(mutants: Mutant[], limit: number, seed: number): Mutant[] {
  if (mutants.length <= limit) return mutants;
  const groups = FAMILIES.map((family) => mutants.filter((mutant) => mutant.family === family)).sort(
    (a, b) => a.length - b.length,
  );
  let slots = limit;
  return groups.flatMap((group, index) => {
    const share = Math.min(group.length, Math.floor(slots / (groups.length - index)));
    slots -= share;
    return group
      .map((mutant) => ({ mutant, draw: stableRandom(seed, mutant.id) }))
      .sort((a, b) => a.draw - b.draw)
      .slice(0, share)
      .map(({ mutant }) => ({ ...mutant, weight: group.length / share }));
  });
}
