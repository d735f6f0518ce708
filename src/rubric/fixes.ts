// Turns findings into fixes, and puts first the one that would catch the worst bug.
import { groupBy, rounded, sum } from '../model/collections.js';
import { isMissed, type Family, type JudgedMutant } from '../model/mutant.js';
import type { RankedFix } from '../model/review.js';
import { reviewAgain, reviewOfFile } from '../model/shell.js';
import { byPlace, byText } from '../project/paths.js';
import { isReasonUnsure } from '../rules/evidence/mutant-gap.js';
import type { Observations } from '../rules/evidence/observations.js';
import { isUncaught } from '../rules/evidence/verdicts.js';
import { type Entry, isLive, showsIneffective, stopsEverything } from './entries.js';
import type { CriterionScore } from './points.js';

/** Until these are mended no other result can be trusted, so they lead whatever they cost. */
const FIRST = ['no-tests', 'suite-will-not-run', 'flaky-test', 'failing-test', 'lost-kill'];

/** How much a bug of each kind matters, before it is known where it lies. */
const WORTH: Record<Family | 'site' | 'test', number> = {
  body: 4,
  guard: 3,
  logic: 3,
  boundary: 3,
  site: 2,
  other: 1.5,
  test: 2,
};
const FACTORS = {
  witness: 2,
  knownInput: 1.3,
  mayBeHarmless: 0.45,
  unusedDefault: 0.2,
  public: 1.5,
  core: 2,
  unreached: 0.7,
  onlyCrashes: 0.7,
};

const NEARLY_AS_GOOD = 0.5;

interface Gap {
  /** Several findings may tell of one gap. The first is the one to show. */
  entries: [Entry, ...Entry[]];
  mutant?: JudgedMutant;
  worth: number;
}

/** The findings on a site go with the mutant that needs that site, and all in a function that no test runs go with that. */
function gapsOf(observed: Observations, entries: Entry[]): Gap[] {
  const mutants = new Map(observed.evidence.mutants.map((mutant) => [mutant.id, mutant]));
  const mutantOf = (entry: Entry): JudgedMutant | undefined => mutants.get(entry.mutantId ?? '');
  const untested = new Map(
    entries.filter(({ rule }) => rule === 'untested-function').map((each) => [each.subjectId, each]),
  );
  const bySite = new Map(
    entries.flatMap((entry) => (mutantOf(entry)?.siteId ? [[mutantOf(entry)!.siteId, entry]] : [])),
  );
  const atSites = groupBy([...bySite.values()], ({ file, line }) => `${file}:${line}`);
  /** A comparison that no input puts at its boundary often gives one answer throughout, and one new input mends both. */
  const boundaryIn = (entry: Entry): Entry | undefined => {
    const mutant = mutantOf(entry);
    if (mutant?.reason !== 'never-differs' || mutant.siteId) return undefined;
    return atSites.get(`${entry.file}:${entry.line}`)?.find((other) => {
      const { family, original } = mutantOf(other)!;
      return family === 'boundary' && original === mutant.original;
    });
  };
  const unchecked = new Map(
    entries.filter(({ rule }) => rule === 'unchecked-function').map((each) => [each.subjectId, each]),
  );
  /** The assertion that a function lacks altogether is the one that its other edits lack. */
  const uncheckedAround = (entry: Entry): Entry | undefined => {
    const mutant = mutantOf(entry);
    const lacksAssertion = mutant?.reason === 'not-asserted' && !mutant.siteId;
    return lacksAssertion ? unchecked.get(mutant.functionId ?? '') : undefined;
  };
  const guards = groupBy(
    entries.filter(({ rule }) => rule === 'uncaught-guard-removal'),
    ({ file, line }) => `${file}:${line}`,
  );
  /** A guard that can be deleted unnoticed can also be given another condition. */
  const guardAround = (entry: Entry): Entry | undefined => {
    const inner = mutantOf(entry);
    if (inner?.family !== 'logic' || inner.siteId) return undefined;
    const guard = guards.get(`${entry.file}:${entry.line}`)?.find((each) => {
      const outer = mutantOf(each)?.span;
      return outer && outer.start < inner.span.start && inner.span.end < outer.end;
    });
    return guard && leaderOf(guard);
  };
  const leaderOf = (entry: Entry): Entry => {
    const site = observed.sites.get(entry.subjectId ?? '');
    const owner = (site ?? mutantOf(entry))?.functionId;
    const leader =
      (owner ? untested.get(owner) : undefined) ??
      (site && bySite.get(site.id)) ??
      boundaryIn(entry) ??
      uncheckedAround(entry) ??
      guardAround(entry) ??
      entry;
    return leader.baselined === entry.baselined && entry.rule !== 'lost-kill' ? leader : entry;
  };
  const uncaught = observed.evidence.mutants
    .filter(isUncaught)
    .sort((a, b) => worthOf(observed, b) - worthOf(observed, a) || byText(a.id, b.id));
  // A mutant that crashes a hollow test earns nothing, but that test does not let it through.
  const byTest = groupBy(uncaught.filter(isMissed), ({ nearestTest }) => `${nearestTest?.file}:${nearestTest?.line}`);
  const bodies = new Map(uncaught.filter(({ family }) => family === 'body').map((each) => [each.functionId, each]));

  return [...groupBy(entries, leaderOf)].map(([lead, all]) => {
    const test = showsIneffective(lead) ? observed.tests.get(lead.testId ?? '') : undefined;
    const mutant =
      mutantOf(lead) ?? (test ? byTest.get(`${test.file}:${test.line}`)?.[0] : bodies.get(lead.subjectId ?? ''));
    const site = observed.sites.get(lead.subjectId ?? '');
    const kind =
      lead.rule === 'untested-function' || lead.rule === 'unnoticed-change' ? 'body' : site ? 'site' : undefined;
    const ownWorth = kind ? WORTH[kind] * placeFactor(observed, lead.file, site ? site.functionId : lead.subjectId) : 0;
    const worth = mutant && !kind ? worthOf(observed, mutant) : test ? WORTH.test : ownWorth;
    const isUnused = (site ?? observed.sites.get(mutant?.siteId ?? ''))?.isAlwaysGiven;
    return {
      entries: [lead, ...all.filter((entry) => entry !== lead)],
      mutant,
      worth: isUnused ? worth * FACTORS.unusedDefault : worth,
    };
  });
}

