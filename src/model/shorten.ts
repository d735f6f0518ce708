/** At most `limit` UTF-16 units, never cutting a character in two: half of one is not valid in JSON for most readers. */
export function shorten(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}

/** Shortened, with single spaces. Only the start of a long text is read. */
export function oneLine(text: string, limit = 100): string {
  return shorten(
    text
      .trimStart()
      .slice(0, limit * 10)
      .replace(/\s+/g, ' ')
      .trim(),
    limit,
  );
}
