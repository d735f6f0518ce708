import { byText } from '../../project/paths.js';
import type { ObservedTest } from '../../rules/evidence/observations.js';
import { counted } from '../../rules/evidence/wording.js';
import { groupBy } from '../collections.js';
import { countTests, type Part } from '../part.js';
import { type Census, notMeasured, once } from './census.js';
import { NO_RUN } from './of-code.js';

/** So that one slip in a suite of three tests is not a third of the suite. */
const PAD_TO = 10;

function effectiveOf(part: Part): ObservedTest[] {
  return part.tests.filter((test) => test.kind === 'effective');
}

function ofTests(part: Part, tests: ObservedTest[]): Census {
  const bodies = new Map(tests.map((test) => [test.id, test.bodyHash]));
  return {
    measured: 'yes',
    total: countTests(tests) + part.unreadTests.length,
    padTo: PAD_TO,
    charge: ({ testId, id }) => once(testId === undefined ? id : bodies.get(testId)),
  };
}

export function allTests(part: Part): Census {
  return ofTests(part, part.tests);
}

/** Ineffective tests are left out, so that adding them dilutes nothing. */
export function effectiveTests(part: Part): Census {
  return ofTests(part, effectiveOf(part));
}

export function testFiles(part: Part, isChecked: (file: string) => boolean = () => true): Census {
  const files = [
    ...groupBy(
      effectiveOf(part).filter((test) => isChecked(test.file)),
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

export function reorderedFiles(part: Part): Census {
  const { independence, leftOut, run } = part.observed.evidence;
  if (!independence)
    return part.tests.length === 0 && run
      ? testFiles(part)
      : notMeasured(run ? 'the tests were not reordered' : NO_RUN);
  if (!leftOut?.independenceFiles) return testFiles(part);
  const checked = new Set(independence.filesChecked);
  const note = `the budget left out ${counted(leftOut.independenceFiles, 'file')}`;
  return { ...testFiles(part, (file) => checked.has(file)), measured: 'estimated', note };
}

export function testsRunAlone(part: Part): Census {
  const { independence, run } = part.observed.evidence;
  const census = effectiveTests(part);
  if (!independence) return part.tests.length === 0 && run ? census : notMeasured(run ? 'no test ran alone' : NO_RUN);
  const alone = independence.testsRunAlone;
  if (alone >= census.total) return census;
  if (alone === 0)
    return {
      ...census,
      measured: 'estimated',
      note: 'no test ran alone; reordering shows the tests that need another',
    };
  return { ...census, measured: 'estimated', total: alone, note: `${alone} of ${census.total} ran alone` };
}
