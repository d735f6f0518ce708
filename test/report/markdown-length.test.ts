import { Tiktoken } from 'js-tiktoken/lite';
import cl100k from 'js-tiktoken/ranks/cl100k_base';
import { expect, test } from 'vitest';
import { render } from '../../src/report/index.js';
import { fitted, createPage, firstOf } from '../../src/report/markdown/page.js';
import { report, SECTIONS, sectionsOf } from './markdown-report.js';
import { aReviewOf, manyIssues, aReview } from './sample-review.js';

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

/** A report that is `rich` while it has room for at least `files` files, and otherwise only names that room. */
const fit = (rich, files) => fitted((detail) => (detail.files >= files ? rich : `room for ${detail.files}`));

test.each([
  ['plain letters that fit', 'a'.repeat(11_000), 10],
  ['bytes that fit even if each is a token', '#'.repeat(9999), 10],
  ['too many letters, once it is brief', 'a'.repeat(15_000), 3],
])('keeps a report of %s', (_, rich, files) => {
  expect(fit(rich, files)).toBe(rich);
});

test.each([
  ['too many letters', 'a'.repeat(15_000), 10, 'room for 5'],
  ['10,000 bytes that may each be a token', '#'.repeat(10_000), 10, 'room for 5'],
  ['10,000 such bytes at every level but the last', '#'.repeat(10_000), 1, 'room for 0'],
])('gives up detail in a report of %s', (_, rich, files, shorter) => {
  expect(fit(rich, files)).toBe(shorter);
});

test.each([
  [2, 'web, api'],
  [1, 'web and 1 more'],
  [0, '2 in report.json'],
])('with room for %i, two names read "%s"', (limit, text) => {
  expect(firstOf(['web', 'api'], limit, String)).toBe(text);
});

test.each([
  ['npm test', '`npm test`'],
  ['npm start', null],
  [undefined, null],
])('in eight characters, the command %j is whole or absent', (command, shown) => {
  expect(createPage(aReview(), { sentence: 8 }).command(command)).toBe(shown);
});
