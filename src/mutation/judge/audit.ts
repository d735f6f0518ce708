import { stableRandom } from '../../model/stable-hash.js';
import type { Attempt } from './attempt.js';
import { decisiveAttempts, type Docket } from './docket.js';

const AUDITED_SHARE = 0.01;
/** Packages are where a warm worker keeps state that nothing can reset, so files that use them are checked more. */
const FEWEST_WITH_PACKAGES = 4;
const SMALL = { survivors: 40, audited: 12 };

/**
 * A seeded sample of warm verdicts to judge again with the real edit. Most are survivors: a kill has had its
 * control run, while nothing else would notice state in a package that hides a mutant.
 */
export function chooseAudits(dockets: Docket[], seed: number): Attempt[] {
  const warm = dockets.flatMap(decisiveAttempts).filter(({ way }) => way === 'warm');
  const ranks = new Map(
    warm.map((attempt) => [attempt, stableRandom(seed, 'audit', attempt.mutant.id, attempt.jury.baseline.file.file)]),
  );
  warm.sort((a, b) => ranks.get(a)! - ranks.get(b)!);
  const size = Math.max(1, Math.round(AUDITED_SHARE * dockets.length));
  const kills = warm.filter(({ outcome }) => outcome?.status === 'killed').slice(0, Math.floor(size / 4));
  const survivors = warm.filter(({ outcome }) => outcome?.status === 'survived');
  const atRisk = survivors.filter(({ jury }) => jury.baseline.result.usesPackages);
  const extra = atRisk.slice(0, atRisk.length <= SMALL.survivors ? SMALL.audited : FEWEST_WITH_PACKAGES);
  return [...new Set([...kills, ...survivors.slice(0, size - kills.length), ...extra])];
}
