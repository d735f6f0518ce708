import { setState } from './address.js';
import { beforeAndAfter, excerpt } from './code.js';
import { mutantById, ruleById } from './data.js';
import { disclosure, element, labelled, placeOf, prose, tag } from './dom.js';
import { mutantFacts } from './mutants.js';

const PRIORITY_TONES = { critical: 'bad', suggested: 'warn', backlog: 'plain' };

export const STATES = {
  new: { text: 'New', tone: 'info', holds: (issue) => issue.new },
  baselined: { text: 'In the baseline', tone: 'plain', holds: (issue) => issue.baselined },
  waived: { text: 'Waived', tone: 'plain', holds: (issue) => issue.waived !== undefined },
};

export function issueRow(issue, { withExample }) {
  const states = Object.values(STATES)
    .filter((state) => state.holds(issue))
    .map((state) => [' ', tag(state.text, state.tone)]);
  const summary = [
    element('span.priority', tag(issue.priority, PRIORITY_TONES[issue.priority])),
    element(
      'span.grow',
      element('span.title', issue.title),
      states,
      element('span.note.where', placeOf(issue), issue.test && ` · ${issue.test}`),
      prose(issue.description, 'span.gist'),
    ),
  ];
  const row = disclosure('details.issue', summary, () => issueFacts(issue, withExample));
  // The click comes before the row opens.
  row.firstChild.addEventListener('click', () =>
    setState('issues', { open: row.open ? '' : issue.id }, { isStep: false }),
  );
  return row;
}

function issueFacts(issue, withExample) {
  const mutant = mutantById.get(issue.mutant);
  const rule = withExample && ruleById.get(issue.rule);
  return [
    prose(issue.description),
    excerpt(issue),
    labelled('Fix', prose(issue.fix)),
    mutant && mutantFacts(mutant),
    issue.command && labelled('Reproduce', element('pre.command', issue.command)),
    issue.waived && labelled('Waived because', element('p', issue.waived)),
    rule &&
      disclosure('details.fold', 'Why it matters, with an example', () => [prose(rule.why), beforeAndAfter(rule)]),
    element('p.muted.small', [issue.failure_code, issue.auto_fail, issue.id].filter(Boolean).join(' · ')),
  ];
}
