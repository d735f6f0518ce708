import path from 'node:path';
import type { ReviewWithTexts } from '../model/review.js';
import { writeAtomically } from '../project/user-files.js';
import { renderAgent } from './agent.js';
import { renderBadgeJson, renderBadgeSvg } from './badge.js';
import { renderAnnotations, renderCodeQuality } from './ci.js';
import { jsonText } from './escape.js';
import type { HistoryEntry } from './history.js';
import { renderHtml } from './html/index.js';
import { renderMarkdown } from './markdown/index.js';
import { mutationReport } from './mutation-report.js';
import type { Format, RenderOptions } from './options.js';
import { renderSarif } from './sarif.js';
import { renderText } from './text/index.js';

export type { Format, RenderOptions } from './options.js';

const RENDERERS: Record<Format, (reviewed: ReviewWithTexts, options: RenderOptions) => string> = {
  text: renderText,
  json: ({ review }) => jsonText(review),
  markdown: renderMarkdown,
  sarif: ({ review }, options) => renderSarif(review, options),
  github: renderAnnotations,
  gitlab: ({ review }, options) => renderCodeQuality(review, options),
  agent: (reviewed) => renderAgent(reviewed),
};

/** The review in one format, ending in a newline. */
export function render(format: Format, reviewed: ReviewWithTexts, options: RenderOptions = {}): string {
  return RENDERERS[format](reviewed, options);
}

/** Writes every report file but the history, which the caller appends to. */
export function writeReports(
  outDir: string,
  reviewed: ReviewWithTexts,
  history: HistoryEntry[],
  options: Pick<RenderOptions, 'pathPrefix'> = {},
): void {
  // All are rendered before any is written, so that a fault in one cannot leave the folder half old and half new.
  const files = {
    'report.json': render('json', reviewed),
    'report.md': render('markdown', reviewed),
    'index.html': renderHtml(reviewed, history),
    'mutation.json': jsonText(mutationReport(reviewed), 0),
    'report.sarif': render('sarif', reviewed, options),
    'codequality.json': render('gitlab', reviewed, options),
    'badge.svg': renderBadgeSvg(reviewed.review),
    'badge.json': renderBadgeJson(reviewed.review),
  };
  for (const [name, content] of Object.entries(files)) writeAtomically(path.join(outDir, name), content);
}
