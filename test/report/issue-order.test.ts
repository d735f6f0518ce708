import { describe, expect, test } from 'vitest';
import { rankedIssues, takeTurns } from '../../src/report/ranking.js';
import { linesUnder } from './markdown-report.js';
import { anIssue, aReview, manyIssues } from './sample-review.js';

test('open issues lead, by severity, then by the rank of their fix', () => {
  const issues = [
    anIssue({ id: 'known', failure_code: 'EPI-GRN/H', baselined: true }),
    anIssue({ id: 'low', failure_code: 'SEM-AMB/L' }),
    ...['without a fix', 'second fix', 'first fix'].map((id) => anIssue({ id })),
  ];
  const fixes = ['low', 'first fix', 'second fix'].map((id) => ({ issues: [id] }));
  expect(rankedIssues(aReview({ issues, fixes }).review).map(({ id }) => id)).toEqual([
    'first fix',
    'second fix',
    'without a fix',
    'low',
    'known',
  ]);
});

test('groups take turns, so that a long one hides no other', () => {
  expect(takeTurns([['a1', 'a2', 'a3'], [], ['b1']])).toEqual(['a1', 'b1', 'a2', 'a3']);
});

describe('in Markdown', () => {
  const found = (issues, fields = {}) => linesUnder('Issues Found', { issues, ...fields });
  const items = (...args) => found(...args).filter((line) => line.startsWith('- '));
  const TITLE = '- **Off-by-one goes unnoticed**';

  test('one issue is told in full, under the heading of its priority alone', () => {
    expect(found([anIssue({ failure_code: 'EPI-GRN/H', command: 'npx vitest run' })])).toEqual([
      'Total issues: 1 (1 critical, 0 suggested, 0 backlog)',
      '### 🔴 Critical (must fix): 1',
      `${TITLE}: \`src/vote.js:3\` [EPI-GRN/H]`,
      '  - Changing `age >= 18` to `age > 18` fails no test.',
      '  - Fix: Add a test with `age` equal to 18.',
      '  - Reproduce: `npx vitest run`',
    ]);
  });

  test('an accepted issue that does not block gets neither a fix nor a command', () => {
    expect(found([anIssue({ baselined: true, command: 'npx vitest run' })]).slice(3)).toEqual([
      '  - Changing `age >= 18` to `age > 18` fails no test.',
    ]);
  });

  test.each([
    [7, 'H', 7],
    [8, 'H', 1],
    [2, 'M', 1],
  ])('%i issues of one rule at the severity %s make %i items', (count, severity, length) => {
    expect(items(manyIssues(count, () => ({ failure_code: `EPI-GRN/${severity}` })))).toHaveLength(length);
  });

  test.each([
    [1, `${TITLE}: \`src/vote.js:1\` [EPI-GRN/M] (new)`],
    [2, `${TITLE} ×2: \`src/vote.js:1\` [EPI-GRN/M] (1 new)`],
  ])('a group of %i says how much of it is new', (count, item) => {
    const trend = {
      since: { timestamp: '2025-03-01T02:00:00Z', commit: null, score: 95 },
      new_issues: ['issue-0'],
      mended_issues: [],
    };
    expect(items(manyIssues(count), { trend })).toEqual([item]);
  });
});
