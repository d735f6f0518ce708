import { beforeAndAfter, changeOf } from './code.js';
import { data, mutantById, ruleById } from './data.js';
import { disclosure, element, placeOf, prose } from './dom.js';
import { issueRow } from './issue-row.js';
import { pager } from './paging.js';

const issueById = new Map(data.issues.map((issue) => [issue.id, issue]));

/** Fills a fix, a criterion or an auto-fail with its issues and examples when it first opens. */
export function startEvidence() {
  for (const slot of document.querySelectorAll('.let-through')) {
    const mutant = mutantById.get(slot.dataset.mutant);
    if (mutant) slot.append(element('p.label', 'An edit that gets through, at ', placeOf(mutant)), changeOf(mutant));
  }
  for (const slot of document.querySelectorAll('.evidence')) {
    const details = slot.closest('details');
    const fill = () =>
      slot.append(...citedIssues(JSON.parse(slot.dataset.issues)), ...examples(JSON.parse(slot.dataset.rules)));
    if (details.open) fill();
    else details.addEventListener('toggle', fill, { once: true });
  }
}

function citedIssues(ids) {
  const issues = ids.flatMap((id) => issueById.get(id) ?? []);
  if (issues.length === 0) return [];
  const holder = element('div.card.rows');
  const list = pager({ holder, draw: (issue) => issueRow(issue, { withExample: false }), first: 5 });
  list.show(issues, 'issue');
  holder.firstChild.open = true;
  return issues.length > 5 ? [holder, list.foot] : [holder];
}

function examples(ruleIds) {
  return ruleIds
    .map((id) => ruleById.get(id))
    .filter(Boolean)
    .map((rule, index) => {
      const example = disclosure('details.fold.example', `Example: ${rule.title}`, () => [
        prose(rule.why),
        beforeAndAfter(rule),
      ]);
      example.open = index === 0;
      return example;
    });
}
