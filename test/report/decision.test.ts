import { expect, test } from 'vitest';
import { linesUnder } from './markdown-report.js';
import { aReview, manyIssues } from './sample-review.js';

const FIX = { ...aReview().review.fixes[0], rule: 'retired-rule', fix: 'Test it.', points: 0 };
const item = (worth = '') => `1. **Off-by-one goes unnoticed** at \`src/vote.js:3\`${worth}. Test it.`;
const improvements = (fields) => linesUnder('Required Improvements', fields);

test.each([
  ['APPROVED', [], ['None.']],
  ['APPROVED', [FIX], ['None. These would make the suite stronger:', item()]],
  ['IMPROVE', [FIX], [item()]],
  [null, [FIX], [item()]],
])('under the decision %s, case %#, says whether the fixes are required', (decision, fixes, lines) => {
  expect(improvements({ result: { decision }, fixes })).toEqual(lines);
});

test('a fix says that it blocks, how many issues it mends and what it wins', () => {
  const fixes = [{ ...FIX, blocking: true, issues: ['first', 'second'], points: 1 }];
  expect(improvements({ fixes }).at(-1)).toBe(item(' (blocks, 2 issues, +1 pt)'));
});

test.each([
  [7, []],
  [8, ['1 more fix in index.html and report.json.']],
])('of %i fixes, seven are shown and the rest counted', (count, rest) => {
  expect(
    improvements({
      issues: manyIssues(count, () => ({ rule: 'retired-rule' })),
      result: { decision: 'IMPROVE' },
    }).slice(7),
  ).toEqual(rest);
});

test.each([
  [
    { command: 'npx vitest run' },
    ['- AF-001 Condition 1: 🔴 TRIGGERED', '  - No test.', '  - Reproduce: `npx vitest run`'],
  ],
  [{ baselined: true }, ['- AF-001 Condition 1: 🔴 TRIGGERED (in the baseline: does not block)', '  - No test.']],
])('a triggered auto-fail with %j gives its evidence', (fields, lines) => {
  const shown = linesUnder('Auto-Fail Conditions', { triggered: { id: 'AF-001', evidence: 'No test.', ...fields } });
  expect(shown.slice(0, -4)).toEqual([...lines, '- AF-002 Condition 2: ✅ Clear']);
});
