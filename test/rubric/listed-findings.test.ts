import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import { change, evidenceOf, site, SOURCE, TEST_FILE, tests, waiver } from './evidence.js';
import { criterion, issuesOf, reviewOf } from './review.js';

describe('a waiver', () => {
  test('covers its first and last line and no others', () => {
    const sites = [4, 5, 7, 8].map((line) => site(`line ${line}`, 'boundary', { line }));
    const review = reviewOf({ sites, waivers: [waiver('boundary', { fromLine: 5, toLine: 7 })] });
    expect(issuesOf(review).map(({ waived }) => waived)).toEqual([
      undefined,
      'cannot happen',
      'cannot happen',
      undefined,
    ]);
  });

  test.each([
    [waiver('boundary', { reason: '' }), 'The waiver of `boundary` gives no reason'],
    [waiver('boundry'), 'The waiver names `boundry`, which is no rule, criterion or mutant family'],
    [waiver(''), 'The waiver names no rule, criterion or mutant family'],
  ])('%j is told why it waives nothing', (given, why) => {
    expect(issuesOf(reviewOf({ waivers: [given] }))).toMatchObject([
      { type: 'config', description: `${why}, so it waives nothing.` },
    ]);
  });

  test.each([
    ['is valid', { waivers: [waiver('boundary')] }, ['boundary']],
    ['lies outside the change', { waivers: [waiver('boundry')], change: change() }, []],
  ])('that %s raises no issue', (_, project, listed) => {
    const review = reviewOf(project);
    expect([issuesOf(review), review.waivers.map(({ target }) => target)]).toEqual([[], listed]);
  });
});

test('findings that look alike get ids of their own', () => {
  const review = reviewOf({ waivers: [waiver('boundry', { line: 1 }), waiver('boundry', { line: 2 })] });
  expect(new Set(issuesOf(review).map(({ id }) => id)).size).toBe(2);
});

test('only the finding that makes a test ineffective is proof of AF-002', () => {
  const review = reviewOf({ tests: tests(1, 'weak', { state: 'failed' }) });
  expect(issuesOf(review).map(({ rule, auto_fail }) => [rule, auto_fail])).toEqual([
    ['failing-test', undefined],
    ['weak-assertion', 'AF-002'],
    ['unverified-behavior', undefined],
  ]);
});

test.each([
  [TEST_FILE, ['weak-assertion']],
  [SOURCE, []],
])('a change to line 3 of %s that leaves a weak test as it was lists %j', (file, rules) => {
  const evidence = evidenceOf({ tests: tests(1, 'weak'), change: change({ lines: { [file]: [[3, 3]] } }) });
  expect(issuesOf(decide(evidence)).map(({ rule }) => rule)).toEqual(rules);
});

test.each([
  [2, 1, ['focused-test']],
  [3, 0, []],
])('a change to line %i of a file whose line 2 focuses a suite is charged with %i of %j', (line, count, rules) => {
  const evidence = evidenceOf({ change: change({ lines: { [TEST_FILE]: [[line, line]] } }) });
  evidence.testFiles[0].focused = [{ line: 2, text: 'describe.only' }];
  const review = decide(evidence);
  expect([criterion(review, 'proper_scoping').count, issuesOf(review).map(({ rule }) => rule)]).toEqual([count, rules]);
});

test('the scope says what narrowed the review', () => {
  const review = reviewOf({
    sites: [site('a', 'edge'), site('b', 'edge', { file: 'src/door.ts' })],
    change: change({ lines: { [SOURCE]: [[1, 1]] } }),
    shard: { index: 1, total: 2, fingerprint: 'f1' },
    leftOut: { mutants: 3, independenceFiles: 4 },
    ruleSettings: { 'vague-name': 'off', 'slow-test': 'low', 'magic-number': 'off' },
    unmeasured: [
      { file: 'src/Till.vue', why: 'a component', logic: [] },
      { file: 'src/Door.vue', why: 'a component', logic: [] },
    ],
  });
  expect(review.scope).toEqual({
    mode: 'review',
    depth: 'full',
    commit: null,
    since: { ref: 'main', base: 'abc' },
    projects: null,
    mutant: null,
    shard: { index: 1, total: 2 },
    left_out: { mutants: 3, independence_files: 4 },
    rules_off: ['magic-number', 'vague-name'],
    containment: ['guard'],
    source_files: [SOURCE],
    test_files: [],
    not_measured: [
      { file_path: 'src/Door.vue', why: 'a component' },
      { file_path: 'src/Till.vue', why: 'a component' },
    ],
  });
});
