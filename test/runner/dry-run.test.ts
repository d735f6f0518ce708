import { describe, expect, test } from 'vitest';
import {
  allProbesHit,
  errorsOutsideTests,
  failedOutsideTests,
  limitsFor,
  NO_JOURNAL,
  probesIn,
  sameCounts,
  sameStates,
  testRef,
  WHOLE_FILE,
} from '../../src/runner/dry-run.js';

const IMPORT_ERROR = { message: 'Cannot find module zones.js' };
const resultWith = (fields) => ({ end: 'done', errors: [], tests: [], outside: [], ...fields });

test.each([
  { factor: undefined, patienceMs: 8000, extraMemoryMb: 90 },
  { factor: 2, patienceMs: 16_000, extraMemoryMb: 180 },
])('a trial may take seven seconds and five times the usual time, all times $factor', ({ factor, ...limits }) => {
  expect(limitsFor({ result: { ms: 200, memoryMb: 90 } }, factor)).toEqual({ ...limits, waitsForExit: true });
});

test.each([
  { index: 0, line: 12, name: 'fares > are free for children' },
  { index: 1, line: 1, name: 'has no known line' },
  { index: WHOLE_FILE, line: 1, name: '' },
])('test $index is referred to by line $line and its titles', ({ index, line, name }) => {
  const tests = [
    { line: 12, path: ['fares', 'are free for children'] },
    { line: 0, path: ['has no known line'] },
  ];
  expect(testRef({ file: { file: 'fare.test.js' }, result: { tests } }, index)).toEqual({
    id: expect.any(String),
    file: 'fare.test.js',
    line,
    name,
  });
});

describe('the id of a test', () => {
  const idsOf = (paths, file = { file: 'fare.test.js', project: '' }) => {
    const tests = paths.map((path, index) => ({ path, line: index + 1 }));
    return tests.map((_, index) => testRef({ file, result: { tests } }, index).id);
  };

  test('stays when other tests come before it', () => {
    expect(idsOf([['is new'], ['is free']])[1]).toBe(idsOf([['is free']])[0]);
  });

  test('differs between namesakes, suites, files and projects', () => {
    const ids = [
      ...idsOf([['fare > is free'], ['fare > is free'], ['fare', 'is free']]),
      ...idsOf([['fare', 'is free']], { file: 'toll.test.js', project: '' }),
      ...idsOf([['fare', 'is free']], { file: 'fare.test.js', project: 'shop' }),
    ];
    expect(new Set(ids).size).toBe(5);
  });
});

test.each([
  { counts: [4, 100, 7, 1], probes: [4, 7] },
  { counts: undefined, probes: [] },
])('the probes in the counts $counts are $probes', ({ counts, probes }) => {
  expect(probesIn(counts)).toEqual(probes);
});

test('a run has hit the probes of its imports, its child processes and its tests', () => {
  const [atImport, inChild, inTest] = [3, 5, 8];
  const result = resultWith({
    counts: [atImport, 1],
    outside: [inChild],
    tests: [{ counts: [inTest, 2, atImport, 1] }, {}],
  });
  expect(allProbesHit(result)).toEqual(new Set([atImport, inChild, inTest]));
});

test.each([
  { end: 'done', errors: [], failed: false, messages: [] },
  { end: 'done', errors: [IMPORT_ERROR], failed: true, messages: [IMPORT_ERROR.message] },
  { end: 'died', errors: [IMPORT_ERROR], failed: true, messages: [IMPORT_ERROR.message] },
  { end: 'died', errors: [], failed: true, messages: ['The worker exited before the test file finished.'] },
  { end: 'hung', errors: [], failed: true, messages: ['The test file never finished.'] },
  { end: 'endless-loop', errors: [], failed: true, messages: ['The test file ran into an endless loop.'] },
  { end: 'out-of-memory', errors: [], failed: true, messages: ['The test file ran out of memory.'] },
])('outside its tests, a run that ends as $end reports $messages', ({ end, errors, failed, messages }) => {
  const result = resultWith({ end, errors });
  expect([failedOutsideTests(result), errorsOutsideTests(result)]).toEqual([failed, messages]);
});

test.each([
  ['only its time', { ms: 40 }, true],
  ['its end', { end: 'hung' }, false],
  ['an error outside the tests', { errors: [IMPORT_ERROR] }, false],
  ['the state of a test', { tests: [{ state: 'failed' }] }, false],
])('whether a run that differs in %s has the same states', (_, difference, same) => {
  const first = resultWith({ tests: [{ state: 'passed' }] });
  expect(sameStates(first, { ...first, ...difference })).toBe(same);
});

test.each([
  ['only its time', { ms: 40 }, true],
  ['a count at import', { counts: [0, 2] }, false],
  ['having no counts at import', { counts: undefined }, false],
  ['which test hit a probe', { tests: [{}, { counts: [1, 1] }] }, false],
])('whether a run that differs in %s has the same counts', (_, difference, same) => {
  const first = resultWith({ counts: [0, 1], tests: [{ counts: [1, 1] }, {}] });
  expect(sameCounts(first, { ...first, ...difference })).toBe(same);
});

test('without a journal, nothing is remembered', () => {
  const { get, set } = NO_JOURNAL;
  set('fare.test.js', 'passed');
  expect(get('fare.test.js')).toBe(undefined);
});
