import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import {
  CAUGHT_ELSEWHERE,
  evidenceOf,
  failure,
  fn,
  mutant,
  mutants,
  site,
  tests,
  times,
  waiver,
  withInstability,
} from './evidence.js';
import { codesOf, criterion, issuesOf, triggered } from './review.js';

const inverted = (count) => [...mutants(count, 'logic', 'survived'), ...CAUGHT_ELSEWHERE];

describe('what blocks', () => {
  test.each([
    [1, '1 critical issue must be mended: Inverted logic goes unnoticed (src/till.ts:1).'],
    [2, '2 critical issues must be mended: Inverted logic goes unnoticed (src/till.ts:1 and 1 more).'],
  ])('is named in the reasoning, for %i survivors', (survivors, sentence) => {
    expect(decide(evidenceOf({ mutants: inverted(survivors), strict: true })).result.reasoning).toContain(sentence);
  });

  test.each([
    [95, 'APPROVED'],
    [96, 'IMPROVE'],
  ])('a score of 95 against a threshold of %i is %s', (threshold, decision) => {
    expect(decide(evidenceOf({ mutants: inverted(1), threshold })).result).toMatchObject({ score: 95, decision });
  });

  test.each([
    { survivors: 2, strict: false, code: 'EPI-GRN/M' },
    { survivors: 3, strict: false, code: 'EPI-GRN/H' },
    { survivors: 1, strict: true, code: 'EPI-GRN/H' },
  ])('$survivors inversions behind no points, with strict $strict, are $code', ({ survivors, strict, code }) => {
    expect(codesOf(decide(evidenceOf({ mutants: inverted(survivors), strict })), 'uncaught-inversion')[0]).toBe(code);
  });

  test.each([
    [6, 'APPROVED', 'adding unit tests'],
    [7, 'IMPROVE', 'judged as unit tests are'],
  ])(
    'an integration-only suite that catches 2 mutants and misses %i that it reaches is %s',
    (missed, decision, notice) => {
      const evidence = evidenceOf({ mutants: [...inverted(missed), ...mutants(9, 'other', 'no-coverage')] });
      evidence.testFiles[0].layer = 'integration';
      expect(decide(evidence)).toMatchObject({ result: { decision }, notices: [expect.stringContaining(notice)] });
    },
  );

  test('a failing test blocks even when its rule is off', () => {
    const evidence = evidenceOf({
      tests: tests(1, 'sound', { state: 'failed' }),
      ruleSettings: { 'failing-test': 'off' },
    });
    expect(decide(evidence).result.decision).toBe('IMPROVE');
  });

  test('no tests score 0', () => {
    const review = decide(evidenceOf({ tests: [], run: null, independence: null, failure: failure('no-tests') }));
    expect([review.result.score, review.result.decision, triggered(review)]).toEqual([0, 'IMPROVE', ['AF-001']]);
  });

  test('a suite that will not run gets no mutation points, and mending it comes first', () => {
    const review = decide(evidenceOf({ run: null, independence: null, failure: failure('will-not-run') }));
    expect([review.result.decision, review.categories[3].score, review.fixes[0].fix]).toEqual([
      'IMPROVE',
      0,
      'Run npm install.',
    ]);
  });
});

describe('rule settings', () => {
  test.each([
    { setting: 'off', score: 100, codes: [] },
    { setting: 'low', score: 95, codes: ['EPI-GRN/L', 'EPI-GRN/L', 'EPI-GRN/L'] },
  ])('$setting leaves $score points and blocks nothing', ({ setting, score, codes }) => {
    const review = decide(evidenceOf({ mutants: inverted(3), ruleSettings: { 'uncaught-inversion': setting } }));
    expect([review.result.score, review.result.decision, codesOf(review, 'uncaught-inversion')]).toEqual([
      score,
      'APPROVED',
      codes,
    ]);
  });

  test('high makes one finding block', () => {
    const review = decide(evidenceOf({ sites: [site('a', 'edge')], ruleSettings: { 'untested-edge-case': 'high' } }));
    expect(review.result.decision).toBe('IMPROVE');
  });
});

describe('waivers', () => {
  const withWaiver = (given, line = 5) =>
    decide(evidenceOf({ sites: [site('a', 'boundary', { line })], waivers: [given] }));

  test.each(['untested-boundary', 'boundary_values_tested', 'boundary'])(
    '%s keeps the finding listed at no cost',
    (target) => {
      expect(criterion(withWaiver(waiver(target)), 'boundary_values_tested')).toMatchObject({
        points_earned: 5,
        issues: [{ waived: 'cannot happen' }],
      });
    },
  );

  test.each([
    ['has no reason', waiver('boundary', { reason: '' }), 5],
    ['names another family', waiver('logic'), 5],
    ['covers another line', waiver('boundary'), 6],
  ])('one that %s waives nothing', (_, given, line) => {
    expect(withWaiver(given, line).result.score).toBe(95);
  });

  test('a misspelt target is told the nearest right one', () => {
    expect(issuesOf(withWaiver(waiver('boundry')), 'invalid-waiver')[0].fix).toContain(
      'test-architect-ignore boundary:',
    );
  });
});

