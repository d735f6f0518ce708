/**
 * Finds one candidate that alone has the effect that all of them have together. Halving finds it in a few
 * runs; it gives up when the effect needs several candidates at once.
 */
export async function findOther<Candidate>(
  candidates: Candidate[],
  hasEffect: (some: Candidate[]) => Promise<boolean>,
): Promise<Candidate | null> {
  if (candidates.length <= 1) return candidates[0] ?? null;
  const middle = Math.floor(candidates.length / 2);
  // The nearer half first: what ran last is the likelier cause, and nothing has undone it.
  for (const half of [candidates.slice(middle), candidates.slice(0, middle)]) {
    const found = (await hasEffect(half)) ? await findOther(half, hasEffect) : null;
    if (found !== null) return found;
  }
  return null;
}
