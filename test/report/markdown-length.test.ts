import { Tiktoken } from 'js-tiktoken/lite';
import cl100k from 'js-tiktoken/ranks/cl100k_base';
import { expect, test } from 'vitest';
import { render } from '../../src/report/index.js';
import { report, SECTIONS, sectionsOf } from './markdown-report.js';
import { aReviewOf, manyIssues } from './sample-review.js';

const tokenizer = new Tiktoken(cl100k);
const tokensIn = (markdown) => tokenizer.encode(markdown).length;

test('stays near 3,000 tokens on thousands of issues under a dozen rules', () => {
  const issues = manyIssues(5000, (index) => ({
    rule: `rule-${index % 12}`,
    failure_code: `EPI-GRN/${'HML'[index % 3]}`,
  }));
  const [aim, slack] = [3000, 500];
  expect(tokensIn(report({ issues }))).toBeLessThan(aim + slack);
});

test.each(['𠜎😀', '<@', '\u0001', 'qxzj kvbwq', 'a7Fq0Zx9', 'plain words '])(
  'is under 10,000 tokens, with every section, when all text is a run of %j',
  (unit) => {
    const markdown = render('markdown', aReviewOf(unit.repeat(500), 60));
    expect(sectionsOf(markdown)).toEqual(expect.arrayContaining(SECTIONS));
    expect(tokensIn(markdown)).toBeLessThan(10_000);
  },
);
