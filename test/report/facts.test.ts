import { describe, expect, it } from 'vitest';
import { autoFailsFact, caveats, coverageFact, mutantsFact } from '../../src/report/facts.js';
import { renderJobSummary } from '../../src/report/github.js';
import { clip, clipStart, percent, pointsGain } from '../../src/report/wording.js';
import { code } from '../../src/rules/tests/rule.js';
import { mutation, sampleReview, TEXTS } from '../scorecard/sample.js';

const withSuite = (suite, fields) => sampleReview({ suite: { ...sampleReview().suite, ...suite }, ...fields });

describe('the caveats of a review', () => {
  const unread = (name) => ({ file_path: `${name}.vue`, why: 'not analysed' });

  it.for([
    [{ left_out: { mutants: 3, independence_files: 0 } }, [['Budget', 'ended early and left out 3 mutants; run again to continue']]],
    [{ left_out: { mutants: 0, independence_files: 1 } }, [['Budget', 'ended early and left out the order checks of 1 test file; run again to continue']]],
    [{ left_out: { mutants: 0, independence_files: 0 } }, []],
    [{ not_measured: [unread('Map')] }, [['Unmeasured', 'Map.vue (not analysed)']]],
    [{ not_measured: [unread('Map'), unread('Stop')] }, [['Unmeasured', 'Map.vue (not analysed) and 1 more file']]],
  ])('for the scope %j', ([scope, expected]) => {
    expect(caveats(sampleReview({ scope }))).toEqual(expected);
  });

  it('for a baseline with nothing mended and no score', () => {
    expect(caveats(sampleReview({ baseline: { known: 1, mended: [], score_without_known: null } }))).toEqual([['Baseline', 'decided as if 1 known issue were mended']]);
  });
});

it.for([
  [null, null],
  [{ source: 'v8', lines: null, branches: null }, null],
  [{ source: 'estimate', lines: 50, branches: null }, '50% of lines (estimated)'],
])('the coverage %j reads %s', ([coverage, text]) => {
  expect(coverageFact(withSuite({ coverage }))).toBe(text);
});

it.for([
  [[], null],
  [[mutation('lost', { status: 'not-measured' })], '0 of 0 caught, 1 not measured'],
])('mutants without a score are counted: %#', ([mutations, text]) => {
  expect(mutantsFact(withSuite({ mutation_score: null }, { mutations }))).toBe(text);
});

it.for([
  [[[true, true], [false, true]], '1 triggered, 1 clear'],
  [[[true, true], [false, false]], '1 triggered, AF-2 not measured'],
  [[[false, true], [false, false]], '1 clear, AF-2 not measured'],
])('auto-fails that are %j read "%s"', ([states, text]) => {
  const auto_fail = states.map(([triggered, measured], index) => ({ id: `AF-${index + 1}`, triggered, measured }));
  expect(autoFailsFact(sampleReview({ auto_fail }))).toBe(text);
});

it('only all of it is 100%', () => {
  expect([99, 99.9, 100].map(percent)).toEqual(['99%', '99%', '100%']);
});

it('a gain that rounds to nothing is not shown', () => {
  expect([0.04, 0.96, 2.25].map(pointsGain)).toEqual([null, '+1 pt', '+2.3 pts']);
});

it.for([
  ['tram', 'tram', 'tram'],
  ['trams', 'tra…', '…ams'],
  ['🚋🚋🚋🚋', '🚋🚋🚋🚋', '🚋🚋🚋🚋'],
])('%s is clipped to four characters from either end', ([text, start, end]) => {
  expect([clip(text, 4), clipStart(text, 4)]).toEqual([start, end]);
});

it('code that holds a backtick is quoted with two', () => {
  expect(['fare(30)', 'say(`hi`)'].map(code)).toEqual(['`fare(30)`', '`` say(`hi`) ``']);
});

it('the job summary is the Markdown report, and ends its last line', () => {
  expect(renderJobSummary({ review: sampleReview(), texts: TEXTS })).toMatch(/^#+ .*IMPROVE.*\n$/s);
});
