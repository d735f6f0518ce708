import { expect, test } from 'vitest';
import { render } from '../../src/report/index.js';
import { RULES } from '../../src/rules/index.js';
import { report, SECTIONS, sectionsOf } from './markdown-report.js';
import { anIssue, aReview, HOSTILE, htmlOf, manyIssues } from './sample-review.js';

test('has every section of the rubric, in order', () => {
  expect(sectionsOf(report())).toEqual(SECTIONS);
});

test('names where each lost point went', () => {
  expect(report()).toContain(
    '- Mutation Resistance holds: -5 pts\n  - Evidence: `src/vote.js:3`\n  - Context: No boundary shift was caught.',
  );
});

test('gives a survivor its diff, its gap, the nearest test and the way to recheck it', () => {
  expect(report()).toContain(
    '| `return age >= 18;` → `return age > 18;` | `src/vote.js:3` | No | An input is missing: no test has `age` equal to 18; closest seen: 25.' +
      ' Nearest test: "lets an adult vote", `test/vote.test.js:7`. Recheck: `--mutant b7f3` |',
  );
});

test("shows the rule's example before and after", () => {
  expect(report()).toMatch(/\/\/ Before\n.*fitsInCabin\(3\).*\/\/ After\n.*fitsInCabin\(8\)/s);
});

test('shortens no example so far that its before and after are the same', () => {
  const isPointless = ({ id }) => {
    const [, before, after] = /\/\/ Before\n(.*?)\n\n\/\/ After\n(.*?)\n```/s.exec(
      report({ issues: [anIssue({ rule: id })] }),
    );
    return before === after;
  };
  expect(RULES.filter(isPointless).map(({ id }) => id)).toEqual([]);
});

test('groups repeats, and counts those it does not name', () => {
  expect(report({ issues: manyIssues(30) })).toMatch(
    /\*\*Off-by-one goes unnoticed\*\* ×30: `src\/vote.js:1`.*Also: `src\/vote.js:2`.* and 24 more/s,
  );
});

test('accounts for every issue under its priority, however many rules there are', () => {
  const codes = ['EPI-GRN/H', 'EPI-GRN/M', 'EPI-GRN/M', 'SEM-AMB/L', 'SEM-AMB/I'];
  const markdown = report({
    issues: manyIssues(500, (index) => ({ failure_code: codes[index % 5], rule: `rule-${index % 37}` })),
  });
  const lists = markdown.split('## Mutation Analysis')[0].split('### ').slice(1);
  const sum = (list) =>
    [...list.matchAll(/^- (?:\*\*.*?\*\*(?: ×(\d+))?:|(\d+) more issue)/gm)].reduce(
      (total, [, times, rest]) => total + Number(times ?? rest ?? 1),
      0,
    );
  expect(lists.map((list) => [Number(/: (\d+)\n/.exec(list)[1]), sum(list)])).toEqual([
    [100, 100],
    [200, 200],
    [200, 200],
  ]);
});

test.each([
  [{ waived: 'checked by hand' }, '[EPI-GRN/M] (waived)'],
  [{ baselined: true }, '[EPI-GRN/M] (in the baseline)'],
])('keeps an accepted issue listed, marked %j', (fields, mark) => {
  expect(report({ issues: [anIssue(fields)] })).toContain(mark);
});

test('does not call an auto-fail clear that was not measured', () => {
  const reviewed = aReview();
  reviewed.review.auto_fail[3].measured = false;
  expect(render('markdown', reviewed)).toContain('- AF-004 Condition 4: ➖ Not measured');
});

test('puts an alert right under the title', () => {
  expect(report({ alerts: ['This change adds 2 waivers.'] }).split('\n\n')[1]).toBe('> ⚠️ This change adds 2 waivers.');
});

test('names a scoped package as code, so that it can be copied and mentions no team', () => {
  const packages = [{ name: '@shop/api', score: 42, decision: 'IMPROVE', auto_fail: ['AF-002'], critical_issues: 3 }];
  expect(report({ packages })).toContain('| `@shop/api` | 42/100 | IMPROVE | AF-002 | 3 |');
});

test('with nothing to review, holds only the decision', () => {
  expect(sectionsOf(report({ issues: [], result: { score: null }, scope: { mode: 'nothing' } }))).toEqual(['Decision']);
});

test('shows a hostile title as text', () => {
  const html = htmlOf(report({ issues: [anIssue({ description: `"${HOSTILE}" asserts nothing.` })] })).replaceAll(
    '\u200b',
    '',
  );
  expect(html).toContain(
    '::error::x | `tick` @octocat #12 [a](https://example.com) &lt;img src=x onerror=f()&gt; \\u001b[31mred ::stop-commands::y',
  );
});

test.each([
  [
    'a static review',
    { mode: 'static' },
    [
      'Files Reviewed',
      'Test Suite Summary',
      'Issues Found',
      'Mutation Analysis',
      'Auto-Fail Conditions',
      'Decision',
      'Required Improvements',
    ],
  ],
  [
    'a shard',
    { mode: 'shard', shard: { index: 1, total: 2 } },
    ['Test Suite Summary', 'Mutation Analysis', 'Decision'],
  ],
  ['a recheck', { mutant: 'b7f3' }, ['Mutation Analysis']],
])('%s has only the sections that it can fill', (_, scope, sections) => {
  expect(sectionsOf(report({ scope, result: { score: null, decision: null } }))).toEqual(sections);
});

test.each([
  [10, '> ⚠️ Look.'],
  [11, '> ⚠️ 1 more in report.json'],
])('of %i alerts, the last line is "%s"', (count, last) => {
  expect(
    report({ alerts: Array(count).fill('Look.') })
      .match(/^> .*/gm)
      .at(-1),
  ).toBe(last);
});

test('opens with the verdict, the scope and the commit', () => {
  expect(report({ result: { decision: 'IMPROVE' }, scope: { commit: 'c0ffee1234567' } }).split('\n\n', 2)).toEqual([
    '# Test Architect Review: ❌ IMPROVE, 95/100',
    'Scope: standard depth, seed 1, commit c0ffee1.',
  ]);
});
