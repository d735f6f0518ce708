/** `element('p.note', { id: 'a' }, 'text')`. Strings only ever become text nodes. */
export function element(selector, ...contents) {
  const [name, ...classes] = selector.split('.');
  const node = document.createElement(name);
  node.classList.add(...classes);
  for (const content of contents.flat(Infinity)) {
    if (content === null || content === undefined || content === false || content === '') continue;
    if (content.constructor !== Object) node.append(content);
    else for (const [attribute, value] of Object.entries(content)) node.setAttribute(attribute, value);
  }
  return node;
}

export function button(selector, text, onClick) {
  const node = element(selector, { type: 'button' }, text);
  node.addEventListener('click', onClick);
  return node;
}

/** Its inside is built when it first opens, which keeps long lists cheap. */
export function disclosure(selector, summary, buildInside) {
  const details = element(selector, element('summary', summary));
  details.addEventListener('toggle', () => details.append(element('div.inside', buildInside())), { once: true });
  return details;
}

/** A sentence that comes as words and quoted code in turn. */
export function prose(parts, selector = 'p.prose') {
  return element(
    selector,
    parts.map((part, index) => (index % 2 === 1 ? element('code.quoted', part) : part)),
  );
}

export function placeOf({ file_path, line_number }) {
  return element('span.place', line_number > 0 ? `${file_path}:${line_number}` : file_path);
}

export function tag(text, tone = 'plain') {
  return element(`span.tag.${tone}`, text);
}

export function labelled(label, ...contents) {
  return [element('p.label', label), contents];
}

export function formatNumber(value) {
  return value.toLocaleString('en-US');
}
