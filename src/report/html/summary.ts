import path from 'node:path';
import type { Review, RankedFix } from '../../model/review.js';
import { autoFailsFact, scoreToShow } from '../facts.js';
import { hunkNotes } from '../hunks.js';
import { worstFirst } from '../ranking.js';
import { percent, shortCommit } from '../wording.js';
import { type Content, html, type Markup, prose } from './markup.js';
import {
  bar,
  count,
  formatNumber,
  formatTime,
  evidenceSlot,
  place,
  type Section,
  tag,
  decisionTag,
  table,
} from './widgets.js';

/** The target is relative to the working folder, and most often just a dot. */
export function projectName({ target }: Review): string {
  return path.basename(path.resolve(target)) || 'Test suite';
}

/** The top of the page: where the suite stands. */
export function summaryCard(review: Review): Markup {
  const scored = review.result.score !== null;
  return html`<div class="heading"><h1>${projectName(review)}</h1><p class="muted">${describeRun(review)}</p></div>
    ${review.alerts.map((alert) => html`<p class="alert"><strong>Alert:</strong> ${alert}</p>`)}
    <div class="card verdict ${review.result.decision?.toLowerCase()}">
      <div class="outcome">${decisionAndScore(review)}</div>
      ${scored && categories(review)}
      ${review.scope.mode !== 'nothing' && figures(review)}
    </div>`;
}

function describeRun({ scope, timestamp }: Review): string {
  return [
    scope.since && `Changes since ${scope.since.ref}`,
    scope.projects && `Only ${scope.projects.join(', ')}`,
    scope.files && `Only ${scope.files.join(', ')}`,
    scope.mutant && `Only mutant ${scope.mutant}`,
    scope.shard && `Shard ${scope.shard.index} of ${scope.shard.total}`,
    scope.mode === 'static' ? 'Tests read, not run' : scope.mode !== 'nothing' && `${scope.depth} depth`,
    scope.commit && `commit ${shortCommit(scope.commit)}`,
    formatTime(timestamp),
  ]
    .filter(Boolean)
    .join(' · ');
}

function decisionAndScore(review: Review): Markup {
  const { score, decision, threshold, reasoning } = review.result;
  const word = decision
    ? html`<span aria-hidden="true">${decision === 'APPROVED' ? '✓' : '✕'}</span> ${decision}`
    : 'No decision';
  const unscored = review.scope.mode === 'nothing' ? 'Nothing to review' : 'Not scored';
  return html`<div class="headline">
      <p class="score">${score === null ? html`<span class="unscored">${unscored}</span>` : html`<strong>${score}</strong>/100`}</p>
      <p class="decision">${word}</p>
    </div>
    ${
      score !== null &&
      html`<div class="meter"><span class="fill" style="width:${score}%"></span>
      <span class="mark ${threshold < 30 && 'low'}" style="left:${threshold}%"><span>threshold ${threshold}</span></span></div>`
    }
    ${review.change?.summary && html`<p class="reasoning"><a href="#change"><strong>${review.change.summary}</strong></a></p>`}
    <p class="reasoning">${prose(reasoning)}</p>
    ${score !== null && html`<p class="aside"><a href="#auto-fails">Auto-fails</a>: ${autoFailsFact(review)}.</p>`}
    ${baselineLine(review)}
    ${trendLine(review)}`;
}

function baselineLine({ baseline }: Review): Content {
  if (!baseline) return null;
  return html`<p class="aside">The baseline accepts ${count(baseline.known, 'known issue')}; the decision counts them as mended${
    baseline.score_without_known !== null && `, which would score ${baseline.score_without_known}`
  }.
    ${baseline.mended.length > 0 && `${formatNumber(baseline.mended.length)} in the baseline can be dropped from it.`}</p>`;
}

