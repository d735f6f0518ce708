import { appendFileSync } from 'node:fs';
import path from 'node:path';
import type { Evidence } from '../model/evidence.js';
import type { Review } from '../model/review.js';
import { isInside } from '../project/paths.js';
import { explainWriteFailure } from '../project/user-files.js';
import { renderJobSummary } from '../report/github.js';
import { recordReview } from '../report/history.js';
import { render, writeReports, type Format } from '../report/index.js';
import { decide } from '../rubric/decide.js';
import { wantsColor } from './color.js';
import { NO_VERDICT } from './exit.js';

interface Destination {
  format: Format;
  out: string;
  history: string | undefined;
  pathPrefix: string;
}

/** Decides, writes the reports, prints one of them and sets the exit code. */
export function publish(evidence: Evidence, { format, out, history, pathPrefix }: Destination): void {
  const review = decide(evidence);
  const reviewed = { review, texts: evidence.texts };
  // Rechecking one mutant must not replace the report that named it.
  const isRecheck = review.scope.mutant !== null;
  if (!isRecheck) {
    const recorded = recordReview(history ?? path.join(out, 'history.jsonl'), review);
    review.trend = recorded.trend;
    review.notices.push(...recorded.notices);
    writeReports(out, reviewed, recorded.history, { pathPrefix });
  }
  const outDir = isRecheck ? undefined : shownPath(out);
  process.stdout.write(
    render(format, reviewed, { color: wantsColor(), columns: process.stdout.columns, outDir, pathPrefix }),
  );
  const summaryFile = process.env.GITHUB_STEP_SUMMARY;
  if (format === 'github' && summaryFile) append(summaryFile, renderJobSummary(reviewed));
  process.exitCode = exitCodeOf(review);
}

function exitCodeOf({ result, scope }: Review): number {
  if (result.decision !== null) return result.decision === 'APPROVED' ? 0 : 1;
  return scope.mode === 'review' ? NO_VERDICT : 0;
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
