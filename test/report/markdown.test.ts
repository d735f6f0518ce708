import { Tiktoken } from 'js-tiktoken/lite';
import cl100k from 'js-tiktoken/ranks/cl100k_base';
import { describe, expect, test } from 'vitest';
import { render } from '../../src/report/index.js';
import { RULES } from '../../src/rules/index.js';
import { anIssue, aReview, aReviewOf, HOSTILE, htmlOf, manyIssues } from './sample-review.js';

const report = (fields) => render('markdown', aReview(fields));
const sectionsOf = (markdown) => markdown.match(/(?<=^## ).*/gm);
const SECTIONS = [
  'Files Reviewed', 'Test Suite Summary', 'Validation Results', 'Reasoning Trace', 'Issues Found',
  'Mutation Analysis', 'Auto-Fail Conditions', 'Decision', 'Required Improvements',
];

test('has every section of the rubric, in order', () => {
  expect(sectionsOf(report())).toEqual(SECTIONS);
});

test('names where each lost point went', () => {
  expect(report()).toContain('- Mutation Resistance holds: -5 pts\n  - Evidence: `src/vote.js:3`\n  - Context: No boundary shift was caught.');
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
    const [, before, after] = /\/\/ Before\n(.*?)\n\n\/\/ After\n(.*?)\n```/s.exec(report({ issues: [anIssue({ rule: id })] }));
    return before === after;
  };
  expect(RULES.filter(isPointless).map(({ id }) => id)).toEqual([]);
});

test('groups repeats, and counts those it does not name', () => {
  expect(report({ issues: manyIssues(30) })).toMatch(/\*\*Off-by-one goes unnoticed\*\* ×30: `src\/vote.js:1`.*Also: `src\/vote.js:2`.* and 24 more/s);
});

test('accounts for every issue under its priority, however many rules there are', () => {
  const codes = ['EPI-GRN/H', 'EPI-GRN/M', 'EPI-GRN/M', 'SEM-AMB/L', 'SEM-AMB/I'];
  const markdown = report({ issues: manyIssues(500, (index) => ({ failure_code: codes[index % 5], rule: `rule-${index % 37}` })) });
  const lists = markdown.split('## Mutation Analysis')[0].split('### ').slice(1);
  const sum = (list) => [...list.matchAll(/^- (?:\*\*.*?\*\*(?: ×(\d+))?:|(\d+) more issue)/gm)].reduce((total, [, times, rest]) => total + Number(times ?? rest ?? 1), 0);
  expect(lists.map((list) => [Number(/: (\d+)\n/.exec(list)[1]), sum(list)])).toEqual([[100, 100], [200, 200], [200, 200]]);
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
  const html = htmlOf(report({ issues: [anIssue({ description: `"${HOSTILE}" asserts nothing.` })] })).replaceAll('\u200b', '');
  expect(html).toContain('::error::x | `tick` @octocat #12 [a](https://example.com) &lt;img src=x onerror=f()&gt; \\u001b[31mred ::stop-commands::y');
});

describe('length', () => {
  const tokenizer = new Tiktoken(cl100k);
  const tokensIn = (markdown) => tokenizer.encode(markdown).length;

  test('stays near 3,000 tokens on thousands of issues under a dozen rules', () => {
    const issues = manyIssues(5000, (index) => ({ rule: `rule-${index % 12}`, failure_code: `EPI-GRN/${'HML'[index % 3]}` }));
    const [aim, slack] = [3000, 500];
    expect(tokensIn(report({ issues }))).toBeLessThan(aim + slack);
  });

  test.each(['𠜎😀', '<@', '\u0001', 'qxzj kvbwq', 'a7Fq0Zx9', 'plain words '])('is under 10,000 tokens, with every section, when all text is a run of %j', (unit) => {
    const markdown = render('markdown', aReviewOf(unit.repeat(500), 60));
    expect(sectionsOf(markdown)).toEqual(expect.arrayContaining(SECTIONS));
    expect(tokensIn(markdown)).toBeLessThan(10_000);
  });
});
