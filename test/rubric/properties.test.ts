import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import { evidenceOf, fn, mutant, site, tests, times } from './evidence.js';
import { criteriaOf, issuesOf } from './review.js';

const RUNS = { seed: 20, numRuns: 20 };
const functions = times(6, (index) => fn(`f${index}`, { line: index + 1 }));
const sites = times(9, (index) => site(`s${index}`, ['edge', 'error', 'boundary'][index % 3], { line: index + 1 }));

const anyTest = fc.record({
  kind: fc.constantFrom('sound', 'sound', 'sound', 'weak', 'hollow', 'private', 'throwing', 'type'),
  isVague: fc.boolean(),
  file: fc.constantFrom('test/a.test.ts', 'test/b.test.ts'),
  takes: fc.subarray([...functions, ...sites].map(({ id }) => id)),
});
const anyMutant = fc.record({
  family: fc.constantFrom('logic', 'boundary', 'guard', 'other'),
  status: fc.constantFrom('killed', 'killed', 'survived', 'no-coverage', 'timeout', 'ignored'),
  weight: fc.integer({ min: 1, max: 4 }),
});
const anyProject = fc
  .record({
    suite: fc.array(anyTest, { minLength: 1, maxLength: 24, size: 'max' }),
    judged: fc.array(anyMutant, { maxLength: 60, size: 'max' }),
  })
  .map(({ suite, judged }) => ({
    functions,
    sites,
    tests: suite.map((spec, index) => ({
      ...spec,
      item: `loaf ${index}`,
      title: spec.isVague ? 'works' : `prices loaf number ${index} by its name`,
    })),
    mutants: judged.map(({ family, status, weight }, index) => mutant(`m${index}`, family, status, { weight })),
  }));

const scoreOf = (project) => decide(evidenceOf(project)).result.score;

test('points follow the formula from the rate that the review states', () => {
  fc.assert(
    fc.property(anyProject, (project) => {
      for (const { id, points_earned, points_possible, rate, zero_at } of criteriaOf(decide(evidenceOf(project)))) {
        const free = id.startsWith('catch_') ? 0.1 : 0;
        const kept = Math.min(1, Math.max(0, 1 - (rate - free) / (zero_at - free)));
        const mostThatRoundingMoves = 0.500001;
        expect(Math.abs(points_earned - points_possible * kept)).toBeLessThanOrEqual(mostThatRoundingMoves);
      }
    }),
    RUNS,
  );
});

test('every criterion that lost points lists an issue', () => {
  fc.assert(
    fc.property(anyProject, (project) => {
      const unexplained = criteriaOf(decide(evidenceOf(project))).filter(
        (each) => each.points_earned < each.points_possible && each.issues.length === 0,
      );
      expect(unexplained).toEqual([]);
    }),
    RUNS,
  );
});

test('a review is approved exactly when it reaches the threshold with no critical issue', () => {
  fc.assert(
    fc.property(anyProject, fc.integer({ min: 40, max: 90 }), (project, threshold) => {
      const review = decide(evidenceOf({ ...project, threshold }));
      const passes =
        review.result.score >= threshold && issuesOf(review).every(({ priority }) => priority !== 'critical');
      expect(review.result.decision).toBe(passes ? 'APPROVED' : 'IMPROVE');
    }),
    RUNS,
  );
});

test('a baseline of all findings approves any suite and keeps its score', () => {
  fc.assert(
    fc.property(anyProject, (project) => {
      const evidence = evidenceOf(project);
      const before = decide(evidence);
      const after = decide({ ...evidence, baseline: issuesOf(before).map(({ id }) => id) });
      expect(after.result).toMatchObject({ score: before.result.score, decision: 'APPROVED' });
    }),
    RUNS,
  );
});

test('catching one more mutant lowers no score', () => {
  fc.assert(
    fc.property(anyProject, (project) => {
      const survivor = project.mutants.find(({ status }) => status === 'survived');
      const better = project.mutants.map((each) => (each === survivor ? { ...each, status: 'killed' } : each));
      expect(scoreOf({ ...project, mutants: better })).toBeGreaterThanOrEqual(scoreOf(project));
    }),
    RUNS,
  );
});

test.each([
  [
    'copying the sound tests to a new file',
    (suite) => [
      ...suite,
      ...suite.filter(({ kind }) => kind === 'sound').map((spec) => ({ ...spec, file: 'test/c.test.ts' })),
    ],
  ],
  [
    'repeating every test under a good name',
    (suite) => [...suite, ...suite.map((spec, index) => ({ ...spec, title: `prices copy ${index} by its name` }))],
  ],
  [
    'adding tests that reach everything and assert nothing',
    (suite) => [...suite, ...tests(20, 'hollow', { takes: [...functions, ...sites].map(({ id }) => id) })],
  ],
  [
    'putting "empty" and "null" in titles',
    (suite) => suite.map((spec) => ({ ...spec, title: `${spec.title} empty null` })),
  ],
])('%s raises no score', (_, game) => {
  fc.assert(
    fc.property(anyProject, (project) => {
      expect(scoreOf({ ...project, tests: game(project.tests) })).toBeLessThanOrEqual(scoreOf(project));
    }),
    RUNS,
  );
});

test('the order of the evidence changes nothing', () => {
  fc.assert(
    fc.property(anyProject, (project) => {
      const evidence = evidenceOf(project);
      const reversed = {
        ...evidence,
        mutants: evidence.mutants.toReversed(),
        testFiles: evidence.testFiles.toReversed(),
        sources: evidence.sources.map((source) => ({
          ...source,
          functions: source.functions.toReversed(),
          sites: source.sites.toReversed(),
        })),
        run: {
          ...evidence.run,
          files: evidence.run.files.toReversed().map((file) => ({ ...file, tests: file.tests.toReversed() })),
        },
      };
      expect(decide(reversed)).toEqual(decide(evidence));
    }),
    RUNS,
  );
});
