import { expect, test } from 'vitest';
import { createPage, firstOf } from '../../src/report/markdown/page.js';
import { aReview } from './sample-review.js';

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
