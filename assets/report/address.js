// The filters and the open issue stand in the address, after its section: `#issues?priority=critical&open=…`.

/** mutation-testing-elements has addresses of its own. */
export const VIEWER_ADDRESS = /^#(mutant|test)(\/|$)/;

const listeners = [];
let state = new URLSearchParams();

export const sectionOf = (hash) => hash.slice(1).split('?')[0];

function addressOf(section) {
  return `#${section}${state.size > 0 ? `?${state}` : ''}`;
}

function readAddress() {
  if (VIEWER_ADDRESS.test(location.hash)) return;
  const wanted = new URLSearchParams(location.hash.split('?')[1]);
  if (`${wanted}` === `${state}`) return;
  state = wanted;
  for (const listener of listeners) listener(state);
}

/** Calls the listener now, and whenever the reader comes to another address. */
export function followState(listener) {
  listeners.push(listener);
  listener(state);
}

/** An empty value leaves the address. With `isStep`, Back undoes the change. */
export function setState(section, values, { isStep }) {
  for (const [name, value] of Object.entries(values)) {
    if (value) state.set(name, value);
    else state.delete(name);
  }
  if (addressOf(section) !== location.hash)
    history[isStep ? 'pushState' : 'replaceState'](null, '', addressOf(section));
}

function scrollToSection() {
  if (location.hash.includes('?')) document.getElementById(sectionOf(location.hash))?.scrollIntoView();
}

/** A link within the page keeps the filters, unless it brings its own. */
function followLink(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.defaultPrevented || VIEWER_ADDRESS.test(link.hash)) return;
  const query = link.dataset.filter ? new URLSearchParams(JSON.parse(link.dataset.filter)) : state;
  if (query.size === 0) return;
  event.preventDefault();
  location.hash = `${sectionOf(link.hash)}?${query}`;
  readAddress();
  scrollToSection();
}

export function startAddress() {
  addEventListener('hashchange', readAddress);
  document.addEventListener('click', followLink);
  scrollToSection();
  readAddress();
}
