import type { Purpose } from '../independence/pace.js';
import type { JudgedMutant, Mutant } from '../model/mutant.js';
import { stableRandom } from '../model/stable-hash.js';

/** Kept back for removing the copies and writing the reports. */
const RESERVE_SHARE = 0.05;
const MOST_RESERVE_MS = 10_000;
/** Running and reordering the tests may take this much of the budget. The rest is for mutants. */
const REORDER_SHARE = 0.5;
/** A fault that has begun to show may take this much to prove. */
const PROOF_SHARE = 0.7;
const FIRST_WAVE = 40;

export interface Budget {
  /** Aborts when the time is up. */
  signal: AbortSignal;
  leftMs(): number;
  /** Whether the suite's first pass, this far along, is still on schedule. */
  hasTimeToReorder(shareDone: number): boolean;
  leftToReorderMs(purpose: Purpose): number;
}

export function startBudget(budgetMs: number): Budget {
  const usableMs = Math.round(budgetMs - Math.min(MOST_RESERVE_MS, 500 + RESERVE_SHARE * budgetMs));
  const started = performance.now();
  const spentMs = (): number => performance.now() - started;
  return {
    signal: AbortSignal.timeout(Math.max(0, Math.min(usableMs, 2 ** 31 - 1))),
    leftMs: () => usableMs - spentMs(),
    hasTimeToReorder: (shareDone) => spentMs() < usableMs * REORDER_SHARE * (0.6 + 0.4 * shareDone),
    leftToReorderMs: (purpose) => usableMs * (purpose === 'prove' ? PROOF_SHARE : REORDER_SHARE) - spentMs(),
  };
}

/**
 * Judges as many mutants as the time allows, in waves that are each a fair sample. An unfinished wave is dropped
 * whole: kills come in sooner than survivals, so a part of it would flatter the suite.
 */
export async function judgeWithinBudget(
  mutants: Mutant[],
  seed: number,
  budget: Budget,
  judge: (wave: Mutant[]) => Promise<JudgedMutant[]>,
): Promise<JudgedMutant[]> {
  const waiting = mostValuableFirst(mutants, seed);
  const judged: JudgedMutant[] = [];
  for (let size = FIRST_WAVE; waiting.length > 0 && !budget.signal.aborted;) {
    const before = budget.leftMs();
    const wave = waiting.splice(0, size);
    try {
      judged.push(...(await judge(wave)));
    } catch (error) {
      if (error !== budget.signal.reason) throw error;
    }
    const msEach = Math.max(1, before - budget.leftMs()) / wave.length;
    size = Math.max(FIRST_WAVE / 4, Math.min(8 * size, Math.floor(budget.leftMs() / msEach / 2)));
  }
  const shareOf = (all: Mutant[], stratum: string): number =>
    all.filter((mutant) => stratumOf(mutant) === stratum).length;
  const growth = new Map(
    [...new Set(judged.map(stratumOf))].map((stratum) => [
      stratum,
      shareOf(mutants, stratum) / shareOf(judged, stratum),
    ]),
  );
  return judged.map((mutant) => ({ ...mutant, weight: mutant.weight * (growth.get(stratumOf(mutant)) ?? 1) }));
}

function stratumOf({ engine, family }: Mutant): string {
  return `${engine} ${family}`;
}

/** The families that earn points take turns, each in a seeded order. The rest follow. */
function mostValuableFirst(mutants: Mutant[], seed: number): Mutant[] {
  const turns = new Map<string, number>();
  return mutants
    .map((mutant) => ({ mutant, draw: stableRandom(seed, 'budget', mutant.id) }))
    .sort((a, b) => a.draw - b.draw)
    .map(({ mutant }) => {
      const turn = turns.get(mutant.family) ?? 0;
      turns.set(mutant.family, turn + 1);
      return { mutant, turn: turn + (mutant.family === 'other' ? mutants.length : 0) };
    })
    .sort((a, b) => a.turn - b.turn)
    .map(({ mutant }) => mutant);
}
