import { once } from 'node:events';
import pc from 'picocolors';
import { usualOut } from '../project/paths.js';
import { resolveFiles } from '../project/root.js';
import type { Evidence } from '../model/evidence.js';
import type { Review } from '../model/review.js';
import { terminalText } from '../report/escape.js';
import { allIssues } from '../report/ranking.js';
import { counted, headlineText, placeOf } from '../report/wording.js';
import { chosenCacheRoot } from '../review/cache/open-cache.js';
import type { ReviewOptions } from '../review/options.js';
import { isUncaught } from '../rules/evidence/verdicts.js';
import { openLoop } from '../watch/loop.js';
import { watchSaves } from '../watch/saves.js';
import { interrupted } from './exit.js';
import { createProgress } from './progress.js';
import { print, store, type Destination } from './publish.js';
import { errorText, wantsColor } from './terminal.js';

const MOST_LINES = 8;

/** Where the review stands, and the one thing to do next. */
function standing(review: Review, before: Review): string[] {
  const { score, decision, reasoning } = review.result;
  const was = score !== null && before.result.score !== null && score !== before.result.score;
  const uncaught = counted(review.mutations.filter(isUncaught).length, 'uncaught mutant');
  const next = allIssues(review).find(({ id, baselined }) => id === review.fixes[0]?.issues[0] && !baselined);
  return [
    `${headlineText(review)}${was ? ` (was ${before.result.score})` : ''}, ${uncaught}`,
    ...(decision === null ? [reasoning] : next ? [`Next: ${placeOf(next)} ${next.description}`] : []),
  ];
}

/** Reviews again on each save, until the user interrupts. */
export async function watchProject(root: string, options: ReviewOptions, destination: Destination): Promise<void> {
  resolveFiles(root, options.files ?? []);
  const colors = pc.createColors(wantsColor());
  // What a program reads stays alone on stdout.
  const notes = ['text', 'agent'].includes(destination.format) ? process.stdout : process.stderr;
  let progress = createProgress(process.stderr);
  let before: Review | undefined;
  const say = (lines: string[], paint: (line: string) => string = String): void => {
    progress.finish();
    notes.write(lines.map((line) => `${paint(terminalText(line))}\n`).join(''));
  };
  const failed = (error: unknown): void =>
    say([typeof error === 'string' ? error : errorText(error).trim().replaceAll('\n', ' ')], colors.red);

  const loop = openLoop(
    root,
    {
      ...options,
      signal: interrupted,
      onProgress: (event) => (!before || process.stderr.isTTY ? progress.onProgress(event) : undefined),
    },
    {
      failed,
      moved: (sentences) =>
        say([
          ...sentences.slice(0, MOST_LINES).map((sentence) => `  ${sentence}`),
          ...(sentences.length > MOST_LINES
            ? [`  and ${counted(sentences.length - MOST_LINES, 'more function')}`]
            : []),
        ]),
      reviewed(evidence: Evidence) {
        progress.finish();
        const reviewed = store(evidence, { ...destination, isRecorded: false });
        if (before && destination.format === 'text') say(standing(reviewed.review, before), colors.bold);
        else print(reviewed, destination);
        if (!before) say(['', 'Watching for saves. Ctrl-C ends it.'], colors.dim);
        before = reviewed.review;
      },
    },
  );
  const omit = [destination.out, usualOut(root), chosenCacheRoot() ?? []].flat();
  const onSave = (files: string[]): void => {
    say(['', files[0]! + (files.length > 1 ? ` and ${counted(files.length - 1, 'more file')}` : '')], colors.cyan);
    progress = createProgress(process.stderr);
    void loop.review(files);
  };
  const stopWatching = await watchSaves(root, omit, onSave, failed);
  try {
    void loop.review([]);
    if (!interrupted.aborted) await once(interrupted, 'abort');
  } finally {
    progress.finish();
    await Promise.all([stopWatching(), loop.close()]);
  }
}
