/** Pairs each item with at most one old item, by the first key that they share. What is left is new, or gone. */
export function pairOff<T>(old: T[], current: T[], ...keys: ((item: T) => string)[]): Map<T, T> {
  const pairs = new Map<T, T>();
  for (const keyOf of keys) {
    const paired = new Set(pairs.values());
    const waiting = new Map<string, T[]>();
    for (const item of old.filter((other) => !paired.has(other)))
      waiting.set(keyOf(item), [...(waiting.get(keyOf(item)) ?? []), item]);
    for (const item of current.filter((other) => !pairs.has(other))) {
      const twin = waiting.get(keyOf(item))?.shift();
      if (twin !== undefined) pairs.set(item, twin);
    }
  }
  return pairs;
}
