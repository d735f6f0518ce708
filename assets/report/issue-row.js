import { beforeAndAfter, excerpt } from './code.js';
import { mutantById, ruleById } from './data.js';
import { disclosure, element, labelled, placeOf, prose, tag } from './dom.js';
import { mutantFacts } from './mutants.js';

const SEVERITY_TONES = { critical: 'bad', high: 'bad', medium: 'warn', low: 'plain', info: 'plain' };

export const STATES = {
  blocking: { text: 'Blocks', tone: 'bad', holds: (issue) => issue.priority === 'critical' },
  new: { text: 'New', tone: 'info', holds: (issue) => issue.new },
  baselined: { text: 'In the baseline', tone: 'plain', holds: (issue) => issue.baselined },
  waived: { text: 'Waived', tone: 'plain', holds: (issue) => issue.waived !== undefined },
};

export function issueRow(issue, { withExample }) {
  const states = Object.values(STATES)
    .filter((state) => state.holds(issue))
    .map((state) => [' ', tag(state.text, state.tone)]);
  const summary = [
    element('span.severity', tag(issue.severity, SEVERITY_TONES[issue.severity])),
    element(
      'span.grow',
      element('span.title', issue.title),
      states,
      element('span.note.where', placeOf(issue), issue.test && ` · ${issue.test}`),
      prose(issue.description, 'span.gist'),
    ),
  ];
  return disclosure('details.issue', summary, () => issueFacts(issue, withExample));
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
