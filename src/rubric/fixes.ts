import type { RankedFix } from '../model/review.js';
import { byText } from '../project/paths.js';
import type { Observations } from '../rules/evidence/observations.js';
import { byPlace, groupBy, rounded, sum } from './collections.js';
import { type Entry, isLive, stopsEverything } from './entries.js';
import type { Tally } from './tally.js';

/** Until these are mended no other result can be trusted, so they lead whatever they cost. */
const FIRST = ['no-tests', 'suite-will-not-run', 'flaky-test', 'failing-test', 'lost-kill'];

export function rankFixes(
  observed: Observations,
  entries: Entry[],
  tallies: Tally[],
  blocking: Set<Entry>,
): RankedFix[] {
  const costOf = (entry: Entry): number => sum(tallies, ({ costs }) => costs.get(entry) ?? 0);
  const unmeasured = sum(tallies, ({ measured, criterion }) => (measured === 'no' ? criterion.max : 0));
  const groups = groupBy(
    entries.filter(isLive),
    (entry) => `${entry.rule}\0${entry.file}\0${entry.baselined === true}`,
  );
  const ranked = [...groups.values()].map((group) => {
    const lead = group.find((entry) => blocking.has(entry)) ?? group[0];
    const fix: RankedFix = {
      title: lead.info.title,
      fix: lead.fix,
      rule: lead.rule,
      criterion: lead.info.criterion,
      file_path: lead.file,
      line_number: lead.line,
      points: rounded(stopsEverything(observed, lead) ? unmeasured : sum(group, costOf), 2),
      blocking: blocking.has(lead),
      issues: [lead, ...group.filter((entry) => entry !== lead)].map((entry) => entry.id),
    };
    return { fix, lead, urgency: fix.blocking && FIRST.includes(lead.rule) ? FIRST.indexOf(lead.rule) : FIRST.length };
  });
  ranked.sort(
    (a, b) =>
      Number(b.fix.blocking) - Number(a.fix.blocking) ||
      a.urgency - b.urgency ||
      Number(a.lead.baselined === true) - Number(b.lead.baselined === true) ||
      b.fix.points - a.fix.points ||
      Number(a.lead.advisory === true) - Number(b.lead.advisory === true) ||
      b.fix.issues.length - a.fix.issues.length ||
      byPlace(a.lead, b.lead) ||
      byText(a.lead.rule, b.lead.rule),
  );
  return ranked.map(({ fix }) => fix);
}