/** Bugs come where code changes, and hurt where others rely on it. */
function placeFactor({ functions, sources, evidence }: Observations, file: string, functionId?: string | null): number {
  const isCore = sources.find((source) => source.file === file)?.isCore;
  const churn = 1 + Math.log2(1 + (evidence.churn?.[file] ?? 0)) / 4;
  return churn * (functions.get(functionId ?? '')?.isPublic ? FACTORS.public : 1) * (isCore ? FACTORS.core : 1);
}

function worthOf(observed: Observations, mutant: JudgedMutant): number {
  const { family, witness, siteId, status, reason, file, functionId } = mutant;
  const known = siteId || (reason === 'not-asserted' && !mutant.unprobed) ? FACTORS.knownInput : 1;
  // Shortcuts and checks that are made twice are among these, and no test can catch their edits.
  const mayBeHarmless = isReasonUnsure(mutant) && !mutant.unprobed;
  const proof = witness ? FACTORS.witness : mayBeHarmless ? FACTORS.mayBeHarmless : known;
  const reach = status === 'no-coverage' ? FACTORS.unreached : status === 'survived' ? 1 : FACTORS.onlyCrashes;
  return WORTH[family] * proof * reach * placeFactor(observed, file, functionId);
}

/** The least that shows whether the fix has worked. */
function recheckOf({ evidence: { commands } }: Observations, { entries: [lead], mutant }: Gap): string {
  if (lead.command) return lead.command;
  if (mutant) return reviewAgain(commands, ['--mutant', mutant.id]);
  return lead.info.fatal
    ? reviewAgain(commands, ['--depth', 'quick'])
    : reviewOfFile(commands, lead.file, lead.info.find ? [] : ['--static']);
}

export function rankFixes(
  observed: Observations,
  entries: Entry[],
  criterionScores: CriterionScore[],
  blocking: Set<Entry>,
): RankedFix[] {
  const costOf = (entry: Entry): number => sum(criterionScores, ({ costs }) => costs.get(entry) ?? 0);
  const unmeasured = sum(criterionScores, ({ measured, criterion }) => (measured === 'no' ? criterion.max : 0));
  const blocks = (gap: Gap): boolean => gap.entries.some((entry) => blocking.has(entry));
  const groups = groupBy(
    gapsOf(observed, entries.filter(isLive)),
    ({ entries: [lead] }) => `${lead.rule}\0${lead.file}\0${lead.baselined === true}`,
  );
  const ranked = [...groups.values()].map((group) => {
    const gaps = group.toSorted((a, b) => Number(blocks(b)) - Number(blocks(a)) || b.worth - a.worth);
    const [first, all] = [gaps[0]!, gaps.flatMap((gap) => gap.entries)];
    const [lead] = first.entries;
    const fix: RankedFix = {
      title: lead.info.title,
      fix: lead.fix,
      rule: lead.rule,
      criterion: lead.info.criterion,
      file_path: lead.file,
      line_number: lead.line,
      points: rounded(stopsEverything(observed, lead) ? unmeasured : sum(all, costOf), 2),
      blocking: blocks(first),
      issues: all.map((entry) => entry.id),
      gaps: gaps.length,
      mutant: first.mutant?.id,
      command: recheckOf(observed, first),
    };
    const urgency = fix.blocking && FIRST.includes(lead.rule) ? FIRST.indexOf(lead.rule) : FIRST.length;
    // Bugs of about the same worth are told apart by points.
    return { fix, lead, gaps, urgency, worth: Math.round(2 * Math.log2(1 + first.worth)) };
  });
  ranked.sort(
    (a, b) =>
      Number(b.fix.blocking) - Number(a.fix.blocking) ||
      a.urgency - b.urgency ||
      Number(a.lead.baselined === true) - Number(b.lead.baselined === true) ||
      b.worth - a.worth ||
      b.fix.points - a.fix.points ||
      Number(a.lead.advisory === true) - Number(b.lead.advisory === true) ||
      b.fix.issues.length - a.fix.issues.length ||
      byPlace(a.lead, b.lead) ||
      byText(a.lead.rule, b.lead.rule),
  );
  // The edits of one line are often one gap, so a fix that has another example nearly as good shows that.
  const shown = new Set<string>();
  const placeOf = ({ entries: [lead] }: Gap): string => `${lead.file}:${lead.line}`;
  return ranked.map(({ fix, gaps }) => {
    const [best] = gaps as [Gap];
    const isFresh = (gap: Gap): boolean => !shown.has(placeOf(gap)) && gap.worth >= best.worth * NEARLY_AS_GOOD;
    const example = (fix.blocking ? undefined : gaps.find(isFresh)) ?? best;
    shown.add(placeOf(example));
    if (example === best) return fix;
    const [lead] = example.entries;
    const own = example.entries.map(({ id }) => id);
    return {
      ...fix,
      fix: lead.fix,
      line_number: lead.line,
      issues: [...new Set([...own, ...fix.issues])],
      mutant: example.mutant?.id,
      command: recheckOf(observed, example),
    };
  });
}
