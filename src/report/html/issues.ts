import type { Review } from '../../model/review.js';
import { byText } from '../../project/paths.js';
import { allIssues, SEVERITIES } from '../issues.js';
import { html } from './markup.js';
import { formatNumber, searchBox, type Section, select, tally } from './parts.js';

/** The filters; the page's script fills the list. */
export function issuesSection(review: Review): Section | null {
  const issues = allIssues(review);
  if (issues.length === 0) return null;
  const options = (choices: [value: string, text: string, amount: number][]): [string, string][] => [
    ['', 'All'],
    ...choices
      .filter(([, , amount]) => amount > 0)
      .map(([value, text, amount]): [string, string] => [value, `${text} (${formatNumber(amount)})`]),
  ];
  const bySeverity = tally(issues, (issue) => issue.severity);
  const byFile = [...tally(issues, (issue) => issue.file_path)]
    .filter(([file]) => file !== '')
    .sort(([a], [b]) => byText(a, b));
  const states = options([
    ['blocking', 'Blocking', issues.filter((issue) => issue.priority === 'critical').length],
    ['new', 'New', review.trend?.new_issues.length ?? 0],
    ['baselined', 'In the baseline', issues.filter((issue) => issue.baselined).length],
    ['waived', 'Waived', issues.filter((issue) => issue.waived !== undefined).length],
  ]);
  return {
    id: 'issues',
    label: 'Issues',
    title: 'Issues',
    body: html`<form class="filters" role="search" aria-label="Issues">
      ${searchBox('words', 'Search issues', 'Title, test, path, rule or id')}
      ${select('severity', 'Severity', options(SEVERITIES.map((severity) => [severity, severity, bySeverity.get(severity) ?? 0])))}
      ${select('category', 'Category', options(review.categories.map(({ id, name, findings }) => [id, name, findings.flatMap((each) => each.issues).length])))}
      ${select('file', 'File', options(byFile.map(([file, amount]) => [file, file, amount])))}
      ${states.length > 1 && select('state', 'State', states)}
      <button type="reset">Clear</button>
    </form><div class="list"></div>`,
  };
}
