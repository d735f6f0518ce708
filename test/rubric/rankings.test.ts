import { expect, test } from 'vitest';
import { decide } from '../../src/rubric/decide.js';
import {
  CAUGHT_ELSEWHERE,
  evidenceOf,
  failure,
  mutant,
  mutants,
  NOT_RUN,
  site,
  tests,
  change,
  fn,
  SOURCE,
} from './evidence.js';
import { issuesOf, reviewOf } from './review.js';

const orderOf = (review) => review.fixes.map(({ rule, file_path }) => `${rule} ${file_path}`);
const zone = { file: 'src/zone.ts' };

test.each([
  [
    'a blocking fix before a costlier one',
    {
      sites: [site('a', 'edge')],
      mutants: mutants(1, 'other', 'survived'),
      ruleSettings: { 'uncaught-mutant': 'high' },
    },
    ['uncaught-mutant src/till.ts', 'untested-edge-case src/till.ts'],
  ],
  [
    'a failing test before other blocking fixes',
    {
      sites: [site('a', 'edge')],
      tests: tests(1, 'sound', { state: 'failed' }),
      ruleSettings: { 'untested-edge-case': 'high' },
    },
    ['failing-test test/till.test.ts', 'untested-edge-case src/till.ts'],
  ],
  [
    'a scored rule before an advisory one when neither costs points',
    {
      mutants: [
        ...mutants(2, 'other', 'survived'),
        ...mutants(9, 'logic', 'killed'),
        ...CAUGHT_ELSEWHERE,
        ...mutants(1, 'logic', 'survived', zone),
      ],
    },
    ['uncaught-inversion src/zone.ts', 'uncaught-mutant src/till.ts'],
  ],
  [
    'the fix of more issues first among equals',
    {
      mutants: [
        ...mutants(1, 'other', 'survived'),
        ...mutants(2, 'other', 'survived', zone),
        ...mutants(1, 'logic', 'killed'),
        ...CAUGHT_ELSEWHERE,
      ],
    },
    ['uncaught-mutant src/zone.ts', 'uncaught-mutant src/till.ts'],
  ],
  [
    'fixes that are otherwise equal by place and rule',
    { sites: [site('a', 'boundary', zone), site('b', 'error'), site('c', 'edge')] },
    ['untested-edge-case src/till.ts', 'untested-error-path src/till.ts', 'untested-boundary src/zone.ts'],
  ],
])('puts %s', (_, project, order) => {
  expect(orderOf(reviewOf(project))).toEqual(order);
});

const IN_ZONE = { ...zone, functionId: 'zone' };
test.each([
  ['has a known input', { witness: { call: 'zone(3)', original: '1', mutated: '2' } }, {}],
  [
    'is in a public function',
    IN_ZONE,
    { functions: [fn('zone', zone)], tests: tests(1, 'sound', { takes: ['zone'] }) },
  ],
  ['is in a file that changes often', {}, { churn: { 'src/zone.ts': 30 } }],
])('puts first the survivor that %s, though others win more points', (_, ofMutant, project) => {
  const survivors = [...mutants(3, 'logic', 'survived'), ...mutants(1, 'logic', 'survived', { ...zone, ...ofMutant })];
  const killed = [...mutants(20, 'logic', 'killed'), ...CAUGHT_ELSEWHERE];
  expect(orderOf(reviewOf({ ...project, mutants: [...survivors, ...killed] }))).toEqual([
    'uncaught-inversion src/zone.ts',
    'uncaught-inversion src/till.ts',
  ]);
});

test('an untested boundary and its survivor are one fix, which wins the points of both', () => {
  const review = reviewOf({
    sites: [site('limit', 'boundary')],
    mutants: [
      mutant('m', 'boundary', 'survived', { siteId: 'limit' }),
      ...mutants(1, 'logic', 'killed'),
      ...mutants(1, 'guard', 'killed'),
    ],
  });
  expect(review.fixes).toMatchObject([
    {
      rule: 'uncaught-boundary-shift',
      gaps: 1,
      points: 100 - review.result.score,
      command: expect.stringMatching(/--mutant m$/),
    },
  ]);
  expect(issuesOf(review).map(({ rule }) => rule)).toEqual(['untested-boundary', 'uncaught-boundary-shift']);
});

