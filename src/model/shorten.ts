/** At most `limit` UTF-16 units, never cutting a character in two: half of one is not valid in JSON for most readers. */
export function shorten(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}
