import type { AutoFailId } from '../model/finding.js';
import { isCreditedKill } from '../rules/evidence/verdicts.js';
import { counted } from '../rules/evidence/wording.js';
import type { Entry } from './entries.js';
import { countTests, knownOf, type Part } from './part.js';
import { weightOf } from './sample.js';
import { marksIneffectiveTest } from './tally.js';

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

function coreUntested(part: Part, open: Entry[]): Trigger {
  const { evidence, scope } = part.observed;
  if (evidence.failure?.kind === 'no-tests')
    return { measured: true, evidence: 'There are no tests.', proof: ofRule(open, 'no-tests') };
  if (!evidence.run) return unmeasured('The tests did not run.');
  const functions = knownOf(part, part.publicFunctions).filter((fn) => scope.isNewFunction(fn.id));
  const untested = ofRule(open, 'untested-function').filter((entry) => entry.blocksChange);
  const isMost = untested.length > functions.length / 2 && (!evidence.change || untested.length >= PATTERN);
  const files = ofRule(open, 'unreached-core-file');
  const run = functions.filter((fn) => part.observed.credited.functions.has(fn.id)).length;
  const sentences = [
    `Effective tests run ${run} of ${counted(functions.length, `${evidence.change ? 'new ' : ''}public function`)}.`,
    ...files.slice(0, 3).map((entry) => entry.description),
  ];
  return { measured: true, evidence: sentences.join(' '), proof: [...files, ...(isMost ? untested : [])] };
}

function testsBehind({ tests }: Part, entries: Entry[]): number {
  const ids = new Set(entries.map((entry) => entry.testId));
  return countTests(tests.filter((test) => ids.has(test.id)));
}

function passRegardless(part: Part, open: Entry[], excused: Entry[]): Trigger {
  const marks = open.filter((entry) => marksIneffectiveTest(part, entry));
  const count = testsBehind(part, marks);
  const total = countTests(part.tests) + part.unreadTests.length;
  const isAll = count === total && !part.observed.evidence.change;
  const byTests = count / total >= 0.3 && (count >= PATTERN || isAll) ? marks : [];
  const byMutants = assertionsCatchLittle(part, open, excused);
  return {
    measured: true,
    evidence: `${count} of ${counted(total, 'test')} ${count === 1 ? 'is' : 'are'} ineffective.${byMutants.evidence}`,
    proof: [...byTests, ...byMutants.proof],
  };
}

function assertionsCatchLittle(part: Part, open: Entry[], excused: Entry[]): Omit<Trigger, 'measured'> {
  const reached = part.mutants.filter((mutant) => mutant.status !== 'no-coverage');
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

function coupled(part: Part, open: Entry[]): Trigger {
  const marks = ofRule(open, 'private-member', 'mocked-subject');
  const ids = new Set(marks.map((entry) => entry.testId));
  const count = testsBehind(part, marks);
  // Other ineffective tests are left out, so that adding them cannot clear it.
  const total =
    countTests(part.tests.filter((test) => test.kind === 'effective' || ids.has(test.id))) + part.unreadTests.length;
  return {
    measured: true,
    evidence: `${count} of ${counted(total, 'test')} read private members or mock their subject.`,
    proof: count >= PATTERN && count / total >= 0.2 ? marks : [],
  };
}

function unsteady(part: Part, proof: Entry[], steady: string): Trigger {
  const { independence } = part.observed.evidence;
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

function errorsUntested(part: Part, open: Entry[]): Trigger {
  const { evidence, byAny, tests } = part.observed;
  if (!evidence.run) return unmeasured('The tests did not run.');
  const sites = part.sites.filter((site) => site.kind === 'error');
  const reached = sites.filter((site) => byAny.sites.has(site.id)).length;
  const asserting = [...tests.values()].filter((test) => test.assertsError && part.holds(test.file)).length;
  const untested = ofRule(open, 'untested-error-path');
  const isUnprobed = sites.some((site) => byAny.unprobed.has(site.file));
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
export const TRIGGERS: Record<AutoFailId, (part: Part, open: Entry[], excused: Entry[]) => Trigger> = {
  'AF-001': coreUntested,
  'AF-002': passRegardless,
  'AF-003': coupled,
  'AF-004': (part, open) => unsteady(part, ofRule(open, 'flaky-test'), 'Repeats showed no open case of flakiness'),
  'AF-005': (part, open) =>
    unsteady(part, ofRule(open, 'order-dependent-test'), 'Reordering showed no open case of interference'),
  'AF-006': errorsUntested,
};
