import { leftOutTestFor } from '../rules/evidence/observations.js';
import type { AutoFailId } from '../model/finding.js';
import { isCreditedKill } from '../rules/evidence/verdicts.js';
import { counted } from '../rules/evidence/wording.js';
import { countTests, knownOf, type Area } from './area.js';
import type { Entry } from './entries.js';
import { marksIneffectiveTest } from './points.js';
import { weightOf } from './sample.js';

export interface AutoFailInfo {
  id: AutoFailId;
  title: string;
  /** When it triggers, for `explain`. */
  about: string;
}

export const AUTO_FAILS: AutoFailInfo[] = [
  {
    id: 'AF-001',
    title: 'Core functionality has no tests',
    about:
      'There are no tests, effective tests run under half of the public functions, ' +
      'or no test reaches a file that is configured as `core` or holds a tenth of the logic. ' +
      'A small start-up file, which exports no function and decides nothing, counts only as `core`.',
  },
  {
    id: 'AF-002',
    title: 'Tests pass regardless of implementation correctness',
    about:
      '30% of the tests are ineffective (at least 3, or all), or assertions catch under a quarter of 40 or more reached mutants ' +
      'and effective tests notice under half of them in any way.',
  },
  {
    id: 'AF-003',
    title: 'Tests are coupled to implementation details',
    about: '20% of the tests, and at least 3, read private members or mock their own subject.',
  },
  {
    id: 'AF-004',
    title: 'Non-deterministic (flaky) tests detected',
    about:
      'A test passed and failed with the same code and order, and did so again on a recheck. A timeout under load is only a warning.',
  },
  {
    id: 'AF-005',
    title: 'Shared state causing test interference',
    about: 'The result of a test depends on the order of the tests, and that was shown twice.',
  },
  {
    id: 'AF-006',
    title: 'Error paths completely untested',
    about: 'The code has 3 or more error sites, no test reaches one, and no test asserts an error value.',
  },
];

/** An auto-fail has triggered exactly when it has proof. */
export interface Trigger {
  measured: boolean;
  evidence: string;
  proof: Entry[];
}

/** Fewer cases than this are a slip, not a pattern. */
export const PATTERN = 3;
const ENOUGH_MUTANTS = 40;

const ofRule = (entries: Entry[], ...rules: string[]): Entry[] => entries.filter((entry) => rules.includes(entry.rule));
const percent = (share: number): string => `${Math.round(share * 100)}%`;
const unmeasured = (evidence: string): Trigger => ({ measured: false, evidence, proof: [] });

function coreUntested(area: Area, open: Entry[]): Trigger {
  const { evidence, scope } = area.observed;
  if (evidence.failure?.kind === 'no-tests')
    return { measured: true, evidence: 'There are no tests.', proof: ofRule(open, 'no-tests') };
  if (!evidence.run) return unmeasured('The tests did not run.');
  const functions = knownOf(area, area.publicFunctions).filter((fn) => scope.isNewFunction(fn.id));
  const untested = ofRule(open, 'untested-function').filter((entry) => entry.blocksChange);
  const isMost = untested.length > functions.length / 2 && (!evidence.change || untested.length >= PATTERN);
  const files = ofRule(open, 'unreached-core-file');
  const run = functions.filter((fn) => area.observed.credited.functions.has(fn.id)).length;
  const sentences = [
    `Effective tests run ${run} of ${counted(functions.length, `${evidence.change ? 'new ' : ''}public function`)}.`,
    ...files.slice(0, 3).map((entry) => entry.description),
  ];
  return { measured: true, evidence: sentences.join(' '), proof: [...files, ...(isMost ? untested : [])] };
}

function testsBehind({ tests }: Area, entries: Entry[]): number {
  const ids = new Set(entries.map((entry) => entry.testId));
  return countTests(tests.filter((test) => ids.has(test.id)));
}

function passRegardless(area: Area, open: Entry[], excused: Entry[]): Trigger {
  const marks = open.filter((entry) => marksIneffectiveTest(area, entry));
  const count = testsBehind(area, marks);
  const total = countTests(area.tests) + area.unreadTests.length;
  const isAll = count === total && !area.observed.evidence.change;
  const byTests = count / total >= 0.3 && (count >= PATTERN || isAll) ? marks : [];
  const byMutants = assertionsCatchLittle(area, open, excused);
  return {
    measured: true,
    evidence: `${count} of ${counted(total, 'test')} ${count === 1 ? 'is' : 'are'} ineffective.${byMutants.evidence}`,
    proof: [...byTests, ...byMutants.proof],
  };
}

