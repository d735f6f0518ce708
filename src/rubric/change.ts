import type { HunkStatus } from '../model/evidence.js';
import type { ReportedHunk, Review } from '../model/review.js';
import { byPlace } from '../project/paths.js';
import { settleHunks } from '../rules/evidence/hunks.js';
import type { Area } from './area.js';

export function listHunks({ observed: { evidence }, holds }: Area): Review['change'] {
  if (!evidence.change) return undefined;
  const hunks = settleHunks(evidence)
    .filter(({ file }) => holds(file))
    .sort(byPlace)
    .map(({ file, line, endLine, status, toldBy, note }): ReportedHunk => {
      const test = status === 'pinned' && toldBy ? { ...toldBy, ...toldBy.writtenAt } : undefined;
      const pinned_by = test && { file_path: test.file, line_number: test.line, name: test.name };
      return { file_path: file, line_number: line, end_line: endLine, status, pinned_by, note };
    });
  const isMeasured = evidence.mode === 'review' && evidence.run !== null && hunks.length > 0;
  return { summary: isMeasured ? summaryOf(hunks) : null, hunks };
}

const REST: [HunkStatus, one: string, many: string][] = [
  ['unpinned', 'is run but not pinned', 'are run but not pinned'],
  ['not-run', 'is never run', 'are never run'],
  ['not-measured', 'could not be measured', 'could not be measured'],
];

function summaryOf(hunks: ReportedHunk[]): string {
  const count = (wanted: HunkStatus): number => hunks.filter(({ status }) => status === wanted).length;
  const pinned = count('pinned');
  const places = hunks.length === 1 ? 'place is' : `places ${pinned === 1 ? 'is' : 'are'}`;
  const rest = REST.flatMap(([status, one, many]) =>
    count(status) === 0 ? [] : `${count(status)} ${count(status) === 1 ? one : many}`,
  );
  return `${[`${pinned} of ${hunks.length} changed ${places} pinned by a test`, ...rest].join('; ')}.`;
}
