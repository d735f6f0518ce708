import { expect, test } from 'vitest';
import { oneLine } from '../../src/model/shorten.js';
import { counted, errorLine, nameFunction, nameTest, quote, titleOf } from '../../src/rules/evidence/wording.js';

test.each([
  ['  price\n\t* count ', 20, 'price * count'],
  ['price', 5, 'price'],
  ['prices', 5, 'pric…'],
  ['🍞🍞🍞', 4, '🍞…'],
])('puts %j on one line of at most %i units', (text, limit, line) => {
  expect(oneLine(text, limit)).toBe(line);
});

test.each([
  ['age >= 18', '`age >= 18`'],
  ['`${age} years`', '`` `${age} years` ``'],
])('quotes %s so that Markdown keeps it whole', (code, quoted) => {
  expect(quote(code)).toBe(quoted);
});

test.each([
  ['Till.take', true, '`Till.take`'],
  ['default', true, 'the default export of src/till.ts'],
  ['default.drawer.open', true, '`drawer.open` in the default export of src/till.ts'],
  ['defaults', true, '`defaults`'],
  ['default', false, '`default`'],
  ['anonymous', false, 'the anonymous function at src/till.ts:7'],
])('names the function %s (public: %s) as %s', (name, isPublic, named) => {
  expect(nameFunction({ name, isPublic, file: 'src/till.ts', line: 7 })).toBe(named);
});

test.each([
  ['till > opens', '"till > opens"', '"till > opens" (till.test.ts:3)'],
  ['', 'till.test.ts', 'the set-up of till.test.ts'],
])('names the test titled %j by its title, or else by its file', (name, title, named) => {
  const failed = { name, file: 'till.test.ts', line: 3 };
  expect([titleOf(failed), nameTest(failed)]).toEqual([title, named]);
});

test.each([
  ['\nOut of change.\n    at pay (till.ts:3)', 'Out of change.'],
  ['expected 1 to be 2', 'expected 1 to be 2.'],
  [' ', 'no message.'],
])('ends a sentence with the first line of the error %j', (error, line) => {
  expect(errorLine(error)).toBe(line);
});

test.each([
  [0, undefined, '0 coins'],
  [1, 'pence', '1 coin'],
  [2, 'pence', '2 pence'],
])('counts %i coins, given the plural %s', (count, plural, words) => {
  expect(counted(count, 'coin', plural)).toBe(words);
});
