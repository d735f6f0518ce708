import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import { newerThanBaseline } from '../../src/rubric/upgrade.js';
import { observe } from '../../src/rules/evidence/observations.js';
import {
  CAUGHT_ELSEWHERE,
  change,
  evidenceOf,
  fn,
  mutant,
  mutants,
  SOURCE,
  TEST_FILE,
  tests,
  times,
} from './evidence.js';
import { issuesOf, reviewOf } from './review.js';

const OLD = { baseline: [], baselineScoring: 1 };
const CURRENT = { baseline: [], baselineScoring: 2 };
const FORCED = { engine: 'stryker', mutator: 'ConditionalExpression' };

const forced = { mutants: [...mutants(3, 'logic', 'survived', FORCED), ...CAUGHT_ELSEWHERE] };
const functions = times(4, (index) => fn(`f${index}`));
const tested = { functions, tests: tests(1, 'sound', { takes: functions.map(({ id }) => id) }) };

describe('under a baseline of scoring version 1', () => {
  test.each([
    ['forced conditions', forced, 'IMPROVE'],
    ['a criterion without mutants of its own', { mutants: mutants(5, 'other', 'survived'), threshold: 90 }, 'IMPROVE'],
    [
      'a gap that real edits show where there were no probes',
      {
        functions: [fn('price')],
        tests: tests(1, 'sound', { takes: null }),
        mutants: mutants(1, 'body', 'survived', { functionId: 'price' }),
      },
      'IMPROVE',
    ],
    ...['self', 'reading'].map((kind) => [
      `${kind} tests that lose their credit`,
      { functions, tests: tests(3, kind, { takes: functions.map(({ id }) => id) }), mutants: CAUGHT_ELSEWHERE },
      'IMPROVE',
    ]),
    [
      'code that is mostly unmeasured',
      { unmeasured: [{ file: 'Till.vue', why: 'a component', logic: ['function'] }] },
      null,
    ],
    [
      'points that are withheld',
      { ...tested, unmeasured: [{ file: 'Till.vue', why: 'a component', logic: ['boundary'] }], threshold: 95 },
      null,
    ],
  ])('%s cannot turn the decision, until the baseline is written again', (_, project, afterwards) => {
    const decisions = [OLD, CURRENT].map((baseline) => reviewOf({ ...project, ...baseline }).result.decision);
    expect(decisions).toEqual(['APPROVED', afterwards]);
  });

  test('an integration suite keeps its leniency', () => {
    const evidence = evidenceOf({ mutants: mutants(3, 'logic', 'survived') });
    evidence.testFiles[0].layer = 'integration';
    const decisions = [OLD, CURRENT].map((baseline) => decide({ ...evidence, ...baseline }).result.decision);
    expect(decisions).toEqual(['APPROVED', 'IMPROVE']);
  });

  test('the score stays true, and the report says what is spared', () => {
    const review = reviewOf({ ...forced, ...OLD });
    expect(review.result.score).toBe(95);
    expect(review.notices).toEqual([
      'The baseline was written under scoring version 1. What only version 2 can find (3 findings here) does not block until you run `test-architect baseline` again.',
    ]);
  });

  test('the report says so when only the old baseline gives a decision', () => {
    const review = reviewOf({ unmeasured: [{ file: 'Till.vue', why: 'a component', logic: ['function'] }], ...OLD });
    expect(review.notices[0]).toContain('Without that baseline there would be no decision. Over a fifth of the logic');
  });

  test('a change that turns a test into a reading of the source still loses its kill', () => {
    const uncredited = mutant('flip', 'logic', 'killed', { credited: false });
    const caughtBy = { file: TEST_FILE, line: 2, name: 'prices a loaf' };
    const review = reviewOf({
      ...OLD,
      change: change(),
      tests: tests(1, 'reading'),
      mutants: [uncredited],
      lostKills: [{ mutant: uncredited, caughtBy }],
    });
    expect(issuesOf(review, 'lost-kill').map(({ priority }) => priority)).toEqual(['critical']);
  });

  test.each(['untested-change', 'unnoticed-change', 'passes-without-change'])('%s is never spared', (id) => {
    const isNewer = newerThanBaseline(
      observe(evidenceOf({ ...OLD, functions, tests: tests(1, 'sound', { takes: null }) })),
    );
    const finding = { file: SOURCE, subjectId: 'f0' };
    expect([id, 'untested-function'].map((rule) => isNewer(finding, { id: rule }))).toEqual([false, true]);
  });

  test('a new finding that version 1 could have made still blocks', () => {
    expect(reviewOf({ mutants: mutants(3, 'logic', 'survived'), ...OLD }).result.decision).toBe('IMPROVE');
  });

  test('a forced condition that it lists under its old rule is known, and not mended', () => {
    const asBefore = forced.mutants.map((each) => (each.family === 'logic' ? { ...each, family: 'other' } : each));
    const baseline = issuesOf(reviewOf({ mutants: asBefore }), 'uncaught-mutant').map(({ id }) => id);
    const review = reviewOf({ ...forced, ...OLD, baseline });
    expect(review.baseline).toMatchObject({ known: 3, mended: [] });
    expect(review.notices[0]).toContain('0 findings here');
  });

  test('a change that brings that version in is spared nothing', () => {
    const review = reviewOf({ ...forced, ...OLD, change: change({ baselineScoringAtBase: 2 }) });
    expect(review.result.decision).toBe('IMPROVE');
  });
});
