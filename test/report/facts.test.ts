import { describe, expect, it } from 'vitest';
import { renderJobSummary } from '../../src/report/ci.js';
import {
  autoFailsFact,
  caveats,
  coverageFact,
  issuesFact,
  mutantsFact,
  scopeFact,
  testsFact,
  scoreToShow,
} from '../../src/report/facts.js';
import { code } from '../../src/rules/tests/rule.js';
import { mutation, sampleReview, TEXTS } from '../scorecard/sample.js';

describe('the caveats of a review', () => {
  const unread = (name) => ({ file_path: `${name}.vue`, why: 'not analysed' });

  it.for([
    [
      { left_out: { mutants: 3, independence_files: 0 } },
      [['Budget', 'ended early and left out 3 mutants; run again to continue']],
    ],
    [
      { left_out: { mutants: 0, independence_files: 1 } },
      [['Budget', 'ended early and left out the order checks of 1 test file; run again to continue']],
    ],
    [{ left_out: { mutants: 0, independence_files: 0 } }, []],
    [{ not_measured: [unread('Map')] }, [['Unmeasured', 'Map.vue (not analysed)']]],
    [{ not_measured: [unread('Map'), unread('Stop')] }, [['Unmeasured', 'Map.vue (not analysed) and 1 more file']]],
  ])('for the scope %j', ([scope, expected]) => {
    expect(caveats(sampleReview({ scope }))).toEqual(expected);
  });

  it('for a trend with the same score and no commit', () => {
    const trend = {
      since: { timestamp: '2026-03-19T08:00:00.000Z', commit: null, score: 68 },
      new_issues: [],
      mended_issues: [],
    };
    expect(caveats(sampleReview({ trend }))).toEqual([
      ['Trend', '0 new issues, 0 mended, score unchanged since 2026-03-19'],
    ]);
  });

  it('for a baseline with nothing mended and no score', () => {
    expect(caveats(sampleReview({ baseline: { known: 1, mended: [], score_without_known: null } }))).toEqual([
      ['Baseline', 'decided as if 1 known issue were mended'],
    ]);
  });
});

it.for([
  [{ mode: 'static' }, 'nothing was run'],
  [{ depth: 'quick', projects: ['web', 'api'] }, 'quick depth, only web, api, seed 1'],
])('the scope %j reads "%s"', ([scope, text]) => {
  expect(scopeFact(sampleReview({ scope }))).toBe(text);
});

it.for([
  [{ ineffective: 0 }, '9 in 1 file'],
  [
    { failed: 1, skipped: 2, ineffective: 3, type_tests: 1 },
    '9 in 1 file (1 failing, 2 skipped, 3 ineffective, 1 type test)',
  ],
])('nine tests with %j read "%s"', ([suite, text]) => {
  expect(testsFact(sampleReview({ suite: { tests: 9, ...suite } }))).toBe(text);
});

it.for([
  [0, 'none'],
  [3, '3 (1 critical, 2 suggested, 0 backlog)'],
])('%i issues read "%s"', ([total_issues, text]) => {
  expect(issuesFact({ summary: { ...sampleReview().summary, total_issues } })).toBe(text);
});

it.for([
  [null, ''],
  [0.2, ' ±1'],
  [4.6, ' ±5'],
])('a mutation score with a margin of %s ends in "%s"', ([mutation_margin, ending]) => {
  expect(mutantsFact(sampleReview({ suite: { mutation_margin } }))).toBe(`1 of 3 caught, mutation score 33%${ending}`);
});

it.for([
  [null, null],
  [{ source: 'v8', lines: null, branches: null }, null],
  [{ source: 'estimate', lines: 50, branches: null }, '50% of lines (estimated)'],
])('the coverage %j reads %s', ([coverage, text]) => {
  expect(coverageFact(sampleReview({ suite: { coverage } }))).toBe(text);
});

it.for([
  [[], null],
  [[mutation('lost', { status: 'not-measured' })], 'none to score, 1 not measured'],
])('mutants without a score are counted: %#', ([mutations, text]) => {
  expect(mutantsFact(sampleReview({ suite: { mutation_score: null }, mutations }))).toBe(text);
});

it.for([
  [
    [
      [false, true],
      [false, true],
    ],
    'all 2 clear',
  ],
  [
    [
      [true, true],
      [false, true],
    ],
    '1 triggered, 1 clear',
  ],
  [
    [
      [true, true],
      [false, false],
    ],
    '1 triggered, AF-2 not measured',
  ],
  [
    [
      [false, true],
      [false, false],
    ],
    '1 clear, AF-2 not measured',
  ],
])('auto-fails that are %j read "%s"', ([states, text]) => {
  const auto_fail = states.map(([triggered, measured], index) => ({ id: `AF-${index + 1}`, triggered, measured }));
  expect(autoFailsFact(sampleReview({ auto_fail }))).toBe(text);
});

it('code that holds a backtick is quoted with two', () => {
  expect(['fare(30)', 'say(`hi`)'].map(code)).toEqual(['`fare(30)`', '`` say(`hi`) ``']);
});

it('the job summary is the Markdown report, and ends its last line', () => {
  expect(renderJobSummary({ review: sampleReview(), texts: TEXTS })).toMatch(/^#+ .*IMPROVE.*\n$/s);
});

describe('the counts and the percentage of the mutants agree', () => {
  const caught = [mutation('a', { status: 'killed' }), mutation('b', { status: 'timeout' })];

  it.for([{ widened: true }, { from_base: true }])('beside a survivor with %j', (mark) => {
    const mutations = [...caught, mutation('c', { status: 'survived', ...mark })];
    expect(mutantsFact(sampleReview({ suite: { mutation_score: 100, mutation_margin: null }, mutations }))).toBe(
      '2 of 2 caught, mutation score 100%, 1 outside the change not scored',
    );
  });

  it('in a sample, whose plain count is left out', () => {
    const mutations = [...caught, mutation('c', { status: 'survived', weight: 6 })];
    expect(mutantsFact(sampleReview({ suite: { mutation_score: 25, mutation_margin: 30 }, mutations }))).toBe(
      'mutation score 25% ±30, from a weighted sample of 3',
    );
  });
});

it('the mutation score is rounded once: 25 of 77 is 32%', () => {
  const sample = sampleReview({ suite: { mutation_score: 32.5 } });
  const having = (status, count) => Array(count).fill(sample.mutations.find((each) => each.status === status));
  const review = { ...sample, mutations: [...having('killed', 25), ...having('survived', 52)] };
  expect([mutantsFact(review), Math.round(scoreToShow(review))]).toEqual([expect.stringContaining('score 32%'), 32]);
});
