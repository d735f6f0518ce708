import type { RankedFix, Review } from '../../model/review.js';
import { html, type Markup } from './markup.js';
import { count, evidenceSlot, place, type Section, tag } from './parts.js';
import { prose } from './prose.js';

const IN_VIEW = 5;
const ON_PAGE = 30;

export function fixesSection({ fixes, result }: Review): Section | null {
  if (fixes.length === 0) return null;
  const scored = result.score !== null;
  const rows = fixes.slice(0, ON_PAGE).map((fix, index) => row(fix, index + 1, scored));
  const rest = rows.slice(IN_VIEW);
  return {
    id: 'fixes',
    label: 'Fix first',
    title: 'Fix first',
    lead:
      scored &&
      (fixes[0]!.blocking
        ? 'What blocks comes first, then what wins the most points.'
        : 'What wins the most points comes first.'),
    body: html`<div class="card rows">${rows.slice(0, IN_VIEW)}
      ${
        rest.length > 0 &&
        html`<details class="rest"><summary>The next ${rest.length} of ${fixes.length} fixes</summary>
        <div class="rows">${rest}</div></details>`
      }</div>`,
  };
}

function row(fix: RankedFix, rank: number, scored: boolean): Markup {
  const gain = fix.points < 0.05 ? '<0.1' : `+${fix.points.toFixed(1)}`;
  return html`<details class="fix">
    <summary><span class="rank">${rank}</span>
      <span class="grow"><span class="title">${fix.title}</span> ${fix.blocking && tag('Blocks', 'bad')}
        <span class="note where">${place(fix.file_path, fix.line_number)} · ${count(fix.issues.length, 'issue')}</span>
        <span class="advice">${prose(fix.fix)}</span></span>
      ${scored && fix.points > 0 && html`<span class="gain"><strong>${gain}</strong> points</span>`}</summary>
    <div class="inside">${evidenceSlot(fix.issues, [fix.rule])}</div>
  </details>`;
}
