import { button, element, formatNumber } from './dom.js';

const LARGEST_STEP = 200;

/**
 * Draws a few items into `holder` and more on request, so that thousands cost no more than ten.
 * Returns the line under the list, and `show` to put other items in.
 */
export function pager({ holder, draw, first }) {
  const status = element('span', { role: 'status' });
  const more = button('button', 'Show more', () =>
    extend(Math.min(shown * 3, LARGEST_STEP))[0]
      .querySelector('summary, button')
      ?.focus(),
  );
  let items = [];
  let noun = '';
  let shown = 0;

  function extend(amount) {
    const rows = items.slice(shown, shown + amount).map(draw);
    holder.append(...rows);
    shown += rows.length;
    more.hidden = shown === items.length;
    const total = `${formatNumber(items.length)} ${noun}${items.length === 1 ? '' : 's'}`;
    status.textContent =
      items.length === 0 ? `No ${noun} matches.` : more.hidden ? total : `Showing ${formatNumber(shown)} of ${total}`;
    return rows;
  }

  function show(newItems, newNoun) {
    [items, noun, shown] = [newItems, newNoun, 0];
    holder.replaceChildren();
    extend(first);
  }

  return { foot: element('p.paging', status, more), show };
}