test.each([
  ['the same comparison', 'age > 0', 1],
  ['another comparison of the line', 'age !== null', 2],
])('a boundary and %s that always gives one answer are %i fixes', (_, original, count) => {
  const review = reviewOf({
    sites: [site('a', 'boundary')],
    mutants: [
      mutant('shifted', 'boundary', 'survived', { siteId: 'a', reason: 'never-differs', original: 'age > 0' }),
      mutant('forced', 'logic', 'survived', { reason: 'never-differs', original }),
    ],
  });
  expect(review.fixes).toHaveLength(count);
});

test('all that is in a function without a test is one fix', () => {
  const within = { functionId: 'refund' };
  const review = reviewOf({
    functions: [fn('refund')],
    sites: [site('a', 'edge', within)],
    mutants: [mutant('m', 'logic', 'no-coverage', within)],
  });
  expect(orderOf(review).filter((fix) => !fix.startsWith('unreached-core-file'))).toEqual([
    'untested-function src/till.ts',
  ]);
});

test('the fix of an ineffective test names an edit that it lets through', () => {
  const nearestTest = { id: 't', file: 'test/till.test.ts', line: 3, name: 'prices' };
  const { fixes } = reviewOf({ tests: tests(1, 'weak'), mutants: [mutant('m', 'logic', 'survived', { nearestTest })] });
  expect(fixes.find(({ rule }) => rule === 'weak-assertion')).toMatchObject({
    mutant: 'm',
    command: expect.stringMatching(/--mutant m$/),
  });
});

test('the fix of an ineffective test names no edit that crashes it', () => {
  const killedBy = { id: 't', file: 'test/till.test.ts', line: 3, name: 'prices' };
  const mutants = [mutant('m', 'logic', 'killed', { killedBy, credited: false })];
  const { fixes } = reviewOf({ tests: tests(1, 'weak'), mutants });
  expect(fixes.find(({ rule }) => rule === 'weak-assertion').mutant).toBeUndefined();
});

test('puts known debt after new findings, whatever it costs', () => {
  const sites = [site('a', 'edge')];
  const baseline = issuesOf(reviewOf({ sites })).map(({ id }) => id);
  expect(orderOf(reviewOf({ sites, baseline, mutants: [mutant('m', 'other', 'survived')] }))).toEqual([
    'uncaught-mutant src/till.ts',
    'untested-edge-case src/till.ts',
  ]);
});

test.each([
  ['no-tests', 100],
  ['will-not-run', 50],
])('mending %s is worth the %i points that could not be measured', (kind, points) => {
  expect(reviewOf({ ...NOT_RUN, failure: failure(kind) }).fixes).toMatchObject([{ points, blocking: true }]);
});

test('mending one file that will not run is not worth what was left unmeasured', () => {
  const evidence = evidenceOf({ independence: null });
  evidence.run.files[0].errors = ['The hook failed.'];
  expect(decide(evidence).fixes).toMatchObject([{ rule: 'suite-will-not-run', points: 0 }]);
});

const rankOf = (review) =>
  review.files.map(({ file_path, functions }) => [file_path, ...functions.map(({ name }) => name)]);

