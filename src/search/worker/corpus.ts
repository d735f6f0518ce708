import type { Random } from '../inputs/generate.js';
import type { Parent, ScenarioContext } from '../inputs/mutate-scenario.js';
import { calleeKey, inputsOf, isData, partsOf, type Scenario, type Step } from '../scenario/scenario.js';
import type { Run } from './execute.js';
import type { Job } from './job.js';
import { capture, methodsOf } from './live-values.js';

/** How close a run came to a mutant: it took the path that the mutant changes, reached the mutant, entered its function, or none of these. */
export type Closeness = 0 | 1 | 2 | 3;

export interface CorpusEntry {
  scenario: Scenario;
  /** Worked out when first asked for, since most scenarios are replaced before they are picked. */
  parent(): Parent;
  size: number;
  operands?: { left: number; right: number };
}

/** The scenarios worth mutating for one mutant: the smallest for each path through the code. */
export interface Corpus {
  offer(closeness: Closeness, path: number, entry: CorpusEntry): void;
  pick(): CorpusEntry | undefined;
  all(): CorpusEntry[];
}

const CAPACITY = 40;

export function createCorpus(random: Random, capacity = CAPACITY): Corpus {
  const levels = Array.from({ length: 4 }, () => new Map<number, CorpusEntry>());
  let nearest: CorpusEntry | undefined;
  const gap = (operands: CorpusEntry['operands']): number =>
    operands ? Math.abs(operands.left - operands.right) : Infinity;

  return {
    offer(closeness, path, entry) {
      if (gap(entry.operands) < gap(nearest?.operands)) nearest = entry;
      const level = levels[closeness]!;
      const rival = level.has(path) ? path : level.size >= capacity ? random.pick([...level.keys()]) : undefined;
      // Equals may take over, so that the search drifts and does not circle one input.
      if (rival !== undefined && entry.size > level.get(rival)!.size * (random.chance(0.1) ? 1.5 : 1)) return;
      if (rival !== undefined) level.delete(rival);
      level.set(path, entry);
    },
    pick() {
      if (nearest && levels[0]!.size === 0 && random.chance(0.3)) return nearest;
      const filled = levels.filter((level) => level.size > 0);
      const level = filled.find(() => random.chance(0.75)) ?? filled[0];
      return level && random.pick([...level.values()]);
    },
    all: () => levels.flatMap((level) => [...level.values()]),
  };
}

/** Returns a function that gives a hash of the probes that the last run hit, and whether one of them is new. */
export function pathReader(guides: number[], counts: Int32Array): () => { path: number; isNew: boolean } {
  const seen = new Set<number>();
  return () => {
    const known = seen.size;
    let path = 0;
    for (const probe of guides) {
      if (counts[probe] === 0) continue;
      const hit = probe * 4 + Math.min(counts[probe]!, 3);
      seen.add(hit);
      path = (Math.imul(path, 31) + hit) | 0;
    }
    return { path, isNew: seen.size > known };
  };
}

export function parentOf(
  scenario: Scenario,
  { results, thrown }: Pick<Run, 'results' | 'thrown'>,
  { api }: Job,
): Parent {
  return {
    scenario,
    methods: thrown
      ? []
      : [...results].flatMap(([root, live]) => methodsOf(live, { kind: 'ref', root, path: [] }, api)),
    results: new Map(scenario.length > 1 ? [...results].map(([id, live]) => [id, capture(live, { limit: 100 })]) : []),
  };
}

/** The suite's calls by callee, and the small values that they passed. */
export function dictionaryOf(seeds: Scenario[]): Pick<ScenarioContext, 'examples' | 'recorded'> {
  const examples = new Map<string, Step[]>();
  const steps = seeds.flat();
  for (const step of steps) examples.set(calleeKey(step), [...(examples.get(calleeKey(step)) ?? []).slice(-100), step]);
  const recorded = inputsOf(steps).filter((part) => partsOf(part).length <= 8 && isData(part));
  return { examples, recorded: [...new Set(recorded)] };
}

export function idsAfter(seeds: Scenario[]): () => number {
  let last = seeds.flat().reduce((highest, { id }) => Math.max(highest, id), 0);
  return () => ++last;
}
