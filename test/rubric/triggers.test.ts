import { describe, expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import {
  change,
  evidenceOf,
  failure,
  fn,
  idsOfTests,
  mutants,
  NOT_RUN,
  site,
  tests,
  times,
  waiver,
  withInstability,
  withUnreadTest,
} from './evidence.js';
import { codesOf, issuesOf, reviewOf, triggered } from './review.js';

const functions = (count) => times(count, (index) => fn(`f${index}`));
const running = (count) => tests(1, 'sound', { takes: functions(count).map(({ id }) => id) });

describe('AF-001', () => {
  test.each([
    { run: 5, expected: [] },
    { run: 4, expected: ['AF-001'] },
  ])('with $run of 10 public functions run, triggers $expected', ({ run, expected }) => {
    expect(triggered(decide(evidenceOf({ functions: functions(10), tests: running(run) })))).toEqual(expected);
  });

  test.each([
    { others: 9, core: [], expected: ['AF-001'] },
    { others: 10, core: [], expected: [] },
    { others: 10, core: ['src/pay.ts'], expected: ['AF-001'] },
  ])(
    'with one unreached file beside $others functions and core $core, triggers $expected',
    ({ others, core, expected }) => {
      const all = [...functions(others), fn('pay', { file: 'src/pay.ts' })];
      expect(triggered(decide(evidenceOf({ functions: all, tests: running(others), core })))).toEqual(expected);
    },
  );

  test.each([
    { added: 2, expected: [] },
    { added: 3, expected: ['AF-001'] },
  ])('with a change that adds $added functions and runs none, triggers $expected', ({ added, expected }) => {
    const adding = change({ addedFunctions: functions(added).map(({ id }) => id) });
    expect(triggered(reviewOf({ functions: functions(added), change: adding }))).toEqual(expected);
  });

  test('names only the first three of four unreached files', () => {
    const review = reviewOf({
      functions: ['bake', 'pay', 'sell', 'wrap'].map((name) => fn(name, { file: `src/${name}.ts` })),
    });
    const named = ['bake', 'pay', 'sell'].map(
      (name) => `No test reaches src/${name}.ts, which holds 25% of the logic.`,
    );
    expect(review.auto_fail[0].evidence).toBe(`Effective tests run 0 of 4 public functions. ${named.join(' ')}`);
  });

  test('takes having no tests as measured, though nothing ran', () => {
    const review = reviewOf({ ...NOT_RUN, tests: [], failure: failure('no-tests') });
    expect(review.auto_fail[0]).toMatchObject({ measured: true, evidence: 'There are no tests.' });
  });
});

describe('AF-002', () => {
  test.each([
    { hollow: 3, sound: 7, expected: ['AF-002'] },
    { hollow: 3, sound: 8, expected: [] },
    { hollow: 2, sound: 1, expected: [] },
    { hollow: 1, sound: 0, expected: ['AF-002'] },
  ])('with $hollow hollow and $sound sound tests, triggers $expected', ({ hollow, sound, expected }) => {
    expect(triggered(decide(evidenceOf({ tests: [...tests(hollow, 'hollow'), ...tests(sound, 'sound')] })))).toEqual(
      expected,
    );
  });

  test.each([
    { asserted: 9, crashed: 0, survived: 31, expected: ['AF-002'] },
    { asserted: 10, crashed: 0, survived: 30, expected: [] },
    { asserted: 0, crashed: 0, survived: 39, expected: [] },
    { asserted: 5, crashed: 10, survived: 25, expected: ['AF-002'] },
    { asserted: 5, crashed: 15, survived: 20, expected: [] },
    { asserted: 5, crashed: 30, survived: 5, expected: [] },
  ])(
    'with $asserted asserted, $crashed crashed and $survived surviving mutants, triggers $expected',
    ({ asserted, crashed, survived, expected }) => {
      const judged = [
        ...mutants(asserted, 'guard', 'killed'),
        ...mutants(crashed, 'guard', 'killed', { how: 'crash' }),
        ...mutants(survived, 'guard', 'survived'),
      ];
      expect(triggered(decide(evidenceOf({ mutants: judged })))).toEqual(expected);
    },
  );

  test('leaves unreached mutants out of the share that assertions catch', () => {
    const judged = [
      ...mutants(10, 'guard', 'killed'),
      ...mutants(30, 'guard', 'survived'),
      ...mutants(10, 'guard', 'no-coverage'),
    ];
    expect(reviewOf({ mutants: judged }).auto_fail[1]).toMatchObject({
      triggered: false,
      evidence: expect.stringContaining('25% of 40 reached'),
    });
  });

  test('spares a change whose only test is hollow', () => {
    const evidence = evidenceOf({ tests: tests(1, 'hollow') });
    expect(triggered(decide({ ...evidence, change: change({ changedTests: idsOfTests(evidence) }) }))).toEqual([]);
  });

  test.each([
    { guards: 1, rules: ['uncaught-guard-removal'] },
    { guards: 0, rules: ['uncaught-mutant'] },
  ])('with $guards scored survivors among 40, rests on $rules', ({ guards, rules }) => {
    const review = reviewOf({
      sites: [site('a', 'edge')],
      mutants: [...mutants(guards, 'guard', 'survived'), ...mutants(40 - guards, 'other', 'survived')],
    });
    expect([
      ...new Set(
        issuesOf(review)
          .filter((issue) => issue.auto_fail === 'AF-002')
          .map(({ rule }) => rule),
      ),
    ]).toEqual(rules);
  });

  test('takes the survivors of a rule that is off as caught', () => {
    const review = reviewOf({
      mutants: mutants(40, 'guard', 'survived'),
      ruleSettings: { 'uncaught-guard-removal': 'off' },
    });
    expect(review.auto_fail[1].evidence).toBe(
      '0 of 1 test are ineffective. Assertions catch 100% of 40 reached mutants.',
    );
  });
});

describe('AF-003', () => {
  test.each([
    { reading: 3, sound: 12, expected: ['AF-003'] },
    { reading: 3, sound: 13, expected: [] },
    { reading: 2, sound: 1, expected: [] },
  ])('with $reading private reads and $sound sound tests, triggers $expected', ({ reading, sound, expected }) => {
    expect(triggered(decide(evidenceOf({ tests: [...tests(reading, 'private'), ...tests(sound, 'sound')] })))).toEqual(
      expected,
    );
  });

  test('counts tests that mock their subject in the total, unlike other ineffective ones', () => {
    const review = reviewOf({ tests: [...tests(3, 'mocking'), ...tests(12, 'sound'), ...tests(1, 'hollow')] });
    expect(review.auto_fail[2]).toMatchObject({
      triggered: true,
      evidence: '3 of 15 tests read private members or mock their subject.',
    });
  });
});

test.each([
  { id: 'AF-002', kind: 'hollow', sound: 7, share: '3 of 11 tests' },
  { id: 'AF-003', kind: 'private', sound: 12, share: '3 of 16 tests' },
])('a test that the source does not show brings $id under its limit, to $share', ({ id, kind, sound, share }) => {
  const review = decide(withUnreadTest(evidenceOf({ tests: [...tests(3, kind), ...tests(sound, 'sound')] })));
  expect(review.auto_fail.find((each) => each.id === id)).toMatchObject({
    triggered: false,
    evidence: expect.stringContaining(share),
  });
});

describe('AF-004 and AF-005', () => {
  test('blocks a flaky test whatever the score, with the command that shows it', () => {
    const review = decide(withInstability(evidenceOf(), { kind: 'flaky', cause: 'clock' }));
    expect(review).toMatchObject({ result: { score: 100, decision: 'IMPROVE' } });
    expect(review.auto_fail[3]).toMatchObject({
      id: 'AF-004',
      triggered: true,
      measured: true,
      command: 'npx vitest run',
    });
  });

  test('only warns of a timeout under load', () => {
    const review = decide(
      withInstability(evidenceOf({ tests: tests(1, 'sound', { state: 'failed' }) }), { kind: 'slow' }),
    );
    expect(issuesOf(review).map(({ rule, priority }) => [rule, priority])).toEqual([['slow-test', 'suggested']]);
  });

  test('names the other test of an order failure', () => {
    const other = { file: 'test/other.test.ts', line: 7, name: 'fills the drawer' };
    const review = decide(withInstability(evidenceOf(), { kind: 'order', relation: 'breaks', other, otherId: null }));
    expect(review.auto_fail[4].evidence).toContain(
      'fails when it runs after "fills the drawer" (test/other.test.ts:7)',
    );
  });
});

describe('AF-006', () => {
  const errors = (count) => times(count, (index) => site(`e${index}`, 'error'));

  test('raises the three unreached error sites that prove it', () => {
    expect(codesOf(decide(evidenceOf({ sites: errors(3) })), 'untested-error-path')).toEqual([
      'SEM-COM/H',
      'SEM-COM/H',
      'SEM-COM/H',
    ]);
  });

  test.each([
    ['there are only two sites', 2, tests(1, 'sound')],
    ['even a hollow test reaches one', 3, [...tests(1, 'sound'), ...tests(1, 'hollow', { takes: ['e0'] })]],
    ['a test asserts an error', 3, tests(1, 'throwing')],
    ['the tests ran without probes', 3, tests(1, 'sound', { takes: null })],
  ])('stays clear when %s', (_, count, suite) => {
    expect(triggered(decide(evidenceOf({ sites: errors(count), tests: suite })))).toEqual([]);
  });

  test('triggers when the only test that asserts an error is skipped', () => {
    const review = reviewOf({
      sites: errors(3),
      tests: [...tests(1, 'sound'), ...tests(1, 'throwing', { state: 'skipped' })],
    });
    expect(review.auto_fail[5]).toMatchObject({
      triggered: true,
      evidence: 'Tests reach 0 of 3 error sites, and 0 tests assert an error.',
    });
  });

  test('stays clear when one of four unreached sites is waived', () => {
    const waivers = [waiver('untested-error-path', { fromLine: 5, toLine: 5 })];
    expect(triggered(reviewOf({ sites: [...errors(3), site('waived', 'error', { line: 5 })], waivers }))).toEqual([]);
  });

  test('is not measured when a test without probes loads just one of the files with error sites', () => {
    const evidence = evidenceOf({
      sites: [...errors(3), site('jam', 'error', { file: 'src/door.ts' })],
      tests: tests(1, 'sound', { takes: null }),
    });
    evidence.run.files[0].loaded = ['src/door.ts'];
    expect(decide(evidence).auto_fail[5]).toMatchObject({ measured: false, triggered: false });
  });
});

describe('the evidence of the auto-fails', () => {
  const statesOf = (review) => review.auto_fail.map(({ measured, evidence }) => [measured, evidence]);

  test('gives the counts behind each one that is clear', () => {
    const suite = [
      ...tests(1, 'sound', { takes: ['f0', 'f1', 'e0'] }),
      ...tests(1, 'throwing'),
      ...tests(1, 'private'),
      ...tests(1, 'weak'),
    ];
    expect(
      statesOf(
        reviewOf({
          functions: functions(3),
          sites: [site('e0', 'error'), site('e1', 'error'), site('a', 'edge')],
          tests: suite,
        }),
      ),
    ).toEqual([
      [true, 'Effective tests run 2 of 3 public functions.'],
      [true, '1 of 4 tests is ineffective.'],
      [true, '1 of 3 tests read private members or mock their subject.'],
      [true, 'Repeats showed no open case of flakiness in 1 file.'],
      [true, 'Reordering showed no open case of interference in 1 file.'],
      [true, 'Tests reach 1 of 2 error sites, and 1 test asserts an error.'],
    ]);
  });

  test('says which ones need a run', () => {
    expect(
      statesOf(reviewOf({ ...NOT_RUN, failure: failure('will-not-run') })).filter(([measured]) => !measured),
    ).toEqual([
      [false, 'The tests did not run.'],
      [false, 'The tests were not repeated or reordered.'],
      [false, 'The tests were not repeated or reordered.'],
      [false, 'The tests did not run.'],
    ]);
  });

  test.each([
    ['sound', false],
    ['throwing', true],
  ])('with one %s test that ran without probes, calls AF-006 measured: %s', (kind, measured) => {
    expect(
      reviewOf({ sites: [site('e0', 'error')], tests: tests(1, kind, { takes: null }) }).auto_fail[5].measured,
    ).toBe(measured);
  });

  test.each([
    [['takes a coin'], ''],
    [['takes a coin', 'takes a note'], ' There are 2 such tests.'],
  ])('describes the first of the flaky tests %j, and counts them if there are more', (names, ending) => {
    const evidence = withInstability(evidenceOf(), { kind: 'flaky', cause: 'unknown' });
    const [found] = evidence.independence.findings;
    evidence.independence.findings = names.map((name) => ({ ...found, test: { ...found.test, name } }));
    expect(decide(evidence).auto_fail[3].evidence).toBe(
      `"takes a coin" passed and failed with the same code and order, and did so again on a recheck: expected 1 to be 2.${ending}`,
    );
  });
});
