import { data } from './data.js';
import { button, disclosure, element } from './dom.js';
import { search, watchFilters } from './filters.js';
import { pager } from './paging.js';
import { allFunctions, COLUMNS } from './risk-columns.js';

export function startRiskTable(section) {
  const tables = {
    files: sortableTable('file', COLUMNS.files, fileRow),
    functions: sortableTable('function', COLUMNS.functions, plainRow),
  };
  watchFilters(section.querySelector('form'), ({ name, rows }) => {
    const found =
      rows === 'files'
        ? search(data.files, name, (file) => [file.file_path, ...file.functions.map((each) => each.name)])
        : search(allFunctions, name, (each) => [each.file_path, each.name]);
    tables[rows].show(found);
    section.querySelector('.list').replaceChildren(tables[rows].node);
  });
}

function plainRow(row, [first, ...rest]) {
  return element(
    'tr',
    element('th', { scope: 'row' }, first.draw(row)),
    rest.map((column) => element('td', { 'data-label': column.label }, column.draw(row))),
  );
}

function fileRow(file, columns) {
  const row = plainRow(file, columns);
  if (file.functions.length === 0) return row;
  const functions = element('tr.nested', { hidden: '' });
  const opener = disclosure('details', [...row.firstChild.childNodes], () => []);
  opener.addEventListener('toggle', () => {
    if (!functions.isConnected) {
      const table = sortableTable('function', COLUMNS.functions, plainRow, `Functions of ${file.file_path}`);
      table.show(allFunctions.filter((each) => each.file_path === file.file_path));
      functions.append(element('td', { colspan: columns.length }, table.node));
      row.after(functions);
    }
    functions.hidden = !opener.open;
  });
  row.firstChild.append(opener);
  return row;
}

function sortableTable(noun, columns, drawRow, label = `Table of ${noun}s`) {
  const body = element('tbody');
  const list = pager({ holder: body, draw: (row) => drawRow(row, columns), first: 10 });
  const headings = columns.map((column) =>
    element(
      'th',
      { scope: 'col' },
      button('button.sort', column.label, () => sortBy(column)),
    ),
  );
  let order = { key: 'risk', rising: false };
  let rows = [];

  function sortBy({ key, rising = false }) {
    order = { key, rising: order.key === key ? !order.rising : rising };
    show(rows);
  }

  function show(newRows) {
    rows = newRows;
    columns.forEach(({ key }, index) => {
      if (key === order.key) headings[index].setAttribute('aria-sort', order.rising ? 'ascending' : 'descending');
      else headings[index].removeAttribute('aria-sort');
    });
    list.show(
      [...rows].sort((a, b) => compareValues(a[order.key], b[order.key], order.rising)),
      noun,
    );
  }

  const table = element('table', element('thead', element('tr', headings)), body);
  return {
    node: element(
      'div',
      element('div.card.scrolls', { role: 'region', 'aria-label': label, tabindex: 0 }, table),
      list.foot,
    ),
    show,
  };
}

/** What was not measured comes last in either direction. */
function compareValues(a, b, rising) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return (typeof a === 'string' ? a.localeCompare(b, 'en') : a - b) * (rising ? 1 : -1);
}