function trendLine({ trend, result }: Review): Content {
  if (!trend || result.score === null) return null;
  const change = result.score - trend.since.score;
  const movement =
    change === 0 ? 'Same score' : `${change > 0 ? '▲ Up' : '▼ Down'} ${count(Math.abs(change), 'point')}`;
  const since = trend.since.commit ? shortCommit(trend.since.commit) : formatTime(trend.since.timestamp);
  const added = count(trend.new_issues.length, 'new issue');
  const mended = `${formatNumber(trend.mended_issues.length)} mended`;
  return html`<p class="aside" id="trend"><strong>${movement}</strong> since ${since}:
    ${trend.new_issues.length > 0 ? html`<a href="#issues" data-filter="${JSON.stringify({ state: 'new' })}">${added}</a>` : added},
    ${trend.mended_issues.length > 0 ? html`<a href="#mended">${mended}</a>` : mended}.</p>`;
}

function categories(review: Review): Markup {
  return html`<ul class="categories" aria-label="Points by category">${review.categories.map(
    ({ id, name, score, max_points }) => html`<li>
    <a href="#${id}">${name}</a><span class="points"><strong>${score ?? '–'}</strong>/${max_points}</span>${bar(score, max_points)}
  </li>`,
  )}</ul>`;
}

function figures(review: Review): Markup {
  const { suite, summary, scope, auto_fail } = review;
  const { coverage, mutation_margin: margin } = suite;
  const caughtNotes = [
    margin && `± ${percent(Math.max(1, margin))}, from a sample`,
    // That auto-fail gives a lower figure.
    auto_fail.some(({ id, triggered }) => id === 'AF-002' && triggered) && 'with crashes and ineffective tests counted',
  ];
  const blocking = summary.by_priority.critical;
  const outcomes = [
    suite.failed > 0 && `${formatNumber(suite.failed)} failing`,
    suite.skipped > 0 && `${formatNumber(suite.skipped)} skipped`,
  ];
  const figure = (label: string, value: string, note: Content): Markup =>
    html`<div><dt>${label}</dt><dd><strong>${value}</strong> ${note}</dd></div>`;
  const measured = (label: string, value: number | null | undefined, note: Content): Content =>
    scope.mode !== 'static' &&
    (typeof value === 'number' ? figure(label, percent(value), note) : figure(label, '–', 'not measured'));
  return html`<dl class="figures">
    ${figure('Tests', formatNumber(suite.tests), [`in ${count(suite.test_files, 'file')}`, ...outcomes].filter(Boolean).join(', '))}
    ${figure('Ineffective tests', formatNumber(suite.ineffective), `of ${formatNumber(suite.effective + suite.ineffective)} as written`)}
    ${measured('Mutants caught', scoreToShow(review), caughtNotes.filter(Boolean).join(', '))}
    ${measured('Line coverage', coverage?.lines, coverage?.source === 'estimate' && 'estimated')}
    ${figure('Issues', formatNumber(summary.total_issues), summary.total_issues > 0 && (blocking > 0 ? `of which ${formatNumber(blocking)} critical` : 'none critical'))}
  </dl>`;
}

const IN_VIEW = 5;
const ON_PAGE = 30;

export function fixesSection({ fixes, result }: Review): Section | null {
  if (fixes.length === 0) return null;
  const scored = result.score !== null;
  const rows = fixes.slice(0, ON_PAGE).map((fix, index) => fixRow(fix, index + 1, scored));
  const rest = rows.slice(IN_VIEW);
  return {
    id: 'fixes',
    label: 'Fix first',
    title: 'Fix first',
    lead:
      scored &&
      (fixes[0]!.blocking
        ? 'What is critical blocks, and comes first. Then what would catch the worst bug.'
        : 'What would catch the worst bug comes first.'),
    body: html`<div class="card rows">${rows.slice(0, IN_VIEW)}
      ${
        rest.length > 0 &&
        html`<details class="rest"><summary>The next ${rest.length} of ${fixes.length} fixes</summary>
        <div class="rows">${rest}</div></details>`
      }</div>`,
  };
}

