import type { AutoFailId } from '../model/finding.js';
import { AUTO_FAILS } from './auto-fails.js';
import { sum } from './collections.js';
import { CRITERIA } from './criteria.js';
import { type Entry, isLive, mayBlock, stopsEverything } from './entries.js';
import { isSevereByDefault } from './failure-code.js';
import type { Part } from './part.js';
import { type Tally, tally } from './tally.js';
import { PATTERN, type Trigger, TRIGGERS } from './triggers.js';

interface Assessment {
  tallies: Tally[];
  score: number;
  triggers: (Trigger & { id: AutoFailId })[];
  /** The findings with priority `critical`. */
  blocking: Set<Entry>;
}

/** A part as it is, and as it would be with the findings of the baseline mended. The second decides. */
export interface Verdict {
  actual: Assessment;
  deciding: Assessment;
  approved: boolean;
}

/** `all` holds every finding, also those of rules that are off. */
export function judgePart(part: Part, listed: Entry[], all: Entry[]): Verdict {
  const live = listed.filter(
    (entry) => (part.holds(entry.file) || stopsEverything(part.observed, entry)) && isLive(entry),
  );
  const actual = assess(part, live, all);
  const deciding = live.some((entry) => entry.baselined)
    ? assess(
        part,
        live.filter((entry) => !entry.baselined),
        all,
      )
    : actual;
  return {
    actual,
    deciding,
    approved: deciding.score >= part.observed.evidence.threshold && deciding.blocking.size === 0,
  };
}

function assess(part: Part, live: Entry[], all: Entry[]): Assessment {
  const { strict, change } = part.observed.evidence;
  const open = live.filter(mayBlock);
  const openIds = new Set(open.map((entry) => entry.id));
  const excused = all.filter((entry) => !openIds.has(entry.id));
  const tallies = CRITERIA.map((criterion) => tally(part, criterion, live));
  const triggers = AUTO_FAILS.map(({ id }) => ({ id, ...TRIGGERS[id](part, open, excused) }));
  const blocking = new Set([
    ...triggers.flatMap((trigger) => trigger.proof),
    ...tallies.flatMap((result) => behindZero(part, result)),
    ...open.filter(
      (entry) =>
        entry.info.fatal ||
        entry.setting === 'high' ||
        (change && entry.blocksChange) ||
        (strict && isSevereByDefault(entry)),
    ),
  ]);
  return { tallies, score: sum(tallies, (result) => result.points), triggers, blocking };
}

/** The severe findings of a criterion that earned nothing on a pattern of findings. */
function behindZero(part: Part, { criterion, points, costs }: Tally): Entry[] {
  if (points > 0 || costs.size < PATTERN || (criterion.category === 'mutation_resistance' && isIntegrationOnly(part)))
    return [];
  return [...costs.keys()].filter(
    (entry) => entry.info.criterion === criterion.id && mayBlock(entry) && isSevereByDefault(entry),
  );
}

export function isIntegrationOnly({ observed, holds }: Part): boolean {
  const withTests = observed.evidence.testFiles.filter((file) => file.tests.length > 0);
  const own = withTests.filter(({ file }) => holds(file));
  const files = own.length > 0 ? own : withTests;
  return files.length > 0 && files.every((file) => file.layer !== 'unit');
}
