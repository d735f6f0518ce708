import { expect, it } from 'vitest';
import { clip, clipStart, gradeOf, headlineText, percent, pointsGain } from '../../src/report/wording.js';
import { aReview } from './sample-review.js';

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

it('four fifths of the points are good, and under half are bad', () => {
  expect([0.8, 0.79, 0.5, 0.49].map(gradeOf)).toEqual(['good', 'warn', 'warn', 'bad']);
});

it.for([
  [{}, {}, 'APPROVED, 95/100'],
  [{}, { score: null, decision: null }, 'NO DECISION'],
  [{ mode: 'nothing' }, { score: null }, 'APPROVED, nothing to review'],
  [{ mode: 'static' }, { score: null, decision: null }, 'STATIC REVIEW'],
  [{ mode: 'shard', shard: { index: 2, total: 3 } }, { score: null, decision: null }, 'SHARD 2/3'],
  [{ shard: { index: 2, total: 3 } }, { score: 0, decision: 'IMPROVE' }, 'IMPROVE, 0/100'],
])('the scope %j with the result %j is headed "%s"', ([scope, result, text]) => {
  expect(headlineText(aReview({ scope, result }).review)).toBe(text);
});
