import path from 'node:path';
import type { Review, ReviewWithTexts, Category } from '../../model/review.js';
import { terminalText } from '../escape.js';
import {
  autoFailsFact,
  caveats,
  containmentFact,
  coverageFact,
  issuesFact,
  mutantsFact,
  present,
  scopeFact,
  testsFact,
} from '../facts.js';
import { hunkNotes, linesOfHunk } from '../hunks.js';
import type { RenderOptions } from '../options.js';
import { worstFirst } from '../ranking.js';
import { headline, clip, counted, gradeOf } from '../wording.js';
import { findingBlocks, fixLines, recheckBlocks } from './findings.js';
import { createScreen, joinBlocks, labelled, paragraph, type Screen, wrap } from './screen.js';

const NOTICES_SHOWN = 5;

/** About one screen: the decision, where the points went, and what to do next. */
export function renderText({ review, texts }: ReviewWithTexts, options: RenderOptions): string {
  const screen = createScreen(options);
  const rechecked = review.mutations.find(({ id }) => id === review.scope.mutant);
  if (rechecked) return joinBlocks([...recheckBlocks(screen, rechecked, texts), noticeLines(screen, review)]);
  const top = [alertLines(screen, review), decisionLines(screen, review)];
  const { mode } = review.scope;
  if (mode === 'nothing') return joinBlocks([...top, noticeLines(screen, review)]);
  const end = [noticeLines(screen, review), pointerLines(screen, review, options.outDir)];
  if (mode === 'shard') return joinBlocks([...top, factLines(screen, review), ...end]);
  if (mode === 'static')
    return joinBlocks([...top, ...findingBlocks(screen, review), factLines(screen, review), ...end]);
  return joinBlocks([
    ...top,
    hunkLines(screen, review),
    categoryLines(screen, review),
    factLines(screen, review),
    packageLines(screen, review),
    autoFailLines(screen, review),
    fixLines(screen, { review, texts }),
    ...end,
  ]);
}

function alertLines({ colors, columns }: Screen, { alerts }: Review): string[] {
  return alerts.flatMap((alert) =>
    wrap(alert, columns - 2).map((line, index) => colors.yellow(`${index === 0 ? '!' : ' '} ${line}`)),
  );
}

function decisionLines(screen: Screen, review: Review): string[] {
  const { colors } = screen;
  const { label, score } = headline(review);
  const { decision, threshold, reasoning } = review.result;
  const paint = decision === 'APPROVED' ? colors.green : decision === 'IMPROVE' ? colors.red : colors.yellow;
  const outcome = review.scope.mode === 'nothing' ? 'nothing to review' : score;
  const about = terminalText((score ? `threshold ${threshold}, ` : '') + scopeFact(review));
  return [
    [paint(colors.bold(label)), outcome && colors.bold(outcome), colors.dim(`(${about})`)].filter(Boolean).join('  '),
    ...(review.change?.summary ? paragraph(screen, review.change.summary, 0).map(colors.bold) : []),
    ...paragraph(screen, reasoning, 0, 6),
  ];
}

const HUNKS_SHOWN = 6;

function hunkLines({ colors, columns }: Screen, review: Review): string[] {
  const notes = review.change?.summary ? hunkNotes(review) : [];
  const hidden = notes.length - HUNKS_SHOWN;
  const rows = notes
    .slice(0, HUNKS_SHOWN)
    .flatMap((hunk) => [
      `  ${colors.yellow(hunk.status.padEnd(14))}${colors.cyan(terminalText(`${hunk.file_path}:${linesOfHunk(hunk)}`))}`,
      ...wrap(hunk.note ?? '', columns - 16, 5).flatMap((line) => (line ? colors.dim(' '.repeat(16) + line) : [])),
    ]);
  return [...rows, ...(hidden > 0 ? [colors.dim(`  and ${hidden} more`)] : [])];
}

