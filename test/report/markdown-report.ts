import { renderMarkdown } from '../../src/report/markdown/index.js';
import { aReview } from './sample-review.js';

export const report = (fields) => renderMarkdown(aReview(fields));

export const sectionsOf = (markdown) => markdown.match(/(?<=^## ).*/gm);
export const SECTIONS = [
  'Files Reviewed',
  'Test Suite Summary',
  'Validation Results',
  'Reasoning Trace',
  'Issues Found',
  'Mutation Analysis',
  'Auto-Fail Conditions',
  'Decision',
  'Required Improvements',
];

/** The lines under one heading of the report, without the blank ones; null when it has no such section. */
export function linesUnder(title, fields) {
  const section = report(fields)
    .split(/^## /m)
    .find((text) => text.startsWith(`${title}\n`));
  return section?.split('\n').filter(Boolean).slice(1) ?? null;
}
