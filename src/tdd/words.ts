import { oneLine } from '../model/shorten.js';

/** Lower case, without accents and with single spaces, so that "Triangulación" and "TRIANGULACION" are one word. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}|[\u200B-\u200D\uFEFF]/gu, '')
    .replace(/[‘’]/g, "'")
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .trim();
}

export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Matches any of the alternatives as whole words of folded text. */
export function anyOf(...alternatives: string[]): RegExp {
  return new RegExp(`(?<![a-z0-9])(?:${alternatives.join('|')})(?![a-z0-9])`);
}

/** One line of at most `limit` characters. */
export function shorten(text: string, limit = 160): string {
  return oneLine(text, limit);
}

/** "a, b, c and 4 more". */
export function listed(items: string[], shown = 3): string {
  return items.slice(0, shown).join(', ') + (items.length > shown ? ` and ${items.length - shown} more` : '');
}

export const LAYER_NAMES = { unit: 'Unit', integration: 'Integration', e2e: 'E2E', unknown: 'Unknown' };
