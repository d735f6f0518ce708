import { DEFAULT_FRAMEWORK, oneOf } from '../../frameworks/conventions.js';
import type { AutoFail, RankedFix } from '../../model/review.js';
import { RULES } from '../../rules/index.js';
import { markdownBlock, markdownText } from '../escape.js';
import { groupsOf } from '../issues.js';
import { counted, headlineText, pointsGain } from '../wording.js';
import { blocks, bullets, type Page, section, withDetails } from './page.js';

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

export function verdict({ review }: Page): string {
  const { decision } = review.result;
  return (decision === 'APPROVED' ? '✅ ' : decision === 'IMPROVE' ? '❌ ' : '') + headlineText(review);
}

export function decisionSection(page: Page): string {
  return section('Decision', `**${verdict(page)}**`, `Reasoning: ${page.prose(page.review.result.reasoning)}`);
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
      .map(([{ rule }]) => example(rule)),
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

function example(id: string): string {
  const rule = RULES.find((candidate) => candidate.id === id);
  if (!rule) return '';
  const { subject, before, after } = rule.example;
  const parts = Object.entries({ 'Code under test': subject, Before: before, After: after });
  const code = parts.map(([label, part]) => `// ${label}\n${part.replace(USUAL_IMPORT, '').trim()}`).join('\n\n');
  return blocks(`### Example: ${markdownText(rule.title)}`, markdownBlock(code, 'ts'));
}
