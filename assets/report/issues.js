import { data } from './data.js';
import { element } from './dom.js';
import { search, watchFilters } from './filters.js';
import { issueRow, STATES } from './issue-row.js';
import { pager } from './paging.js';

function issueFields(issue) {
  const place = `${issue.file_path}:${issue.line_number}`;
  return [
    issue.title,
    place,
    issue.test,
    ...issue.description,
    ...issue.fix,
    issue.rule,
    issue.failure_code,
    issue.auto_fail,
    issue.id,
  ];
}

export function startIssues(section) {
  const form = section.querySelector('form');
  const holder = element('div.card.rows');
  const list = pager({ holder, draw: (issue) => issueRow(issue, { withExample: true }), first: 10 });
  section.querySelector('.list').append(holder, list.foot);

  watchFilters(form, ({ words, severity, category, file, state }) => {
    const chosen = data.issues.filter(
      (issue) =>
        (!severity || issue.severity === severity) &&
        (!category || issue.category === category) &&
        (!file || issue.file_path === file) &&
        (!state || STATES[state].holds(issue)),
    );
    list.show(search(chosen, words, issueFields), 'issue');
  });

  // Links elsewhere on the page lead here with their filters set.
  document.addEventListener('click', (event) => {
    const link = event.target.closest('a[data-filter]');
    if (!link) return;
    form.reset();
    for (const [name, value] of Object.entries(JSON.parse(link.dataset.filter))) form.elements[name].value = value;
    form.dispatchEvent(new Event('input'));
  });
}
