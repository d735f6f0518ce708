import type { Review } from '../model/review.js';

const LABEL = 'test quality';

/** Names for shields.io, and fills dark enough for white text. */
const FILLS = { green: '#1a7f37', red: '#c4282e', lightgrey: '#6b7280' };

interface Badge {
  message: string;
  color: keyof typeof FILLS;
}

function badgeFor({ result, scope }: Review): Badge {
  if (scope.mode === 'nothing') return { message: 'nothing to review', color: 'lightgrey' };
  if (result.score === null || result.decision === null) return { message: 'not scored', color: 'lightgrey' };
  // The word is there because a high score can still be blocked, and colour alone would have to say so.
  return {
    message: `${result.score}/100 ${result.decision.toLowerCase()}`,
    color: result.decision === 'APPROVED' ? 'green' : 'red',
  };
}

/** For a shields.io endpoint badge. */
export function renderBadgeJson(review: Review): string {
  return `${JSON.stringify({ schemaVersion: 1, label: LABEL, ...badgeFor(review) })}\n`;
}

export function renderBadgeSvg(review: Review): string {
  const { message, color } = badgeFor(review);
  const left = textWidth(LABEL) + 12;
  const right = textWidth(message) + 12;
  const text = (words: string, x: number): string =>
    `<text x="${x + 6}" y="14" textLength="${textWidth(words)}">${words}</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${left + right}" height="20" role="img" aria-label="${LABEL}: ${message}">
  <title>${LABEL}: ${message}</title>
  <clipPath id="corners"><rect width="${left + right}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#corners)">
    <rect width="${left}" height="20" fill="#555"/>
    <rect x="${left}" width="${right}" height="20" fill="${FILLS[color]}"/>
  </g>
  <g fill="#fff" font-family="Verdana,Geneva,DejaVu Sans,sans-serif" font-size="11">
    ${text(LABEL, 0)}
    ${text(message, left)}
  </g>
</svg>
`;
}

/** Close to Verdana at 11px; `textLength` makes any other font fit. */
function textWidth(text: string): number {
  const widthOf = (letter: string): number =>
    /[il]/.test(letter) ? 3 : /[ rt/]/.test(letter) ? 4.4 : /[mw]/.test(letter) ? 10 : 6.8;
  return Math.round([...text].reduce((sum, letter) => sum + widthOf(letter), 0));
}
