// The status of the hunks that are new code, which is known only when the mutants of every shard are in.
import type { Evidence, Hunk, HunkStatus } from '../../model/evidence.js';
import { isCreditedKill, isJudged } from './verdicts.js';

/** Short of all, since some mutants are equivalent. */
const CAUGHT_SHARE = 3 / 4;
const BEST_FIRST: HunkStatus[] = ['pinned', 'not-measured', 'unpinned', 'not-run'];

export function settleHunks({ change, mutants }: Evidence): Hunk[] {
  const hunks = change?.hunks ?? [];
  const settle = (hunk: Hunk, visited: Hunk[]): Hunk => {
    const { settledBy, status, toldBy, file, span } = hunk;
    if (!settledBy || status !== 'unpinned') return hunk;
    if (settledBy !== 'mutants') {
      const users = settledBy.map((index) => hunks[index]!).filter((user) => !visited.includes(user));
      const settled = users.map((user) => settle(user, [...visited, ...users]));
      const best = BEST_FIRST.flatMap((each) => settled.find((user) => user.status === each) ?? [])[0];
      return best ? { ...hunk, status: best.status, toldBy: best.toldBy, note: best.note } : hunk;
    }
    // Code that was drawn out of an old function is tested, but no test tells it from what was there.
    if (!toldBy) return hunk;
    const judged = mutants.filter(
      (each) => each.file === file && span.start <= each.span.start && each.span.end <= span.end && isJudged(each),
    );
    if (judged.length === 0)
      return { ...hunk, status: 'not-measured', note: 'It is new, and no mutant of it was judged.' };
    const caught = judged.filter(isCreditedKill).length;
    return caught >= judged.length * CAUGHT_SHARE
      ? { ...hunk, status: 'pinned' }
      : { ...hunk, note: `It is new, and the tests catch ${caught} of its ${judged.length} mutants.` };
  };
  return hunks.map((hunk) => settle(hunk, [hunk]));
}