function fixRow(fix: RankedFix, rank: number, scored: boolean): Markup {
  const gain = fix.points < 0.05 ? '<0.1' : `+${fix.points.toFixed(1)}`;
  return html`<details class="fix">
    <summary><span class="rank">${rank}</span>
      <span class="grow"><span class="title">${fix.title}</span> ${fix.blocking && tag('Critical', 'bad')}
        <span class="note where">${place(fix.file_path, fix.line_number)} · ${count(fix.issues.length, 'issue')}</span>
        <span class="advice">${prose(fix.fix)}</span></span>
      ${scored && fix.points > 0 && html`<span class="gain"><strong>${gain}</strong> points</span>`}</summary>
    <div class="inside">${fix.mutant && html`<div class="let-through" data-mutant="${fix.mutant}"></div>`}
      ${fix.command && html`<p class="label">Recheck</p><pre class="command">${fix.command}</pre>`}
      ${evidenceSlot(fix.issues, [fix.rule])}</div>
  </details>`;
}

export function changeSection(review: Review): Section | null {
  if (!review.change?.summary) return null;
  const pinned = review.change.hunks.filter(({ status }) => status === 'pinned');
  const rows = [
    ...hunkNotes(review).map((hunk) => [
      place(hunk.file_path, hunk.line_number),
      tag(hunk.status, 'bad'),
      prose(hunk.text),
    ]),
    ...pinned.map(({ file_path, line_number, status, pinned_by: test }) => [
      place(file_path, line_number),
      tag(status, 'good'),
      test && html`${test.name} <span class="note">${place(test.file_path, test.line_number)}</span>`,
    ]),
  ];
  return {
    id: 'change',
    label: 'Change',
    title: 'Changed places',
    lead: 'A place is pinned when a test fails with it undone or, if it is new code, catches its mutants.',
    body: table('Changed places', ['Place', 'Status', 'Evidence'], rows),
  };
}

export function packagesSection({ packages, categories }: Review): Section | null {
  if (packages.length === 0) return null;
  const headings = categories.map(({ name, max_points }) => `${name} /${max_points}`);
  const rows = worstFirst(packages).map((each) => [
    html`${each.name}<span class="note place">${each.dir}</span>`,
    html`${decisionTag(each.decision)}<span class="note">${each.auto_fail.join(', ')}</span>`,
    html`<strong>${each.score ?? '–'}</strong>`,
    ...categories.map(({ id }) => each.categories[id] ?? '–'),
    each.critical_issues,
  ]);
  return {
    id: 'packages',
    label: 'Packages',
    title: 'Packages',
    lead: 'Failing packages first, then the lowest scores.',
    body: table('Scores by package', ['Package', 'Decision', 'Score', ...headings, 'Critical issues'], rows),
  };
}

const OPEN_UP_TO = 8;

/** What the review left out, and what else its reader should know. */
export function notesSection({ notices, scope, waivers }: Review): Section | null {
  const { left_out: leftOut } = scope;
  const budget = leftOut
    ? [
        `The time budget left out ${count(leftOut.mutants, 'mutant')} and the independence checks of ${count(leftOut.independence_files, 'file')}.`,
      ]
    : [];
  const lists = [
    noteList('Notices', [...budget, ...notices.map(prose)]),
    noteList(
      'Not measured',
      scope.not_measured.map(({ file_path, why }) => html`${place(file_path, 0)}: ${why}`),
    ),
    noteList(
      'Waivers',
      waivers.map(
        (waiver) =>
          html`${place(waiver.file_path, waiver.line_number)} waives <code>${waiver.target}</code>: ${waiver.reason}`,
      ),
    ),
    scope.since &&
      noteList(
        'Files in this review',
        [...scope.source_files, ...scope.test_files].map((file) => place(file, 0)),
      ),
  ].filter(Boolean);
  return lists.length === 0
    ? null
    : { id: 'notes', label: 'Notes', title: 'Notes on this review', body: html`<div class="card rows">${lists}</div>` };
}

function noteList(title: string, items: Content[]): Content {
  return (
    items.length > 0 &&
    html`<details ${items.length <= OPEN_UP_TO && 'open'}>
    <summary><span class="title">${title}</span> <span class="muted">${items.length}</span></summary>
    <div class="inside"><ul>${items.map((item) => html`<li>${item}</li>`)}</ul></div>
  </details>`
  );
}