describe('the baseline', () => {
  const idsIn = (evidence) => issuesOf(decide(evidence)).map(({ id }) => id);
  const debt = (count, line = 1) =>
    evidenceOf({
      functions: times(count, (index) => fn(`f${index}`, { line })),
      tests: tests(4, 'hollow'),
      threshold: 95,
    });

  test('changes the decision and keeps the true score, though lines moved', () => {
    const review = decide({ ...debt(4, 30), baseline: idsIn(debt(4)) });
    expect(review).toMatchObject({
      result: { score: 75, decision: 'APPROVED' },
      baseline: { score_without_known: 100, mended: [] },
    });
  });

  test('marks an auto-fail of known debt', () => {
    expect(decide({ ...debt(4), baseline: idsIn(debt(4)) }).auto_fail[0]).toMatchObject({
      triggered: true,
      baselined: true,
    });
  });

  test('lets new findings block', () => {
    expect(decide({ ...debt(9), baseline: idsIn(debt(4)) }).result.decision).toBe('IMPROVE');
  });

  test('reports what was mended', () => {
    expect(decide({ ...debt(3), baseline: idsIn(debt(4)) }).baseline.mended).toEqual([
      expect.stringMatching(/^untested-function:/),
    ]);
  });

  test('calls a mutant mended only when this review tried it', () => {
    const [tried, untried] = ['a', 'b'].map(
      (id) => idsIn(evidenceOf({ mutants: [mutant(id, 'logic', 'survived')] }))[0],
    );
    const review = decide(
      evidenceOf({ mutants: [mutant('a', 'logic', 'killed')], depth: 'standard', baseline: [tried, untried] }),
    );
    expect(review.baseline.mended).toEqual([tried]);
  });

  test('cannot excuse a failing test', () => {
    const failing = withInstability(evidenceOf(), { kind: 'always-fails' });
    expect(decide({ ...failing, baseline: idsIn(failing) }).result.decision).toBe('IMPROVE');
  });
});

describe('reviews without a score', () => {
  test.each([
    ['static', null],
    ['shard', null],
    ['nothing', 'APPROVED'],
  ])('mode %s decides %s', (mode, decision) => {
    expect(decide(evidenceOf({ mode })).result).toMatchObject({ score: null, decision });
  });

  test.each([
    [8, 'APPROVED'],
    [7, null],
  ])('2 unjudged mutants beside %i judged ones decide %s', (judged, decision) => {
    const tried = [...mutants(2, 'logic', 'not-measured'), ...mutants(judged, 'logic', 'killed')];
    expect(decide(evidenceOf({ mutants: tried })).result.decision).toBe(decision);
  });

  test.each([
    [30, 'APPROVED'],
    [29, null],
  ])('a budget that ends after %i of 100 mutants decides %s', (judged, decision) => {
    const population = { logic: 100, boundary: 0, guard: 0, body: 0, other: 0 };
    const leftOut = { mutants: 100 - judged, independenceFiles: 0 };
    expect(
      decide(evidenceOf({ mutants: mutants(judged, 'logic', 'killed'), population, leftOut })).result.decision,
    ).toBe(decision);
  });

  test('a budget that ends before lost kills are looked for decides nothing', () => {
    expect(
      decide(evidenceOf({ leftOut: { mutants: 0, independenceFiles: 0, lostKills: true } })).result.decision,
    ).toBeNull();
  });

  test.each([
    ['killed', 'APPROVED', 0],
    ['survived', 'IMPROVE', 1],
    ['not-measured', null, 0],
  ])('one mutant that is %s decides %s, whatever else is wrong', (status, decision, critical) => {
    const review = decide(
      evidenceOf({ functions: [fn('price')], mutants: [mutant('m', 'other', status)], only: { mutant: 'm' } }),
    );
    expect(review).toMatchObject({
      result: { score: null, decision },
      summary: { total_issues: critical, by_priority: { critical } },
    });
  });
});

describe('a monorepo', () => {
  const packages = ['app', 'money', 'old'].map((name) => ({ name: `@shop/${name}`, dir: `packages/${name}` }));
  const money = times(9, (index) => fn(`money${index}`, { file: 'packages/money/index.ts' }));
  const shop = (rest) =>
    evidenceOf({
      packages,
      functions: [...money, fn('forgotten', { file: 'packages/old/index.ts' })],
      tests: tests(1, 'sound', { file: 'packages/app/app.test.ts', takes: money.map(({ id }) => id) }),
      ...rest,
    });

  test('credits one package with the tests of another', () => {
    expect(decide(shop({})).packages.map(({ name, score, decision }) => [name, score, decision])).toEqual([
      ['@shop/app', 100, 'APPROVED'],
      ['@shop/money', 100, 'APPROVED'],
      ['@shop/old', 90, 'IMPROVE'],
    ]);
  });

  test('fails as a whole when one package does', () => {
    expect(decide(shop({})).result).toMatchObject({
      score: 98,
      decision: 'IMPROVE',
      reasoning: expect.stringContaining('@shop/old'),
    });
  });

  test('judges only the selected package', () => {
    expect(decide(shop({ only: { projects: ['@shop/money'] } }))).toMatchObject({
      result: { score: 100, decision: 'APPROVED' },
      packages: [{ name: '@shop/money' }],
    });
  });
});

test('waivers are listed by file and line, whatever order they were read in', () => {
  const waivers = [{ file: 'src/zone.ts', line: 1 }, { line: 9 }, { line: 2 }].map((place) => ({
    ...waiver('logic'),
    ...place,
  }));
  expect(
    decide(evidenceOf({ waivers })).waivers.map(({ file_path, line_number }) => `${file_path}:${line_number}`),
  ).toEqual(['src/till.ts:2', 'src/till.ts:9', 'src/zone.ts:1']);
});

test('the counts of a suite tell passed, failed and skipped tests apart', () => {
  const given = [
    ...tests(3, 'sound'),
    ...tests(1, 'sound', { state: 'failed', title: 'prices rye' }),
    ...tests(2, 'sound', { state: 'skipped', file: 'test/rye.test.ts' }),
  ];
  expect(decide(evidenceOf({ tests: given })).suite).toMatchObject({ passed: 3, failed: 1, skipped: 2 });
});
