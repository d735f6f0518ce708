import { seededRandom, type Random } from '../inputs/random.js';

const SAMPLES = 12;
const CANDIDATES = [...'aeZ05_-. /:\n'];
const TOKEN =
  /\\(?:[pPu]\{[^}]*\}|k<[^>]*>|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[^])|\[(?:\\[^]|[^\]\\])*\]|\((?:\?(?:<[=!]|<[^>]*>|[:=!]))?|\{\d+(?:,\d*)?\}\??|[*+?]\??|[^]/g;
const QUANTIFIER = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})/;

/** Strings that match a regular expression, or come close. They are only material for nudges, so a miss does no harm. */
export function regexSamples(source: string): string[] {
  const random = seededRandom(source.length);
  const tokens = source.match(TOKEN) ?? [];
  return [...new Set(Array.from({ length: SAMPLES }, () => sample([...tokens], random)))];
}

/** Takes tokens up to the end of the current group. */
function sample(tokens: string[], random: Random): string {
  const alternatives = [''];
  for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
    if (token === '|') {
      alternatives.push('');
      continue;
    }
    const group = token.startsWith('(') ? sample(tokens, random) : undefined;
    const once = (): string =>
      group === undefined ? character(token, random) : /^\(\?<?[=!]/.test(token) ? '' : group;
    const count = QUANTIFIER.test(tokens[0] ?? '') ? repeats(tokens.shift()!, random) : 1;
    alternatives[alternatives.length - 1] += Array.from({ length: count }, once).join('');
  }
  return random.pick(alternatives);
}

function repeats(quantifier: string, random: Random): number {
  const [, sign, least, comma, most] = QUANTIFIER.exec(quantifier)!;
  if (sign) return random.pick({ '*': [0, 1, 2], '+': [1, 2, 3], '?': [0, 1] }[sign]!);
  return Math.min(64, random.pick([Number(least), comma ? Number(most || Number(least) + 1) : Number(least)]));
}

function character(token: string, random: Random): string {
  if (/^(\^|\$|\\[bBk1-9].*)$/.test(token)) return '';
  if (token.length === 1 && token !== '.') return token;
  const code = /^\\[ux]\{?([\da-fA-F]+)\}?$/.exec(token)?.[1];
  try {
    if (code) return String.fromCodePoint(Number.parseInt(code, 16));
    const pattern = new RegExp(token, /\\p/i.test(token) ? 'u' : '');
    const matching = [...token, ...CANDIDATES, '\t', '\r'].filter((candidate) => pattern.test(candidate));
    return matching.length > 0 ? random.pick(matching) : '';
  } catch {
    return '';
  }
}