test('the risk of a tested function is its criticality times the share of mutants and sites that tests miss', () => {
  const inCharge = { functionId: 'charge' };
  const review = reviewOf({
    functions: [fn('charge', { criticality: 8 })],
    sites: [site('taken', 'branch', inCharge), site('missed', 'branch', inCharge)],
    mutants: [mutant('a', 'logic', 'killed', inCharge), mutant('b', 'logic', 'survived', inCharge)],
    tests: tests(1, 'sound', { takes: ['charge', 'taken'] }),
  });
  const charge = {
    name: 'charge',
    line_number: 1,
    end_line: 1,
    is_public: true,
    tested: true,
    mutants: 2,
    uncaught: 1,
    risk: 4,
  };
  expect(review.files).toEqual([
    { file_path: SOURCE, line_coverage: null, mutants: 2, uncaught: 1, issues: 3, risk: 4, functions: [charge] },
  ]);
});

test('files and functions go by risk, then by place and name', () => {
  const functions = [
    fn('wave', { file: 'src/zone.ts' }),
    fn('open', { file: 'src/door.ts' }),
    fn('add', { line: 5 }),
    fn('take', { line: 2 }),
    fn('give', { line: 2 }),
    fn('refund', { line: 9, criticality: 3 }),
  ];
  expect(rankOf(reviewOf({ functions }))).toEqual([
    [SOURCE, 'refund', 'give', 'take', 'add'],
    ['src/door.ts', 'open'],
    ['src/zone.ts', 'wave'],
  ]);
});

test.each([
  [
    'only what a change touches',
    { change: change({ lines: { [SOURCE]: [[1, 1]] }, changedFunctions: ['take'] }) },
    [[SOURCE, 'take']],
  ],
  ['nothing without a run', { mode: 'static', ...NOT_RUN }, []],
])('ranks %s', (_, project, rank) => {
  expect(
    rankOf(reviewOf({ functions: [fn('take'), fn('give'), fn('open', { file: 'src/door.ts' })], ...project })),
  ).toEqual(rank);
});

test('an edit that may be harmless comes after a gap that is sure, until an input tells it from the code', () => {
  const firstOf = (rest) =>
    reviewOf({
      mutants: [mutant('shortcut', 'guard', 'survived', rest), mutant('message', 'other', 'survived')],
    }).fixes[0].mutant;
  const witness = { call: 'admit(0)', original: 'false', mutated: 'true' };
  expect([firstOf({}), firstOf({ witness })]).toEqual(['message', 'shortcut']);
});

test.each([
  ['an assertion', 'not-asserted', 1],
  ['an input', 'never-differs', 2],
])('a function that is never checked and an edit in it that lacks %s (%s) are %i fixes', (_, reason, count) => {
  const within = { functionId: 'refund' };
  const review = reviewOf({
    functions: [fn('refund')],
    tests: tests(1, 'sound', { takes: ['refund'] }),
    mutants: [mutant('body', 'body', 'survived', within), mutant('m', 'logic', 'survived', { ...within, reason })],
  });
  expect(review.fixes.filter((fix) => fix.rule !== 'poor-mutation-score')).toHaveLength(count);
});

test('a fix shows a line that no earlier fix has shown, if it has one', () => {
  const review = reviewOf({
    mutants: [
      mutant('negated', 'logic', 'survived', { line: 3 }),
      mutant('beside', 'other', 'survived', { line: 3 }),
      mutant('elsewhere', 'other', 'survived', { line: 9, reason: 'never-differs' }),
    ],
  });
  expect(review.fixes.find(({ rule }) => rule === 'uncaught-mutant')).toMatchObject({
    line_number: 9,
    mutant: 'elsewhere',
    gaps: 2,
    command: expect.stringMatching(/--mutant elsewhere$/),
  });
});

test('a guard that can be deleted and the edits of its condition are one fix', () => {
  const review = reviewOf({
    mutants: [
      mutant('guard', 'guard', 'survived', { line: 3, span: { start: 40, end: 90 } }),
      mutant('condition', 'logic', 'survived', { line: 3, span: { start: 44, end: 60 } }),
    ],
  });
  expect(review.fixes.filter((fix) => fix.mutant).map((fix) => [fix.mutant, fix.issues.length])).toEqual([
    ['guard', 2],
  ]);
});
