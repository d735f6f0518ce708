import { groupBy } from '../model/collections.js';
import type { CriterionId } from '../model/finding.js';
import type { Family } from '../model/mutant.js';
import type { CriterionResult } from '../model/review.js';
import type { Site } from '../model/source.js';
import { byText } from '../project/paths.js';
import type { ObservedTest } from '../rules/evidence/observations.js';
import { isUncaught } from '../rules/evidence/verdicts.js';
import { at, counted } from '../rules/evidence/wording.js';
import { knownOf, type Area, countTests } from './area.js';
import type { Entry } from './entries.js';
import { isSpotCheck, judgedShare, marginOf, weightOf } from './sample.js';
import { countUnread } from './unmeasured.js';

/** What a finding counts against. Several findings on one item cost no more than one. */
interface Charge {
  item: string;
  weight: number;
}

/** The things that a criterion judges. */
export interface Denominator {
  measured: CriterionResult['measured'];
  total: number;
  /** How many more there are that could not be measured. Their share of the points is withheld. */
  unmeasured?: number;
  /** The mutants of every family stand in for a family that has none. */
  isBorrowed?: boolean;
  /** The least that the rate divides by. */
  padTo?: number;
  /** Null for a finding that costs nothing here. */
  charge(entry: Entry): Charge | null;
  /** For a sample, the margin of a rate. */
  margin?(rate: number): number;
  /** Why it is estimated or not measured. */
  note?: string;
}

export function notMeasured(note: string): Denominator {
  return { measured: 'no', total: 0, charge: () => null, note };
}

function once(item: string | undefined): Charge | null {
  return item === undefined ? null : { item, weight: 1 };
}

const NO_RUN = 'the tests did not run';

function withUnmeasured({ isSpared }: Area, unmeasured: number, denominator: Denominator): Denominator {
  if (unmeasured === 0 || isSpared) return denominator;
  if (denominator.total === 0)
    return { ...notMeasured('all of them lie in code that could not be read or probed'), unmeasured };
  const notes = [denominator.note, `${unmeasured} more could not be measured, and earn nothing`];
  return { ...denominator, measured: 'estimated', unmeasured, note: notes.filter(Boolean).join('; ') };
}

function publicFunctions(area: Area): Denominator {
  const { evidence, credited } = area.observed;
  if (!evidence.run) return notMeasured(NO_RUN);
  const known = knownOf(area, area.publicFunctions);
  const ids = new Set(known.map((fn) => fn.id));
  const tested = new Set(known.map((fn) => fn.id).filter((id) => credited.functions.has(id)));
  const bodies = area.mutants.filter((mutant) => mutant.family === 'body' && tested.has(mutant.functionId ?? ''));
  const share = judgedShare(evidence, 'body');
  const isSample = (share < 1 || isSpotCheck(evidence)) && tested.size > 0;
  // The emptied bodies of a sample stand for all tested functions.
  const scale = isSample ? tested.size / weightOf(bodies) : 1;
  const weights = new Map(bodies.map((mutant) => [mutant.id, mutant.weight * scale]));
  const note = isSample ? `${bodies.length} of the ${tested.size} tested ones were emptied` : undefined;
  const untested = known.length - tested.size;
  return withUnmeasured(area, area.publicFunctions.length - known.length + countUnread(area, 'public-function'), {
    measured: note ? 'estimated' : 'yes',
    total: known.length,
    note,
    charge({ subjectId: item, mutantId }) {
      const weight = mutantId === undefined ? 1 : weights.get(mutantId);
      return item !== undefined && ids.has(item) && weight !== undefined ? { item, weight } : null;
    },
    margin:
      share < 1 && bodies.length > 0
        ? (rate) =>
            (marginOf(Math.max(0, rate * known.length - untested) / tested.size, [...weights.values()], share) *
              tested.size) /
            known.length
        : undefined,
  });
}

function sitesOfKind(area: Area, kind: Site['kind']): Denominator {
  if (!area.observed.evidence.run) return notMeasured(NO_RUN);
  const all = area.sites.filter((site) => site.kind === kind);
  const known = knownOf(area, all);
  return withUnmeasured(area, all.length - known.length + countUnread(area, kind), {
    measured: 'yes',
    total: known.length,
    charge: (entry) => once(entry.subjectId),
  });
}

/** So that one stray survivor of a small change costs a point a criterion, and not all five. */
const PAD_CHANGE_TO = 5;

function allMutants({ mutants, observed }: Area, family: Family): Denominator {
  const byId = new Map(mutants.map((mutant) => [mutant.id, mutant]));
  // The emptied body of a function that no effective test runs has no finding but the function's.
  const bodies = new Map(mutants.filter((each) => each.family === 'body').map((each) => [each.functionId, each]));
  return {
    measured: 'estimated',
    total: weightOf(mutants),
    isBorrowed: true,
    padTo: observed.evidence.change ? PAD_CHANGE_TO : undefined,
    note: `there are no ${family} mutants, so all mutants stand in`,
    charge({ rule, info, mutantId = '', subjectId = '' }) {
      const mutant = rule === 'untested-function' ? bodies.get(subjectId) : info.family && byId.get(mutantId);
      return mutant && isUncaught(mutant) ? { item: mutant.id, weight: mutant.weight } : null;
    },
  };
}

