/** Null when it throws. For files that may be absent, unreadable or another user's. */
export function attempt<T>(act: () => T): T | null {
  try {
    return act();
  } catch {
    return null;
  }
}
