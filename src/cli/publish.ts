import { appendFileSync } from 'node:fs';
import path from 'node:path';
import type { Evidence } from '../model/evidence.js';
import type { Review, ReviewWithTexts } from '../model/review.js';
import { UserError } from '../model/user-error.js';
import { BASELINE_FILE, writeBaseline } from '../project/baseline-file.js';
import { isInside } from '../project/paths.js';
import { explainWriteFailure } from '../project/user-files.js';
import { renderJobSummary } from '../report/ci.js';
import { terminalText } from '../report/escape.js';
import { recordReview } from '../report/history.js';
import { render, writeReports, type Format } from '../report/index.js';
import { allIssues, isOpen } from '../report/ranking.js';
import { counted, placeOf } from '../report/wording.js';
import { decide } from '../rubric/decide.js';
import { noVerdict } from './no-verdict.js';
import { wantsColor } from './terminal.js';

export interface Destination {
  format: Format;
  out: string;
  history: string | undefined;
  pathPrefix: string;
  /** False keeps the review out of the history. */
  isRecorded?: boolean;
}

/** Decides, writes the reports, prints one of them and sets the exit code. */
export function publish(evidence: Evidence, destination: Destination): void {
  const reviewed = store(evidence, destination);
  print(reviewed, destination);
  process.exitCode = exitCodeOf(reviewed.review);
}

/** Decides, and writes the reports. */
export function store(
  evidence: Evidence,
  { out, history, pathPrefix, isRecorded = true }: Destination,
): ReviewWithTexts {
  const review = decide(evidence);
  const reviewed = { review, texts: evidence.texts };
  // Rechecking one mutant must not replace the report that named it.
  if (review.scope.mutant !== null) return reviewed;
  const file = history ?? path.join(out, 'history.jsonl');
  const recorded = isRecorded ? recordReview(file, review) : { history: [], trend: null, notices: [] };
  review.trend = recorded.trend;
  review.notices.push(...recorded.notices);
  writeReports(out, reviewed, recorded.history, { pathPrefix });
  return reviewed;
}

export function print(reviewed: ReviewWithTexts, { format, out, pathPrefix }: Destination): void {
  const outDir = reviewed.review.scope.mutant === null ? shownPath(out) : undefined;
  process.stdout.write(
    render(format, reviewed, { color: wantsColor(), columns: process.stdout.columns, outDir, pathPrefix }),
  );
  const summaryFile = process.env.GITHUB_STEP_SUMMARY;
  if (format === 'github' && summaryFile) append(summaryFile, renderJobSummary(reviewed));
}

function exitCodeOf({ result, scope }: Review): number {
  if (result.decision !== null) return result.decision === 'APPROVED' ? 0 : 1;
  return scope.mode === 'review' ? noVerdict() : 0;
}

function shownPath(absolute: string): string {
  return isInside(process.cwd(), absolute) ? path.relative('.', absolute) || '.' : absolute;
}

function append(file: string, text: string): void {
  try {
    appendFileSync(file, text);
  } catch (error) {
    throw explainWriteFailure(error, file);
  }
}

const SHOWN_BLOCKERS = 10;

/** Writes the baseline, prints what it holds and what it cannot hold, and sets the exit code. */
export function acceptFindings(root: string, evidence: Evidence): void {
  if (evidence.failure) {
    return finish(1, [
      'No baseline was written: a suite that does not run cannot be known debt.',
      ...evidence.failure.message.split('\n'),
      evidence.failure.fix,
    ]);
  }
  const today = decide({ ...evidence, baseline: null });
  if (today.result.decision === null)
    throw new UserError('No baseline was written: too little could be measured.', today.result.reasoning);
  // The rubric knows which findings a baseline may hold: offer it all of them.
  const issues = allIssues(decide({ ...evidence, baseline: allIssues(today).map(({ id }) => id) }));
  const known = issues.filter((issue) => issue.baselined && issue.waived === undefined);
  writeBaseline(root, known, today.scoring_version);

  const before = new Set(evidence.baseline);
  const added = known.filter(({ id }) => !before.has(id)).length;
  const growth = evidence.baseline ? ` (${added} added, ${before.size - (known.length - added)} removed)` : '';
  const blockers = issues.filter((issue) => issue.priority === 'critical' && isOpen(issue));
  finish(blockers.length > 0 ? 1 : 0, [
    `Wrote ${counted(known.length, 'known finding')} to ${BASELINE_FILE}${growth}. The score stays ${today.result.score}/100.`,
    'Commit the file: from now on, only new findings block.',
    ...blockers
      .slice(0, SHOWN_BLOCKERS)
      .map((issue) => `Still blocks, and cannot be known debt: ${placeOf(issue)} ${issue.title}`),
  ]);
}

function finish(exitCode: number, lines: string[]): void {
  process.stdout.write(`${lines.map(terminalText).join('\n')}\n`);
  process.exitCode = exitCode;
}
