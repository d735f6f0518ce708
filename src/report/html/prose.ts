import { type Content, html } from './markup.js';

// As in Markdown, code that holds a backtick is quoted with two.
const QUOTED_CODE = /(?<=^|[\s(])(`` .+? ``|`[^`]+`)(?=$|[\s.,:;)])/;

/** Words and quoted code in turn. A stray backtick keeps the sentence whole, so that none is lost. */
export function splitProse(text: string): string[] {
  const parts = text.split(QUOTED_CODE);
  if (parts.some((part, index) => index % 2 === 0 && part.includes('`'))) return [text];
  return parts.map((part) => (part.startsWith('``') ? part.slice(3, -3) : part.replaceAll('`', '')));
}

export function prose(text: string): Content {
  return splitProse(text).map((part, index) =>
    index % 2 === 1 ? html`<code class="quoted">${part}</code>` : keepIdsWhole(part),
  );
}

function keepIdsWhole(words: string): Content {
  return words
    .split(/(AF-\d{3})/)
    .map((part, index) => (index % 2 === 1 ? html`<span class="whole">${part}</span>` : part));
}
