import { describe, expect, test } from 'vitest';
import { change, failure, fn, mutant, mutants, NOT_RUN, site, SOURCE, TEST_FILE, tests } from './evidence.js';
import { issuesOf, reviewOf } from './review.js';

function baselineOf(project, rule) {
  return issuesOf(reviewOf(project), rule).map(({ id }) => id);
}

const rulesMended = (baseline, project) =>
  reviewOf({ ...project, baseline }).baseline.mended.map((id) => id.split(':')[0]);
const editing = (file) => change({ lines: { [file]: [[3, 3]] } });

describe('a known survivor that is no longer found', () => {
  test.each([
    ['is mended after a full review', {}, ['uncaught-inversion']],
    ['stays after a sample', { depth: 'standard' }, []],
    ['stays when the budget ended', { leftOut: { mutants: 1, independenceFiles: 0 } }, []],
    ['stays when some mutant could not be judged', { mutants: mutants(1, 'guard', 'not-measured') }, []],
    ['stays after a review of one project', { only: { projects: ['unit'] } }, []],
    ['stays after a recheck that catches it', { only: { mutant: 'm' }, mutants: [mutant('m', 'logic', 'killed')] }, []],
    ['stays after one shard', { mode: 'shard' }, []],
    ['stays when the suite will not run', { ...NOT_RUN, failure: failure('will-not-run') }, []],
  ])('%s', (_, project, mended) => {
    expect(
      rulesMended(baselineOf({ mutants: [mutant('m', 'logic', 'survived')] }, 'uncaught-inversion'), project),
    ).toEqual(mended);
  });
});

describe('known gaps in coverage that are no longer found', () => {
  const code = { functions: [fn('admit', { isPublic: false }), fn('price')], sites: [site('adult', 'boundary')] };
  const taking = (takes) => tests(1, 'sound', { takes });

  test.each([
    [
      'are mended when the code is gone, even after a sample',
      { depth: 'standard' },
      ['untested-boundary', 'untested-function'],
    ],
    [
      'are mended under a change only where a test takes them',
      { ...code, tests: taking(['adult']), change: editing(SOURCE) },
      ['untested-boundary'],
    ],
    ['stay when the tests of their file ran without probes', { ...code, tests: taking(null) }, []],
  ])('%s', (_, project, mended) => {
    expect(rulesMended(baselineOf({ ...code, tests: taking(['admit']) }), project)).toEqual(mended);
  });
});

test.each([
  [TEST_FILE, ['weak-assertion']],
  [SOURCE, []],
])('a change to %s shows these faults of a test to be mended: %j', (file, mended) => {
  expect(rulesMended(baselineOf({ tests: tests(1, 'weak') }, 'weak-assertion'), { change: editing(file) })).toEqual(
    mended,
  );
});

test('an entry that is no issue id is offered for removal', () => {
  expect(reviewOf({ baseline: ['left by hand'] }).baseline).toEqual({
    known: 0,
    mended: ['left by hand'],
    score_without_known: 100,
  });
});

test('an auto-fail of known debt says that it does not block', () => {
  const project = { tests: tests(1, 'weak') };
  expect(reviewOf({ ...project, baseline: baselineOf(project) }).auto_fail[1].evidence).toBe(
    '1 of 1 test is ineffective. The baseline accepts this as known debt, so it does not block.',
  );
});
