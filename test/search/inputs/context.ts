import { apiOf } from '../scenarios.js';

/** Values of `luck`: a chance comes true when its probability is above it. */
export const ALWAYS = 0;
export const NEVER = 0.99;

const FIRST_NEW_ID = 7;
const MAX_OUTCOMES = 50_000;

export const literalsOf = (found) => ({ strings: [], numbers: [], keys: [], ...found });

/** Without `luck`, `below` decides chances too. */
export function contextOf(below, { luck, ...given } = {}) {
  let id = FIRST_NEW_ID;
  const chance = (probability) => (luck === undefined ? below(2) === 0 : luck < probability);
  const random = { below, chance, pick: (items) => items[below(items.length)] };
  return { random, api: apiOf(), literals: [], recorded: [], before: [], newId: () => id++, ...given };
}

/** Everything that `make` can return, found by taking each of its random choices in turn. */
export function outcomes(make, given) {
  const found = new Set();
  const scripts = [[]];
  for (const script of scripts) {
    const taken = [];
    const below = (limit) => {
      if (taken.length >= script.length) for (let other = 1; other < limit; other++) scripts.push([...taken, other]);
      if (scripts.length > MAX_OUTCOMES) throw new Error('There are too many choices to take them all.');
      taken.push(script[taken.length] ?? 0);
      return taken.at(-1);
    };
    found.add(make(contextOf(below, given)));
  }
  return found;
}
