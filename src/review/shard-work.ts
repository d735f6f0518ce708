import type { Mutant } from '../model/mutant.js';
import type { Project, TestFileRef } from '../model/project.js';
import { stableHash } from '../model/stable-hash.js';
import { OWN_VERSION } from '../project/own-package.js';

interface Shard {
  index: number;
  total: number;
}

/** Neighbours cost about the same to judge, so dealing them out in source order evens the shards. */
export function mutantsOfShard(mutants: Mutant[], { index, total }: Shard): Mutant[] {
  let dealt = 0;
  return mutants.filter(({ ignoredBecause }) => (ignoredBecause === undefined ? dealt++ % total : 0) === index - 1);
}

/** The test files that this shard reorders: the longest are dealt first, each to the shard with the least so far. */
export function filesOfShard(files: TestFileRef[], project: Project, { index, total }: Shard): Set<TestFileRef> {
  const sizeOf = ({ file }: TestFileRef): number => project.texts[file]?.length ?? 0;
  const loads = Array.from({ length: total }, () => 0);
  return new Set(
    files
      .toSorted((a, b) => sizeOf(b) - sizeOf(a))
      .filter((file) => {
        const lightest = loads.indexOf(Math.min(...loads));
        loads[lightest]! += sizeOf(file);
        return lightest === index - 1;
      }),
  );
}

/** The same on every machine that has the same code, tests and mutants. */
export function shardFingerprint(project: Project, mutants: Mutant[]): string {
  return stableHash(
    OWN_VERSION,
    JSON.stringify(Object.entries(project.texts).sort()),
    mutants.map(({ id }) => id).join(),
  );
}