function assertionsCatchLittle(area: Area, open: Entry[], excused: Entry[]): Omit<Trigger, 'measured'> {
  const reached = area.mutants.filter((mutant) => mutant.status !== 'no-coverage');
  if (reached.length < ENOUGH_MUTANTS) return { evidence: '', proof: [] };
  const mended = new Set(excused.map((entry) => entry.mutantId));
  const caught = reached.filter((mutant) => isCreditedKill(mutant) || mended.has(mutant.id));
  const asserted =
    weightOf(caught.filter((mutant) => mutant.how === 'assertion' || mended.has(mutant.id))) / weightOf(reached);
  // Only the first killer of a mutant is known, and a crash there may hide an assertion in the next test.
  const isProven = asserted < 0.25 && weightOf(caught) / weightOf(reached) < 0.5;
  const ids = new Set(reached.map((mutant) => mutant.id));
  const gaps = isProven ? open.filter((entry) => ids.has(entry.mutantId ?? '')) : [];
  const scored = gaps.filter((entry) => !entry.advisory);
  return {
    evidence: ` Assertions catch ${percent(asserted)} of ${reached.length} reached mutants.`,
    proof: scored.length > 0 ? scored : gaps,
  };
}

function coupled(area: Area, open: Entry[]): Trigger {
  const marks = ofRule(open, 'private-member', 'mocked-subject');
  const ids = new Set(marks.map((entry) => entry.testId));
  const count = testsBehind(area, marks);
  // Other ineffective tests are left out, so that adding them cannot clear it.
  const total =
    countTests(area.tests.filter((test) => test.kind === 'effective' || ids.has(test.id))) + area.unreadTests.length;
  return {
    measured: true,
    evidence: `${count} of ${counted(total, 'test')} read private members or mock their subject.`,
    proof: count >= PATTERN && count / total >= 0.2 ? marks : [],
  };
}

function unsteady(area: Area, proof: Entry[], steady: string): Trigger {
  const { independence } = area.observed.evidence;
  if (!independence) return unmeasured('The tests were not repeated or reordered.');
  const [first] = proof;
  if (!first)
    return { measured: true, evidence: `${steady} in ${counted(independence.filesChecked.length, 'file')}.`, proof };
  return {
    measured: true,
    evidence: `${first.description}${proof.length > 1 ? ` There are ${proof.length} such tests.` : ''}`,
    proof,
  };
}

function errorsUntested(area: Area, open: Entry[]): Trigger {
  const { evidence, byAny, tests } = area.observed;
  if (!evidence.run) return unmeasured('The tests did not run.');
  const sites = area.sites.filter((site) => site.kind === 'error');
  const reached = sites.filter((site) => byAny.sites.has(site.id)).length;
  const asserting = [...tests.values()].filter((test) => test.assertsError && area.holds(test.file)).length;
  const untested = ofRule(open, 'untested-error-path');
  const isUnprobed = sites.some((site) => byAny.unprobed.has(site.file) || leftOutTestFor(area.observed, site));
  // An excused finding counts as mended, and one mended error path is a tested one.
  const isProven =
    sites.length >= PATTERN && reached === 0 && asserting === 0 && !isUnprobed && untested.length === sites.length;
  return {
    measured: !isUnprobed || reached + asserting > 0,
    evidence: `Tests reach ${reached} of ${counted(sites.length, 'error site')}, and ${counted(asserting, 'test')} ${asserting === 1 ? 'asserts' : 'assert'} an error.`,
    proof: isProven ? untested : [],
  };
}

/** `open` holds the findings that may block; `excused` those that count as mended. */
export const TRIGGERS: Record<AutoFailId, (area: Area, open: Entry[], excused: Entry[]) => Trigger> = {
  'AF-001': coreUntested,
  'AF-002': passRegardless,
  'AF-003': coupled,
  'AF-004': (area, open) => unsteady(area, ofRule(open, 'flaky-test'), 'Repeats showed no open case of flakiness'),
  'AF-005': (area, open) =>
    unsteady(area, ofRule(open, 'order-dependent-test'), 'Reordering showed no open case of interference'),
  'AF-006': errorsUntested,
};