/** In a file that could not be read, each site of the kind `madeAt` stands for one mutant. */
function mutantsOfFamily(area: Area, family: Family, madeAt: Site['kind']): Denominator {
  const { evidence } = area.observed;
  if (!evidence.run) return notMeasured(NO_RUN);
  const judged = area.mutants.filter((mutant) => mutant.family === family);
  const unjudged = evidence.mutants.find(
    (mutant) =>
      mutant.family === family && mutant.status === 'not-measured' && !mutant.widened && area.holds(mutant.file),
  );
  if (judged.length === 0 && unjudged)
    return { ...notMeasured(`no mutant could be judged, such as the one at ${at(unjudged)}`), unmeasured: 1 };
  const unread = countUnread(area, madeAt);
  if (judged.length + unread === 0 && area.mutants.some(isUncaught) && !area.isSpared) return allMutants(area, family);

  const share = judgedShare(evidence, family);
  const weights = new Map(judged.map((mutant) => [mutant.id, mutant.weight]));
  const isSample = share < 1 && judged.length > 0;
  const sampleNote = isSample ? `from a sample of ${counted(judged.length, 'mutant')}` : undefined;
  const note = isSpotCheck(evidence) && judged.length > 0 ? 'in the most critical functions only' : sampleNote;
  return withUnmeasured(area, unread, {
    measured: note ? 'estimated' : 'yes',
    total: weightOf(judged),
    note,
    charge({ mutantId: item = '' }) {
      const weight = weights.get(item);
      return weight === undefined ? null : { item, weight };
    },
    margin: isSample ? (rate) => marginOf(rate, [...weights.values()], share) : undefined,
  });
}

/** So that one slip in a suite of three tests is not a third of the suite. */
const PAD_TO = 10;

function effectiveOf(area: Area): ObservedTest[] {
  return area.tests.filter((test) => test.kind === 'effective');
}

function ofTests(area: Area, tests: ObservedTest[]): Denominator {
  const bodies = new Map(tests.map((test) => [test.id, test.bodyHash]));
  return {
    measured: 'yes',
    total: countTests(tests) + area.unreadTests.length,
    padTo: PAD_TO,
    charge: ({ testId, id }) => once(testId === undefined ? id : bodies.get(testId)),
  };
}

function allTests(area: Area): Denominator {
  return ofTests(area, area.tests);
}

/** Ineffective tests are left out, so that adding them dilutes nothing. */
function effectiveTests(area: Area): Denominator {
  return ofTests(area, effectiveOf(area));
}

function testFiles(area: Area, isChecked: (file: string) => boolean = () => true): Denominator {
  const files = [
    ...groupBy(
      effectiveOf(area).filter((test) => isChecked(test.file)),
      (test) => test.file,
    ),
  ];
  files.sort(([aFile, a], [bFile, b]) => countTests(b) - countTests(a) || byText(aFile, bFile));
  // A file of nothing but copies does not count.
  const bodies = new Set<string>();
  let total = 0;
  for (const [, tests] of files) {
    if (tests.some((test) => !bodies.has(test.bodyHash))) total += 1;
    for (const test of tests) bodies.add(test.bodyHash);
  }
  return { measured: 'yes', total, padTo: PAD_TO, charge: (entry) => once(entry.file) };
}

function reorderedFiles(area: Area): Denominator {
  const { independence, leftOut, run } = area.observed.evidence;
  if (!independence)
    return area.tests.length === 0 && run
      ? testFiles(area)
      : notMeasured(run ? 'the tests were not reordered' : NO_RUN);
  if (!leftOut?.independenceFiles) return testFiles(area);
  const checked = new Set(independence.filesChecked);
  const note = `the budget left out ${counted(leftOut.independenceFiles, 'file')}`;
  return { ...testFiles(area, (file) => checked.has(file)), measured: 'estimated', note };
}

function testsRunAlone(area: Area): Denominator {
  const { independence, run } = area.observed.evidence;
  const denominator = effectiveTests(area);
  if (!independence)
    return area.tests.length === 0 && run ? denominator : notMeasured(run ? 'no test ran alone' : NO_RUN);
  const alone = independence.testsRunAlone;
  if (alone >= denominator.total) return denominator;
  if (alone === 0)
    return {
      ...denominator,
      measured: 'estimated',
      note: 'no test ran alone; reordering shows the tests that need another',
    };
  return { ...denominator, measured: 'estimated', total: alone, note: `${alone} of ${denominator.total} ran alone` };
}

/** What each criterion's rate is a share of. */
export const DENOMINATORS: Record<CriterionId, (area: Area) => Denominator> = {
  public_functions_tested: publicFunctions,
  edge_cases_tested: (area) => sitesOfKind(area, 'edge'),
  error_conditions_tested: (area) => sitesOfKind(area, 'error'),
  boundary_values_tested: (area) => sitesOfKind(area, 'boundary'),
  no_trivial_tests: allTests,
  behavior_not_implementation: allTests,
  single_purpose: effectiveTests,
  descriptive_names: effectiveTests,
  aaa_pattern: effectiveTests,
  no_order_dependency: reorderedFiles,
  no_shared_mutable_state: testFiles,
  isolation: testsRunAlone,
  proper_scoping: testFiles,
  catch_logic_inversions: (area) => mutantsOfFamily(area, 'logic', 'branch'),
  catch_boundary_errors: (area) => mutantsOfFamily(area, 'boundary', 'boundary'),
  catch_removed_validation: (area) => mutantsOfFamily(area, 'guard', 'error'),
  no_magic_values: effectiveTests,
  meaningful_test_data: effectiveTests,
  appropriate_dry: effectiveTests,
};
