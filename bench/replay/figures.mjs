import fs from 'node:fs';
import path from 'node:path';
import { isPinned } from './commit.mjs';
import { readJson } from './runs.mjs';

export const shortId = (id) => id.slice(0, 10);

const median = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
};
const hasFinding = (review, name) => review.findings.some(({ rule }) => rule === name);
const isBlocked = ({ review }) => review.exitCode === 1;
const isRealFix = ({ withoutTests }) => withoutTests !== undefined;

/** Each is counted in the table. Those with `listed` need a look, so their commits are named below it. */
const COUNTS = [
  { name: 'Commits', holds: () => true },
  { name: 'Blocked', holds: isBlocked },
  {
    name: 'Blocked, and a maintainer would object',
    listed: true,
    holds: (one) => isBlocked(one) && one.label?.objects,
  },
  { name: 'Blocked, with no label yet', listed: true, holds: (one) => isBlocked(one) && !one.label },
  { name: 'No verdict', listed: true, holds: ({ review }) => review.exitCode !== 0 && review.exitCode !== 1 },
  { name: 'With `untested-change`', holds: ({ review }) => hasFinding(review, 'untested-change') },
  { name: 'With `unnoticed-change`', holds: ({ review }) => hasFinding(review, 'unnoticed-change') },
  { name: 'With `passes-without-change`', holds: ({ review }) => hasFinding(review, 'passes-without-change') },
  { name: 'Real fixes', holds: isRealFix },
  { name: 'Real fixes with a pinned hunk', holds: (one) => isRealFix(one) && isPinned(one.review) },
  { name: 'Real fixes with no pinned hunk', listed: true, holds: (one) => isRealFix(one) && !isPinned(one.review) },
  {
    name: 'Real fixes with `passes-without-change`',
    listed: true,
    holds: (one) => isRealFix(one) && hasFinding(one.review, 'passes-without-change'),
  },
  {
    name: 'Without their tests: pinned, and an old test fails on the old code',
    holds: ({ oldTests }) => oldTests?.length > 0,
  },
  {
    name: 'Without their tests: pinned, though no old test fails on the old code',
    listed: true,
    holds: ({ oldTests }) => oldTests?.length === 0,
  },
  {
    name: 'Without their tests: no verdict',
    listed: true,
    holds: (one) => isRealFix(one) && ![0, 1].includes(one.withoutTests.exitCode),
  },
  {
    name: 'Plain Vitest gave no ground truth',
    listed: true,
    holds: (one) => one.ownTests === null || one.oldTests === null,
  },
  { name: 'Timed against a plain run that failed', holds: ({ plain }) => plain.exitCode !== 0 },
];

const MEDIANS = {
  'Median review, in seconds': ({ review }) => review.seconds,
  'Median plain run, in seconds': ({ plain }) => plain.seconds,
  'Median review, in plain runs': ({ review, plain }) => review.seconds / plain.seconds,
};

/** One line on a review. */
export function describe({ exitCode, decision, score, blocking, hunks, findings, seconds }) {
  const statuses = [...new Set(hunks.map(({ status }) => status))].sort();
  return [
    `exit ${exitCode} ${decision ?? 'no decision'}${score === null ? '' : ` ${score}`}`,
    ...statuses.map((status) => `${hunks.filter((hunk) => hunk.status === status).length} ${status}`),
    ...new Set(
      [...blocking, ...findings].map(({ rule, priority }) => (priority === 'critical' ? `${rule} blocks` : rule)),
    ),
    `${seconds.toFixed(1)} s`,
  ].join(', ');
}

/** The figures of every project that has results in `out`, as Markdown. */
export function figures(out) {
  const labels = fs.existsSync(path.join(out, 'labels.json')) ? readJson(path.join(out, 'labels.json')) : {};
  const results = fs
    .readdirSync(out, { recursive: true })
    .filter((file) => path.basename(file) === 'result.json')
    .sort()
    .map((file) => readJson(path.join(out, file)))
    .map((result) => ({ ...result, label: labels[shortId(result.id)] }));
  if (results.length === 0) return `No results in ${out}.`;

  const projects = [...new Set(results.map(({ project }) => project))];
  const columns = [...projects.map((name) => results.filter(({ project }) => project === name)), results];
  const table = [
    ['', ...projects, 'All'],
    ['---', ...columns.map(() => '---')],
    ...COUNTS.map(({ name, holds }) => [name, ...columns.map((column) => column.filter(holds).length)]),
    ...Object.entries(MEDIANS).map(([name, of]) => [
      name,
      ...columns.map((column) => median(column.map(of)).toFixed(2)),
    ]),
  ];
  const lists = COUNTS.filter(({ listed, holds }) => listed && results.some(holds)).flatMap(({ name, holds }) => [
    `\n${name}:`,
    ...results.filter(holds).map(({ project, id, subject }) => `- ${project}/${shortId(id)} ${subject}`),
  ]);
  return [...table.map((row) => `| ${row.join(' | ')} |`), ...lists].join('\n');
}