function factLines(screen: Screen, review: Review): string[] {
  const { mode } = review.scope;
  const facts = present([
    ['Tests', testsFact(review)],
    ['Coverage', coverageFact(review)],
    ['Mutants', mutantsFact(review)],
    ['Contained', containmentFact(review)],
    ['Issues', mode === 'shard' ? null : issuesFact(review)],
    ['Auto-fails', mode === 'review' ? autoFailsFact(review) : null],
  ]);
  return [...facts, ...caveats(review)].flatMap(([label, text]) => labelled(screen, label, text, 2));
}

function autoFailLines(screen: Screen, { auto_fail }: Review): string[] {
  const { colors } = screen;
  return auto_fail
    .filter(({ triggered }) => triggered)
    .flatMap(({ id, title, evidence, command, baselined }) => [
      baselined
        ? colors.yellow(`${colors.bold(id)} ${title} (in the baseline: does not block)`)
        : colors.red(`${colors.bold(id)} ${title}`),
      ...paragraph(screen, evidence, 2, 3),
      // Never wrapped or cut: it is there to be pasted.
      ...(command ? [colors.dim(`  $ ${terminalText(command)}`)] : []),
    ]);
}

function noticeLines(screen: Screen, { notices }: Review): string[] {
  const hidden = notices.length - NOTICES_SHOWN;
  return [
    ...notices.slice(0, NOTICES_SHOWN).flatMap((notice) => labelled(screen, 'Note', notice)),
    ...(hidden > 0 ? labelled(screen, 'Note', `${hidden} more in report.json`) : []),
  ];
}

function pointerLines({ colors }: Screen, { scope }: Review, outDir: string | undefined): string[] {
  if (outDir === undefined) return [];
  const shown = (file: string): string => colors.cyan(terminalText(path.join(outDir, file)));
  if (scope.mode === 'shard') return [`This shard's results: ${shown('.')}`];
  return [`Full report: ${shown('index.html')} ${colors.dim('(also report.md and report.json)')}`];
}

const BAR_WIDTH = 20;
const PACKAGES_SHOWN = 8;

export function categoryLines(screen: Screen, { categories, result }: Review): string[] {
  return result.score === null ? [] : categories.map((category) => categoryLine(screen, category));
}

function categoryLine({ colors }: Screen, { name, score, max_points, findings }: Category): string {
  const share = (score ?? 0) / max_points;
  const filled = Math.floor(share * BAR_WIDTH);
  const paint = { good: colors.green, warn: colors.yellow, bad: colors.red }[gradeOf(share)];
  const bar = paint('█'.repeat(filled)) + colors.dim('░'.repeat(BAR_WIDTH - filled));
  const unmeasured = findings.filter(({ measured }) => measured === 'no').length;
  const note = unmeasured === findings.length ? 'not measured' : `${unmeasured} of ${findings.length} not measured`;
  return `  ${name.padEnd(21)}${`${score ?? '-'}/${max_points}`.padStart(5)}  ${bar}${unmeasured > 0 ? colors.dim(`  ${note}`) : ''}`;
}

export function packageLines({ colors }: Screen, { packages, result }: Review): string[] {
  if (packages.length === 0 || result.decision === null) return [];
  const shown = worstFirst(packages).slice(0, PACKAGES_SHOWN);
  const names = shown.map(({ name }) => clip(terminalText(name), 40));
  const width = Math.max(...names.map((name) => name.length));
  const rows = shown.map(({ decision, score, auto_fail, critical_issues }, index) => {
    const paint = decision === 'APPROVED' ? colors.green : decision === 'IMPROVE' ? colors.red : colors.dim;
    const why = [...auto_fail, ...(critical_issues > 0 ? [counted(critical_issues, 'critical issue')] : [])].join(', ');
    const points = score === null ? '-' : `${score}/100`;
    return `  ${names[index]!.padEnd(width)}  ${points.padStart(7)}  ${paint(decision ?? 'no decision')}${why && `  ${colors.dim(why)}`}`;
  });
  const hidden = packages.length - shown.length;
  return [colors.bold('Packages'), ...rows, ...(hidden > 0 ? [colors.dim(`  and ${hidden} more`)] : [])];
}
