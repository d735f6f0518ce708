import type { AutoFail, Review } from '../../model/review.js';
import { type Content, html, type Markup } from './markup.js';
import { evidenceSlot, tag } from './parts.js';
import { prose } from './prose.js';

/** Stands right under the verdict: a triggered auto-fail blocks whatever the score, unless the baseline accepts it. */
export function triggeredAutoFails(review: Review): Content {
  const triggered = review.auto_fail.filter((autoFail) => autoFail.triggered);
  return triggered.length > 0 && html`<div class="card rows triggered">${triggered.map(row)}</div>`;
}

export function allAutoFails(review: Review): Markup {
  return html`<div class="card rows" id="auto-fails"><div class="group"><h3>Auto-fails</h3></div>${review.auto_fail.map(row)}</div>`;
}

function row({ id, title, triggered, baselined, measured, evidence, command, issues }: AutoFail): Markup {
  const failure = baselined ? tag('Auto-fail, in the baseline', 'warn') : tag('✕ Auto-fail', 'bad');
  const state = triggered ? failure : measured ? tag('✓ Clear', 'good') : tag('Not measured');
  return html`<details>
    <summary><span class="grow"><span class="title">${title}</span> <span class="muted small whole">${id}</span>
      <span class="note">${prose(evidence)}</span></span>${state}</summary>
    <div class="inside">
      ${command ? html`<p class="label">Reproduce</p><pre class="command">${command}</pre>` : null}
      ${issues.length > 0 ? evidenceSlot(issues) : html`<p class="muted">No issue counts towards this auto-fail.</p>`}
    </div>
  </details>`;
}
