import { stableRandom } from '../../model/stable-hash.js';
import { isDetection, type Attempt } from './attempt.js';
import type { Docket } from './schedule.js';

const AUDITED_SHARE = 0.01;
const FEWEST_AUDITED = 4;
/** A project with so few verdicts is cheap to check well. */
const SMALL = { verdicts: 40, survivorsAudited: 12 };

/**
 * A seeded sample of warm verdicts to judge again with the real edit. Most are survivors: a kill has had its
 * control run, while nothing else would notice state in a package that hides a mutant.
 */
export function chooseAudits(dockets: Docket[], seed: number): Attempt[] {
  const warm = dockets.flatMap(decisiveAttempts).filter(({ way }) => way === 'warm');
  const ranks = new Map(warm.map((attempt) => [attempt, stableRandom(seed, 'audit', attempt.mutant.id, attempt.jury.baseline.file.file)]));
  warm.sort((a, b) => ranks.get(a)! - ranks.get(b)!);
  const size = Math.max(FEWEST_AUDITED, Math.round(AUDITED_SHARE * dockets.length));
  const kills = warm.filter(({ outcome }) => isDetection(outcome) && outcome?.status !== 'timeout').slice(0, Math.floor(size / 4));
  const survivors = warm.filter(({ outcome }) => outcome?.status === 'survived');
  return [...kills, ...survivors.slice(0, warm.length <= SMALL.verdicts ? SMALL.survivorsAudited : size - kills.length)];
}

/** The attempt that killed the mutant, or all that it survived. */
export function decisiveAttempts(docket: Docket): Attempt[] {
  const kill = docket.find(({ outcome }) => outcome?.credited) ?? docket.find(({ outcome }) => isDetection(outcome));
  return kill ? [kill] : docket;
}
