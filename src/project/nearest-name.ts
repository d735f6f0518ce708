import { closest } from 'fastest-levenshtein';

/** The known name that a misspelt one most likely meant. */
export function nearestName(name: string, known: readonly string[]): string {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, '');
  const wanted = plain(name);
  const overlapping =
    wanted.length < 4
      ? []
      : known.filter((other) => plain(other).startsWith(wanted) || wanted.startsWith(plain(other)));
  const candidates = overlapping.length > 0 ? overlapping : known;
  const nearest = closest(wanted, candidates.map(plain));
  return candidates.find((other) => plain(other) === nearest) ?? name;
}
