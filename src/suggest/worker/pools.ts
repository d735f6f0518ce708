import type { Parent } from '../inputs/nudge-scenario.js';
import type { Random } from '../inputs/random.js';
import type { Scenario } from '../scenario/scenario.js';

/** How close a run came to a mutant: it took the path that the mutant changes, reached the mutant, entered its function, or none of these. */
export type Closeness = 0 | 1 | 2 | 3;

export interface Kept {
  scenario: Scenario;
  /** Worked out when first asked for, since most scenarios are replaced before they are picked. */
  parent(): Parent;
  size: number;
  operands?: { left: number; right: number };
}

/** The scenarios worth nudging for one mutant: the smallest for each path through the code. */
export interface Pool {
  offer(closeness: Closeness, path: number, kept: Kept): void;
  pick(): Kept | undefined;
  all(): Kept[];
}

const MAX_KEPT = 40;

export function createPool(random: Random, capacity = MAX_KEPT): Pool {
  const levels = Array.from({ length: 4 }, () => new Map<number, Kept>());
  let nearest: Kept | undefined;
  const gap = (operands: Kept['operands']): number => (operands ? Math.abs(operands.left - operands.right) : Infinity);

  return {
    offer(closeness, path, kept) {
      if (gap(kept.operands) < gap(nearest?.operands)) nearest = kept;
      const level = levels[closeness]!;
      const rival = level.has(path) ? path : level.size >= capacity ? random.pick([...level.keys()]) : undefined;
      // Equals may take over, so that the search drifts and does not circle one input.
      if (rival !== undefined && kept.size > level.get(rival)!.size * (random.chance(0.1) ? 1.5 : 1)) return;
      if (rival !== undefined) level.delete(rival);
      level.set(path, kept);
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
