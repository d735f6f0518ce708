import type { LineRange } from '../../model/evidence.js';
import type { Coverage, Ratio } from '../../model/run.js';
import type { AuditFinding, FileCoverage } from './audit-result.js';

const EXCELLENT = 95;
const ACCEPTABLE = 80;

/** Rounded down, so that 79.99% is not shown as the 80% it misses. */
export function percentOf({ covered, total }: Ratio): number | null {
  return total === 0 ? null : Math.floor((covered * 1000) / total) / 10;
}

function toRanges(lines: number[]): LineRange[] {
  const ranges: LineRange[] = [];
  for (const line of lines.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && line <= last[1] + 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

export function rangesText(ranges: LineRange[]): string {
  return ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(', ');
}

/** Step D. Low coverage only ever warns. */
export function checkCoverage(
  coverage: Coverage,
  changed: string[],
): { files: FileCoverage[]; findings: AuditFinding[] } {
  const files = changed.flatMap((file_path): FileCoverage[] => {
    const file = coverage.files[file_path];
    if (!file) return [];
    const lines = percentOf(file.lines);
    const rating = (lines ?? 100) >= EXCELLENT ? 'Excellent' : (lines ?? 100) >= ACCEPTABLE ? 'Acceptable' : 'Low';
    return [{ file_path, lines, branches: percentOf(file.branches), uncovered: toRanges(file.uncoveredLines), rating }];
  });
  const findings = files
    .filter(({ rating }) => rating === 'Low')
    .map(({ file_path, lines, uncovered }): AuditFinding => {
      const message = `Tests run ${lines}% of its lines, under ${ACCEPTABLE}%. Not run: ${rangesText(uncovered)}.`;
      return { step: 'D', severity: 'WARNING', task: null, file_path, line_number: uncovered[0]?.[0] ?? null, message };
    });
  return { files, findings };
}
