import { conventionsOf, DEFAULT_FRAMEWORK, oneOf } from '../../frameworks/conventions.js';
import type { AutoFail, RankedFix } from '../../model/review.js';
import type { Layer } from '../../model/test-facts.js';
import { RULES } from '../../rules/index.js';
import { markdownCode, markdownText, markdownBlock } from '../escape.js';
import { caveats, containmentFact, coverageFact, mutantsFact, present, testsFact } from '../facts.js';
import { worstFirst, groupsOf } from '../ranking.js';
import { clip, counted, headlineText, pointsGain } from '../wording.js';
import { bullets, firstOf, type Page, section, table, blocks, withDetails } from './page.js';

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

export function autoFailSection({ review, prose, command }: Page): string {
  const item = (autoFail: AutoFail): string => {
    const name = `${autoFail.id} ${markdownText(autoFail.title)}`;
    if (!autoFail.triggered) return `${name}: ${autoFail.measured ? '✅ Clear' : '➖ Not measured'}`;
    const reproduce = command(autoFail.command);
    const known = autoFail.baselined ? ' (in the baseline: does not block)' : '';
    return withDetails(`${name}: 🔴 TRIGGERED${known}`, [
      prose(autoFail.evidence),
      reproduce && `Reproduce: ${reproduce}`,
    ]);
  };
  return section('Auto-Fail Conditions', bullets(review.auto_fail.map(item)));
}

export function decisionLine({ review }: Page): string {
  const { decision } = review.result;
  return (decision === 'APPROVED' ? '✅ ' : decision === 'IMPROVE' ? '❌ ' : '') + headlineText(review);
}

export function decisionSection(page: Page): string {
  return section('Decision', `**${decisionLine(page)}**`, `Reasoning: ${page.prose(page.review.result.reasoning)}`);
}

export function improvementsSection(page: Page): string {
  const {
    review: { fixes, result },
    detail,
  } = page;
  const shown = fixes.slice(0, detail.fixes);
  const required = result.decision === 'IMPROVE';
  return section(
    'Required Improvements',
    !required &&
      result.decision !== null &&
      (shown.length > 0 ? 'None. These would make the suite stronger:' : 'None.'),
    shown.map((fix, index) => `${index + 1}. ${improvement(page, fix)}`).join('\n'),
    fixes.length > shown.length &&
      `${counted(fixes.length - shown.length, 'more fix', 'more fixes')} in index.html and report.json.`,
    ...groupsOf(shown, ({ rule }) => rule)
      .slice(0, detail.examples)
      .map(([{ rule }]) => example(rule, page.review)),
  );
}

function improvement({ text, place, prose }: Page, fix: RankedFix): string {
  const worth = [
    fix.blocking && 'blocks',
    fix.issues.length > 1 && counted(fix.issues.length, 'issue'),
    pointsGain(fix.points),
  ].filter(Boolean);
  return `**${text(fix.title)}** at ${place(fix)}${worth.length > 0 ? ` (${worth.join(', ')})` : ''}. ${prose(fix.fix)}`;
}

/** Any other import may be the point of the example. */
const USUAL_IMPORT = new RegExp(
  `^import \\{.*\\} from '${oneOf([DEFAULT_FRAMEWORK.modules[0]!, './subject'])}';\n`,
  'gm',
);

function example(id: string, review: Page['review']): string {
  const rule = RULES.find((candidate) => candidate.id === id);
  if (!rule) return '';
  const { subject, before, after } = rule.example;
  const { inOwnTerms } = conventionsOf({ framework: review.suite.runner?.name ?? '' }).advice;
  const parts = Object.entries({ 'Code under test': subject, Before: before, After: after });
  const code = parts
    .map(([label, part]) => `// ${label}\n${inOwnTerms(part.replace(USUAL_IMPORT, '')).trim()}`)
    .join('\n\n');
  return blocks(`### Example: ${markdownText(rule.title)}`, markdownBlock(code, 'ts'));
}
