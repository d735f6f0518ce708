import { fold, wordSet } from '../words.js';

const EMPTY_WORDS =
  wordSet(`a an the of to for in on at by with and or is are be it its as that when then given should must can shall from into
  test tests spec src ts tsx js jsx el la los las un una de del en con y o se que es al por para`);

/** The first five letters stand for a word, so that "rejects" meets "rejected" and "slug" stays apart from "slow". */
function stemsOf(text: string): Set<string> {
  const words = fold(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')).match(/\d+(?:\.\d+)+|[a-z]+|\d+/g) ?? [];
  return new Set(
    words
      .filter((word) => !EMPTY_WORDS.has(word))
      .map((word) => (/\d/.test(word) ? word : word.replace(/(?<=\w{3})(?:e?s|ed|ing|e)$/, '').slice(0, 5))),
  );
}

/** Makes a search for the candidate that has the largest share of a text's words, and at least `least` of them. */
export function closestAmong<T>(
  candidates: T[],
  textOf: (candidate: T) => string,
): (text: string, least: number) => T | undefined {
  const known = candidates.map((candidate) => ({ candidate, stems: stemsOf(textOf(candidate)) }));
  return (text, least) => {
    const wanted = [...stemsOf(text)];
    let best: { candidate: T; share: number } | undefined;
    for (const { candidate, stems } of known) {
      const share = wanted.filter((stem) => stems.has(stem)).length / wanted.length;
      if (share >= least && share > (best?.share ?? 0)) best = { candidate, share };
    }
    return best?.candidate;
  };
}
