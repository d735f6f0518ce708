import type { Layer } from '../../model/test-facts.js';
import { markdownCode, markdownText } from '../escape.js';
import { caveats, containmentFact, coverageFact, mutantsFact, present, testsFact } from '../facts.js';
import { worstFirst } from '../packages.js';
import { clip, counted } from '../wording.js';
import { bullets, firstOf, type Page, section, table } from './page.js';

export function filesSection({ review: { scope }, detail, path }: Page): string {
  const list = (files: string[], noun: string): string =>
    counted(files.length, noun) +
    (files.length > 0 && detail.files > 0 ? `: ${firstOf(files, detail.files, path)}` : '');
  return section(
    'Files Reviewed',
    bullets([list(scope.source_files, 'source file'), list(scope.test_files, 'test file')]),
  );
}

export function summarySection({ review, prose }: Page): string {
  const layers = (Object.entries(review.suite.layers) as [Layer, { tests: number }][]).filter(
    ([, { tests }]) => tests > 0,
  );
  const facts = present([
    ['Tests', testsFact(review)],
    ['Layers', layers.map(([layer, { tests }]) => `${tests} ${layer}`).join(', ') || null],
    ['Coverage', coverageFact(review) ?? 'not measured'],
    ['Mutants', mutantsFact(review)],
    ['Contained', containmentFact(review)],
  ]);
  return section(
    'Test Suite Summary',
    bullets([
      ...facts.map(([label, text]) => `${label}: ${text}`),
      ...caveats(review).map(([label, text]) => `${label}: ${prose(text)}`),
    ]),
  );
}

export function scoresSection({ review: { result, categories } }: Page): string {
  if (result.score === null) return '';
  return section(
    'Validation Results',
    `**Score: ${result.score}/${result.max_score}** (threshold ${result.threshold})`,
    table(
      ['Category', 'Score'],
      categories.map(({ name, score, max_points }) => [markdownText(name), `${score ?? '-'}/${max_points}`]),
    ),
  );
}

export function packagesSection({ review: { packages, result }, detail }: Page): string {
  if (result.decision === null) return '';
  const rows = worstFirst(packages)
    .slice(0, detail.packages)
    .map(({ name, score, decision, auto_fail, critical_issues }) => [
      markdownCode(clip(name, detail.name), { inCell: true }),
      score === null ? '-' : `${score}/100`,
      decision ?? 'none',
      auto_fail.join(', ') || '-',
      String(critical_issues),
    ]);
  return section(
    'Packages',
    table(['Package', 'Score', 'Decision', 'Auto-fails', 'Critical issues'], rows),
    packages.length > rows.length && `${counted(packages.length - rows.length, 'more package')} in report.json.`,
  );
}

export function notesSection({ review: { notices, waivers }, detail, prose, place, text }: Page): string {
  const hidden = Math.max(0, notices.length - detail.notes) + Math.max(0, waivers.length - detail.notes);
  return section(
    'Notes',
    bullets([
      ...notices.slice(0, detail.notes).map((notice) => prose(notice)),
      ...waivers
        .slice(0, detail.notes)
        .map(
          (waiver) =>
            `Waiver of ${text(waiver.target)} at ${place(waiver)}: ${text(waiver.reason) || 'no reason given'}`,
        ),
      hidden > 0 && `${hidden} more in report.json`,
    ]),
  );
}
