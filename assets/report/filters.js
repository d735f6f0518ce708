/** Calls `apply` with the form's values, now and after every change. */
export function watchFilters(form, apply) {
  const update = () => apply(Object.fromEntries(new FormData(form)));
  form.addEventListener('input', update);
  form.addEventListener('submit', (event) => event.preventDefault());
  // The event comes before the fields are cleared.
  form.addEventListener('reset', () => setTimeout(update));
  update();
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
