import { followState } from './address.js';
import { data } from './data.js';
import { element } from './dom.js';
import { countOptions, search, watchFilters } from './filters.js';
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
    issue.mutant,
    issue.priority,
  ];
}

function valuesOf(issue, filter) {
  if (filter === 'state') return Object.keys(STATES).filter((state) => STATES[state].holds(issue));
  return [issue[filter === 'file' ? 'file_path' : filter]];
}

function issuesFor({ words, ...filters }) {
  const set = Object.entries(filters).filter(([, value]) => value);
  const chosen = data.issues.filter((issue) => set.every(([filter, value]) => valuesOf(issue, filter).includes(value)));
  return search(chosen, words, issueFields);
}

export function startIssues(section) {
  const form = section.querySelector('form');
  const holder = element('div.card.rows');
  const list = pager({ holder, draw: (issue) => issueRow(issue, { withExample: true }), first: 10 });
  section.querySelector('.list').append(holder, list.foot);

  watchFilters(form, (values) => {
    list.show(issuesFor(values), 'issue');
    countOptions(form, values, issuesFor, valuesOf);
  });

  // The issue that an address names comes first, wherever it stands in the list.
  followState((state) => {
    const wanted = data.issues.find(({ id }) => id === state.get('open'));
    if (!wanted) return;
    const others = issuesFor(Object.fromEntries(new FormData(form))).filter((issue) => issue !== wanted);
    list.show([wanted, ...others], 'issue');
    holder.firstChild.open = true;
  });
}
