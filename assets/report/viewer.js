import { sectionOf, VIEWER_ADDRESS } from './address.js';
import { readJson } from './data.js';
import { element } from './dom.js';
import { currentTheme } from './theme.js';

// mutation-testing-elements takes over the address and the title, so it gets the whole page while the address is one of its own.

const RESTYLED = [
  'mutation-test-report-app',
  'mte-metrics-table',
  'mte-state-filter',
  'mte-file',
  'mte-test-file',
  'mte-drawer-mutant',
  'mte-drawer-test',
];
const scorecard = document.getElementById('scorecard');
const viewer = document.getElementById('viewer');
const scorecardTitle = document.title;
let app = null;
let departure = null;

export function startViewer() {
  addEventListener('hashchange', followAddress);
  viewer.querySelector('a').addEventListener('click', (event) => {
    if (!departure.focused) return;
    event.preventDefault();
    history.pushState(null, '', departure.hash || '#');
    followAddress();
  });
  followAddress();
}

/** Opens the file that holds a mutant. */
export async function showInSource(mutantId, { select }) {
  const { hash } = location;
  location.hash = '#mutant';
  openViewer(hash);
  await app.updateComplete;
  const route = routeTo(app.rootModel.systemUnderTestMetrics, mutantId);
  if (!route) return;
  location.replace(`#mutant/${route.map(encodeURIComponent).join('/')}`);
  // The viewer draws the file over several frames and tells nobody when it is done.
  for (let frame = 0; select && app && frame < 60; frame++) {
    await new Promise(requestAnimationFrame);
    const file = app?.shadowRoot.querySelector('mte-mutant-view')?.shadowRoot.querySelector('mte-file');
    const dot = file?.shadowRoot.querySelector(`.mutant-dot[data-mutant-id="${CSS.escape(mutantId)}"]`);
    if (dot) return void dot.dispatchEvent(new MouseEvent('click', { bubbles: true }));
  }
}

function routeTo(result, mutantId) {
  if (result.file) return result.file.mutants.some((mutant) => mutant.id === mutantId) ? [] : null;
  for (const child of result.childResults) {
    const rest = routeTo(child, mutantId);
    if (rest) return [child.name, ...rest];
  }
  return null;
}

function followAddress(event) {
  if (VIEWER_ADDRESS.test(location.hash)) openViewer(event ? new URL(event.oldURL).hash : '');
  else if (app) closeViewer();
}

function loadViewer() {
  const { script, styles } = readJson('viewer-code');
  document.head.append(element('script', script));
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  for (const name of RESTYLED) customElements.get(name)?.elementStyles?.push(sheet);
}

function openViewer(hash) {
  if (app) return;
  departure = {
    hash,
    scrolled: scrollY,
    focused: scorecard.contains(document.activeElement) ? document.activeElement : null,
  };
  if (!customElements.get('mutation-test-report-app')) loadViewer();
  app = element('mutation-test-report-app', { theme: currentTheme() });
  app.report = readJson('viewer-report');
  scorecard.hidden = true;
  viewer.hidden = false;
  viewer.append(app);
  viewer.querySelector('a').focus();
  scrollTo(0, 0);
}

function closeViewer() {
  app.remove();
  app = null;
  viewer.hidden = true;
  scorecard.hidden = false;
  document.title = scorecardTitle;
  if (location.hash === departure.hash) {
    scrollTo(0, departure.scrolled);
    departure.focused?.focus();
  } else {
    document.getElementById(sectionOf(location.hash))?.scrollIntoView();
  }
}
