import { followState, setState } from './address.js';
import { formatNumber } from './dom.js';

/** Calls `apply` with the form's values, now and after every change of the form or the address. */
export function watchFilters(form, apply) {
  const values = () => Object.fromEntries(new FormData(form));
  const fields = [...form.elements].filter(({ name }) => name);
  const usual = values();
  const update = (isStep) => {
    const changed = Object.entries(values()).map(([name, value]) => [name, value === usual[name] ? '' : value]);
    setState(form.closest('section').id, { ...Object.fromEntries(changed), open: '' }, { isStep });
    apply(values());
  };
  form.addEventListener('input', ({ target }) => update(target.type !== 'search'));
  form.addEventListener('submit', (event) => event.preventDefault());
  // The event comes before the fields are cleared.
  form.addEventListener('reset', () => setTimeout(update, 0, true));
  followState((state) => {
    for (const field of fields) {
      field.value = state.get(field.name) ?? usual[field.name];
      // The address may come from another review's page.
      if (field.selectedIndex === -1) field.value = usual[field.name];
    }
    apply(values());
  });
}

/** Shows beside each option how many items it would leave, with the other filters as they are. */
export function countOptions(form, values, itemsFor, valuesOf) {
  for (const { name, options } of form.querySelectorAll('select')) {
    const counts = new Map();
    for (const value of itemsFor({ ...values, [name]: '' }).flatMap((item) => valuesOf(item, name)))
      counts.set(value, (counts.get(value) ?? 0) + 1);
    for (const option of [...options].filter(({ value }) => value))
      option.text = `${(option.dataset.text ??= option.text)} (${formatNumber(counts.get(option.value) ?? 0)})`;
  }
}

/** Keeps the items whose fields hold every word of the query, in any case and order. */
export function search(items, query, fieldsOf) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  return items.filter((item) => {
    const text = fieldsOf(item).join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
