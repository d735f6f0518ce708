import { data } from './data.js';
import { button, element, formatNumber } from './dom.js';
import { showInSource } from './viewer.js';

const filesWithIssues = new Set(data.issues.map((issue) => issue.file_path));

function riskColumn(rows) {
  const highest = rows.reduce((most, row) => Math.max(most, row.risk), 0) || 1;
  const riskBar = (risk) =>
    element('span.bar.risk', { 'aria-hidden': true }, element('span', { style: `width:${(risk / highest) * 100}%` }));
  return {
    key: 'risk',
    label: 'Risk',
    draw: ({ risk }) => element('span.beside', riskBar(risk), element('span', risk.toFixed(1))),
  };
}

function issuesCell({ issues, file_path }) {
  if (issues === 0 || !filesWithIssues.has(file_path)) return formatNumber(issues);
  const attributes = {
    href: '#issues',
    'data-filter': JSON.stringify({ file: file_path }),
    'aria-label': `${issues} in ${file_path}`,
  };
  return element('a', attributes, formatNumber(issues));
}

function mutantsCell({ mutants, mutant }) {
  return mutant && mutants > 0
    ? button('button.link', formatNumber(mutants), () => showInSource(mutant, { select: false }))
    : formatNumber(mutants);
}

function functionLink({ name, mutant, uncaught, file_path }) {
  const code = element('code', name);
  if (mutant) return button('button.link', code, () => showInSource(mutant, { select: uncaught > 0 }));
  if (!filesWithIssues.has(file_path)) return code;
  return element('a', { href: '#issues', 'data-filter': JSON.stringify({ file: file_path }) }, code);
}

const UNCAUGHT = { key: 'uncaught', label: 'Uncaught', draw: (row) => formatNumber(row.uncaught) };
const MUTANTS = { key: 'mutants', label: 'Mutants', draw: mutantsCell };

export const allFunctions = data.files.flatMap((file) =>
  file.functions.map((each) => ({ ...each, file_path: file.file_path })),
);

/** Each column sorts by its `key`; `rising` ones start with the lowest. The first names the row. */
export const COLUMNS = {
  files: [
    { key: 'file_path', label: 'File', rising: true, draw: (file) => element('span.place', file.file_path) },
    riskColumn(data.files),
    UNCAUGHT,
    MUTANTS,
    {
      key: 'line_coverage',
      label: 'Lines covered',
      rising: true,
      draw: ({ line_coverage: lines }) => (lines === null ? '–' : `${Math.floor(lines)}%`),
    },
    { key: 'issues', label: 'Issues', draw: issuesCell },
  ],
  functions: [
    {
      key: 'name',
      label: 'Function',
      rising: true,
      draw: (each) => [functionLink(each), element('span.note.place', `${each.file_path}:${each.line_number}`)],
    },
    riskColumn(allFunctions),
    UNCAUGHT,
    MUTANTS,
    { key: 'is_public', label: 'Public', draw: (each) => (each.is_public ? 'yes' : 'no') },
    { key: 'tested', label: 'Tested', rising: true, draw: (each) => (each.tested ? 'yes' : element('strong', 'no')) },
  ],
};
