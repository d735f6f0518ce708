import type { Category, Review } from '../../model/review.js';
import { terminalText } from '../escape.js';
import { worstFirst } from '../packages.js';
import { clip, counted, gradeOf } from '../wording.js';
import type { Screen } from './screen.js';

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
