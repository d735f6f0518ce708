import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { conventionsOf } from '../../frameworks/conventions.js';
import type { Review, ReviewWithTexts } from '../../model/review.js';
import { OWN_ROOT } from '../../project/own-package.js';
import type { HistoryEntry } from '../history.js';
import { sourceViewReport } from '../mutation-report.js';
import { triggeredAutoFails, criteriaSection } from './criteria.js';
import { filesSection, issuesSection, mutantsSection } from './lists.js';
import { html, jsonScript, Markup } from './markup.js';
import { pageData } from './page-data.js';
import { changeSection, fixesSection, notesSection, packagesSection, projectName, summaryCard } from './summary.js';
import { trendsSection } from './trends.js';
import { renderSection } from './widgets.js';

/** The scorecard as one file that needs no network. The summary is plain HTML; a script draws the long lists on demand. */
export function renderHtml(input: ReviewWithTexts, history: HistoryEntry[]): string {
  const { review } = input;
  const sections = [
    changeSection(review),
    fixesSection(review),
    packagesSection(review),
    criteriaSection(review),
    trendsSection(review, history),
    issuesSection(review),
    filesSection(review),
    mutantsSection(review),
    notesSection(review),
  ].filter((section) => section !== null);
  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="connect-src 'none'; img-src data:; base-uri 'none'; form-action 'none'">
      <title>${title(review)}</title>
      <link rel="icon" href="data:,">
      <style>${pageStyles()}</style>
    </head>
    <body>
      <header class="top"><div>
        <a class="brand" href="#top">test-architect</a>
        <nav aria-label="Sections">${sections.map(({ id, label }) => html`<a href="#${id}">${label}</a>`)}</nav>
        <button id="theme" type="button" aria-pressed="false" hidden>Dark</button>
      </div></header>
      <main id="scorecard">
        ${summaryCard(review)}
        ${triggeredAutoFails(review)}
        <noscript><p class="alert">Evidence and the lists need JavaScript. The same findings are in report.md, beside this file.</p></noscript>
        ${sections.map(renderSection)}
      </main>
      <div id="viewer" hidden><p><a href="#mutants">← Back to the scorecard</a></p></div>
      <footer>test-architect ${review.validator.version} · scoring version ${review.scoring_version} · seed ${review.seed}${review.suite.runners
        .map(({ name, version }) => ` · ${conventionsOf({ framework: name }).title} ${version}`)
        .join('')}</footer>
      ${jsonScript('page-data', pageData(input))}
      ${review.mutations.length > 0 && [jsonScript('viewer-report', sourceViewReport(input)), jsonScript('viewer-code', viewerCode())]}
      <script type="module">${pageScript()}</script>
    </body>
    </html>
  `.source;
}

function title(review: Review): string {
  const { score, decision } = review.result;
  return [[decision, score !== null && `${score}/100`].filter(Boolean).join(' '), projectName(review), 'test-architect']
    .filter(Boolean)
    .join(' · ');
}

const STYLES = ['base.css', 'verdict.css', 'lists.css', 'code.css', 'charts.css', 'print.css'];

const readAsset = (name: string): string => readFileSync(path.join(OWN_ROOT, 'assets', 'report', name), 'utf8');

function pageStyles(): Markup {
  return new Markup(STYLES.map(readAsset).join('\n'));
}

/** The build bundles it from `assets/report/main.js`. */
function pageScript(): Markup {
  return new Markup(readFileSync(path.join(OWN_ROOT, 'dist', 'assets', 'report.js'), 'utf8'));
}

/** Kept as data until the reader opens the viewer, so that the page loads without it. */
function viewerCode(): { script: string; styles: string } {
  const bundle = createRequire(import.meta.url).resolve('mutation-testing-elements/mutation-test-elements.js');
  return {
    script: `/*! mutation-testing-elements, Apache-2.0 */\n${readFileSync(bundle, 'utf8')}`,
    styles: readAsset('viewer.css'),
  };
}
