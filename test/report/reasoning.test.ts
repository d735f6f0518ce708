import { expect, test } from 'vitest';
import { linesUnder } from './markdown-report.js';
import { anIssue } from './sample-review.js';

const HEADING = '**Test Design** (20/25):';
const aCriterion = (criterion, fields) => ({
  id: criterion,
  criterion,
  points_earned: 3,
  points_possible: 5,
  measured: 'yes',
  context: 'Counted.',
  issues: [],
  ...fields,
});
const traceOf = (...findings) =>
  linesUnder('Reasoning Trace', { categories: [{ name: 'Test Design', score: 20, max_points: 25, findings }] });

test('a category that lost nothing takes one line', () => {
  expect(traceOf(aCriterion('Clear names', { points_earned: 5 }))).toEqual([`${HEADING} no points lost.`]);
});

test.each([
  [{}, '-2 pts'],
  [{ measured: 'estimated' }, '-2 pts (estimated)'],
  [{ measured: 'estimated', margin: 0.04 }, '-2 pts (sampled, ±4%)'],
  [{ measured: 'no', points_earned: null }, '0 pts (not measured)'],
])('a criterion with %j loses "%s"', (fields, loss) => {
  expect(traceOf(aCriterion('Clear names', fields))).toEqual([
    HEADING,
    `- Clear names: ${loss}`,
    '  - Context: Counted.',
  ]);
});

test('criteria that lost their points for one reason share a line', () => {
  expect(traceOf(aCriterion('Clear names'), aCriterion('One purpose'))).toEqual([
    HEADING,
    '- Clear names; One purpose: -4 pts',
    '  - Context: Counted.',
  ]);
});

test('the evidence names each place once, and no waived issue', () => {
  const issues = [anIssue(), anIssue(), anIssue({ line_number: 8, waived: 'equivalent' })];
  expect(traceOf(aCriterion('Clear names', { issues }))[2]).toBe('  - Evidence: `src/vote.js:3`');
});
