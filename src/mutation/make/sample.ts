import type { Family, Mutant } from '../../model/mutant.js';
import { stableRandom } from '../../model/stable-hash.js';

export const FAMILIES: Family[] = ['logic', 'boundary', 'guard', 'body', 'other'];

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
